//! The one place that chooses between vector and portable code.

use crate::poly::pack::{self, Width};
use crate::poly::{self, MAX_RANK, Multiplier, Operand, Poly};

/// The name of the back end in use: `"avx512"`, `"avx2"`, `"neon"` or `"portable"`.
///
/// The widest one that the processor supports is chosen at run time. Building with
/// `RUSTFLAGS='--cfg smaug_backend="avx2"'` rules out AVX-512, and `"portable"` leaves all vector
/// code out. A processor that lacks the pinned back end gets the portable one. A name that is
/// unknown, or impossible on the target, is a compile error. The compiler cannot see a misspelling in
/// `.cargo/config.toml`, so check a pin from there with this function.
///
/// ```
/// println!("SMAUG-T runs on {}", smaug_t::backend());
/// ```
pub fn backend() -> &'static str {
    Backend::widest(usize::MAX).name()
}

/// A way to pack and multiply polynomials. All of them give the same results.
///
/// It is also proof that the processor has the instructions, as only [`widest`](Self::widest)
/// makes one.
#[derive(Clone, Copy)]
pub struct Backend(InstructionSet);

/// Declares the instruction sets, widest first, each with its name and the bits of its vectors.
macro_rules! instruction_sets {
    ($(#[cfg($gate:meta)] $variant:ident($module:ident, $name:literal, $bits:literal),)*) => {
        #[derive(Clone, Copy)]
        enum InstructionSet {
            $(#[cfg(all($gate, not(smaug_backend = "portable")))] $variant,)*
            Portable,
        }

        impl Backend {
            /// The widest available back end whose vectors have at most `max_bits`.
            #[inline]
            #[allow(unused_variables, reason = "there may be no vector back end")]
            pub fn widest(max_bits: usize) -> Self {
                let is_pinned = cfg!(any($(smaug_backend = $name),*));
                $(#[cfg(all($gate, not(smaug_backend = "portable")))]
                if $bits <= max_bits
                    && (!is_pinned || cfg!(smaug_backend = $name))
                    && super::$module::is_available()
                {
                    return Self(InstructionSet::$variant);
                })*
                Self(InstructionSet::Portable)
            }

            /// As in [`backend`].
            pub fn name(self) -> &'static str {
                match self.0 {
                    $(#[cfg(all($gate, not(smaug_backend = "portable")))]
                    InstructionSet::$variant => $name,)*
                    InstructionSet::Portable => "portable",
                }
            }
        }

        /// Calls a kernel of the back end's module, or else evaluates `$portable`.
        macro_rules! dispatch {
            ($backend:expr, |$isa:ident| $kernel:expr, $portable:expr) => {
                match $backend.0 {
                    $(#[cfg(all($gate, not(smaug_backend = "portable")))]
                    InstructionSet::$variant => {
                        use super::$module as $isa;
                        // SAFETY: the kernel needs only the features that `is_available` found.
                        unsafe { $kernel }
                    })*
                    InstructionSet::Portable => $portable,
                }
            };
        }
    };
}

instruction_sets! {
    #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
    Avx512(avx512, "avx512", 512),
    #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
    Avx2(avx2, "avx2", 256),
    #[cfg(all(target_arch = "aarch64", target_endian = "little", target_feature = "neon"))]
    Neon(neon, "neon", 128),
}

impl Backend {
    #[cfg(feature = "hybrid")]
    #[allow(dead_code, reason = "only some targets have a second X25519")]
    pub fn is_portable(self) -> bool {
        matches!(self.0, InstructionSet::Portable)
    }

    /// Runs plain loops with the back end's instructions enabled, so that the compiler vectorises
    /// them at its width. That reaches only code that is inlined into `work`.
    #[inline(always)]
    pub fn vectorised<T>(self, work: impl FnOnce() -> T) -> T {
        dispatch!(self, |isa| isa::vectorised(work), work())
    }

    /// The same with vectors of at most 32 bytes. Wider loads would stall on Keccak's stores.
    #[inline(always)]
    pub(crate) fn vectorised_by_32_bytes(self, work: impl FnOnce()) {
        #[cfg(all(
            target_arch = "x86_64",
            target_feature = "sse2",
            not(smaug_backend = "portable")
        ))]
        if !matches!(self.0, InstructionSet::Portable) {
            // SAFETY: both x86 back ends require AVX2 and POPCNT, which is all that this enables.
            return unsafe { super::avx2::vectorised(work) };
        }
        // Unoptimised, an inlined copy would take as much stack again.
        crate::stack::apart_if(true, work);
    }

    /// [`Poly::apply`], vectorised.
    #[inline(always)]
    pub fn apply(self, poly: &mut Poly, f: impl Fn(i16) -> i16) {
        self.vectorised(
            #[inline(always)]
            || poly.apply(f),
        );
    }

    /// [`Poly::combine`], vectorised.
    #[cfg(any(feature = "ml-kem", feature = "tiger"))]
    #[inline(always)]
    pub fn combine(self, poly: &mut Poly, other: &Poly, f: impl Fn(i16, i16) -> i16) {
        self.vectorised(
            #[inline(always)]
            || poly.combine(other, f),
        );
    }

    /// Writes the coefficients modulo `2^W`.
    #[inline]
    pub fn pack<W: Width>(self, poly: &Poly, packed: &mut W::Packed) {
        self.pack_rounded::<W, W>(poly, packed);
    }

    /// Rounds the coefficients from modulus `2^From` to `2^W`, and writes them.
    #[inline]
    pub fn pack_rounded<From: Width, W: Width>(self, poly: &Poly, packed: &mut W::Packed) {
        dispatch!(
            self,
            |isa| isa::pack::<From, W>(poly, packed),
            pack::pack::<From, W>(poly, packed)
        );
    }

    /// Reads coefficients in `[0, 2^W)`.
    #[cfg(any(feature = "hazmat", feature = "ml-kem"))]
    #[inline]
    pub(crate) fn unpack<W: Width>(self, packed: &W::Packed, poly: &mut Poly) {
        self.combine_packed::<W>(poly, packed, |_, field| field);
    }

    /// Replaces each coefficient `c` by `f(c, field)`, with its field of `packed` in `[0, 2^W)`.
    #[inline]
    pub(crate) fn combine_packed<W: Width>(
        self,
        poly: &mut Poly,
        packed: &W::Packed,
        f: impl Fn(i16, i16) -> i16,
    ) {
        dispatch!(
            self,
            |isa| isa::combine_packed::<W>(poly, packed, f),
            pack::combine::<W>(poly, packed, f)
        );
    }

    /// Prepares a packed polynomial, centred, as the public side of products.
    #[inline]
    pub fn operand<W: Width>(self, packed: &W::Packed, out: &mut Operand) {
        const { assert!(W::BITS <= poly::MAX_OPERAND_BITS) };
        dispatch!(
            self,
            |isa| isa::operand::<W>(packed, out),
            pack::unpack_centred::<W>(packed, &mut out[0])
        );
    }

    /// Prepares a polynomial with coefficients in `{-1, 0, 1}` as the secret side.
    #[inline]
    pub fn multiplier(self, poly: &Poly, out: &mut Multiplier) {
        dispatch!(self, |isa| isa::multiplier(poly, out), out.pack(poly));
    }

    /// Sets `out` to the inner product, modulo 2^16.
    #[inline]
    pub fn dot<const K: usize>(
        self,
        public: [&Operand; K],
        secret: &[Multiplier; K],
        out: &mut Poly,
    ) {
        const { assert!(K <= MAX_RANK) };
        dispatch!(self, |isa| isa::dot(public, secret, out), {
            poly::dot(|j, out| *out = public[j][0], secret, out)
        });
    }

    /// [`dot`](Self::dot) with polynomials that are used only once.
    #[inline]
    pub fn dot_packed<W: Width, const K: usize>(
        self,
        public: [&W::Packed; K],
        secret: &[Multiplier; K],
        out: &mut Poly,
    ) {
        const { assert!(K <= MAX_RANK && W::BITS <= poly::MAX_OPERAND_BITS) };
        dispatch!(self, |isa| isa::dot_packed::<W, K>(public, secret, out), {
            poly::dot(|j, out| pack::unpack_centred::<W>(public[j], out), secret, out)
        });
    }
}

