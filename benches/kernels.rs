//! The steps inside an operation, for each back end.

use std::collections::HashSet;

use criterion::{Criterion, criterion_group, criterion_main};
use smaug_t::hazmat::for_each_kernel;

fn kernels(criterion: &mut Criterion) {
    let mut timed = HashSet::new();
    for max_bits in [usize::MAX, 256, 0] {
        for_each_kernel(max_bits, |backend, kernel, run| {
            let name = format!("kernels/{backend}/{kernel}");
            if timed.insert(name.clone()) {
                criterion.bench_function(&name, |bencher| bencher.iter(&mut *run));
            }
        });
    }
}

criterion_group!(benches, kernels);
criterion_main!(benches);
