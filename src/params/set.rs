//! What the key types need to know about any parameter set.

use core::fmt::Debug;

use crate::backend::Backend;
use crate::error::Error;
use crate::kem::scheme::Scheme;
use crate::wipe::Zero;

/// A byte array of a length that a parameter set fixes.
pub trait Bytes:
    AsRef<[u8]> + AsMut<[u8]> + Zero + Copy + Debug + Eq + Send + Sync + 'static
{
    /// The length.
    const LEN: usize;

    /// An array of zeros, for generic code to fill in.
    fn zeros() -> Self {
        Self::ZERO
    }
}

impl<const LEN: usize> Bytes for [u8; LEN] {
    const LEN: usize = LEN;
}

/// A KEM with all of its parameters chosen, such as [`Smaug192`](crate::Smaug192).
///
/// Keys and ciphertexts are generic over this trait. It cannot be implemented by hand.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a published SMAUG-T parameter set",
    label = "use `Timer`, `Smaug128`, `Smaug192` or `Smaug256`",
    note = "to study another combination, see `smaug_t::hazmat::custom_set!`"
)]
pub trait ParameterSet: Copy + Debug + Default + Ord + Send + Sync + 'static {
    /// The set's name, such as `"SMAUG-T192"`.
    const NAME: &'static str;
    /// Bytes in an encapsulation key.
    const ENCAPSULATION_KEY_LEN: usize = Self::PublicBytes::LEN;
    /// Bytes in the expanded form of a decapsulation key.
    const DECAPSULATION_KEY_LEN: usize = Self::ExpandedBytes::LEN;
    /// Bytes in a ciphertext.
    const CIPHERTEXT_LEN: usize = Self::CiphertextBytes::LEN;

    /// The seed of a key pair: `[u8; 64]` for SMAUG-T.
    type Seed: Bytes;
    /// The randomness of one encapsulation: `[u8; 32]` for SMAUG-T, but `[u8; 16]` for TiMER.
    type Message: Bytes;
    /// An encapsulation key as an array.
    type PublicBytes: Bytes;
    /// An expanded decapsulation key as an array.
    type ExpandedBytes: Bytes;
    /// A ciphertext as an array.
    type CiphertextBytes: Bytes;

    /// The expanded key without the encapsulation key inside it.
    #[doc(hidden)]
    type PrivateBytes: Bytes;
    #[doc(hidden)]
    type Scheme: Scheme;

    #[doc(hidden)]
    #[inline]
    fn backend() -> Backend {
        Backend::widest(usize::MAX)
    }
}

/// Refuses bytes that do not have the length of `B`.
pub fn check_len<S: ParameterSet, B: Bytes>(item: &'static str, bytes: &[u8]) -> Result<(), Error> {
    if bytes.len() == B::LEN {
        return Ok(());
    }
    Err(Error::Length { item, set: S::NAME, expected: B::LEN, actual: bytes.len() })
}

/// The items of a [`ParameterSet`] implementation, from the set's lengths.
#[doc(hidden)]
#[macro_export]
macro_rules! __set_items {
    (
        name: $name:expr, scheme: $scheme:ty, seed: $seed:expr, message: $message:expr,
        public: $public:expr, private: $private:expr, ciphertext: $ciphertext:expr
        $(, digest: $digest:expr)? $(,)?
    ) => {
        const NAME: &'static str = $name;
        type Seed = [u8; $seed];
        type Message = [u8; $message];
        type PublicBytes = [u8; $public];
        type ExpandedBytes = [u8; $private + $public $(+ $digest)?];
        type CiphertextBytes = [u8; $ciphertext];
        type PrivateBytes = [u8; $private];
        type Scheme = $scheme;
    };
}
