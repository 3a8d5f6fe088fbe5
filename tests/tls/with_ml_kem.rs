//! The standard ML-KEM groups, alone and beside SMAUG-T.

use smaug_t::related::ml_kem::{MlKem512, MlKem768, MlKem1024};
use smaug_t::rustls::{MlKemGroup, with_ml_kem};

use super::*;

const ML_KEM: Outcome = Ok((NamedGroup::X25519MLKEM768, Full));

fn modern() -> CryptoProvider {
    with_ml_kem(stock(), &[MlKemGroup::X25519MlKem768]).unwrap()
}

fn both() -> KxGroup<Smaug192> {
    KxGroup::with_x25519(HYBRID, &modern()).unwrap()
}

#[test]
fn smaug_beats_ml_kem() {
    assert_eq!(tls(&client(&both()), &server(&both())), Ok((SMAUG, Full)));
}

#[test]
fn a_peer_with_only_ml_kem_gets_it() {
    assert_eq!(tls(&client(&both()), &plain_server(&modern())), ML_KEM);
    assert_eq!(tls(&plain_client(&modern()), &server(&both())), ML_KEM);
    assert_eq!(quic(&client(&both()), &plain_server(&modern())), ML_KEM);
    assert_eq!(quic(&plain_client(&modern()), &single_server(&both())), ML_KEM);
    assert_eq!(kind(&plain_client(&modern()), &server(&both())), Negotiated::MlKem);
}

#[test]
fn classical_peers_get_the_stock_choice() {
    for peer in classical_peers() {
        let expected = tls(&plain_client(&stock()), &plain_server(&peer)).unwrap();
        assert_eq!(tls(&client(&both()), &plain_server(&peer)), Ok(expected));
        let expected = tls(&plain_client(&peer), &plain_server(&stock())).unwrap();
        assert_eq!(tls(&plain_client(&peer), &server(&both())), Ok(expected));
    }
}

#[test]
fn required_refuses_ml_kem() {
    assert_eq!(tls(&client(&both().required()), &plain_server(&modern())), NO_GROUP);
    assert_eq!(tls(&plain_client(&modern()), &server(&both().required())), NO_GROUP);
}

#[test]
fn smaug_peers_stay_post_quantum_on_a_single_server() {
    assert_eq!(quic(&client(&both()), &single_server(&both())), ML_KEM);
    assert_eq!(quic(&client(&both()), &single_server(&smaug())), Ok((SMAUG, Full)));
    assert_eq!(quic(&client(&smaug()), &single_server(&both())), Ok((SMAUG, Full)));
    let smaug_last = provider(&[X25519, modern().kx_groups[0], exchange(&smaug())]);
    assert_eq!(quic(&plain_client(&smaug_last), &single_server(&both())), ML_KEM);
}

/// Plays the client by hand, so that a layout that is wrong on both sides shows.
fn follows_the_standard<S: ParameterSet>(group: MlKemGroup, code_point: u16, x25519: &[Group]) {
    let provider = with_ml_kem(stock(), &[group]).unwrap();
    let outcome = tls(&plain_client(&provider), &plain_server(&provider));
    assert_eq!(outcome, Ok((code_point.into(), Full)));

    let (group, key) = (provider.kx_groups[0], Stream::new("tls").key::<S>());
    let x25519 = x25519.first().map(|group| group.start().unwrap());
    let mut offer = key.encapsulation_key().as_bytes().to_vec();
    offer.extend(x25519.iter().flat_map(|x25519| x25519.pub_key()));
    let answer = group.start_and_complete(&offer).unwrap();
    let (ciphertext, point) = answer.pub_key.split_at(S::CIPHERTEXT_LEN);
    let mut secret = key.decapsulate_bytes(ciphertext).unwrap().as_bytes().to_vec();
    if let Some(x25519) = x25519 {
        secret.extend(x25519.complete(point).unwrap().secret_bytes());
    }
    assert_eq!(answer.secret.secret_bytes(), secret);

    // A coefficient of 4095, which FIPS 203's modulus check refuses.
    offer[..2].fill(0xFF);
    assert_eq!(group.start_and_complete(&offer).err(), Some(INVALID_SHARE));
}

#[test]
fn each_group_has_its_assigned_code_point_and_layout() {
    follows_the_standard::<MlKem768>(MlKemGroup::X25519MlKem768, 0x11EC, &[X25519]);
    follows_the_standard::<MlKem512>(MlKemGroup::MlKem512, 0x0200, &[]);
    follows_the_standard::<MlKem768>(MlKemGroup::MlKem768, 0x0201, &[]);
    follows_the_standard::<MlKem1024>(MlKemGroup::MlKem1024, 0x0202, &[]);
}

#[test]
fn the_groups_come_first_in_order_and_once() {
    let groups = [MlKemGroup::MlKem1024, MlKemGroup::MlKem1024, MlKemGroup::X25519MlKem768];
    let before = provider(&[X25519, &Listed(NamedGroup::X25519MLKEM768)]);
    let after = with_ml_kem(before, &groups).unwrap().kx_groups;
    let names: Vec<_> = after.iter().map(|group| group.name()).collect();
    assert_eq!(names, [NamedGroup::MLKEM1024, NamedGroup::X25519MLKEM768, NamedGroup::X25519]);
    assert_eq!(with_ml_kem(provider(&[SECP256R1]), &groups).unwrap_err(), Error::NoX25519);
}
