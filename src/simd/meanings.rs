//! Checks each primitive of an instruction set against the meaning that `kernels.rs` gives it.
//!
//! The bounds and the products' exactness rest on these meanings.

/// Scatters the numbers from 0 up over all of `i16`.
pub(super) fn scattered(count: usize) -> i16 {
    (count.wrapping_mul(0x9E37_79B9) >> 11) as i16
}

macro_rules! meanings {
    ($features:literal) => {
        mod meanings {
            use core::array::from_fn;

            use super::*;
            use crate::poly::pack::Bits;
            use crate::simd::meanings::scattered;

            type Lanes = [i16; LANES];
            const BLOCKS: usize = LANES / 8;

            #[test]
            fn primitives_mean_what_is_stated() {
                if !is_available() {
                    return std::eprintln!("{} was not checked: this processor lacks it", $features);
                }
                // SAFETY: the processor has the features.
                unsafe {
                    arithmetic();
                    for round in 0..256 {
                        let [a, b] = [0, 1].map(|half| from_fn(|i| scattered((2 * round + half) * LANES + i)));
                        movement(a, b);
                        sums(a, b);
                        for check in WIDTHS {
                            check(a);
                        }
                    }
                }
            }

            const WIDTHS: [unsafe fn(Lanes); 12] = [
                blocks::<Bits<1>>, blocks::<Bits<2>>, blocks::<Bits<3>>, blocks::<Bits<4>>,
                blocks::<Bits<5>>, blocks::<Bits<6>>, blocks::<Bits<7>>, blocks::<Bits<8>>,
                blocks::<Bits<9>>, blocks::<Bits<10>>, blocks::<Bits<11>>, blocks::<Bits<12>>,
            ];

            #[target_feature(enable = $features)]
            fn lanes(vector: Vector) -> Lanes {
                let mut lanes = [0; LANES];
                store(&mut lanes, vector);
                lanes
            }

            fn bytes(lanes: Lanes) -> [[u8; 16]; BLOCKS] {
                from_fn(|block| from_fn(|at| lanes[8 * block + at / 2].to_le_bytes()[at % 2]))
            }

            /// Every value on the left, against the extremes and scattered values on the right.
            #[target_feature(enable = $features)]
            fn arithmetic() {
                let extremes = [-i16::MAX, -2, -1, 0, 1, 2, i16::MAX];
                for first in (i16::MIN..=i16::MAX).step_by(LANES) {
                    let a: Lanes = from_fn(|i| first + i as i16);
                    let x = load(&a);
                    for round in 0..16 {
                        let other = |i| scattered(first as u16 as usize * 16 + round * LANES + i).max(-i16::MAX);
                        let b: Lanes = from_fn(|i| extremes.get(round).copied().unwrap_or(other(i)));
                        let y = load(&b);
                        let check = |name: &str, result: Vector, meaning: fn(i32, i32) -> i32| {
                            let expected: Lanes = from_fn(|i| meaning(a[i].into(), b[i].into()) as i16);
                            assert_eq!(lanes(result), expected, "{name}");
                        };
                        check("add", add(x, y), |a, b| a + b);
                        check("sub", sub(x, y), |a, b| a - b);
                        check("and", and(x, y), |a, b| a & b);
                        check("or", or(x, y), |a, b| a | b);
                        check("mul_low", mul_low(x, y), |a, b| a * b);
                        check("mul_high", mul_high(x, y), |a, b| (a * b) >> 16);
                        check("mul_round", mul_round(x, y), |a, b| (a * b + (1 << 14)) >> 15);
                        assert_eq!(lanes(splat(b[0])), [b[0]; LANES]);
                        assert_eq!(lanes(shift_right::<true>(x, round)), a.map(|a| a >> round));
                        assert_eq!(lanes(shift_right::<false>(x, round)), a.map(|a| (a as u16 >> round) as i16));
                    }
                }
            }

            #[target_feature(enable = $features)]
            fn movement(a: Lanes, b: Lanes) {
                let (x, y) = (load(&a), load(&b));
                let pair = |(first, second)| [lanes(first), lanes(second)];
                let moved = |source: &dyn Fn(usize, usize) -> (usize, usize)| -> [Lanes; 2] {
                    from_fn(|vector| from_fn(|lane| [a, b][source(vector, lane).0][source(vector, lane).1]))
                };
                assert_eq!(lanes(swap_neighbours(x)), from_fn(|i| a[i ^ 1]));

                let zipped = zip(x, y);
                assert_eq!(pair(zipped), moved(&|vector, lane| (lane / 2 % 2, (lane & !6) + 4 * vector + (lane & 4) / 2)));
                assert_eq!(pair(unzip(zipped.0, zipped.1)), [a, b]);
                for (run, transposed) in [(8, transpose::<8>(x, y)), (16, transpose::<16>(x, y))] {
                    if run < LANES {
                        assert_eq!(pair(transposed), moved(&|vector, lane| (lane / run % 2, (lane & !run) + vector * run)));
                    }
                }

                // An index with its top bit set selects zero.
                let pattern = bytes(b)[0].map(|index| index & 0x8F);
                assert_eq!(bytes(lanes(each_block(pattern))), [pattern; BLOCKS]);
                let shuffled = bytes(a).map(|block| pattern.map(|index| *block.get(usize::from(index)).unwrap_or(&0)));
                assert_eq!(bytes(lanes(shuffle_bytes(x, each_block(pattern)))), shuffled);

                let shifts = from_fn(|word| i32::from(b[word]).rem_euclid(7) - 1);
                let word = |lanes: Lanes, i: usize| u64::from(lanes[2 * i] as u16) | u64::from(lanes[2 * i + 1] as u16) << 16;
                for i in 0..LANES / 2 {
                    let expected = word(a, i) << (shifts[i % 4] + 1) >> 1;
                    assert_eq!((word(lanes(shift_words(x, shifts)), i) ^ expected) & 0x07FF_FFE0, 0);
                }

                #[cfg(feature = "ml-kem")]
                {
                    assert_eq!(lanes(from_blocks(bytes(a))), a);
                    let negative = |block: usize| (0..8).map(|i| u8::from(a[8 * block + i] < 0) << i).sum::<u8>();
                    assert_eq!(signs(x), from_fn::<u8, BLOCKS, _>(negative));
                }
            }

            #[target_feature(enable = $features)]
            fn sums(a: Lanes, b: Lanes) {
                let (x, y) = (load(&a), load(&b));
                let even = add_pair_products(add_pair_products(empty_sum(), x, y), y, y);
                let (low, high) = halves(even, add_pair_products(empty_sum(), x, x));
                for lane in 0..LANES {
                    let pair = |a: Lanes, b: Lanes| [lane & !1, lane | 1].map(|i| i64::from(a[i]) * i64::from(b[i])).iter().sum::<i64>();
                    let sum = if lane % 2 == 0 { pair(a, b) + pair(b, b) } else { pair(a, a) };
                    assert_eq!((lanes(low)[lane], lanes(high)[lane]), (sum as i16, (sum >> 16) as i16));
                }
            }

            #[target_feature(enable = $features)]
            fn blocks<W: Width>(a: Lanes) {
                let packed: std::vec::Vec<u8> = bytes(a).iter().flat_map(|block| &block[..W::BITS]).copied().collect();
                let read = bytes(lanes(read_blocks::<W>(&packed)));
                assert!(read.iter().flat_map(|block| &block[..W::BITS]).eq(&packed), "{}", W::BITS);
                let mut written = std::vec![0; packed.len()];
                write_blocks::<W>(load(&a), &mut written);
                assert_eq!(written, packed);

                let fields = a.map(|a| a & ((1 << W::BITS) - 1));
                let joined = bytes(lanes(join_fours::<W>(load(&fields))));
                for (i, word) in joined.as_flattened().as_chunks().0.iter().enumerate() {
                    let four: u64 = (0..4).map(|j| (fields[4 * i + j] as u64) << (j * W::BITS)).sum();
                    assert_eq!(u64::from_le_bytes(*word), four << (i % 2 * (W::BITS % 2) * 4), "{}", W::BITS);
                }
            }
        }
    };
}

pub(super) use meanings;
