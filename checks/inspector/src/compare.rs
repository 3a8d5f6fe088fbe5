//! Compares what several runs with unrelated secrets left in one place.
//!
//! A byte that varies depends on the secrets, in whatever form. It is a finding unless some byte of
//! a public value varies in just the same way.

use std::array::from_fn;
use std::collections::BTreeSet;

/// Enough that a secret byte does not pass for a public one, nor a secret bit for a constant.
pub const RUNS: usize = 8;

/// The same value or place in each run.
pub type Versions<'a> = [&'a [u8]; RUNS];

/// Secrets are recognised by runs of this many bytes.
const WINDOW: usize = 8;

#[derive(Default)]
pub struct Known {
    public: BTreeSet<u64>,
    secret: Vec<Vec<u8>>,
}

/// The bytes that vary, each with its distance from the end and its value in every run.
fn varying(versions: Versions<'_>) -> impl Iterator<Item = (usize, u64)> {
    let len = versions.iter().map(|bytes| bytes.len()).min().unwrap_or(0);
    (0..len)
        .map(move |depth| (depth, from_fn(|run| versions[run][versions[run].len() - 1 - depth])))
        .filter(|(_, values)| *values != [values[0]; RUNS])
        .map(|(depth, values)| (depth, u64::from_ne_bytes(values)))
}

impl Known {
    pub fn add_public(&mut self, value: Versions<'_>) {
        // `collect` would sort, and so bring a division into the binary.
        self.public.extend(varying(value).map(|(_, values)| values));
    }

    /// A secret of the first run. It serves only to describe findings.
    pub fn add_secret(&mut self, value: &[u8]) {
        self.secret.push(value.into());
    }

    /// Describes what `place` holds of the secrets. Depths count from its end.
    pub fn finding(&self, place: Versions<'_>) -> Option<String> {
        let unexplained = varying(place).filter(|(_, values)| !self.public.contains(values));
        let depths: Vec<_> = unexplained.map(|(depth, _)| depth).collect();
        let (first, last, len) = (depths.first()?, depths.last()?, place[0].len());
        let is_verbatim = depths.iter().any(|depth| {
            let bytes = place[0][..len - depth].last_chunk::<WINDOW>();
            self.secret
                .iter()
                .flat_map(|secret| secret.windows(WINDOW))
                .any(|window| bytes.is_some_and(|bytes| bytes == window))
        });
        let note = if is_verbatim { ", a known one among them" } else { "" };
        Some(format!("{} bytes depend on secrets, {first} to {last} of {len}{note}", depths.len()))
    }
}
