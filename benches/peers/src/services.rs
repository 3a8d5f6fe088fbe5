//! The optional features, each beside what it should be compared with.

use hpke::aead::ChaCha20Poly1305 as Aead;
use hpke::kdf::HkdfSha256 as Kdf;
use hpke::{OpModeR, OpModeS};
use rustls::RootCertStore;
use rustls::crypto::SupportedKxGroup;
use rustls::crypto::aws_lc_rs::{default_provider, kx_group};
use smaug_t::hpke::Prepared;
use smaug_t::hybrid::Hybrid;
use smaug_t::pkcs8::{AssociatedOid, EncodePrivateKey, LineEnding};
use smaug_t::rustls::{KxGroup, MlKemGroup, with_ml_kem};
use smaug_t::{DecapsulationKey, EncapsulationKey, ParameterSet, Smaug128, Smaug192, Smaug256};
use x25519_dalek::{PublicKey, StaticSecret};

use crate::inputs::{CheapRng, ROTATION, pool};
use crate::ours::{one_shot, pairs, prepared};
use crate::timer::{Cases, DECAPS, ENCAPS, EXCHANGE, KEYGEN};

pub fn add(cases: &mut Cases) {
    every_feature::<Smaug128>(cases, 1);
    every_feature::<Smaug192>(cases, 3);
    every_feature::<Smaug256>(cases, 5);
    exchange(cases, "rustls MLKEM768", 3, kx_group::MLKEM768);
    exchange(cases, "rustls X25519MLKEM768", 3, kx_group::X25519MLKEM768);
    let ours = |group| with_ml_kem(default_provider(), &[group]).unwrap().kx_groups[0];
    exchange(cases, "rustls our MLKEM768", 3, ours(MlKemGroup::MlKem768));
    exchange(cases, "rustls our X25519MLKEM768", 3, ours(MlKemGroup::X25519MlKem768));
    seal::<smaug_t::hpke::Kem<Smaug192, 0>>(cases, "hpke smaug-t", 3);
    seal::<smaug_t::hpke::Kem<Hybrid<Smaug192>, 0>>(cases, "hpke hybrid", 3);
    seal::<smaug_t::hpke::Kem<Smaug192, 0, Prepared>>(cases, "hpke smaug-t prepared", 3);
    seal::<smaug_t::hpke::Kem<Hybrid<Smaug192>, 0, Prepared>>(cases, "hpke hybrid prepared", 3);
    seal::<hpke::kem::XWing>(cases, "hpke X-Wing", 3);
}

fn every_feature<S: ParameterSet + AssociatedOid>(cases: &mut Cases, level: u8)
where
    Hybrid<S>: ParameterSet,
{
    one_shot::<Hybrid<S>>(cases, "hybrid", level, ROTATION);
    hybrid_parts::<S>(cases, level);
    prepared::<Hybrid<S>>(cases, "hybrid", level);

    let provider = default_provider();
    let pure = KxGroup::<S>::pure(0xFE00, &provider).unwrap();
    exchange(cases, "rustls smaug-t", level, smaug_group(&pure));
    let hybrid = KxGroup::<S>::with_x25519(0xFE01, &provider).unwrap();
    exchange(cases, "rustls hybrid", level, smaug_group(&hybrid));

    key_formats::<S>(cases, level);
}

/// `S` and then X25519, with nothing to join them.
fn hybrid_parts<S: ParameterSet>(cases: &mut Cases, level: u8) {
    let Some(mut row) = cases.row("hybrid parts", level) else { return };
    let x25519_pair = || {
        let secret = StaticSecret::from(CheapRng::array());
        (PublicKey::from(&secret), secret)
    };
    let (pairs, x25519) = (pairs::<S>(ROTATION), pool(ROTATION, |_| x25519_pair()));
    row.add(KEYGEN, move |_| {
        (DecapsulationKey::<S>::generate_from_rng(&mut CheapRng), x25519_pair())
    });
    row.add(ENCAPS, move |i| {
        let ek =
            EncapsulationKey::<S>::from_bytes(pairs[i % ROTATION].0.encapsulation_key().as_bytes());
        let (point, secret) = x25519_pair();
        let sent = ek.as_ref().unwrap().encapsulate_with_rng(&mut CheapRng);
        (sent, point, secret.diffie_hellman(&x25519[i % ROTATION].0))
    });
    row.add(DECAPS, move |i| {
        let ((dk, ct), (point, secret)) = (&pairs[i % ROTATION], &x25519[i % ROTATION]);
        (dk.decapsulate(ct), secret.diffie_hellman(point))
    });
}

