//! The contenders from crates.io, and the bare permutation for scale.

use std::hint::black_box;

use kem::{Decapsulate, Decapsulator, Encapsulate, Generate, Kem, KeyExport, TryKeyInit};

use crate::inputs::{CheapRng, ROTATION, pool};
use crate::timer::{Cases, DECAPS, ENCAPS, EXCHANGE, KEYGEN};

pub fn add(cases: &mut Cases) {
    rust_crypto::<ml_kem::MlKem512>(cases, 1);
    rust_crypto::<ml_kem::MlKem768>(cases, 3);
    rust_crypto::<ml_kem::MlKem1024>(cases, 5);
    libcrux(cases);
    aws_lc(cases, &aws_lc_rs::kem::ML_KEM_512, 1);
    aws_lc(cases, &aws_lc_rs::kem::ML_KEM_768, 3);
    aws_lc(cases, &aws_lc_rs::kem::ML_KEM_1024, 5);
    reference_c(cases);
    kyber_avx2(cases);
    x25519(cases);
    permutation(cases);
}

/// `ml-kem`'s keys cache their matrix, so its one-shot row starts from bytes: the public key's for
/// encapsulation, and for decapsulation the expanded key's, as in the other one-shot rows.
fn rust_crypto<K>(cases: &mut Cases, level: u8)
where
    K: Kem,
    K::DecapsulationKey: Decapsulate + Expanded,
{
    let inputs = pool(ROTATION, |_| {
        let dk = K::DecapsulationKey::generate_from_rng(&mut CheapRng);
        let (ct, _) = dk.encapsulation_key().encapsulate_with_rng(&mut CheapRng);
        (dk.encapsulation_key().to_bytes(), dk.to_expanded(), ct, dk)
    });
    if let Some(mut row) = cases.row("ml-kem", level) {
        row.add(KEYGEN, |_| K::DecapsulationKey::generate_from_rng(&mut CheapRng));
        row.add(ENCAPS, move |i| {
            let ek = K::EncapsulationKey::new(&inputs[i % ROTATION].0);
            ek.as_ref().unwrap().encapsulate_with_rng(&mut CheapRng)
        });
        row.add(DECAPS, move |i| {
            let (_, expanded, ct, _) = &inputs[i % ROTATION];
            K::DecapsulationKey::from_expanded(expanded).decapsulate(ct)
        });
        row.add(EXCHANGE, |_| {
            let dk = K::DecapsulationKey::generate_from_rng(&mut CheapRng);
            let ek = K::EncapsulationKey::new(&dk.encapsulation_key().to_bytes());
            let (ct, sent) = ek.as_ref().unwrap().encapsulate_with_rng(&mut CheapRng);
            (dk.decapsulate(&ct), sent)
        });
    }
    if let Some(mut row) = cases.row("ml-kem cached", level) {
        let dk = &inputs[0].3;
        let cts = pool(ROTATION, |_| dk.encapsulation_key().encapsulate_with_rng(&mut CheapRng).0);
        row.add(ENCAPS, move |_| dk.encapsulation_key().encapsulate_with_rng(&mut CheapRng));
        row.add(DECAPS, move |i| dk.decapsulate(&cts[i % ROTATION]));
    }
}

/// `ml-kem`'s expanded key format, which it supports but deprecates.
trait Expanded {
    fn to_expanded(&self) -> Vec<u8>;
    fn from_expanded(bytes: &[u8]) -> Self;
}

#[allow(deprecated)]
impl<T: ml_kem::ExpandedKeyEncoding> Expanded for T {
    fn to_expanded(&self) -> Vec<u8> {
        self.to_expanded_bytes().to_vec()
    }

    fn from_expanded(bytes: &[u8]) -> Self {
        Self::from_expanded_bytes(bytes.try_into().unwrap()).unwrap()
    }
}

fn libcrux(cases: &mut Cases) {
    macro_rules! levels {
        ($($level:literal $module:ident),*) => {$(
            if let Some(mut row) = cases.row("libcrux-ml-kem", $level) {
                use libcrux_ml_kem::$module::{decapsulate, encapsulate, generate_key_pair};

                let keys = pool(ROTATION, |_| generate_key_pair(CheapRng::array()));
                let cts = pool(ROTATION, |i| encapsulate(keys[i].public_key(), CheapRng::array()).0);
                row.add(KEYGEN, |_| generate_key_pair(CheapRng::array()));
                row.add(ENCAPS, move |i| encapsulate(keys[i % ROTATION].public_key(), CheapRng::array()));
                row.add(DECAPS, move |i| decapsulate(keys[i % ROTATION].private_key(), &cts[i % ROTATION]));
                #[cfg(target_arch = "x86_64")]
                if is_x86_feature_detected!("avx2") {
                    row.add(EXCHANGE, |_| {
                        use libcrux_ml_kem::$module::avx2::unpacked;

                        let key = unpacked::generate_key_pair(CheapRng::array());
                        let public = unpacked::key_pair_serialized_public_key(&key);
                        let (ct, sent) = encapsulate(&public, CheapRng::array());
                        (unpacked::decapsulate(&key, &ct), sent)
                    });
                }
            }
        )*};
    }
    levels!(1 mlkem512, 3 mlkem768, 5 mlkem1024);
}

