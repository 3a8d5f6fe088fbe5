//! A timing test after dudect (Reparaz, Balasch and Verbauwhede, 2017).
//!
//! Decapsulation is timed on two classes of input in random order, and Welch's t-test asks whether
//! the classes differ. Usage: `timing [SAMPLES]`, ten million for each experiment by default.

use std::hint::black_box;
use std::process::ExitCode;
use std::time::Instant;

use shake::{ExtendableOutput, Shake128, Shake128Reader, Update, XofReader};
use smaug_t::hazmat::Limited;
use smaug_t::params::Bytes;
use smaug_t::{Ciphertext, DecapsulationKey, ParameterSet, SharedKey, Smaug128};

/// Equal classes give a larger `|t|` with chance 7 in a million.
const THRESHOLD: f64 = 4.5;
/// Slow samples are mostly noise, so the test is repeated on those below each of these quantiles.
const QUANTILES: [f64; 4] = [0.25, 0.5, 0.75, 0.9];
/// A sample this many times the median was interrupted, and does not count.
const INTERRUPTED: f64 = 4.0;
const POOL: usize = 1024;
const BATCH: usize = 128;
const PLANTED_SAMPLES: u64 = 300_000;

#[derive(Clone)]
struct Input<S: ParameterSet> {
    key: DecapsulationKey<S>,
    ciphertext: Ciphertext<S>,
    sent: SharedKey,
}

struct Random(Shake128Reader);

impl Random {
    fn bytes<B: Bytes>(&mut self) -> B {
        let mut bytes = B::zeros();
        self.0.read(bytes.as_mut());
        bytes
    }

    fn below(&mut self, limit: usize) -> usize {
        u32::from_le_bytes(self.bytes()) as usize % limit
    }

    fn valid<S: ParameterSet>(&mut self, seed: &S::Seed) -> Input<S> {
        let key = DecapsulationKey::from_seed(seed);
        let (ciphertext, sent) = key.encapsulation_key().encapsulate_deterministic(&self.bytes());
        Input { key, ciphertext, sent }
    }

    fn invalid<S: ParameterSet>(&mut self, seed: &S::Seed) -> Input<S> {
        let junk = Ciphertext::from_bytes(self.bytes::<S::CiphertextBytes>().as_ref());
        Input { ciphertext: junk.expect("the length is the set's"), ..self.valid(seed) }
    }
}

/// Welford's running mean and variance.
#[derive(Clone, Copy, Default)]
struct Moments {
    count: f64,
    mean: f64,
    squares: f64,
}

impl Moments {
    fn add(&mut self, sample: f64) {
        self.count += 1.0;
        let step = sample - self.mean;
        self.mean += step / self.count;
        self.squares += step * (sample - self.mean);
    }

    fn variance_of_mean(&self) -> f64 {
        self.squares / (self.count - 1.0) / self.count
    }
}

fn welch([a, b]: &[Moments; 2]) -> f64 {
    (a.mean - b.mean).abs() / (a.variance_of_mean() + b.variance_of_mean()).sqrt()
}

/// The largest `|t|` over all the cut-offs.
fn largest_t<S: ParameterSet>(
    random: &mut Random,
    classes: [&[Input<S>]; 2],
    samples: u64,
    operation: impl Fn(&Input<S>),
) -> f64 {
    let mut tests = [[Moments::default(); 2]; QUANTILES.len() + 1];
    while tests[0][0].count + tests[0][1].count < samples as f64 {
        // Both classes are copied into one buffer, so that their addresses tell nothing.
        let labels: [usize; BATCH] = std::array::from_fn(|_| random.below(2));
        let batch: Vec<_> =
            labels.iter().map(|&c| classes[c][random.below(POOL)].clone()).collect();
        let mut times = [0.0; BATCH];
        for (input, time) in batch.iter().zip(&mut times) {
            let start = Instant::now();
            operation(black_box(input));
            *time = start.elapsed().as_nanos() as f64;
        }

        // Measuring from the batch's own median cancels drift in the machine's speed.
        let mut sorted = times;
        sorted.sort_by(f64::total_cmp);
        let median = sorted[BATCH / 2];
        let quantiles = QUANTILES.map(|quantile| sorted[(quantile * BATCH as f64) as usize]);
        for (test, cutoff) in tests.iter_mut().zip([INTERRUPTED * median].iter().chain(&quantiles))
        {
            for (&label, time) in labels.iter().zip(times).filter(|(_, time)| time <= cutoff) {
                test[label].add(time - median);
            }
        }
    }
    tests.iter().map(welch).fold(0.0, f64::max)
}

fn decapsulate<S: ParameterSet>(input: &Input<S>) {
    black_box(input.key.decapsulate(&input.ciphertext));
}

/// Adds a comparison that stops at the first wrong byte.
fn planted_leak<S: ParameterSet>(input: &Input<S>) {
    let received = input.key.decapsulate(&input.ciphertext);
    let mut pairs = received.as_bytes().iter().zip(input.sent.as_bytes());
    black_box(pairs.all(|(a, b)| black_box(a) == b));
}

fn passes<S: ParameterSet>(backend: &str, samples: u64) -> bool {
    let random = &mut Random(Shake128::default().chain(backend).finalize_xof());
    let seed = random.bytes();
    let valid: Vec<Input<S>> = (0..POOL).map(|_| random.valid(&seed)).collect();
    let invalid: Vec<_> = (0..POOL).map(|_| random.invalid(&seed)).collect();
    let fixed = vec![valid[0].clone(); POOL];
    let seeds: Vec<S::Seed> = (0..POOL).map(|_| random.bytes()).collect();
    let varied: Vec<_> = seeds.iter().map(|seed| random.valid(seed)).collect();

    let mut run = |name, classes, samples, operation: fn(&Input<S>)| {
        let t = largest_t(random, classes, samples, operation);
        println!("{} on {backend}, {name}: |t| = {t:.2} after {samples} samples", S::NAME);
        t
    };
    let planted = run("planted leak", [&valid, &invalid], PLANTED_SAMPLES, planted_leak);
    let ciphertexts = run("valid against invalid", [&valid, &invalid], samples, decapsulate);
    let keys = run("fixed against random keys", [&fixed, &varied], samples, decapsulate);
    planted > THRESHOLD && ciphertexts < THRESHOLD && keys < THRESHOLD
}

fn main() -> ExitCode {
    type Test = fn(&str, u64) -> bool;
    type UpTo<const BITS: usize> = Limited<Smaug128, BITS>;

    let argument = std::env::args().nth(1);
    let samples = argument.map_or(10_000_000, |text| text.parse().expect("SAMPLES is a number"));
    let mut backends: Vec<(_, Test)> = vec![
        (UpTo::<512>::backend_name(), passes::<UpTo<512>>),
        (UpTo::<256>::backend_name(), passes::<UpTo<256>>),
        (UpTo::<0>::backend_name(), passes::<UpTo<0>>),
    ];
    backends.dedup_by_key(|(name, _)| *name);
    if backends.iter().filter(|(name, passes)| !passes(name, samples)).count() == 0 {
        return ExitCode::SUCCESS;
    }
    eprintln!("FAILED: |t| must exceed {THRESHOLD} for the planted leak, and only for that");
    ExitCode::FAILURE
}
