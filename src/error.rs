//! Why an input was refused.

use core::fmt;

/// The cause for which an input was refused. It never holds secret data.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// A byte string has the wrong length.
    Length {
        /// What the bytes should have been, such as `"ciphertext"`.
        item: &'static str,
        /// The name of the parameter set.
        set: &'static str,
        /// The length that the set prescribes.
        expected: usize,
        /// The length given.
        actual: usize,
    },
    /// The slices of a batch differ in length.
    BatchLength {
        /// The length of the first slice.
        expected: usize,
        /// The length of the slice that differs.
        actual: usize,
    },
    /// A secret key holds the two-bit code 3, which stands for no coefficient. Keys from the
    /// authors' v4.0 and v4.0.1 do, as those releases pack keys differently.
    InvalidCode,
    /// A secret polynomial has too many or too few non-zero coefficients.
    WrongWeight,
    /// The public key inside a secret key does not belong to the secret.
    ForeignPublicKey,
    /// The key was made by version 1.1.1 of the authors' code, which left three quarters of the
    /// noise zero. Replace it with a key from a fresh seed.
    WeakNoise,
    /// An ML-KEM or Kyber public key has a coefficient of 3329 or more.
    CoefficientRange,
    /// The hash inside an ML-KEM or Kyber secret key is not that of its public key.
    HashMismatch,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Length { item, set, expected, actual } => {
                write!(f, "wrong length for a {set} {item}: expected {expected} bytes, got {actual}")
            }
            Self::BatchLength { expected, actual } => {
                write!(f, "the slices of a batch differ in length: expected {expected}, got {actual}")
            }
            Self::InvalidCode => f.write_str(
                "the secret key holds an invalid coefficient code: it is damaged, or from SMAUG-T \
                 v4.0 or v4.0.1, whose keys are incompatible with v1.2.0",
            ),
            Self::WrongWeight => f.write_str("the secret key has a polynomial of the wrong weight"),
            Self::ForeignPublicKey => {
                f.write_str("the secret key holds a public key that is not its own")
            }
            Self::CoefficientRange => f.write_str("the public key has a coefficient out of range"),
            Self::HashMismatch => f.write_str("the secret key holds the wrong hash of its public key"),
            Self::WeakNoise => f.write_str(
                "the secret key has the weak noise of SMAUG-T v1.1.1; make a new key from a fresh seed",
            ),
        }
    }
}

impl core::error::Error for Error {}

/// Why a batch with a generator that can fail was not completed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BatchError<E> {
    /// The slices were refused, with [`Error::BatchLength`].
    Input(Error),
    /// The generator failed.
    Generator(E),
}

impl<E: fmt::Display> fmt::Display for BatchError<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Input(cause) => cause.fmt(f),
            Self::Generator(cause) => write!(f, "the random generator failed: {cause}"),
        }
    }
}

impl<E: core::error::Error> core::error::Error for BatchError<E> {}

/// Why [`self_test`](crate::self_test()) did not pass. Do not use the set after any of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SelfTestError {
    /// The crate holds no known answer for the set, so nothing was tested.
    NoKnownAnswer {
        /// The name of the parameter set.
        set: &'static str,
    },
    /// The code or the processor computed something wrong.
    Failed {
        /// The name of the parameter set.
        set: &'static str,
        /// The name of the back end that ran.
        backend: &'static str,
        /// What went wrong, such as `"a damaged ciphertext was accepted"`.
        fault: &'static str,
    },
}

impl fmt::Display for SelfTestError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoKnownAnswer { set } => write!(f, "there is no self-test for {set}"),
            Self::Failed { set, backend, fault } => {
                write!(f, "the self-test of {set} failed on the {backend} back end: {fault}")
            }
        }
    }
}

impl core::error::Error for SelfTestError {}
