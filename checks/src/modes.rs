//! The ways to watch a subject's operations.

use std::any::type_name;
use std::array::from_fn;
use std::hint::black_box;

use inspector::compare::{Known, RUNS};
use inspector::{Remains, depths, heap, remains_of, trace};

use crate::subject::{Named, Subject};

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Taint,
    Residue,
    /// With the secrets of this variant.
    Trace(u8),
    Depths,
}

impl Mode {
    pub fn check<T: Subject>(self) -> bool {
        let mut operations = T::operations();
        operations.retain(|(name, _)| !T::escapes(self, name));
        self.check_these(&operations)
    }

    /// Returns false if this program itself found a leak.
    pub fn check_these<T: Subject>(self, operations: &[Named<T>]) -> bool {
        let set = without_paths(type_name::<T>());
        // The taint trackers watch this run. For the others it settles all that is set up lazily.
        let subject = T::new(0);
        operations.iter().for_each(|(_, run)| run(black_box(&subject)));
        match self {
            Self::Taint => {}
            Self::Residue => {
                let names: Vec<_> = operations.iter().map(|(name, _)| *name).collect();
                return is_clean(&set, &names, &from_fn(|run| gather(run as u8 + 1, operations)));
            }
            Self::Trace(variant) => heap::with_inputs(
                || T::new(variant),
                |subject| {
                    for (name, run) in operations {
                        println!("{set}, {name}");
                        trace::print_digests(&|| run(subject));
                    }
                },
            ),
            Self::Depths => {
                // Rare paths, such as a sampler's refill, may go deepest.
                let subjects: [_; RUNS] = from_fn(|run| T::new(run as u8 + 1));
                for (name, run) in operations {
                    let each =
                        subjects.iter().filter_map(|inputs| depths::tightest(&|| run(inputs)));
                    if let Some(stack) = each.min_by_key(|stack| stack.margin()) {
                        let (used, erased, margin) = (stack.used, stack.erased, stack.margin());
                        println!("{used:6} {erased:6} {margin:6}  {set}, {name}");
                    }
                }
            }
        }
        true
    }
}

fn without_paths(name: &str) -> String {
    let parts = name.split_inclusive(['<', ' ']);
    parts.map(|part| part.rsplit(':').next().unwrap_or(part).trim_end()).collect()
}

/// One run of all the operations.
struct Evidence {
    remains: Vec<Remains>,
    public: Vec<Vec<u8>>,
    secret: Vec<Vec<u8>>,
}

/// Not inlined, so that all runs have their closures at the same addresses.
#[inline(never)]
fn gather<T: Subject>(variant: u8, operations: &[Named<T>]) -> Evidence {
    heap::with_inputs(
        || T::new(variant),
        |subject| Evidence {
            remains: operations.iter().map(|&(_, run)| remains_of(&move || run(subject))).collect(),
            public: subject.public(),
            secret: subject.secret(),
        },
    )
}

fn is_clean(set: &str, names: &[&str], runs: &[Evidence; RUNS]) -> bool {
    let mut known = Known::default();
    for i in 0..runs[0].public.len() {
        known.add_public(runs.each_ref().map(|run| &run.public[i][..]));
    }
    runs[0].secret.iter().for_each(|secret| known.add_secret(secret));
    let mut is_clean = true;
    for (i, name) in names.iter().enumerate() {
        let remains = runs.each_ref().map(|run| &run.remains[i]);
        for (place, versions) in [
            ("stack", remains.map(|left| &left.stack[..])),
            ("heap", remains.map(|left| &left.heap[..])),
            ("signal", remains.map(|left| &left.signals[..])),
        ] {
            if let Some(finding) = known.finding(versions) {
                println!("{set}, {name}: {place}: {finding}");
                is_clean = false;
            }
        }
    }
    is_clean
}
