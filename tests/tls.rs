//! The rustls groups, alone and in handshakes that run in memory.

#![cfg(feature = "rustls")]

mod common;

use std::io::{Read, Write};
use std::sync::Arc;

use common::{Stream, test_each_set};
use rustls::crypto::ring::kx_group::{SECP256R1, SECP384R1, X25519};
use rustls::crypto::{CryptoProvider, GetRandomFailed, SecureRandom, SupportedKxGroup, ring};
use rustls::{
    ClientConfig, ClientConnection, Connection, HandshakeKind, NamedGroup, PeerIncompatible,
    PeerMisbehaved, ProtocolVersion, RootCertStore, ServerConfig, ServerConnection,
};
use smaug_t::rustls::{Error, KeyShares, KxGroup};
use smaug_t::{ParameterSet, Smaug192};

type Group = &'static dyn SupportedKxGroup;

const INVALID_SHARE: rustls::Error = rustls::Error::PeerMisbehaved(PeerMisbehaved::InvalidKeyShare);

fn pure<S: ParameterSet>() -> Group {
    KxGroup::<S>::pure(0xFE00, &provider(&[X25519])).unwrap().leak()
}

fn hybrid<S: ParameterSet>() -> Group {
    KxGroup::<S>::with_x25519(0xFEFF, &provider(&[X25519])).unwrap().leak()
}

#[allow(deprecated, reason = "for lacking a post-quantum group")]
fn provider(groups: &[Group]) -> CryptoProvider {
    CryptoProvider { kx_groups: groups.into(), ..ring::default_provider() }
}

fn connections(client: &[Group], server: &[Group]) -> [Connection; 2] {
    let identity = rcgen::generate_simple_self_signed(["localhost".into()]).unwrap();
    let mut roots = RootCertStore::empty();
    roots.add(identity.cert.der().clone()).unwrap();
    let mut client = ClientConfig::builder_with_provider(provider(client).into())
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_root_certificates(roots)
        .with_no_client_auth();
    client.kx_selector = &KeyShares;
    let server = ServerConfig::builder_with_provider(provider(server).into())
        .with_safe_default_protocol_versions()
        .and_then(|config| {
            let chain = vec![identity.cert.into()];
            config.with_no_client_auth().with_single_cert(chain, identity.signing_key.into())
        });
    let name = "localhost".try_into().unwrap();
    [
        ClientConnection::new(Arc::new(client), name).unwrap().into(),
        ServerConnection::new(Arc::new(server.unwrap())).unwrap().into(),
    ]
}

/// Carries one flight, after `tamper` has had its way with it.
fn carry(
    from: &mut Connection,
    to: &mut Connection,
    tamper: impl FnOnce(&mut [u8]),
) -> Result<(), rustls::Error> {
    let mut wire = Vec::new();
    while from.wants_write() {
        from.write_tls(&mut wire).unwrap();
    }
    tamper(&mut wire);
    let mut wire = &wire[..];
    while !wire.is_empty() {
        to.read_tls(&mut wire).unwrap();
        to.process_new_packets()?;
    }
    Ok(())
}

/// Shakes hands and sends a message. Returns the group, and whether the client had to retry.
fn handshake(client: &[Group], server: &[Group]) -> Result<(NamedGroup, bool), rustls::Error> {
    let [mut client, mut server] = connections(client, server);
    client.writer().write_all(b"hello").unwrap();
    for _ in 0..3 {
        carry(&mut client, &mut server, |_| ())?;
        carry(&mut server, &mut client, |_| ())?;
    }
    let mut received = [0; 5];
    server.reader().read_exact(&mut received).unwrap();
    assert_eq!(&received, b"hello");
    let retried = client.handshake_kind() == Some(HandshakeKind::FullWithHelloRetryRequest);
    Ok((client.negotiated_key_exchange_group().unwrap().name(), retried))
}

fn agrees<S: ParameterSet>() {
    for group in [pure::<S>(), hybrid::<S>()] {
        assert_eq!(handshake(&[group], &[group]), Ok((group.name(), false)));
    }
}

test_each_set!(agrees);

#[test]
fn a_hello_retry_request_leads_to_the_group() {
    let (pure, hybrid) = (pure::<Smaug192>(), hybrid::<Smaug192>());
    assert_eq!(handshake(&[hybrid, pure], &[pure]), Ok((pure.name(), true)));
    assert_eq!(handshake(&[pure, hybrid, X25519], &[hybrid, X25519]), Ok((hybrid.name(), true)));
}

#[test]
fn a_peer_without_smaug_gets_x25519() {
    let (pure, hybrid) = (pure::<Smaug192>(), hybrid::<Smaug192>());
    assert_eq!(handshake(&[hybrid, X25519], &[X25519]), Ok((NamedGroup::X25519, false)));
    assert_eq!(handshake(&[pure, X25519], &[X25519]), Ok((NamedGroup::X25519, false)));
    assert_eq!(handshake(&[hybrid, SECP256R1, X25519], &[X25519]), Ok((NamedGroup::X25519, true)));
    assert_eq!(handshake(&[X25519], &[hybrid, X25519]), Ok((NamedGroup::X25519, false)));
    // A client that lists only the hybrid never settles for half of it.
    assert_eq!(handshake(&[hybrid], &[X25519]), Err(PeerIncompatible::NoKxGroupsInCommon.into()));
}

