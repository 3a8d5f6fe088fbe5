//! ThreeBears against the digests in `kat/threebears.txt`, and its properties.
//!
//! Every error of one or two bits in the Melas code is tried by a unit test:
//! `cargo test --features threebears --lib threebears`.

#![cfg(feature = "threebears")]

mod common;
mod single_use;

use common::drbg::Drbg;
use common::known::{recorded, rsp_file_with, sha256_hex};
use common::laws::{
    any_bytes, batches_equal_loops, each_corrupted_byte_is_rejected, every_form_of_key_agrees,
    for_all,
};
use common::{Stream, test_each_set};
use cshake::CShake256;
use cshake::digest::{CustomizedInit, ExtendableOutput, Update, XofReader};
use single_use::{debug_hides_the_key, only_the_owner_agrees, wrong_lengths_are_named};
use smaug_t::rand_core::CryptoRng;
use smaug_t::related::single_use::{
    SingleUseCiphertext, SingleUseEncapsulationKey, SingleUseKey, SingleUseSet,
};
use smaug_t::related::threebears::*;
use smaug_t::{Ciphertext, DecapsulationKey, EncapsulationKey, Error, ParameterSet, SharedKey};

const ELEMENT_LEN: usize = 390;
const WORD_BITS: usize = 274;

/// Both kinds of set as functions of bytes. The secret key is the 40 bytes drawn for it.
trait Bear {
    const NAME: &str;
    fn public_key(secret: &[u8; 40]) -> Vec<u8>;
    fn encapsulate(public: &[u8], rng: &mut impl CryptoRng) -> (Vec<u8>, SharedKey);
    fn decapsulate(secret: &[u8; 40], ciphertext: &[u8]) -> SharedKey;
}

/// A generator that gives one secret key.
struct Replay([u8; 40]);

impl Replay {
    fn fill(&mut self, bytes: &mut [u8]) {
        bytes.copy_from_slice(&self.0);
    }
}

common::rng_from_fill!(Replay);

macro_rules! bear {
    ($($kind:ident: $set:ident, $secret:ident, $public:ident, $ciphertext:ident;)*) => {$(
        struct $kind<S>(S);

        impl<S: $set> Bear for $kind<S> {
            const NAME: &str = S::NAME;

            fn public_key(secret: &[u8; 40]) -> Vec<u8> {
                let key = $secret::<S>::generate_from_rng(&mut Replay(*secret));
                key.encapsulation_key().as_bytes().to_vec()
            }

            fn encapsulate(public: &[u8], rng: &mut impl CryptoRng) -> (Vec<u8>, SharedKey) {
                let (ct, shared) = $public::<S>::from_bytes(public).unwrap().encapsulate_with_rng(rng);
                (ct.as_bytes().to_vec(), shared)
            }

            fn decapsulate(secret: &[u8; 40], ciphertext: &[u8]) -> SharedKey {
                let key = $secret::<S>::generate_from_rng(&mut Replay(*secret));
                key.decapsulate(&$ciphertext::from_bytes(ciphertext).unwrap())
            }
        }
    )*};
}

bear! {
    Cca: ParameterSet, DecapsulationKey, EncapsulationKey, Ciphertext;
    Ephem: SingleUseSet, SingleUseKey, SingleUseEncapsulationKey, SingleUseCiphertext;
}

fn assert_recorded<B: Bear>(kind: &str, bytes: impl AsRef<[u8]>) {
    let expected = recorded(include_str!("../kat/threebears.txt"), &format!("{} {kind}", B::NAME));
    assert_eq!(sha256_hex(bytes), expected);
}

fn known_answer_file<B: Bear>() {
    let file = rsp_file_with(B::NAME, |rng: &mut Drbg| {
        let mut secret = [0; 40];
        rng.fill(&mut secret);
        let public = B::public_key(&secret);
        let (ct, shared) = B::encapsulate(&public, rng);
        assert_eq!(B::decapsulate(&secret, &ct), shared);
        [public, secret.to_vec(), ct, shared.as_bytes().to_vec()]
    });
    assert_recorded::<B>("file", file);
}

/// Flips the bit of the ciphertext that carries one bit of the codeword.
fn flip_word_bit(ciphertext: &mut [u8], bit: usize) {
    ciphertext[ciphertext.len() - WORD_BITS / 2 + bit / 2] ^= 8 << (4 * (bit % 2));
}

/// 0, `N - 1`, `N`, `N + 1` and `2^3120 - 1`.
fn edge_elements() -> [[u8; ELEMENT_LEN]; 5] {
    let mut edges = [[0xFF; ELEMENT_LEN]; 5];
    edges[0].fill(0);
    (edges[1][0], edges[1][195], edges[2][195]) = (0xFE, 0xFE, 0xFE);
    edges[3][..195].fill(0);
    edges
}

