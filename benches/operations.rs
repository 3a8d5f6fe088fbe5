//! Each operation, for each set and back end.

#[path = "../tests/common/mod.rs"]
mod common;

use std::hint::black_box;

use common::Stream;
use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use smaug_t::hazmat::Limited;
use smaug_t::{
    DecapsulationKey, EncapsulationKey, ParameterSet, SharedKey, Smaug128, Smaug192, Smaug256,
    Timer,
};

const BATCH: usize = 64;

fn operations<S: ParameterSet>(criterion: &mut Criterion, backend: &str) {
    let mut rng = Stream::new("benchmark");
    let (seeds, messages): (Vec<S::Seed>, Vec<S::Message>) =
        (0..BATCH).map(|_| (rng.array::<S::Seed>(), rng.array::<S::Message>())).unzip();
    let dk = rng.key::<S>();
    let (ek, expanded, prepared) = (dk.encapsulation_key(), dk.to_expanded_bytes(), dk.prepare());
    let mut ciphertexts: Vec<_> =
        messages.iter().map(|message| ek.encapsulate_deterministic(message).0).collect();

    let mut group = criterion.benchmark_group(format!("{}/{backend}", S::NAME));
    let mut rotating = |name, run: &dyn Fn(usize)| {
        let mut inputs = (0..BATCH).cycle();
        group.bench_function(name, |bencher| bencher.iter(|| inputs.next().map(run)));
    };
    rotating("keygen", &|i| _ = black_box(&DecapsulationKey::<S>::from_seed(&seeds[i])));
    rotating("import", &|_| _ = black_box(&DecapsulationKey::<S>::from_expanded_bytes(&expanded)));
    rotating("prepare", &|_| _ = black_box(&dk.prepare()));
    rotating("encaps", &|i| {
        let ek = EncapsulationKey::<S>::from_bytes(ek.as_bytes()).unwrap();
        black_box(&ek.encapsulate_deterministic(&messages[i]));
    });
    rotating("decaps", &|i| _ = black_box(&dk.decapsulate(&ciphertexts[i])));
    rotating("prepared encaps", &|i| {
        _ = black_box(&prepared.encapsulation_key().encapsulate_deterministic(&messages[i]))
    });
    rotating("prepared decaps", &|i| _ = black_box(&prepared.decapsulate(&ciphertexts[i])));

    let (mut pairs, mut keys) = (vec![None; BATCH], vec![SharedKey::default(); BATCH]);
    group.throughput(Throughput::Elements(BATCH as u64));
    group.bench_function("batch keygen", |b| {
        b.iter(|| DecapsulationKey::<S>::from_seed_batch(&seeds, &mut pairs))
    });
    group.bench_function("batch encaps", |b| {
        b.iter(|| {
            prepared.encapsulation_key().encapsulate_batch(&mut rng, &mut ciphertexts, &mut keys)
        });
    });
    group.bench_function("batch decaps", |b| {
        b.iter(|| prepared.decapsulate_batch(&ciphertexts, &mut keys))
    });
}

fn each_backend<S: ParameterSet>(criterion: &mut Criterion) {
    operations::<S>(criterion, smaug_t::backend());
    if smaug_t::backend() == "avx512" {
        operations::<Limited<S, 256>>(criterion, "avx2");
    }
    if smaug_t::backend() != "portable" {
        operations::<Limited<S, 0>>(criterion, "portable");
    }
}

criterion_group!(
    benches,
    each_backend<Timer>,
    each_backend<Smaug128>,
    each_backend<Smaug192>,
    each_backend<Smaug256>
);
criterion_main!(benches);
