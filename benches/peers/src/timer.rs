//! Times many cases in turn, round after round, so that drift in the machine touches all alike.

use std::hint::black_box;
use std::time::{Duration, Instant};

/// How long one case runs before the next has its turn.
const TURN: Duration = Duration::from_micros(600);

/// The columns of the tables. Cases may use other operation names too.
pub const KEYGEN: &str = "keygen";
pub const ENCAPS: &str = "encaps";
pub const DECAPS: &str = "decaps";
/// Generate a key, encapsulate to its bytes and decapsulate, each contender in its fastest way.
pub const EXCHANGE: &str = "exchange";

/// One operation of one contender at one NIST level.
pub struct Case {
    pub contender: String,
    pub level: u8,
    pub operation: &'static str,
    per_call: usize,
    run: Box<dyn FnMut(usize)>,
}

/// The cases whose contenders the user asked for.
pub struct Cases {
    filters: Vec<String>,
    cases: Vec<Case>,
}

/// Adds the cases of one contender at one level.
pub struct Row<'a> {
    cases: &'a mut Vec<Case>,
    contender: String,
    level: u8,
}

/// The median time of a case, in microseconds for one operation.
pub struct Timing {
    pub contender: String,
    pub level: u8,
    pub operation: &'static str,
    pub micros: f64,
}

impl Cases {
    /// A filter that ends in `*` takes each name that starts with the rest; any other, one name.
    pub fn new(filters: Vec<String>) -> Self {
        Self { filters, cases: Vec::new() }
    }

    /// `None` if the contender is filtered out, so that its set-up can be skipped too.
    pub fn row(&mut self, contender: impl Into<String>, level: u8) -> Option<Row<'_>> {
        let contender = contender.into();
        let matches = |filter: &String| match filter.strip_suffix('*') {
            Some(prefix) => contender.starts_with(prefix),
            None => contender == *filter,
        };
        let wanted = self.filters.is_empty() || self.filters.iter().any(matches);
        wanted.then_some(Row { cases: &mut self.cases, contender, level })
    }

    pub fn measure(mut self, rounds: usize) -> Vec<Timing> {
        let mut plans: Vec<_> =
            self.cases.iter_mut().map(|case| (case.calls_per_turn(), Vec::new())).collect();
        for round in 0..rounds {
            for (case, (calls, samples)) in self.cases.iter_mut().zip(&mut plans) {
                let elapsed = case.time(round * *calls, *calls);
                samples.push(elapsed.as_secs_f64() * 1e6 / (*calls * case.per_call) as f64);
            }
        }
        let timing = |(case, (_, mut samples)): (Case, (usize, Vec<f64>))| {
            samples.sort_by(f64::total_cmp);
            let Case { contender, level, operation, .. } = case;
            Timing { contender, level, operation, micros: samples[samples.len() / 2] }
        };
        self.cases.into_iter().zip(plans).map(timing).collect()
    }
}

impl Case {
    fn time(&mut self, first: usize, calls: usize) -> Duration {
        let start = Instant::now();
        (first..first + calls).for_each(&mut self.run);
        start.elapsed()
    }

    fn calls_per_turn(&mut self) -> usize {
        let fastest = (0..3).map(|call| self.time(call, 1)).min().unwrap_or(TURN);
        (TURN.div_duration_f64(fastest) as usize).max(1)
    }
}

impl Row<'_> {
    /// `run` receives a counter, with which it rotates through its inputs.
    pub fn add<T>(&mut self, operation: &'static str, mut run: impl FnMut(usize) -> T + 'static) {
        self.add_batch(operation, 1, move |call| {
            black_box(&run(call));
        });
    }

    /// For a call that does `per_call` operations.
    pub fn add_batch(
        &mut self,
        operation: &'static str,
        per_call: usize,
        run: impl FnMut(usize) + 'static,
    ) {
        let (contender, level) = (self.contender.clone(), self.level);
        self.cases.push(Case { contender, level, operation, per_call, run: Box::new(run) });
    }
}
