//! What a handshake agreed on.

use rustls::{CommonState, NamedGroup};

use super::KxGroup;
use crate::ParameterSet;

/// The kind of key exchange that protects a connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Negotiated {
    /// A group of the [`KxGroup`] that was asked.
    SmaugT,
    /// A standard ML-KEM group, pure or hybrid.
    MlKem,
    /// Any other group, or a resumed TLS 1.2 session, which has none.
    Classical,
}

impl<S: ParameterSet> KxGroup<S> {
    /// What a client's or server's connection agreed on, or `None` until its handshake is done.
    ///
    /// [`CommonState::negotiated_key_exchange_group`] names the exact group.
    pub fn negotiated(&self, connection: &CommonState) -> Option<Negotiated> {
        if connection.is_handshaking() {
            return None;
        }
        Some(match connection.negotiated_key_exchange_group().map(|group| group.name()) {
            Some(name) if self.is_ours(name) => Negotiated::SmaugT,
            Some(name) if is_ml_kem(name) => Negotiated::MlKem,
            _ => Negotiated::Classical,
        })
    }
}

/// rustls 0.23.49 leaves one of its ML-KEM groups out of `post_quantum_secure`.
pub(super) fn is_ml_kem(name: NamedGroup) -> bool {
    name.post_quantum_secure() || name == NamedGroup::secp384r1MLKEM1024
}
