//! The key exchange that rustls calls, on a provider that has nothing else.

use std::sync::Arc;

use rustls::crypto::{
    CryptoProvider, GetRandomFailed, KeyProvider, SecureRandom, SupportedKxGroup,
    WebPkiSupportedAlgorithms,
};
use rustls::pki_types::PrivateKeyDer;
use rustls::sign::SigningKey;
use smaug_t::rustls::KxGroup;

use super::{Glue, GlueSet};
use crate::fixture::Fixture;
use crate::subject::{Named, keep};

#[derive(Debug)]
struct Bare;

impl SecureRandom for Bare {
    fn fill(&self, bytes: &mut [u8]) -> Result<(), GetRandomFailed> {
        getrandom::fill(bytes).map_err(|_| GetRandomFailed)
    }
}

impl KeyProvider for Bare {
    fn load_private_key(
        &self,
        _: PrivateKeyDer<'static>,
    ) -> Result<Arc<dyn SigningKey>, rustls::Error> {
        unreachable!("there is no handshake")
    }
}

pub struct Inputs {
    group: &'static dyn SupportedKxGroup,
}

impl Inputs {
    pub fn new<S: GlueSet>(_: &Fixture<S>) -> Self {
        let provider = CryptoProvider {
            cipher_suites: Vec::new(),
            kx_groups: Vec::new(),
            signature_verification_algorithms: WebPkiSupportedAlgorithms { all: &[], mapping: &[] },
            secure_random: &Bare,
            key_provider: &Bare,
        };
        // Only a builder shows the group. Without cipher suites it can go no further.
        let mut group = None;
        _ = KxGroup::<S>::pure(0xFED3, &provider).unwrap().client_config(|builder| {
            group = Some(builder.crypto_provider().kx_groups[0]);
            Err(rustls::Error::HandshakeNotComplete)
        });
        Self { group: group.unwrap() }
    }
}

pub fn operations<S: GlueSet>() -> Vec<Named<Glue<S>>> {
    vec![
        ("TLS client", |g| {
            let offer = g.tls.group.start().unwrap();
            keep(&offer);
            keep(&offer.complete(g.fixture.accepted[0].as_bytes()).unwrap());
        }),
        ("TLS server", |g| {
            let share = g.fixture.key().encapsulation_key().as_bytes();
            keep(&g.tls.group.start_and_complete(share).unwrap());
        }),
    ]
}
