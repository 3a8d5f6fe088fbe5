//! The rustls groups, alone and in handshakes that run in memory.

#![cfg(feature = "rustls")]

#[path = "../common/mod.rs"]
mod common;
mod harness;
#[cfg(feature = "ml-kem")]
mod with_ml_kem;

use std::sync::Arc;

use common::{Stream, test_each_set};
use harness::*;
use rustls::HandshakeKind::{Full, FullWithHelloRetryRequest as Retried, Resumed};
use rustls::crypto::ring::kx_group::{SECP256R1, SECP384R1, X25519};
use rustls::crypto::{
    ActiveKeyExchange, CryptoProvider, GetRandomFailed, SecureRandom, SupportedKxGroup, ring,
};
use rustls::version::TLS12;
use rustls::{
    ClientConfig, NamedGroup, PeerIncompatible, PeerMisbehaved, ProtocolVersion, RootCertStore,
    ServerConfig,
};
use smaug_t::rustls::{Error, KxGroup, Negotiated};
use smaug_t::{ParameterSet, Smaug192, Smaug256};

type Group = &'static dyn SupportedKxGroup;

const PURE: u16 = 0xFE00;
const HYBRID: u16 = 0xFEFF;
const SMAUG: NamedGroup = NamedGroup::Unknown(HYBRID);
const INVALID_SHARE: rustls::Error = rustls::Error::PeerMisbehaved(PeerMisbehaved::InvalidKeyShare);
const NO_GROUP: Outcome =
    Err(rustls::Error::PeerIncompatible(PeerIncompatible::NoKxGroupsInCommon));

#[allow(deprecated, reason = "for lacking a post-quantum group")]
fn stock() -> CryptoProvider {
    ring::default_provider()
}

fn provider(groups: &[Group]) -> CryptoProvider {
    CryptoProvider { kx_groups: groups.into(), ..stock() }
}

fn tls12_only(mut provider: CryptoProvider) -> CryptoProvider {
    provider.cipher_suites.retain(|suite| suite.tls13().is_none());
    provider
}

fn classical_peers() -> [CryptoProvider; 6] {
    [
        stock(),
        provider(&[X25519, SECP256R1]),
        provider(&[SECP256R1]),
        provider(&[SECP384R1]),
        tls12_only(stock()),
        tls12_only(provider(&[SECP256R1])),
    ]
}

fn pure<S: ParameterSet>() -> KxGroup<S> {
    KxGroup::pure(PURE, &stock()).unwrap()
}

fn hybrid<S: ParameterSet>() -> KxGroup<S> {
    KxGroup::with_x25519(HYBRID, &stock()).unwrap()
}

fn smaug() -> KxGroup<Smaug192> {
    hybrid()
}

/// The group as rustls sees it, to call by hand or to put in another stack's order.
fn exchange<S: ParameterSet>(group: &KxGroup<S>) -> Group {
    client(group).crypto_provider().kx_groups[0]
}

/// What `negotiated` says, which must be the same at both ends.
fn kind(client: &Arc<ClientConfig>, server: &dyn Server) -> Negotiated {
    let [client, server] = connect(client, server).unwrap().map(|end| smaug().negotiated(&end));
    assert_eq!(client, server);
    client.unwrap()
}

/// Stands in for a group that `ring` lacks, in lists where it is never chosen.
#[derive(Debug)]
struct Listed(NamedGroup);

impl SupportedKxGroup for Listed {
    fn start(&self) -> Result<Box<dyn ActiveKeyExchange>, rustls::Error> {
        X25519.start()
    }

    fn name(&self) -> NamedGroup {
        self.0
    }
}

fn smaug_peers_agree<S: ParameterSet>() {
    for (group, code_point) in [(pure::<S>(), PURE), (hybrid::<S>(), HYBRID)] {
        let agreed = Ok((code_point.into(), Full));
        assert_eq!(tls(&client(&group), &server(&group)), agreed);
        assert_eq!(tls(&client(&group), &single_server(&group)), agreed);
        assert_eq!(quic(&client(&group), &single_server(&group)), agreed);
    }
}