/// Rejection, repair, miscorrection and unreduced elements, which the files never reach.
fn altered_inputs<B: Bear>() {
    let rng = &mut Stream::new(B::NAME);
    let secret = rng.array();
    let public = B::public_key(&secret);
    let (good, _) = B::encapsulate(&public, rng);
    let vector_len = good.len() - WORD_BITS / 2;

    let mut transcript = Vec::new();
    let mut open = |alter: &mut dyn FnMut(&mut [u8])| {
        let mut ciphertext = good.clone();
        alter(&mut ciphertext);
        transcript.extend(B::decapsulate(&secret, &ciphertext).as_bytes());
    };
    for bit in [0, 8 * vector_len - 1, 8 * vector_len, 8 * good.len() - 1] {
        open(&mut |ct| ct[bit / 8] ^= 1 << (bit % 8));
    }
    for errors in 1..=40 {
        open(&mut |ct| {
            (0..errors).for_each(|i| flip_word_bit(ct, (37 * i + 7 * errors) % WORD_BITS))
        });
    }
    for edge in edge_elements() {
        open(&mut |ct| ct[..ELEMENT_LEN].copy_from_slice(&edge));
        open(&mut |ct| ct[..vector_len].copy_from_slice(&edge.repeat(vector_len / ELEMENT_LEN)));
    }
    open(&mut |ct| rng.fill(ct));
    for edge in edge_elements() {
        let public = [&public[..24], &edge.repeat(vector_len / ELEMENT_LEN)].concat();
        transcript.extend(B::encapsulate(&public, rng).0);
    }
    assert_recorded::<B>("altered", transcript);
}

/// A set that checks ciphertexts rejects the same damage that the others repair.
fn two_word_errors_are_repaired_or_rejected<B: Bear>() {
    for_all((any_bytes(), 0..WORD_BITS, 1..WORD_BITS), |(secret, first, gap)| {
        let (mut ct, shared) = B::encapsulate(&B::public_key(&secret), &mut Stream::new(secret));
        assert_eq!(B::decapsulate(&secret, &ct), shared);
        for bit in [first, (first + gap) % WORD_BITS] {
            flip_word_bit(&mut ct, bit);
            assert_eq!(B::decapsulate(&secret, &ct) == shared, B::NAME.ends_with("Ephem"));
        }
    });
}

test_each_set! {
    [
        baby: Cca<BabyBear>, mama: Cca<MamaBear>, papa: Cca<PapaBear>,
        baby_ephem: Ephem<BabyBearEphem>, mama_ephem: Ephem<MamaBearEphem>, papa_ephem: Ephem<PapaBearEphem>,
    ]
    known_answer_file,
    altered_inputs,
    two_word_errors_are_repaired_or_rejected,
}

mod portable {
    use smaug_t::hazmat::Portable;

    use super::*;

    test_each_set! {
        [baby: Cca<Portable<BabyBear>>, papa_ephem: Ephem<Portable<PapaBearEphem>>]
        known_answer_file,
        altered_inputs,
    }
}

/// `H(3, z || ct)`, from the specification.
fn rejection_key(secret: &[u8], ciphertext: &[u8]) -> [u8; 32] {
    let rank = ciphertext.len() / ELEMENT_LEN;
    let variance = [72, 52, 40][rank - 2];
    let hash = |purpose, [first, second]: [&[u8]; 2], output: &mut [u8]| {
        let block =
            [1, 40, 24, 32, 0, 32, 10, 0x38, 1, rank as u8, variance - 1, 4, 18, 1, 0, purpose];
        let sponge = CShake256::new_customized(b"ThreeBears").chain(block);
        sponge.chain(first).chain(second).finalize_xof().read(output);
    };
    let (mut z, mut key) = ([0; 40], [0; 32]);
    hash(1, [secret, &[255]], &mut z);
    hash(3, [&z, ciphertext], &mut key);
    key
}

fn a_flip_in_any_byte_gives_the_rejection_key<S: ParameterSet>() {
    each_corrupted_byte_is_rejected::<S>(rejection_key);
}

fn imports_check_the_public_key<S: ParameterSet>() {
    for_all((any_bytes(), 0..8 * S::DECAPSULATION_KEY_LEN), |(seed, bit)| {
        let key = DecapsulationKey::<S>::from_seed(&seed);
        let mut bytes = key.to_expanded_bytes().to_vec();
        assert_eq!(bytes, [seed.as_ref(), key.encapsulation_key().as_bytes()].concat());
        bytes[bit / 8] ^= 1 << (bit % 8);
        assert_eq!(
            DecapsulationKey::<S>::from_expanded_bytes(&bytes),
            Err(Error::ForeignPublicKey)
        );
    });
}

test_each_set! {
    [baby: BabyBear, mama: MamaBear, papa: PapaBear]
    a_flip_in_any_byte_gives_the_rejection_key,
    imports_check_the_public_key,
}

test_each_set! {
    [baby: BabyBear, papa: PapaBear]
    every_form_of_key_agrees,
    batches_equal_loops,
}

test_each_set! {
    [baby: BabyBearEphem, mama: MamaBearEphem, papa: PapaBearEphem]
    only_the_owner_agrees,
    wrong_lengths_are_named,
    debug_hides_the_key,
}