/// Arithmetic modulo 3329, with spectra in FIPS 203's order. Results are congruent, not reduced.
#[cfg(feature = "ml-kem")]
impl Backend {
    /// FIPS 203's NTT. Takes magnitudes below 4,096 and gives ones below 19,500.
    #[inline]
    pub fn field_ntt(self, poly: &Poly, out: &mut Poly) {
        dispatch!(self, |isa| isa::field_ntt(poly, out), super::scalar::field_ntt(poly, out));
    }

    /// The inverse times 128. Takes magnitudes below 8,192 and gives ones below 11,600.
    #[inline]
    pub fn field_inverse_ntt(self, poly: &mut Poly) {
        dispatch!(self, |isa| isa::field_inverse_ntt(poly), super::scalar::field_inverse_ntt(poly));
    }

    /// Turns the spectrum in the first place into the right-hand side of a product.
    #[inline]
    pub fn field_twist(self, pair: &mut [Poly; 2]) {
        dispatch!(self, |isa| isa::field_twist(pair), super::scalar::field_twist(pair));
    }

    /// The inner product, divided by 128. Magnitudes are below 8,192 if one side comes from bytes.
    #[inline]
    pub fn field_dot<const K: usize>(
        self,
        public: [&Poly; K],
        twisted: &[[Poly; 2]; K],
        out: &mut Poly,
    ) {
        dispatch!(
            self,
            |isa| isa::field_dot(public, twisted, out),
            super::scalar::field_dot(public, twisted, out)
        );
    }

    /// Fills `out` with the first 12-bit fields below 3329. Returns false if there are too few.
    /// The time depends on the stream, which is public.
    #[inline]
    pub fn field_accept(self, stream: &super::field::Stream, out: &mut Poly) -> bool {
        dispatch!(
            self,
            |isa| isa::field_accept(stream, out),
            super::field::accept_each(stream, out)
        )
    }
}
