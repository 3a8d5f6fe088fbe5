//! The steps inside an operation, at the sizes of SMAUG-T256, for `benches/kernels.rs`.

use core::hint::black_box;

use crate::bytes::Zero;
use crate::hash::{self, Fips202, seeded};
use crate::poly::pack::Bits;
use crate::poly::{Multiplier, Operand, Poly};
use crate::sampler::{fixed_weight, gaussian, matrix, sparse_cbd};
use crate::simd::Backend;

const K: usize = 4;

/// Passes `time` the name of the widest back end within `max_bits`, and each step with its name.
pub fn for_each_kernel(max_bits: usize, mut time: impl FnMut(&str, &str, &mut dyn FnMut())) {
    let (backend, seed) = (Backend::widest(max_bits), &[1; 32]);
    let (mut poly, mut operands, mut secret) =
        (Poly::ZERO, [Operand::ZERO; K], [Multiplier::ZERO; K]);
    let (mut a, mut hwt) = ([matrix::Column::<Bits<11>, K>::NEW; K], fixed_weight::Hwt::<K>::NEW);
    let (mut packed, noise, draws) = ([0; _], [0; _], [0; _]);
    hash::run::<Fips202>(backend, seeded(seed, hwt.request(0)));

    macro_rules! time {
        ($($name:literal: $step:expr;)*) => { $(time(backend.name(), $name, &mut || $step);)* };
    }
    time! {
        "matrix streams": hash::run::<Fips202>(backend, seeded(seed, matrix::request(black_box(&mut a))));
        "unpack": backend.unpack::<Bits<11>>(black_box(&packed), &mut poly);
        "pack": backend.pack::<Bits<11>>(black_box(&poly), &mut packed);
        "operand": backend.operand::<Bits<11>>(black_box(&packed), &mut operands[0]);
        "gaussian": gaussian::subtract(backend, black_box(&noise), &mut poly);
        "sparse cbd": sparse_cbd::sample::<Bits<4>>(backend, black_box(&draws), &mut poly);
        "multiplier": backend.multiplier(black_box(&poly), &mut secret[0]);
        "inner product": backend.dot(black_box(operands.each_ref()), &secret, &mut poly);
        "packed inner product": backend.dot_packed::<Bits<11>, K>(black_box([&packed; K]), &secret, &mut poly);
        "fixed weight": fixed_weight::sample::<Fips202, K>(backend, black_box((seed, &hwt)), 87, core::iter::repeat(|s: &mut Poly| _ = black_box(s)));
    }
}
