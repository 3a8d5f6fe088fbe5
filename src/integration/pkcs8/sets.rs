//! The sets that have key files, and their OIDs.

use pkcs8::{AssociatedOid, ObjectIdentifier};

/// Passes the table of sets to a macro. A row is `Variant(set) = arc, last number;`.
macro_rules! with_sets {
    ($consumer:ident) => {
        $consumer! {
            Timer(crate::Timer) = BOUNCY_CASTLE, 4;
            Smaug128(crate::Smaug128) = BOUNCY_CASTLE, 1;
            Smaug192(crate::Smaug192) = BOUNCY_CASTLE, 2;
            Smaug256(crate::Smaug256) = BOUNCY_CASTLE, 3;
            #[cfg(feature = "hybrid")]
            HybridTimer(crate::hybrid::Hybrid<crate::Timer>) = HYBRIDS, 4;
            #[cfg(feature = "hybrid")]
            HybridSmaug128(crate::hybrid::Hybrid<crate::Smaug128>) = HYBRIDS, 1;
            #[cfg(feature = "hybrid")]
            HybridSmaug192(crate::hybrid::Hybrid<crate::Smaug192>) = HYBRIDS, 2;
            #[cfg(feature = "hybrid")]
            HybridSmaug256(crate::hybrid::Hybrid<crate::Smaug256>) = HYBRIDS, 3;
            #[cfg(feature = "ml-kem")]
            MlKem512(crate::related::ml_kem::MlKem512) = NIST_KEMS, 1;
            #[cfg(feature = "ml-kem")]
            MlKem768(crate::related::ml_kem::MlKem768) = NIST_KEMS, 2;
            #[cfg(feature = "ml-kem")]
            MlKem1024(crate::related::ml_kem::MlKem1024) = NIST_KEMS, 3;
        }
    };
}

pub(super) use with_sets;

const BOUNCY_CASTLE: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.3.6.1.4.1.22554.5.11");
const NIST_KEMS: ObjectIdentifier = ObjectIdentifier::new_unwrap("2.16.840.1.101.3.4.4");

/// The random UUID 210466f0-62c1-4b99-8ce5-08b0bd608f6b in seven pieces, under the arc that
/// Microsoft leaves open for that. Under 2.25 it would be one number, and `const-oid` takes none
/// over 32 bits.
const HYBRIDS: ObjectIdentifier = ObjectIdentifier::new_unwrap(
    "1.2.840.113556.1.8000.2554.8452.26352.25281.19353.36069.569533.6328171",
);

macro_rules! oids {
    ($($(#[$cfg:meta])* $variant:ident($set:ty) = $arc:ident, $number:literal;)*) => {$(
        $(#[$cfg])*
        impl AssociatedOid for $set {
            const OID: ObjectIdentifier = match $arc.push_arc($number) {
                Ok(oid) => oid,
                Err(_) => panic!("the OID is too long"),
            };
        }
    )*};
}

with_sets!(oids);

/// Compares bytes: `parent` would parse and encode the OID on every call.
pub(super) fn is_ml_kem(oid: ObjectIdentifier) -> bool {
    oid.as_bytes().starts_with(NIST_KEMS.as_bytes())
}

/// The feature that would add the set with this OID, if it is off.
pub(super) fn missing_feature(oid: ObjectIdentifier) -> Option<&'static str> {
    match oid.parent()? {
        HYBRIDS if cfg!(not(feature = "hybrid")) => Some("hybrid"),
        NIST_KEMS if cfg!(not(feature = "ml-kem")) => Some("ml-kem"),
        _ => None,
    }
}
