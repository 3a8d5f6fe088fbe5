//! TiGER as its paper describes it.
//!
//! The authors' own vectors need their faulty sampler, which exists only in the library's unit
//! tests. Those also cover XEf: `cargo test --features tiger --lib tiger`.

#![cfg(feature = "tiger")]

mod common;
mod single_use;

use common::drbg::Drbg;
use common::known::{recorded, sha256_hex};
use common::laws::{any_bytes, for_all};
use common::{Stream, on_each_backend, test_each_set};
use proptest::prelude::*;
use sha3::{Digest, Sha3_256};
use shake::{ExtendableOutput, Shake256, Update, XofReader};
use single_use::{debug_hides_the_key, key, only_the_owner_agrees, wrong_lengths_are_named};
use smaug_t::Error;
use smaug_t::hazmat::Portable;
use smaug_t::related::single_use::{
    SingleUseCiphertext, SingleUseEncapsulationKey, SingleUseKey, SingleUseSet,
};
use smaug_t::related::tiger::{Tiger128, Tiger192, Tiger256};

/// Where `u` starts and ends in an expanded key. The count of positive terms comes just before.
fn u_range<S: SingleUseSet>() -> std::ops::Range<usize> {
    let end = S::DECAPSULATION_KEY_LEN - S::ENCAPSULATION_KEY_LEN;
    end - size_of::<S::Message>()..end
}

fn check_paper_digest<S: SingleUseSet>() {
    let mut transcript = Vec::new();
    for seed in Drbg::record_seeds() {
        let rng = &mut Drbg::new(&seed);
        let key = SingleUseKey::<S>::generate_from_rng(rng);
        let (public, expanded) = (key.encapsulation_key(), key.into_expanded_bytes());
        let (ct, shared) = public.encapsulate_with_rng(rng);
        assert_eq!(SingleUseKey::from_expanded_bytes(&expanded).unwrap().decapsulate(&ct), shared);
        let secret = &expanded[..u_range::<S>().end];
        transcript.extend([public.as_bytes(), secret, ct.as_bytes(), shared.as_bytes()].concat());
    }
    let expected = recorded(include_str!("../kat/tiger.txt"), &format!("{} paper", S::NAME));
    assert_eq!(sha256_hex(transcript), expected);
}

fn paper_digest<S: SingleUseSet>() {
    on_each_backend!(check_paper_digest::<S>());
}

fn assert_rejected<S: SingleUseSet>(label: &[u8], ciphertext: &[u8]) {
    let mut expected = [0; 32];
    let u = &key::<S>(label).into_expanded_bytes()[u_range::<S>()];
    let sponge = Shake256::default().chain(u).chain(Sha3_256::digest(ciphertext));
    sponge.finalize_xof().read(&mut expected);
    let ciphertext = SingleUseCiphertext::from_bytes(ciphertext).unwrap();
    assert_eq!(key::<S>(label).decapsulate(&ciphertext).as_bytes(), &expected);
}

/// The bit flipped is the lowest of its coefficient, so the message survives and only the comparison
/// can notice.
fn a_flip_in_any_byte_gives_the_rejection_key<S: SingleUseSet>() {
    let (ct, _) = key::<S>(b"flips").encapsulation_key().encapsulate_with_rng(&mut Stream::new(""));
    let degree = (S::ENCAPSULATION_KEY_LEN - 32) * 8 / 7;
    let c1_len = S::CIPHERTEXT_LEN - 3 * degree / 8;
    for at in 0..S::CIPHERTEXT_LEN {
        let (offset, width) =
            if at < c1_len { (at, 8 * c1_len / degree) } else { (at - c1_len, 3) };
        let from_top = width - 1 - 8 * offset % width;
        let mut damaged = ct.as_bytes().to_vec();
        damaged[at] ^= 0x80 >> from_top;
        assert_rejected::<S>(b"flips", &damaged);
    }
}

/// Any bytes, or one byte repeated, which drives products to their extremes.
fn hostile(len: usize) -> impl Strategy<Value = Vec<u8>> {
    prop_oneof![
        prop::collection::vec(any::<u8>(), len),
        any::<u8>().prop_map(move |b| vec![b; len])
    ]
}

fn any_ciphertext_gives_the_rejection_key<S: SingleUseSet>() {
    for_all((any::<[u8; 8]>(), hostile(S::CIPHERTEXT_LEN)), |(label, ciphertext)| {
        assert_rejected::<S>(&label, &ciphertext);
    });
}

fn back_ends_agree_on_any_public_key<S: SingleUseSet>() {
    fn encapsulate<S: SingleUseSet>(public: &[u8], message: &S::Message) -> Vec<u8> {
        let public = SingleUseEncapsulationKey::<S>::from_bytes(public).unwrap();
        let (ct, shared) = public.encapsulate_deterministic(message);
        [ct.as_bytes(), shared.as_bytes()].concat()
    }
    for_all((hostile(S::ENCAPSULATION_KEY_LEN), any_bytes()), |(public, message)| {
        let expected = encapsulate::<Portable<S>>(&public, &message);
        assert_eq!(encapsulate::<S>(&public, &message), expected);
    });
}

fn malformed_secret_keys_are_named<S: SingleUseSet>() {
    let key = SingleUseKey::<S>::from_seed(&Stream::new("malformed").array());
    let (good, u) = (key.into_expanded_bytes(), u_range::<S>());
    let refusal = |damage: &dyn Fn(&mut Vec<u8>)| {
        let mut bytes = good.to_vec();
        damage(&mut bytes);
        SingleUseKey::<S>::from_expanded_bytes(&bytes).err()
    };
    let count = u.start - 1;
    let weight = (8 * count / if S::NAME == "TiGER128" { 9 } else { 10 }) as u8;
    assert_eq!(refusal(&|_| ()), None);
    assert_eq!(refusal(&|key| key[..3].fill(0)), Some(Error::WrongWeight), "a repeated position");
    assert_eq!(refusal(&|key| key[count] = weight + 1), Some(Error::WrongWeight));
    assert_eq!(refusal(&|key| key[count] = weight), Some(Error::ForeignPublicKey));
    assert_eq!(refusal(&|key| key[u.end] ^= 1), Some(Error::ForeignPublicKey), "rho");
    assert_eq!(refusal(&|key| key[good.len() - 1] ^= 1), Some(Error::ForeignPublicKey), "b");
    assert!(matches!(refusal(&|key| key.truncate(u.end)), Some(Error::Length { .. })));
    for_all(hostile(S::DECAPSULATION_KEY_LEN), |bytes| {
        assert!(SingleUseKey::<S>::from_expanded_bytes(&bytes).is_err());
    });
}

test_each_set! {
    [t128: Tiger128, t192: Tiger192, t256: Tiger256]
    paper_digest,
    only_the_owner_agrees,
    a_flip_in_any_byte_gives_the_rejection_key,
    any_ciphertext_gives_the_rejection_key,
    back_ends_agree_on_any_public_key,
    malformed_secret_keys_are_named,
    wrong_lengths_are_named,
    debug_hides_the_key,
}
