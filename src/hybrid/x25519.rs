//! X25519, from the fastest library that the target and the processor allow.

use x25519_dalek::{PublicKey, StaticSecret};

use crate::simd::Backend;

/// A scalar, a point or a shared secret.
pub(super) type Element = [u8; 32];

/// What a scalar multiplication keeps on the stack.
pub(super) type Stack = [u8; 3 << 10];

#[inline(never)]
pub(super) fn multiply_base(backend: Backend, scalar: &Element, out: &mut Element) {
    *out = fast::multiply(backend, scalar, None)
        .unwrap_or_else(|| PublicKey::from(&StaticSecret::from(*scalar)).to_bytes());
}

/// A point of low order gives zero. That is no error: the shared key still depends on the point,
/// and the other KEM still keeps it secret.
#[inline(never)]
pub(super) fn multiply(backend: Backend, scalar: &Element, point: &Element, out: &mut Element) {
    *out = fast::multiply(backend, scalar, Some(point))
        .unwrap_or_else(|| x25519_dalek::x25519(*scalar, *point));
}

/// `graviola` needs `std`, so a build without an allocator leaves it out. `Cargo.toml` lists the
/// same targets.
#[cfg(all(
    feature = "alloc",
    any(target_arch = "x86_64", all(target_arch = "aarch64", target_endian = "little")),
    any(
        target_os = "linux",
        target_os = "macos",
        all(target_os = "windows", target_arch = "x86_64")
    ),
))]
mod fast {
    use graviola::key_agreement::x25519::{PublicKey, StaticPrivateKey};

    use super::{Backend, Element};

    // It panics on a processor that lacks any of these.
    #[cfg(target_arch = "x86_64")]
    cpufeatures::new!(features, "aes", "pclmulqdq", "bmi1", "bmi2", "adx", "avx", "avx2");
    #[cfg(target_arch = "aarch64")]
    cpufeatures::new!(features, "aes", "sha2");

    /// The product with `point`, or with the base point. `None` if this library cannot run.
    #[inline(never)]
    pub(super) fn multiply(
        backend: Backend,
        scalar: &Element,
        point: Option<&Element>,
    ) -> Option<Element> {
        if backend.is_portable() || !features::get() {
            return None;
        }
        let scalar = StaticPrivateKey::from_array(scalar);
        Some(match point {
            None => scalar.public_key().as_bytes(),
            // Its one error is a product of zero, which depends on the point alone.
            Some(point) => scalar
                .diffie_hellman(&PublicKey::from_array(point))
                .map_or([0; 32], |shared| shared.0),
        })
    }
}

#[cfg(not(all(
    feature = "alloc",
    any(target_arch = "x86_64", all(target_arch = "aarch64", target_endian = "little")),
    any(
        target_os = "linux",
        target_os = "macos",
        all(target_os = "windows", target_arch = "x86_64")
    ),
)))]
mod fast {
    use super::{Backend, Element};

    pub(super) fn multiply(_: Backend, _: &Element, _: Option<&Element>) -> Option<Element> {
        None
    }
}
