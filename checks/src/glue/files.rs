//! Private key files.

use pkcs8::der::Decode;
use pkcs8::pkcs5::pbes2::Parameters;
use pkcs8::{DecodePrivateKey, EncodePrivateKey, LineEnding, PrivateKeyInfoRef, SecretDocument};
use smaug_t::{AnyDecapsulationKey, DecapsulationKey};
use zeroize::Zeroizing;

use super::{Glue, GlueSet};
use crate::fixture::Fixture;
use crate::subject::{Named, keep, publish};

pub const WRITE_PEM: &str = "write PEM";

pub struct Inputs {
    der: SecretDocument,
    /// Public to the trackers, which cannot know that no digit ends a line. The traces cover it.
    pem: Zeroizing<String>,
    /// Likewise, with its password: the cipher branches on its padding.
    encrypted: SecretDocument,
    password: Vec<u8>,
}

impl Inputs {
    pub fn new<S: GlueSet>(f: &Fixture<S>) -> Self {
        let der = f.key().to_pkcs8_der().unwrap();
        let (plain, password) = (der.as_bytes().to_vec(), f.entropy[512..544].to_vec());
        publish(&plain);
        publish(&password);
        let cheap = Parameters::generate_pbkdf2_sha256_aes256cbc(2, b"saltsalt", [0; 16]).unwrap();
        let info = PrivateKeyInfoRef::from_der(&plain).unwrap();
        Self {
            pem: SecretDocument::try_from(&*plain)
                .unwrap()
                .to_pem("PRIVATE KEY", LineEnding::LF)
                .unwrap(),
            encrypted: info.encrypt_with_params(cheap, &password).unwrap(),
            der,
            password,
        }
    }

    pub fn public(&self) -> Vec<Vec<u8>> {
        vec![self.encrypted.as_bytes().into()]
    }
}

pub fn operations<S: GlueSet>() -> Vec<Named<Glue<S>>> {
    vec![
        ("write DER", |g| keep(&g.fixture.key().to_pkcs8_der().unwrap())),
        (WRITE_PEM, |g| keep(&g.fixture.key().to_pkcs8_pem(LineEnding::LF).unwrap())),
        ("read DER", |g| keep_key!(DecapsulationKey::<S>::from_pkcs8_der(g.files.der.as_bytes()))),
        ("read PEM", |g| keep_key!(DecapsulationKey::<S>::from_pkcs8_pem(&*g.files.pem))),
        ("read PEM by the trait", |g| {
            keep_key!(<DecapsulationKey<S> as DecodePrivateKey>::from_pkcs8_pem(&g.files.pem))
        }),
        ("read with a password", |g| {
            let Inputs { encrypted, password, .. } = &g.files;
            keep_key!(DecapsulationKey::<S>::from_pkcs8_encrypted_der(
                encrypted.as_bytes(),
                password
            ));
        }),
        ("use a key of any set", |g| {
            let key = AnyDecapsulationKey::from_pkcs8_pem(&*g.files.pem);
            #[cfg(feature = "alloc")]
            let key = &key.unwrap();
            #[cfg(not(feature = "alloc"))]
            let key = key.as_ref().unwrap();
            keep_key!(key.clone().decapsulate_bytes(g.fixture.accepted[0].as_bytes()));
        }),
    ]
}
