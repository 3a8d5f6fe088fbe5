//! The authors' 300 vectors, through the faults of their sampler.
//!
//! Their code lets a negative position be drawn again, keeps only the positive half of `e1`, and
//! loses `e2`. Everything else that runs here is the code that users get.

use std::fmt::Write;
use std::string::String;
use std::vec::Vec;

use sha2::{Digest, Sha256};

use super::kem::Tiger;
use super::pke::{Instance, Paper, Profile, Role};
use super::ring::Ring;
use super::sampler::Terms;
use super::{Tiger128, Tiger192, Tiger256};
use crate::bytes::Zero;
use crate::related::single_use::Inner;
use crate::scheme::{NoSizes, Sealed};
use crate::simd::Backend;
use crate::{DecapsulationKey, ParameterSet};

#[path = "../../../tests/common/drbg.rs"]
#[allow(unreachable_pub, reason = "the integration tests share it")]
mod drbg;

/// The generator is used here through its own methods.
macro_rules! rng_from_fill {
    ($type:ty) => {};
}
use rng_from_fill;

use self::drbg::Drbg;

struct Faulty;

impl Profile for Faulty {
    fn select(_: Backend, terms: &mut Terms, weight: usize, role: Role) {
        let (mut positives, mut taken) = (Vec::new(), 0);
        for (position, sign) in terms.positions[..terms.len].iter().zip(&mut terms.signs) {
            if taken == weight || positives.contains(position) {
                *sign = 0;
                continue;
            }
            taken += 1;
            positives.extend((*sign == 1).then_some(*position));
            *sign = match role {
                Role::Secret => *sign,
                Role::E1 => (*sign).max(0),
                Role::E2 => 0,
            };
        }
    }

    /// Repeated positions add up, so the terms go through the ternary product in layers.
    fn multiply<const K: usize>(backend: Backend, terms: &Terms, rings: &mut [Ring<K>]) {
        let factors = rings.to_vec();
        rings.fill(Ring::<K>::ZERO);
        let mut rest = terms.signs;
        while rest[..terms.len].iter().any(|&sign| sign != 0) {
            let (mut layer, mut used) = (Terms { signs: [0; _], ..*terms }, [false; 1024]);
            for (i, &position) in terms.positions[..terms.len].iter().enumerate() {
                if rest[i] != 0 && !core::mem::replace(&mut used[position as usize], true) {
                    layer.signs[i] = core::mem::take(&mut rest[i]);
                }
            }
            let mut products = factors.clone();
            Paper::multiply(backend, &layer, &mut products);
            for (sum, product) in rings.as_flattened_mut().iter_mut().zip(products.as_flattened()) {
                sum.combine(product, i16::wrapping_add);
            }
        }
    }
}

/// The set `S` as the authors' code has it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Authors<S, const K: usize>(S);

impl<S, const K: usize> ParameterSet for Authors<S, K>
where
    S: Instance + Copy + core::fmt::Debug + Default + Ord + Send + Sync,
    Inner<S>: ParameterSet,
{
    const NAME: &'static str = Inner::<S>::NAME;
    type Seed = S::Seed;
    type Message = S::Message;
    type PublicBytes = S::Public;
    type ExpandedBytes = <Inner<S> as ParameterSet>::ExpandedBytes;
    type CiphertextBytes = S::Ciphertext;
    type Scheme = Tiger<S, Faulty, K>;
}

impl<S, const K: usize> Sealed for Authors<S, K>
where
    S: Instance + Copy + core::fmt::Debug + Default + Ord + Send + Sync,
    Inner<S>: ParameterSet,
{
    type ArraySizes = NoSizes;
}

crate::__serde_by_name!([S, const K: usize] Authors<S, K>);

/// Writes the authors' file again. It holds as many bytes of each key as a message has.
fn check_file<S: ParameterSet>() {
    let mut file = String::from("# TiGER\n\n");
    for (count, record) in Drbg::record_seeds().iter().enumerate() {
        let (mut rng, mut seed, mut message) = (Drbg::new(record), S::Seed::ZERO, S::Message::ZERO);
        seed.as_mut().chunks_mut(32).for_each(|draw| rng.fill(draw));
        rng.fill(message.as_mut());
        let key = DecapsulationKey::<S>::from_seed(&seed);
        let (ct, shared) = key.encapsulation_key().encapsulate_deterministic(&message);
        assert_eq!(key.decapsulate(&ct), shared);

        let expanded = key.to_expanded_bytes();
        let (sk, pk) = expanded.split_at(expanded.len() - S::ENCAPSULATION_KEY_LEN);
        let ss = &shared.as_bytes()[..size_of::<S::Message>()];
        writeln!(file, "count = {count}").unwrap();
        for field in
            [("seed", &record[..]), ("pk", pk), ("sk", sk), ("ct", ct.as_bytes()), ("ss", ss)]
        {
            writeln!(file, "{} = {}", field.0, hex::encode_upper(field.1)).unwrap();
        }
        file.push('\n');
    }
    let line = std::format!("{} authors {}", S::NAME, hex::encode(Sha256::digest(file)));
    assert!(
        include_str!("../../../kat/tiger.txt").lines().any(|recorded| recorded == line),
        "{line}"
    );
}

#[test]
fn official_files() {
    check_file::<Authors<Tiger128, 2>>();
    check_file::<Authors<Tiger192, 4>>();
    check_file::<Authors<Tiger256, 4>>();
}
