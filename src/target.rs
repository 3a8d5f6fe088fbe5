//! The shared switches that depend on the target or on a build flag.

/// Whether this build has a vector back end. Such builds spend stack on speed; the others hash on
/// demand and keep secrets packed.
///
/// Soft-float targets lack `sse2` and `neon`, and would turn intrinsics into slow scalar code.
pub(crate) const WIDE: bool = (HAS_X86_VECTORS || HAS_NEON) && !cfg!(smaug_backend = "portable");

/// A `T` in a [`WIDE`] build, and nothing in any other.
pub(crate) type IfWide<T> = [T; WIDE as usize];

/// Whether the target may be a microcontroller. Such builds leave out the tables and special cases
/// that pay only where the compiler vectorises.
pub(crate) const COMPACT: bool = usize::BITS < 64;

/// Whether the target is a microcontroller, where every byte of stack counts.
pub(crate) const TIGHT: bool = COMPACT && cfg!(target_os = "none");

/// Whether the portable product is the NTT, which needs a long multiplication in constant time.
/// The Cortex-M3's is not, but no such core has floating point.
pub(crate) const USES_NTT: bool = IS_HARD_FLOAT_ARM || cfg!(smaug_product = "ntt");

/// Without the M extension, a RISC-V core multiplies in a library loop that branches on each bit.
pub(crate) const CAN_MULTIPLY: bool =
    !cfg!(all(any(target_arch = "riscv32", target_arch = "riscv64"), not(target_feature = "m")));

const HAS_X86_VECTORS: bool = cfg!(all(target_arch = "x86_64", target_feature = "sse2"));
const HAS_NEON: bool =
    cfg!(all(target_arch = "aarch64", target_endian = "little", target_feature = "neon"));
const IS_HARD_FLOAT_ARM: bool = cfg!(all(target_arch = "arm", target_abi = "eabihf"));

/// The Cortex-M0 and M0+, which have no long multiplication, are the Arm cores without atomics.
const IS_ARMV6_M: bool =
    cfg!(all(target_arch = "arm", target_os = "none", not(target_has_atomic = "32")));

/// Stops the build of a scheme that multiplies secrets freely, on a core where that would leak.
#[cfg(any(feature = "hybrid", feature = "ml-kem", feature = "threebears"))]
#[allow(clippy::assertions_on_constants, reason = "they must fail only if a scheme is used")]
pub(crate) const fn require_constant_time_multiplication() {
    assert!(
        CAN_MULTIPLY && !IS_ARMV6_M,
        "the hybrid, ML-KEM, Kyber and ThreeBears need a multiplier that this core lacks, and \
         multiplying in software can leak the secret key; SMAUG-T alone is safe here"
    );
    assert!(
        USES_NTT || !cfg!(target_arch = "arm") || cfg!(target_os = "android"),
        "the hybrid, ML-KEM, Kyber and ThreeBears leak the secret key on a core whose long \
         multiplication takes variable time, such as a Cortex-M3 or M23; if yours is a Cortex-M4, \
         M7, M33 or A, vouch for it with RUSTFLAGS='--cfg smaug_product=\"ntt\"'"
    );
}

// A flag that cannot be obeyed is an error.
const _: () = {
    let x86_pins = cfg!(smaug_backend = "avx2") as u8 + cfg!(smaug_backend = "avx512") as u8;
    let neon_pins = cfg!(smaug_backend = "neon") as u8;
    let pins = x86_pins + neon_pins + cfg!(smaug_backend = "portable") as u8;
    assert!(pins <= 1, "smaug_backend is set more than once");
    assert!(
        x86_pins == 0 || HAS_X86_VECTORS,
        "this smaug_backend needs a hard-float x86-64 target"
    );
    assert!(neon_pins == 0 || HAS_NEON, "this smaug_backend needs an AArch64 target with NEON");
    assert!(
        !cfg!(smaug_backend)
            && takes_only("smaug_backend", &["portable", "avx2", "avx512", "neon"]),
        "smaug_backend must be \"portable\", \"avx2\", \"avx512\" or \"neon\""
    );
    assert!(
        !cfg!(smaug_product) && takes_only("smaug_product", &["ntt"]),
        "smaug_product must be \"ntt\""
    );
    assert!(
        !cfg!(smaug_product = "ntt") || CAN_MULTIPLY && !IS_ARMV6_M,
        "smaug_product=\"ntt\" would leak secrets: this core has no long multiplication"
    );
};

/// Whether the environment's flags give `name` no other value. `cfg` can ask only about values
/// that it lists, so it never sees a misspelt one.
const fn takes_only(name: &str, values: &[&str]) -> bool {
    let flags = match (option_env!("CARGO_ENCODED_RUSTFLAGS"), option_env!("RUSTFLAGS")) {
        (Some(flags), _) | (_, Some(flags)) => Some(flags),
        _ => option_env!("CARGO_BUILD_RUSTFLAGS"),
    };
    let Some(flags) = flags else { return true };
    let mut rest = flags.as_bytes();
    while let [_, next @ ..] = rest {
        if let Some([b'=', b'"', value @ ..]) = after(rest, name) {
            let mut i = 0;
            while i < values.len() && !matches!(after(value, values[i]), Some([b'"', ..])) {
                i += 1;
            }
            if i == values.len() {
                return false;
            }
        }
        rest = next;
    }
    true
}

/// `strip_prefix`, for constants.
const fn after<'a>(mut text: &'a [u8], prefix: &str) -> Option<&'a [u8]> {
    let mut prefix = prefix.as_bytes();
    while let ([a, more_text @ ..], [b, more_prefix @ ..]) = (text, prefix)
        && *a == *b
    {
        (text, prefix) = (more_text, more_prefix);
    }
    if prefix.is_empty() { Some(text) } else { None }
}
