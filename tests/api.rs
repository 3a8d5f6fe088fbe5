//! The promises that the types make.

mod common;

use common::{Stream, test_each_set};
use kem::{Decapsulate, Decapsulator, Encapsulate, FromSeed, KeyExport, TryKeyInit};
use smaug_t::{
    Ciphertext, DecapsulationKey, DecapsulationKeyRef, EncapsulationKey, EncapsulationKeyRef,
    Error, KemSet, ParameterSet, PreparedDecapsulationKey, PreparedEncapsulationKey, SharedKey,
    Smaug128, Smaug192, Smaug256, Timer,
};
use zeroize::ZeroizeOnDrop;

const _: () = {
    const fn shareable<T: Send + Sync>() {}
    const fn wiped<T: ZeroizeOnDrop + Send + Sync>() {}
    shareable::<(EncapsulationKey<Timer>, PreparedEncapsulationKey<Timer>, Ciphertext<Timer>, Error)>(
    );
    shareable::<(EncapsulationKeyRef<Timer>, DecapsulationKeyRef<Timer>)>();
    wiped::<DecapsulationKey<Timer>>();
    wiped::<PreparedDecapsulationKey<Timer>>();
    wiped::<SharedKey>();
};

/// On the heap, a move copies only pointers.
#[cfg(feature = "alloc")]
const _: () = {
    const POINTER: usize = size_of::<usize>();
    assert!(size_of::<SharedKey>() == POINTER);
    assert!(size_of::<smaug_t::SecretBytes<[u8; 1728]>>() == POINTER);
    assert!(size_of::<DecapsulationKey<Smaug256>>() == 2 * POINTER);
    assert!(size_of::<PreparedDecapsulationKey<Smaug256>>() == 3 * POINTER + 40);
};

#[cfg(not(feature = "alloc"))]
const _: () = assert!(size_of::<PreparedDecapsulationKey<Smaug256>>() < 32 << 10);

#[test]
fn sizes_are_the_published_ones() {
    fn sizes<S: ParameterSet>() -> [usize; 3] {
        [S::ENCAPSULATION_KEY_LEN, S::DECAPSULATION_KEY_LEN, S::CIPHERTEXT_LEN]
    }
    assert_eq!(sizes::<Timer>(), [672, 832, 608]);
    assert_eq!(sizes::<Smaug128>(), [672, 832, 672]);
    assert_eq!(sizes::<Smaug192>(), [1088, 1312, 992]);
    assert_eq!(sizes::<Smaug256>(), [1440, 1728, 1376]);
}

#[test]
fn the_widest_allowed_back_end_is_chosen() {
    #[cfg(target_arch = "x86_64")]
    let widest = {
        use std::arch::is_x86_feature_detected as has;
        let avx512 = has!("avx512vl") && has!("avx512vbmi") && has!("avx512vnni");
        match (avx512 && !cfg!(smaug_backend = "avx2"), has!("avx2")) {
            (true, _) => "avx512",
            (_, true) => "avx2",
            _ => "portable",
        }
    };
    #[cfg(not(target_arch = "x86_64"))]
    let widest = if cfg!(target_arch = "aarch64") { "neon" } else { "portable" };
    assert_eq!(
        smaug_t::backend(),
        if cfg!(smaug_backend = "portable") { "portable" } else { widest }
    );
    assert_eq!(smaug_t::hazmat::Portable::<Timer>::backend_name(), "portable");
}

#[test]
fn debug_hides_secrets_and_shows_public_values() {
    let mut rng = Stream::new("debug");
    let dk = rng.key::<Smaug128>();
    let expanded = dk.to_expanded_bytes();
    let borrowed = DecapsulationKeyRef::<Smaug128>::from_expanded_bytes(&expanded).unwrap();
    let (ciphertext, key) = dk.encapsulation_key().encapsulate_with_rng(&mut rng);
    assert_eq!(format!("{dk:#?}"), "DecapsulationKey<SMAUG-T128>(<redacted>)");
    assert_eq!(format!("{borrowed:?}"), "DecapsulationKeyRef<SMAUG-T128>(<redacted>)");
    assert_eq!(format!("{:?}", dk.prepare()), "PreparedDecapsulationKey<SMAUG-T128>(<redacted>)");
    assert_eq!(format!("{expanded:?} {key:?}"), "SecretBytes(<redacted>) SharedKey(<redacted>)");
    assert_eq!(
        format!("{ciphertext:?}"),
        format!("Ciphertext<SMAUG-T128>({})", hex::encode(&ciphertext))
    );
    let ek = dk.encapsulation_key();
    assert_eq!(format!("{ek:?}"), format!("EncapsulationKey<SMAUG-T128>({})", hex::encode(ek)));
}