/// It draws from its own generator.
fn aws_lc(cases: &mut Cases, algorithm: &'static aws_lc_rs::kem::Algorithm, level: u8) {
    use aws_lc_rs::kem::{DecapsulationKey, EncapsulationKey};

    let Some(mut row) = cases.row("aws-lc-rs", level) else { return };
    let keys = pool(ROTATION, |_| DecapsulationKey::generate(algorithm).unwrap());
    let eks = pool(ROTATION, |i| keys[i].encapsulation_key().unwrap());
    let cts = pool(ROTATION, |i| eks[i].encapsulate().unwrap().0);
    row.add(KEYGEN, move |_| DecapsulationKey::generate(algorithm).unwrap());
    row.add(ENCAPS, move |i| eks[i % ROTATION].encapsulate().unwrap());
    row.add(DECAPS, move |i| {
        keys[i % ROTATION].decapsulate(cts[i % ROTATION].as_ref().into()).unwrap()
    });
    row.add(EXCHANGE, move |_| {
        let dk = DecapsulationKey::generate(algorithm).unwrap();
        let bytes = dk.encapsulation_key().unwrap().key_bytes().unwrap();
        let ek = EncapsulationKey::new(algorithm, bytes.as_ref()).unwrap();
        let (ct, sent) = ek.encapsulate().unwrap();
        (dk.decapsulate(ct).unwrap(), sent)
    });
}

/// The authors' v1.2.0 reference C, as the `kpqc` crate builds it: at `-O2`. It draws from the operating system.
fn reference_c(cases: &mut Cases) {
    for (level, set) in [(1, kpqc::smaugt128), (3, kpqc::smaugt192), (5, kpqc::smaugt256)] {
        let Some(mut row) = cases.row("kpqc", level) else { continue };
        let keys = pool(ROTATION, |_| set.generate_key_pair().unwrap());
        let cts = pool(ROTATION, |i| set.encapsulate(&keys[i].public_key).unwrap());
        row.add(KEYGEN, move |_| set.generate_key_pair().unwrap());
        row.add(ENCAPS, move |i| set.encapsulate(&keys[i % ROTATION].public_key).unwrap());
        row.add(DECAPS, move |i| {
            set.decapsulate(&cts[i % ROTATION].ciphertext, &keys[i % ROTATION].secret_key).unwrap()
        });
    }
}

/// The Kyber authors' AVX2 code, as PQClean carries it. It draws from the operating system.
fn kyber_avx2(cases: &mut Cases) {
    macro_rules! levels {
        ($($level:literal $module:ident),*) => {$(
            if let Some(mut row) = cases.row("pqcrypto-kyber", $level) {
                use pqcrypto_kyber::$module::{decapsulate, encapsulate, keypair};

                let keys = pool(ROTATION, |_| keypair());
                let cts = pool(ROTATION, |i| encapsulate(&keys[i].0).1);
                row.add(KEYGEN, |_| keypair());
                row.add(ENCAPS, move |i| encapsulate(&keys[i % ROTATION].0));
                row.add(DECAPS, move |i| decapsulate(&cts[i % ROTATION], &keys[i % ROTATION].1));
            }
        )*};
    }
    levels!(1 kyber512, 3 kyber768, 5 kyber1024);
}

/// As a KEM: encapsulation is a key generation and an agreement.
fn x25519(cases: &mut Cases) {
    use x25519_dalek::{PublicKey, StaticSecret};

    let Some(mut row) = cases.row("x25519", 1) else { return };
    let generate = |_| {
        let secret = StaticSecret::from(CheapRng::array());
        (PublicKey::from(&secret), secret)
    };
    let keys = pool(ROTATION, generate);
    row.add(KEYGEN, generate);
    row.add(ENCAPS, move |i| {
        let (public, secret) = generate(i);
        (public, secret.diffie_hellman(&keys[i % ROTATION].0))
    });
    row.add(DECAPS, move |i| keys[0].1.diffie_hellman(&keys[i % ROTATION].0));
}

/// One call of Keccak-f on one state, and on as many as the processor takes at once.
fn permutation(cases: &mut Cases) {
    struct Add<'a>(crate::timer::Row<'a>);

    impl keccak::BackendClosure for Add<'_> {
        fn call_once<B: keccak::Backend>(mut self) {
            let (one, all) = (B::get_f1600(), B::get_par_f1600());
            let (mut state, mut states) = ([0; 25], keccak::ParState1600::<B>::default());
            self.0.add("one state", move |_| one(black_box(&mut state)));
            self.0.add("all lanes", move |_| all(black_box(&mut states)));
        }
    }

    if let Some(row) = cases.row("keccak", 1) {
        keccak::Keccak::new().with_backend(Add(row));
    }
}
