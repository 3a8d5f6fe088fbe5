//! Each operation, once for all forms of a key, and how much stack it erases.

use crate::bytes::Zero;
use crate::scheme::{
    Decapsulation, Encapsulation, Key, KeyPair, ParameterSet, PublicKey, Scheme, SecretKey,
    backend_for,
};
use crate::stack::MeasuredFrames;
use crate::wipe::scrubbed_closely;

pub(super) type PlainStack<S> = <<S as ParameterSet>::Scheme as Scheme>::PlainStack;
pub(super) type PreparedStack<S, const N: usize> =
    <<S as ParameterSet>::Scheme as Scheme>::PreparedStack<N>;

/// Runs an operation that makes, checks or prepares a secret key.
#[inline(always)]
pub(super) fn making_key<S: ParameterSet, T>(operation: impl FnOnce() -> T) -> T {
    scrubbed_closely::<<S::Scheme as Scheme>::KeyStack, MeasuredFrames, T>(
        S::Scheme::IS_STACK_MEASURED,
        operation,
    )
}

/// An owned, borrowed or prepared encapsulation key.
pub(crate) trait PublicForm<S: ParameterSet> {
    type Stack;

    /// Call this inside the scrubbed closure: a plain key then links no code for a prepared one.
    fn view(&self) -> PublicKey<'_, S::Scheme>;

    /// Runs an operation that uses the key.
    #[inline(always)]
    fn scrubbed<T>(&self, operation: impl FnOnce() -> T) -> T {
        scrubbed_closely::<Self::Stack, MeasuredFrames, T>(S::Scheme::IS_STACK_MEASURED, operation)
    }

    /// Encapsulates the message that `draw` fills in. The caller scrubs.
    #[inline(always)]
    fn send<E>(
        &self,
        draw: impl FnOnce(&mut [u8]) -> Result<(), E>,
        ciphertext: &mut S::CiphertextBytes,
        key: &mut Key,
    ) -> Result<(), E> {
        let mut message = S::Message::ZERO;
        draw(message.as_mut())?;
        let request = Encapsulation { message: &message, ciphertext, key };
        S::Scheme::encapsulate(backend_for::<S>(), self.view(), &mut [request]);
        Ok(())
    }
}

/// An owned, borrowed or prepared decapsulation key.
pub(crate) trait SecretForm<S: ParameterSet> {
    type Stack;

    /// As [`PublicForm::view`].
    fn view(&self) -> SecretKey<'_, S::Scheme>;

    /// Runs an operation that uses the key.
    #[inline(always)]
    fn scrubbed<T>(&self, operation: impl FnOnce() -> T) -> T {
        scrubbed_closely::<Self::Stack, MeasuredFrames, T>(S::Scheme::IS_STACK_MEASURED, operation)
    }

    /// Decapsulates. The caller scrubs.
    #[inline(always)]
    fn receive(&self, ciphertext: &S::CiphertextBytes, key: &mut Key) {
        let request = Decapsulation { ciphertext, key };
        S::Scheme::decapsulate(backend_for::<S>(), self.view(), &mut [request]);
    }

    /// Writes the key in the authors' format. The caller scrubs.
    #[inline(always)]
    fn export(&self, expanded: &mut S::ExpandedBytes) {
        let (key, (parts, digest)) = (self.view(), KeyPair::from_expanded(expanded));
        key.copy_to(parts);
        S::Scheme::digest(backend_for::<S>(), key.public.bytes, digest);
    }
}