#[test]
fn keys_differ_if_either_half_of_the_seed_does() {
    let dk = DecapsulationKey::<Smaug128>::from_seed(&[0; 64]);
    for at in [0, 63] {
        let mut seed = [0; 64];
        seed[at] = 1;
        let other = DecapsulationKey::<Smaug128>::from_seed(&seed);
        assert_ne!(other, dk);
        assert_ne!(other.to_expanded_bytes(), dk.to_expanded_bytes());
        assert_eq!(other.encapsulation_key() == dk.encapsulation_key(), at < 32);
    }
}

fn only_generated_keys_know_their_seed<S: ParameterSet>() {
    let dk = Stream::new("seed").key::<S>();
    assert_eq!(dk.seed(), Some(&Stream::new("seed").array()));
    assert_eq!(dk.prepare().seed(), dk.seed());
    assert_eq!(
        DecapsulationKey::<S>::from_expanded_bytes(&dk.to_expanded_bytes()).unwrap().seed(),
        None
    );
}

/// Knows nothing of this crate. Returns the public key, the ciphertext and the shared key.
fn generic_exchange<K: FromSeed<DecapsulationKey: Decapsulate>>() -> [Vec<u8>; 3] {
    let mut seed = kem::Seed::<K>::default();
    Stream::new("traits").fill(&mut seed);
    let (dk, ek) = K::from_seed(&seed);
    let mut rng = Stream::new("traits");
    assert_eq!(K::generate_keypair_from_rng(&mut rng).1, ek);
    let ek = K::EncapsulationKey::new(&dk.encapsulation_key().to_bytes()).unwrap();
    let (ciphertext, key) = ek.encapsulate_with_rng(&mut rng);
    assert_eq!(dk.decapsulate(&ciphertext), key);
    [ek.to_bytes().to_vec(), ciphertext.to_vec(), key.to_vec()]
}

fn kem_traits_match_the_direct_calls<S: KemSet>() {
    let mut rng = Stream::new("traits");
    let dk = rng.key::<S>();
    let (ciphertext, key) = dk.encapsulation_key().encapsulate_with_rng(&mut rng.clone());
    let direct = [dk.encapsulation_key().as_bytes(), ciphertext.as_bytes(), key.as_bytes()];
    assert_eq!(generic_exchange::<S>(), direct);

    let (ek, dk) =
        (PreparedEncapsulationKey::<S>::new_from_slice(direct[0]).unwrap(), dk.prepare());
    let (ciphertext, key) = Encapsulate::encapsulate_with_rng(&ek, &mut rng);
    assert_eq!([Decapsulator::encapsulation_key(&dk).as_bytes(), &ciphertext, &key], direct);
    assert_eq!(Decapsulate::decapsulate(&dk, &ciphertext), key);
}

#[test]
fn the_generic_exchange_also_takes_ml_kem() {
    assert_eq!(generic_exchange::<ml_kem::MlKem768>().map(|bytes| bytes.len()), [1184, 1088, 32]);
}

#[test]
#[cfg(feature = "getrandom")]
fn the_system_generator_gives_fresh_keys() {
    let [dk, other] = [(); 2].map(|()| DecapsulationKey::<Smaug192>::try_generate().unwrap());
    let halves =
        |key: &DecapsulationKey<Smaug192>| key.seed().unwrap().as_chunks::<32>().0.to_vec();
    assert!(halves(&dk).iter().zip(halves(&other)).all(|(ours, theirs)| *ours != theirs));
    let (ciphertext, key) = dk.encapsulation_key().try_encapsulate().unwrap();
    assert_eq!(dk.decapsulate(&ciphertext), key);
    assert_ne!(dk.encapsulation_key().try_encapsulate().unwrap().1, key);
}

test_each_set!(only_generated_keys_know_their_seed, kem_traits_match_the_direct_calls);