/// The documentation warns of this. If it fails, rustls has changed and the warning can go.
#[test]
fn the_group_beats_x25519_and_p256_but_not_p384() {
    let group = hybrid::<Smaug192>();
    let groups = [group, X25519, SECP256R1, SECP384R1];
    assert_eq!(handshake(&groups, &groups[..3]), Ok((group.name(), false)));
    assert_eq!(handshake(&groups, &groups), Ok((NamedGroup::secp384r1, true)));
}

#[test]
fn a_remembered_group_gets_the_only_share() {
    use rustls::client::{KeyShareSelection, KeyShareSelector};

    let selection = KeyShares.select_key_shares(Some(1), &[hybrid::<Smaug192>(), X25519]);
    assert_eq!(selection, KeyShareSelection::new().with(1));
}

#[test]
fn peers_that_disagree_on_a_code_point_fail() {
    let outcome = handshake(&[pure::<Smaug192>()], &[pure::<smaug_t::Smaug256>()]);
    assert_eq!(outcome, Err(INVALID_SHARE));
}

#[test]
fn a_damaged_ciphertext_ends_the_handshake() {
    let group = [pure::<Smaug192>()];
    let [mut client, mut server] = connections(&group, &group);
    carry(&mut client, &mut server, |_| ()).unwrap();
    // The ciphertext fills all but about 100 bytes of the ServerHello.
    let outcome = carry(&mut server, &mut client, |wire| wire[500] ^= 1);
    assert_eq!(outcome, Err(rustls::Error::DecryptError));
}

#[test]
fn shares_of_the_wrong_length_are_refused() {
    for group in [pure::<Smaug192>(), hybrid::<Smaug192>()] {
        let offer = group.start().unwrap().pub_key().to_vec();
        let answer = group.start_and_complete(&offer).unwrap().pub_key;
        for change in [-2000, -33, -32, -1, 1, 32] {
            let resized = |share: &[u8]| {
                let mut share = share.to_vec();
                share.resize(share.len().saturating_add_signed(change), 9);
                share
            };
            assert_eq!(group.start_and_complete(&resized(&offer)).err(), Some(INVALID_SHARE));
            assert_eq!(
                group.start().unwrap().complete(&resized(&answer)).err(),
                Some(INVALID_SHARE)
            );
        }
    }
}

#[test]
fn low_order_points_are_refused() {
    let group = hybrid::<Smaug192>();
    let order_8 = "e0eb7a7c3b41b8ae1656e3faf19fc46ada098deb9c32b1fd866205165f49b800";
    for point in [&"00".repeat(32), &format!("01{}", "00".repeat(31)), order_8] {
        let point = hex::decode(point).unwrap();
        let share = |kem_len| [&vec![0; kem_len], &point[..]].concat();
        let answer = group.start_and_complete(&share(Smaug192::ENCAPSULATION_KEY_LEN));
        assert_eq!(answer.err(), Some(INVALID_SHARE));
        let secret = group.start().unwrap().complete(&share(Smaug192::CIPHERTEXT_LEN));
        assert_eq!(secret.err(), Some(INVALID_SHARE));
    }
}

#[test]
fn the_hybrid_puts_x25519_last() {
    let (key, x25519) = (Stream::new("tls").key::<Smaug192>(), X25519.start().unwrap());
    let offer = [key.encapsulation_key().as_bytes(), x25519.pub_key()].concat();
    let answer = hybrid::<Smaug192>().start_and_complete(&offer).unwrap();
    let (ciphertext, point) = answer.pub_key.split_at(Smaug192::CIPHERTEXT_LEN);
    let (first, second) = (key.decapsulate_bytes(ciphertext), x25519.complete(point));
    let expected = [first.unwrap().as_ref(), second.unwrap().secret_bytes()].concat();
    assert_eq!(answer.secret.secret_bytes(), expected);
}

#[test]
fn every_share_is_fresh() {
    let group = pure::<Smaug192>();
    let offers = [(); 2].map(|()| group.start().unwrap().pub_key().to_vec());
    assert_ne!(offers[0], offers[1]);
    let answers = [(); 2].map(|()| group.start_and_complete(&offers[0]).unwrap().pub_key);
    assert_ne!(answers[0], answers[1]);
}

#[test]
fn a_failing_generator_is_an_error() {
    #[derive(Debug)]
    struct Broken;

    impl SecureRandom for Broken {
        fn fill(&self, _: &mut [u8]) -> Result<(), GetRandomFailed> {
            Err(GetRandomFailed)
        }
    }

    let provider = CryptoProvider { secure_random: &Broken, ..provider(&[]) };
    let group = KxGroup::<Smaug192>::pure(0xFE00, &provider).unwrap();
    let failed = Some(rustls::Error::FailedToGetRandomBytes);
    assert_eq!(group.start().err(), failed);
    assert_eq!(group.start_and_complete(&[0; Smaug192::ENCAPSULATION_KEY_LEN]).err(), failed);
}

#[test]
fn misconfiguration_is_refused() {
    for code_point in [0x001D, 0xFDFF, 0xFF00] {
        let group = KxGroup::<Smaug192>::with_x25519(code_point, &provider(&[X25519]));
        assert_eq!(group.unwrap_err(), Error::CodePoint(code_point));
    }
    let group = KxGroup::<Smaug192>::with_x25519(0xFE00, &provider(&[SECP256R1]));
    assert_eq!(group.unwrap_err(), Error::NoX25519);
    assert!(!pure::<Smaug192>().usable_for_version(ProtocolVersion::TLSv1_2));
}
