//! The plans and both sponges, against the `sha3` and `shake` crates. These call the planned code
//! directly, so a portable build checks it too.

use sha3::{Digest, Sha3_256, Sha3_512};
use shake::{ExtendableOutput, Shake128, Shake256};

use super::slots::Planned;
use super::*;

fn expected<const LEN: usize>(function: Function, input: [&[u8]; 2]) -> [u8; LEN] {
    let (input, mut output) = (input.concat(), [0; LEN]);
    match function {
        Function::Digest => output.copy_from_slice(&Sha3_256::digest(input)),
        Function::WideDigest => output.copy_from_slice(&Sha3_512::digest(input)),
        Function::PublicStream => Shake128::digest_xof(input, &mut output),
        Function::Derive | Function::SecretStream => Shake256::digest_xof(input, &mut output),
    }
    output
}

fn pattern<const LEN: usize>() -> [u8; LEN] {
    core::array::from_fn(|i| (i * 7 + LEN) as u8)
}

fn planned(mut jobs: impl Jobs) {
    slots::run::<Fips202, _>(Backend::widest(usize::MAX), &mut jobs);
}

#[test]
fn the_compact_sponge_at_every_length() {
    fn check<const LEN: usize>(function: Function) {
        let bytes = pattern::<420>();
        for (len, words) in (0..=420).flat_map(|len| [(len, 0), (len, len / 24), (len, len / 8)]) {
            let (input, mut output) = (bytes[..len].split_at(8 * words).into(), [0; LEN]);
            sponge::hash(function, input, &mut output);
            assert_eq!(output, expected(function, input), "{len} bytes, {words} words first");
        }
    }
    check::<32>(Function::Digest);
    check::<64>(Function::WideDigest);
    check::<136>(Function::Derive);
    check::<277>(Function::SecretStream);
    check::<336>(Function::PublicStream);
    check::<1>(Function::PublicStream);
}

/// Hashes of unequal lengths, some of which wait for others, so that plans must move states about.
fn mixture<const A: usize, const B: usize, const OUT: usize>() {
    const STREAM: u8 = Function::PublicStream as u8;
    let (a, b, seed) = (pattern::<A>(), pattern::<B>(), pattern::<32>());
    let (mut short, mut wide, mut long, mut nested) = ([0; 32], [0; 64], [0; OUT], [0; OUT]);
    let mut streams = [[0; OUT]; 4];
    planned((
        (digest(&a, &b, &mut short), wide_digest(&a, &b, &mut wide), derive(&a, &b, &mut long)),
        derive(digest_of(&a), digest_of(&b), &mut nested),
        streams.each_mut().map(|output| stream::<STREAM, _>(&seed, &b, output)),
    ));
    assert_eq!(short, expected(Function::Digest, [&a, &b]));
    assert_eq!(wide, expected(Function::WideDigest, [&a, &b]));
    assert_eq!(long, expected(Function::Derive, [&a, &b]));
    let [h_a, h_b] = [&a[..], &b].map(|input| expected::<32>(Function::Digest, [input, &[]]));
    assert_eq!(nested, expected(Function::Derive, [&h_a, &h_b]));
    assert_eq!(streams, [expected(Function::PublicStream, [&seed, &b]); 4]);
}

#[test]
fn planned_hashes_around_each_block_boundary() {
    mixture::<0, 0, 1>();
    mixture::<8, 63, 135>();
    mixture::<8, 64, 136>();
    mixture::<32, 103, 137>();
    mixture::<32, 104, 168>();
    mixture::<136, 0, 169>();
    mixture::<136, 135, 352>();
    mixture::<144, 136, 648>();
    mixture::<408, 17, 7>();
    mixture::<16, 409, 500>();
}

#[test]
fn a_memo_is_skipped_once_and_then_kept() {
    let (memo, input) = (Memo::NEW, pattern::<200>());
    assert_eq!([memo.skip_once(), memo.skip_once()], [true, false]);
    let digest = expected(Function::Digest, [&input, &[]]);
    assert_eq!(memo.get::<Fips202>(Backend::widest(0), &input), digest);
    // Other input shows that the digest is not computed again.
    for kept in [&memo, &memo.clone()] {
        assert!(!kept.skip_once());
        assert_eq!(kept.get::<Fips202>(Backend::widest(0), &[0u8; 0]), digest);
    }
}

/// The steps of a plan, and how many of them permute more than one state.
fn steps<J: Jobs>(_: J) -> (usize, usize) {
    let steps = Planned::<J>::STEPS;
    (steps.len(), steps.iter().filter(|step| step.busy.count_ones() > 1).count())
}

/// The hashes of key generation after its seed's, of encapsulation, and of decapsulation.
macro_rules! operations {
    ($k:literal, $q:literal, $draw:literal, $pk:literal, $ct:literal) => {{
        use crate::poly::pack::Bits;
        use crate::sampler::{fixed_weight::Hwt, gaussian::DGaussian, matrix, sparse_cbd::SpCbd};

        let (mut s, mut e) = (Hwt::<$k>::NEW, DGaussian::<$k>::NEW);
        let (mut a, mut r) =
            ([matrix::Column::<Bits<$q>, $k>::NEW; $k], SpCbd::<Bits<$draw>, $k>::NEW);
        let (x, pk, ct, mut g, mut rejection) = ([0; 32], [0; $pk], [0; $ct], [0; 64], [0; 64]);
        [
            steps(seeded(&x, (s.request(0), e.request(0), matrix::request(&mut a)))),
            steps((
                seeded(derive(&x, digest_of(&pk), &mut g), r.request(0)),
                seeded(&x, matrix::request(&mut a)),
            )),
            steps((
                seeded(derive(&x, digest_of(&pk), &mut g), r.request(0)),
                derive(&x, digest_of(&ct), &mut rejection),
                seeded(&x, matrix::request(&mut a)),
            )),
            steps((
                seeded(derive(&x, &x, &mut g), r.request(0)),
                derive(&x, digest_of(&ct), &mut rejection),
            )),
        ]
    }};
}

/// Each count is that of the longest chain, or a quarter of the permutations. The last is that of
/// a prepared key.
#[test]
fn plans_take_the_fewest_steps() {
    assert_eq!(operations!(2, 10, 3, 672, 672), [(6, 6), (7, 3), (7, 6), (6, 2)]);
    assert_eq!(operations!(3, 11, 2, 1088, 992), [(13, 13), (11, 10), (13, 12), (9, 2)]);
    assert_eq!(operations!(4, 11, 4, 1440, 1376), [(20, 20), (16, 16), (19, 19), (12, 3)]);
}

/// The shape of ML-KEM-512's encapsulation. Its noise fills the last steps, so four entries must
/// share three slots before that.
#[test]
fn a_plan_interrupts_jobs_to_permute_one_state_more_often() {
    use crate::poly::pack::Bits;
    use crate::sampler::{matrix, sparse_cbd::SpCbd};

    let (mut y, mut e) = (SpCbd::<Bits<6>, 2>::NEW, SpCbd::<Bits<4>, 3>::NEW);
    let mut a = [Streams::<matrix::Entry<[u8; 504]>, 2>::NEW; 2];
    let (x, ek, mut g) = ([0; 32], [0; 800], [0; 64]);
    let noise = seeded(wide_digest(&x, digest_of(&ek), &mut g), (y.request(0), e.request(0)));
    assert_eq!(steps((noise, seeded(&x, matrix::request(&mut a)))), (9, 6));
}
