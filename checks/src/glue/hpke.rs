//! The KEM that the `hpke` crate calls. Its key schedule is that crate's own.

use hpke::{Deserializable, Kem, Serializable};
use zeroize::Zeroizing;

use super::{Glue, GlueSet};
use crate::fixture::Fixture;
use crate::subject::{Named, keep, publish};

pub const DERIVE: &str = "HPKE derive_keypair";

type PrivateKey<S> = <<S as GlueSet>::Hpke as Kem>::PrivateKey;
type PublicKey<S> = <<S as GlueSet>::Hpke as Kem>::PublicKey;

pub struct Inputs<S: GlueSet> {
    private: PrivateKey<S>,
    public: PublicKey<S>,
    stored: Zeroizing<Vec<u8>>,
}

impl<S: GlueSet> Inputs<S> {
    pub fn new(f: &Fixture<S>) -> Self {
        let (private, _) = S::Hpke::gen_keypair_with_rng(&mut f.rng());
        let public = Deserializable::from_bytes(f.key().encapsulation_key().as_bytes()).unwrap();
        Self { stored: stored::<S>(&private), private, public }
    }
}

fn stored<S: GlueSet>(key: &PrivateKey<S>) -> Zeroizing<Vec<u8>> {
    let mut bytes = Zeroizing::new(vec![0; PrivateKey::<S>::size()]);
    key.write_exact(&mut bytes);
    bytes
}

/// The derived public key, in all its forms.
pub fn public<S: GlueSet>(g: &Glue<S>) -> Vec<Vec<u8>> {
    let bytes = S::Hpke::derive_keypair(&g.fixture.entropy[..32]).1.to_bytes();
    publish(&bytes);
    let key = smaug_t::EncapsulationKey::<S>::from_bytes(&bytes).unwrap();
    crate::fixture::public_forms(&key)
}

pub fn operations<S: GlueSet>() -> Vec<Named<Glue<S>>> {
    vec![
        ("HPKE gen_keypair", |g| keep(&S::Hpke::gen_keypair_with_rng(&mut g.fixture.rng()))),
        (DERIVE, |g| keep(&S::Hpke::derive_keypair(&g.fixture.entropy[..32]))),
        ("HPKE write_exact", |g| keep(&stored::<S>(&g.hpke.private))),
        ("HPKE from_bytes", |g| keep_key!(PrivateKey::<S>::from_bytes(&g.hpke.stored))),
        ("HPKE clone", |g| keep(&g.hpke.private.clone())),
        // These two return the `hpke` crate's inline secret, so moving it would copy it.
        ("HPKE encap", |g| {
            keep(&S::Hpke::encap_with_rng(&g.hpke.public, None, &mut g.fixture.rng()))
        }),
        ("HPKE decap", |g| keep(&S::Hpke::decap(&g.hpke.private, None, &g.fixture.accepted[0]))),
    ]
}
