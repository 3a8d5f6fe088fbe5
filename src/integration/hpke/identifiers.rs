//! The HPKE identifiers that belong to a KEM.

use crate::ParameterSet;

/// The identifier of `S`, if it is a set of ML-KEM. No other set has one.
pub(super) const fn assigned_to<S: ParameterSet>() -> Option<u16> {
    match S::NAME.as_bytes() {
        b"ML-KEM-512" => Some(0x0040),
        b"ML-KEM-768" => Some(0x0041),
        b"ML-KEM-1024" => Some(0x0042),
        _ => None,
    }
}

pub(super) const fn belongs_to_another<S: ParameterSet>(id: u16) -> bool {
    let is_assigned = matches!(
        id,
        0x0010..=0x0016 // DHKEM on the NIST curves and secp256k1
        | 0x0020..=0x0022 // DHKEM on X25519 and X448
        | 0x0030 // X25519Kyber768Draft00
        | 0x0040..=0x0042 // ML-KEM
        | 0x0050..=0x0051 // ML-KEM with P-256 and P-384
        | 0x647A // X-Wing
    );
    is_assigned && !matches!(assigned_to::<S>(), Some(own) if own == id)
}