test_each_set!(smaug_peers_agree);

#[test]
fn a_classical_server_cannot_tell_our_client_from_a_stock_one() {
    for peer in classical_peers() {
        let expected = tls(&plain_client(&stock()), &plain_server(&peer)).unwrap();
        assert_eq!(tls(&client(&smaug()), &plain_server(&peer)), Ok(expected));
    }
}

#[test]
fn a_classical_client_gets_what_a_stock_server_gives() {
    for peer in classical_peers() {
        let expected = tls(&plain_client(&peer), &plain_server(&stock())).unwrap();
        assert_eq!(tls(&plain_client(&peer), &server(&smaug())), Ok(expected));
    }
}

#[test]
fn a_client_sends_no_more_shares_than_it_needs() {
    let ml_kem = [&Listed(NamedGroup::secp384r1MLKEM1024), &Listed(NamedGroup::X25519MLKEM768)];
    let groups = [exchange(&smaug()), ml_kem[0], ml_kem[1], X25519, SECP256R1];
    let select = |remembered| client(&smaug()).kx_selector.select_key_shares(remembered, &groups);
    let ours = rustls::client::KeyShareSelection::new().with(0);
    assert_eq!(select(None), ours.with(1).with(3));
    assert_eq!(select(Some(0)), ours);
    assert_eq!(select(Some(4)), ours.with(4));
}

#[test]
fn the_hybrid_lends_its_x25519_share() {
    let x25519 = provider(&[X25519]);
    let group = KxGroup::<Smaug192>::with_x25519(HYBRID, &x25519).unwrap();
    assert_eq!(tls(&client(&group), &plain_server(&x25519)), Ok((NamedGroup::X25519, Full)));
}

#[test]
fn a_client_that_lists_smaug_last_is_asked_for_it() {
    let peer = provider(&[X25519, SECP384R1, exchange(&smaug())]);
    assert_eq!(tls(&plain_client(&peer), &server(&smaug())), Ok((SMAUG, Retried)));
}

#[test]
fn a_tls12_client_that_lists_the_code_point_is_served() {
    let peer = tls12_only(provider(&[SECP256R1, &Listed(SMAUG)]));
    let p256 = Ok((NamedGroup::secp256r1, Full));
    assert_eq!(tls(&plain_client(&peer), &server(&smaug())), p256);
    assert_eq!(tls(&plain_client(&peer), &single_server(&smaug())), p256);
}

#[test]
fn required_refuses_every_other_peer() {
    let required = smaug().required();
    for peer in classical_peers() {
        let refusals = [
            tls(&client(&required), &plain_server(&peer)),
            tls(&plain_client(&peer), &server(&required)),
            tls(&plain_client(&peer), &single_server(&required)),
        ];
        for refusal in refusals {
            assert!(matches!(refusal, Err(rustls::Error::PeerIncompatible(_))), "{refusal:?}");
        }
    }
    assert_eq!(quic(&client(&required), &plain_server(&stock())), NO_GROUP);
    assert_eq!(quic(&plain_client(&stock()), &single_server(&required)), NO_GROUP);
    assert_eq!(tls(&client(&required), &server(&pure::<Smaug192>())), NO_GROUP);
}

#[test]
fn required_meets_required_and_preferred() {
    let (required, preferred) = (&smaug().required(), &smaug());
    for (near, far) in [(required, required), (required, preferred), (preferred, required)] {
        assert_eq!(tls(&client(near), &server(far)), Ok((SMAUG, Full)));
        assert_eq!(quic(&client(near), &single_server(far)), Ok((SMAUG, Full)));
    }
}

#[test]
fn required_cannot_be_built_for_tls12() {
    let config = smaug().required().client_config(|builder| {
        let builder = builder.with_protocol_versions(&[&TLS12])?;
        Ok(builder.with_root_certificates(RootCertStore::empty()).with_no_client_auth())
    });
    assert!(config.unwrap_err().to_string().contains("no usable cipher suites"));
}

