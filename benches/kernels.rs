//! The steps inside an operation, at the sizes of SMAUG-T256, for each back end.

use std::hint::black_box;

use criterion::{Criterion, criterion_group, criterion_main};
use smaug_t::hazmat::kernels::*;

const K: usize = 4;

fn kernels(criterion: &mut Criterion, backend: Backend) {
    let mut group = criterion.benchmark_group(format!("kernels/{}", backend.name()));
    let mut time = |name, run: &mut dyn FnMut()| {
        _ = group.bench_function(name, |bencher| bencher.iter(&mut *run))
    };
    let (mut poly, mut bytes) = (Poly::ZERO, std::array::from_fn::<u8, 352, _>(|i| (i * i) as u8));
    let (mut operands, mut multipliers) = ([Operand::ZERO; K], [Multiplier::ZERO; K]);

    time("unpack", &mut || {
        backend.unpack_centred::<Bits<11>>(black_box(&bytes), black_box(&mut poly))
    });
    time("pack", &mut || backend.pack::<Bits<11>>(black_box(&poly), black_box(&mut bytes)));
    time("operand", &mut || backend.operand(black_box(&poly), black_box(&mut operands[0])));
    let (noise, draws) = (bytes.first_chunk().unwrap(), bytes.first_chunk().unwrap());
    time("gaussian", &mut || gaussian::add_to(backend, black_box(noise), black_box(&mut poly)));
    time("sparse cbd", &mut || {
        sparse_cbd::sample(backend, 3, black_box(draws), black_box(&mut poly))
    });
    time("multiplier", &mut || {
        backend.multiplier(black_box(&poly), black_box(&mut multipliers[0]))
    });
    time("inner product", &mut || {
        backend.dot(black_box(&operands), black_box(&multipliers), black_box(&mut poly))
    });

    let mut streams = fixed_weight::Secret::<K>::ZERO;
    run_all::<Fips202>(fixed_weight::request(&mut streams, &[1; 32]));
    time("fixed weight", &mut || {
        fixed_weight::sample::<Fips202, K>(backend, black_box(&streams), 87, |_, poly| {
            _ = black_box(poly)
        });
    });
}

fn each_backend(criterion: &mut Criterion) {
    let mut backends = [usize::MAX, 256, 0].map(Backend::widest).to_vec();
    backends.dedup_by_key(|backend| backend.name());
    backends.into_iter().for_each(|backend| kernels(criterion, backend));
}

fn scheduler(criterion: &mut Criterion) {
    let mut streams = matrix::Matrix::<K>::ZERO;
    criterion.bench_function("kernels/matrix streams", |bencher| {
        bencher.iter(|| {
            run_all::<Fips202>(matrix::request::<Bits<11>, K>(black_box(&mut streams), &[1; 32]))
        });
    });
}

criterion_group!(benches, each_backend, scheduler);
criterion_main!(benches);
