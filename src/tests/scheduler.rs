//! The lanes against the `sha3` and `shake` crates, at every length.

use std::vec::Vec;

use crate::hash::{Fips202, Function, Job, Scheduler, Suite};

/// A job's function, input, the point at which the input is split, and the output's length.
type Case = (Function, Vec<u8>, usize, usize);

fn job<'a>((function, input, split, _): &'a Case, output: &'a mut [u8]) -> Job<'a> {
    Job::new(*function, input.split_at(*split).into(), output)
}

#[test]
fn any_mix_of_jobs_matches_serial_hashing() {
    let mut cases: Vec<Case> = Vec::new();
    for len in 0..=420 {
        let input = |len: usize| (0..len).map(|i| (i * 7 + len) as u8).collect::<Vec<u8>>();
        for split in [0, len.min(32), len / 3, len] {
            cases.push((Function::Digest, input(len), split, 32));
            cases.push((Function::WideDigest, input(len), split, 64));
            cases.push((Function::Derive, input(len), split, 64));
            cases.push((Function::PublicStream, input(len), split, 421 - len));
            cases.push((Function::SecretStream, input(len), split, 1 + len * 5 % 700));
        }
        cases.push((Function::DeriveFromDigest, input(32 + len), 32, 64));
    }

    // Groups of every size from 1 to 13, a third of each urgent and in two phases.
    let mut rest = &cases[..];
    for size in (1..=13).cycle() {
        let Some((group, others)) = rest.split_at_checked(size) else { break };
        rest = others;
        let mut outputs: Vec<Vec<u8>> = group.iter().map(|case| std::vec![0; case.3]).collect();
        let mut expected = outputs.clone();
        group.iter().zip(&mut expected).for_each(|(case, output)| Fips202::run(job(case, output)));

        let (urgent, background) = outputs.split_at_mut(size / 3);
        let mut later =
            group[size / 3..].iter().zip(background).map(|(case, output)| job(case, output));
        let mut scheduler = Scheduler::<Fips202>::new(&mut later);
        for phase in [0..size / 6, size / 6..size / 3] {
            let jobs = group[phase.clone()].iter().zip(&mut urgent[phase.clone()]);
            scheduler.run(jobs.map(|(case, output)| job(case, output)));
            assert_eq!(urgent[phase.clone()], expected[phase]);
        }
        scheduler.finish();
        assert_eq!(outputs, expected);
    }
}