#[test]
fn resumption_runs_smaug_again() {
    for group in [smaug(), smaug().required()] {
        let (over_tcp, over_quic) = (client(&group), client(&group));
        let (server, single) = (server(&group), single_server(&group));
        for kind in [Full, Resumed, Resumed] {
            assert_eq!(tls(&over_tcp, &server), Ok((SMAUG, kind)));
            assert_eq!(quic(&over_quic, &single), Ok((SMAUG, kind)));
        }
    }
}

#[test]
fn classical_peers_resume() {
    for peer in classical_peers() {
        let (ours, theirs) = (server(&smaug()), plain_server(&peer));
        let pairs = [(plain_client(&peer), &ours as &dyn Server), (client(&smaug()), &theirs)];
        for (client, server) in pairs {
            connect(&client, server).unwrap();
            for end in connect(&client, server).unwrap() {
                assert_eq!(end.handshake_kind(), Some(Resumed));
                assert_eq!(smaug().negotiated(&end), Some(Negotiated::Classical));
            }
        }
    }
}

#[test]
fn a_client_follows_a_server_that_gains_or_loses_smaug() {
    let (client, p256) = (client(&smaug()), provider(&[SECP256R1]));
    assert_eq!(tls(&client, &plain_server(&p256)), Ok((NamedGroup::secp256r1, Retried)));
    assert_eq!(tls(&client, &plain_server(&p256)), Ok((NamedGroup::secp256r1, Full)));
    assert_eq!(tls(&client, &server(&smaug())), Ok((SMAUG, Full)));
    assert_eq!(tls(&client, &plain_server(&p256)), Ok((NamedGroup::secp256r1, Retried)));
}

#[test]
fn a_single_server_serves_x25519_and_p256() {
    for group in [X25519, SECP256R1] {
        let peer = provider(&[group]);
        assert_eq!(quic(&plain_client(&peer), &single_server(&smaug())), Ok((group.name(), Full)));
    }
    let outcome = quic(&plain_client(&stock()), &single_server(&smaug()));
    assert_eq!(outcome, Ok((NamedGroup::X25519, Retried)));
    assert_eq!(quic(&plain_client(&provider(&[SECP384R1])), &single_server(&smaug())), NO_GROUP);
}

#[test]
fn no_classical_group_beats_smaug_on_a_single_server() {
    let lacking = [&Listed(NamedGroup::secp521r1), &Listed(NamedGroup::X448)];
    let all = provider(&[X25519, SECP256R1, SECP384R1, lacking[0], lacking[1]]);
    let group = KxGroup::<Smaug192>::with_x25519(HYBRID, &all).unwrap();
    assert_eq!(quic(&client(&group), &single_server(&group)), Ok((SMAUG, Full)));
}

#[test]
fn a_single_server_refuses_to_follow_a_smaug_client_to_a_classical_group() {
    let (ours, server) = (exchange(&smaug()), single_server(&smaug()));
    let refused = quic(&plain_client(&provider(&[X25519, ours])), &server).unwrap_err();
    assert!(refused.to_string().contains("no server certificate"), "{refused}");
    assert_eq!(quic(&plain_client(&provider(&[SECP384R1, ours])), &server), Ok((SMAUG, Retried)));
}

#[test]
fn either_of_two_groups_is_agreed_without_a_retry() {
    let both = smaug().or(pure::<Smaug256>()).unwrap();
    let second = Ok((PURE.into(), Full));
    assert_eq!(tls(&client(&both), &server(&both)), Ok((SMAUG, Full)));
    assert_eq!(tls(&client(&both), &server(&pure::<Smaug256>())), second);
    assert_eq!(tls(&client(&pure::<Smaug256>()), &server(&both)), second);

    let required = smaug().or(pure::<Smaug256>().required()).unwrap();
    assert_eq!(tls(&plain_client(&stock()), &server(&required)), NO_GROUP);
}

