//! Compares what several runs with unrelated secrets left in one place.
//!
//! A byte that varies depends on the secrets, in whatever form. It is a finding unless some byte of
//! a public value varies in just the same way.

use std::collections::BTreeSet;

use crate::region::PAINT;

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

fn longest(versions: Versions<'_>) -> &[u8] {
    versions.into_iter().max_by_key(|bytes| bytes.len()).unwrap_or_default()
}

/// The bytes that vary, each with its distance from the end and its value in every run.
fn varying(versions: Versions<'_>) -> impl Iterator<Item = (usize, u64)> {
    // A run that did not reach this far left the paint.
    let at = |bytes: &[u8], depth| bytes.iter().rev().nth(depth).copied().unwrap_or(PAINT);
    (0..longest(versions).len())
        .map(move |depth| (depth, versions.map(|bytes| at(bytes, depth))))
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
        let (first, last, len) = (depths.first()?, depths.last()?, longest(place).len());
        let is_verbatim = depths.iter().any(|depth| {
            let bytes = place[0][..place[0].len().saturating_sub(*depth)].last_chunk::<WINDOW>();
            self.secret
                .iter()
                .flat_map(|secret| secret.windows(WINDOW))
                .any(|window| bytes.is_some_and(|bytes| bytes == window))
        });
        let note = if is_verbatim { ", a known one among them" } else { "" };
        Some(format!("{} bytes depend on secrets, {first} to {last} of {len}{note}", depths.len()))
    }
}
