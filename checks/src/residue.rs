//! Looks for secrets on the stack after an operation, and after its results are dropped there.
//!
//! Each operation runs twice at the same addresses, with unrelated secrets. A byte of the stack
//! that differs depends on them, in whatever form, and is a finding unless it is part of a public
//! result. As a second line, the stack is searched for the secrets that the caller can see.

use std::any::type_name;
use std::collections::BTreeSet;
use std::iter::zip;

use crate::side_stack::SideStack;
use crate::subject::{Operation, Subject};

/// Runs of this many bytes are matched.
const WINDOW: usize = 8;

/// What the two runs left in one place.
type Pair<'a> = [&'a [u8]; 2];

/// The public values, the secret values and each operation's stack, from both runs.
struct Evidence {
    public: Vec<[Vec<u8>; 2]>,
    secret: [Vec<Vec<u8>>; 2],
    stacks: Vec<(&'static str, [Vec<u8>; 2])>,
}

fn gather<T: Subject>(operations: &[(&'static str, Operation<T>)]) -> Evidence {
    let (mut stack, mut subject) = (SideStack::new(), T::new(0));
    let [first, second] = [1, 2].map(|variant| {
        *subject = *T::new(variant);
        let stacks = operations.iter().map(|(_, run)| stack.run(&|| run(&subject))).collect();
        (stacks, subject.public(&mut stack), subject.secret())
    });
    let pairs = |a: Vec<Vec<u8>>, b: Vec<Vec<u8>>| zip(a, b).map(<[_; 2]>::from);
    Evidence {
        stacks: zip(operations.iter().map(|(name, _)| *name), pairs(first.0, second.0)).collect(),
        public: pairs(first.1, second.1).collect(),
        secret: [first.2, second.2],
    }
}

/// Each run of bytes with its depth, from the top down.
fn windows([a, b]: &[Vec<u8>; 2]) -> impl Iterator<Item = (usize, Pair<'_>)> {
    zip(0.., zip(a.windows(WINDOW).rev(), b.windows(WINDOW).rev()).map(Pair::from))
}

/// The depths of the bytes that differ and belong to no public value.
fn unexplained(stacks: &[Vec<u8>; 2], public: &BTreeSet<Pair<'_>>) -> Vec<usize> {
    let bytes = zip(stacks[0].iter().rev(), stacks[1].iter().rev());
    let mut differs: Vec<_> = bytes.map(|(a, b)| a != b).collect();
    for (depth, [a, b]) in windows(stacks) {
        if a != b && public.contains(&[a, b]) {
            differs[depth..][..WINDOW].fill(false);
        }
    }
    (0..differs.len()).filter(|&depth| differs[depth]).collect()
}

fn report(set: &str, evidence: &Evidence) -> bool {
    // `collect` would sort, and so bring a division into the binary.
    let (mut public, mut secret) = (BTreeSet::new(), BTreeSet::new());
    public.extend(evidence.public.iter().flat_map(windows).map(|(_, pair)| pair));
    secret.extend(evidence.secret.iter().flatten().flat_map(|bytes| bytes.windows(WINDOW)));
    let mut is_clean = true;
    for (operation, stacks) in &evidence.stacks {
        let depths = unexplained(stacks, &public);
        if let (Some(first), Some(last)) = (depths.first(), depths.last()) {
            let count = depths.len();
            println!("{set}, {operation}: {count} bytes depend on secrets, {first} to {last} deep");
            is_clean = false;
        }
        // TiGER publishes a part of its seed.
        let mut differing =
            windows(stacks).filter(|(_, [a, b])| a != b && !public.contains(&[*a, *b]));
        if let Some((depth, _)) =
            differing.find(|(_, pair)| pair.iter().any(|w| secret.contains(w)))
        {
            println!("{set}, {operation}: a known secret lies {depth} deep");
            is_clean = false;
        }
    }
    is_clean
}

pub fn leaves_nothing<T: Subject>(operations: &[(&'static str, Operation<T>)]) -> bool {
    report(type_name::<T>(), &gather(operations))
}

pub fn is_clean<T: Subject>() -> bool {
    leaves_nothing::<T>(&T::operations())
}

pub fn print_depths<T: Subject>() -> bool {
    for (operation, [stack, _]) in gather::<T>(&T::operations()).stacks {
        println!("{}\t{operation}\t{}", type_name::<T>(), stack.len());
    }
    true
}