#[test]
fn negotiated_names_the_kind_once_the_handshake_is_done() {
    for end in begin(&client(&smaug()), &server(&smaug())).unwrap() {
        assert_eq!(smaug().negotiated(&end), None);
    }
    assert_eq!(kind(&client(&smaug()), &server(&smaug())), Negotiated::SmaugT);
    assert_eq!(kind(&client(&smaug()), &plain_server(&stock())), Negotiated::Classical);
}

#[test]
fn peers_that_disagree_on_a_code_point_fail() {
    let outcome = tls(&client(&pure::<Smaug192>()), &server(&pure::<Smaug256>()));
    assert_eq!(outcome, Err(INVALID_SHARE));
}

#[test]
fn a_damaged_ciphertext_ends_the_handshake() {
    let group = pure::<Smaug192>();
    let [mut client, mut server] = begin(&client(&group), &server(&group)).unwrap();
    // The ciphertext fills all but about 100 bytes of the ServerHello.
    let outcome = carry(&mut server, &mut client, |wire| wire[500] ^= 1);
    assert_eq!(outcome, Err(rustls::Error::DecryptError));
}

#[test]
fn shares_of_the_wrong_length_are_refused() {
    for group in [exchange(&pure::<Smaug192>()), exchange(&hybrid::<Smaug192>())] {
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
    let group = exchange(&hybrid::<Smaug192>());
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
    let answer = exchange(&hybrid::<Smaug192>()).start_and_complete(&offer).unwrap();
    let (ciphertext, point) = answer.pub_key.split_at(Smaug192::CIPHERTEXT_LEN);
    let (first, second) = (key.decapsulate_bytes(ciphertext), x25519.complete(point));
    let expected = [first.unwrap().as_ref(), second.unwrap().secret_bytes()].concat();
    assert_eq!(answer.secret.secret_bytes(), expected);
}

#[test]
fn every_share_is_fresh() {
    let group = exchange(&pure::<Smaug192>());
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
    let group = exchange(&KxGroup::<Smaug192>::pure(PURE, &provider).unwrap());
    let failed = Some(rustls::Error::FailedToGetRandomBytes);
    assert_eq!(group.start().err(), failed);
    assert_eq!(group.start_and_complete(&[0; Smaug192::ENCAPSULATION_KEY_LEN]).err(), failed);
}

#[test]
fn misconfiguration_is_refused() {
    let make = |code_point, groups: &[Group]| {
        KxGroup::<Smaug192>::with_x25519(code_point, &provider(groups))
    };
    for code_point in [0x001D, 0xFDFF, 0xFF00] {
        assert_eq!(make(code_point, &[X25519]).unwrap_err(), Error::CodePoint(code_point));
    }
    assert_eq!(make(HYBRID, &[SECP256R1]).unwrap_err(), Error::NoX25519);

    let (taken, in_use) = ([X25519, &Listed(SMAUG)], Error::CodePointInUse(HYBRID));
    assert_eq!(make(HYBRID, &taken).unwrap_err(), in_use);
    assert_eq!(make(PURE, &taken).unwrap().or(smaug()).unwrap_err(), in_use);
    assert_eq!(smaug().or(hybrid::<Smaug256>()).unwrap_err(), in_use);
    assert!(!exchange(&smaug()).usable_for_version(ProtocolVersion::TLSv1_2));
}

#[test]
fn a_configuration_from_another_builder_is_refused() {
    let other_server = |_| Ok(ServerConfig::clone(&plain_server(&stock())));
    let errors = [
        smaug().client_config(|_| Ok(ClientConfig::clone(&plain_client(&stock())))).unwrap_err(),
        smaug().server_configs(other_server).unwrap_err(),
        smaug().single_server_config(other_server).unwrap_err(),
    ];
    for error in errors {
        assert!(error.to_string().contains("must come from the builder"), "{error}");
    }
}
