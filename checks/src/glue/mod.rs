//! The key-file, serde, TLS and HPKE glue.

/// Keeps the key in a result. Unwrapping would copy an inline one.
macro_rules! keep_key {
    ($result:expr) => {{
        #[cfg(feature = "alloc")]
        keep(&$result.unwrap());
        #[cfg(not(feature = "alloc"))]
        keep($result.as_ref().unwrap());
    }};
}

mod files;
mod hpke;
mod serde;
#[cfg(feature = "tls")]
mod tls;

use smaug_t::pkcs8::AssociatedOid;
use smaug_t::related::ml_kem::MlKem1024;
use smaug_t::{Ciphertext, KemSet, Smaug256};

use crate::fixture::Fixture;
use crate::modes::Mode;
use crate::subject::{Named, Subject};

pub trait GlueSet: KemSet + AssociatedOid {
    type Hpke: ::hpke::Kem<EncappedKey = Ciphertext<Self>>;
}

impl GlueSet for Smaug256 {
    type Hpke = smaug_t::hpke::Kem<Self, 0xFE31, smaug_t::hpke::Prepared>;
}

/// Its files and its HPKE keys hold the seed.
impl GlueSet for MlKem1024 {
    type Hpke = smaug_t::hpke::MlKem1024;
}

pub struct Glue<S: GlueSet> {
    fixture: Box<Fixture<S>>,
    files: files::Inputs,
    hpke: hpke::Inputs<S>,
    serde: serde::Inputs,
    #[cfg(feature = "tls")]
    tls: tls::Inputs,
}

impl<S: GlueSet> Subject for Glue<S> {
    fn new(variant: u8) -> Box<Self> {
        let fixture = Fixture::new(variant);
        Box::new(Self {
            files: files::Inputs::new(&fixture),
            hpke: hpke::Inputs::new(&fixture),
            serde: serde::Inputs::new(&fixture),
            #[cfg(feature = "tls")]
            tls: tls::Inputs::new(&fixture),
            fixture,
        })
    }

    fn operations() -> Vec<Named<Self>> {
        [
            files::operations(),
            hpke::operations(),
            serde::operations(),
            #[cfg(feature = "tls")]
            tls::operations(),
        ]
        .concat()
    }

    fn public(&self) -> Vec<Vec<u8>> {
        [self.fixture.public(), self.files.public(), hpke::public(self)].concat()
    }

    fn secret(&self) -> Vec<Vec<u8>> {
        self.fixture.secret()
    }

    fn escapes(mode: Mode, operation: &str) -> bool {
        match mode {
            // A tracker cannot know that every Base64 digit is ASCII. The traces cover this.
            Mode::Taint => operation == files::WRITE_PEM,
            // The derived seed declassifies other values in each variant.
            Mode::Trace(_) => operation == hpke::DERIVE,
            _ => false,
        }
    }
}