/// The group as rustls sees it: the first that a client offers.
fn smaug_group<S: ParameterSet>(group: &KxGroup<S>) -> &'static dyn SupportedKxGroup {
    let config = group.client_config(|builder| {
        let builder = builder.with_safe_default_protocol_versions()?;
        Ok(builder.with_root_certificates(RootCertStore::empty()).with_no_client_auth())
    });
    config.unwrap().crypto_provider().kx_groups[0]
}

/// Both sides' work in one handshake. Every group draws on the provider's own generator.
fn exchange(cases: &mut Cases, name: &str, level: u8, group: &'static dyn SupportedKxGroup) {
    let Some(mut row) = cases.row(name, level) else { return };
    row.add(EXCHANGE, move |_| {
        let client = group.start().unwrap();
        let server = group.start_and_complete(client.pub_key()).unwrap();
        (client.complete(&server.pub_key).unwrap(), server)
    });
}

/// A 1 KiB message.
fn seal<K: hpke::Kem + 'static>(cases: &mut Cases, name: &str, level: u8) {
    let Some(mut row) = cases.row(name, level) else { return };
    let keys = pool(ROTATION, |_| K::gen_keypair_with_rng(&mut CheapRng));
    let seal = move |i: usize| {
        let (mode, key) = (&OpModeS::Base, &keys[i % ROTATION].1);
        hpke::single_shot_seal_with_rng::<Aead, Kdf, K>(
            mode,
            key,
            b"",
            &[0; 1024],
            b"",
            &mut CheapRng,
        )
        .unwrap()
    };
    let sealed = pool(ROTATION, seal);
    row.add(KEYGEN, |_| K::gen_keypair_with_rng(&mut CheapRng));
    row.add("seal", seal);
    row.add("open", move |i| {
        let (key, (ciphertext, body)) = (&keys[i % ROTATION].0, &sealed[i % ROTATION]);
        hpke::single_shot_open::<Aead, Kdf, K>(&OpModeR::Base, key, ciphertext, b"", body, b"")
            .unwrap()
    });
}

fn key_formats<S: ParameterSet + AssociatedOid>(cases: &mut Cases, level: u8) {
    let mut add = |name, export, import| key_format::<S>(cases, name, level, export, import);
    add(
        "key bytes",
        |key| key.to_expanded_bytes().to_vec(),
        |bytes| DecapsulationKey::from_expanded_bytes(bytes).unwrap(),
    );
    add(
        "key DER",
        |key| key.to_pkcs8_der().unwrap().as_bytes().into(),
        |bytes| DecapsulationKey::from_pkcs8_der(bytes).unwrap(),
    );
    add(
        "key PEM",
        |key| key.to_pkcs8_pem(LineEnding::LF).unwrap().as_bytes().into(),
        |bytes| DecapsulationKey::from_pkcs8_pem(bytes).unwrap(),
    );
    add(
        "key postcard",
        |key| postcard::to_allocvec(key).unwrap(),
        |bytes| postcard::from_bytes(bytes).unwrap(),
    );
    add(
        "key JSON",
        |key| serde_json::to_vec(key).unwrap(),
        |bytes| serde_json::from_slice(bytes).unwrap(),
    );
}

/// Writing a private key, and reading it with all of its checks.
fn key_format<S: ParameterSet>(
    cases: &mut Cases,
    name: &str,
    level: u8,
    export: fn(&DecapsulationKey<S>) -> Vec<u8>,
    import: fn(&[u8]) -> DecapsulationKey<S>,
) {
    let Some(mut row) = cases.row(name, level) else { return };
    let pairs = pairs::<S>(ROTATION);
    let files = pool(ROTATION, |i| export(&pairs[i].0));
    row.add("import", move |i| import(&files[i % ROTATION]));
    row.add("export", move |i| export(&pairs[i % ROTATION].0));
}
