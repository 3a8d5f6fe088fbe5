//! The one place that chooses between vector and portable code.

use crate::poly::pack::{self, Width};
use crate::poly::{self, MAX_RANK, Multiplier, Operand, Poly};
use crate::simd::Simd;
use crate::wipe::Zero;

/// Whether the target may be a microcontroller. Such builds leave out the tables and special cases
/// that pay only where the compiler vectorises.
pub const COMPACT: bool = usize::BITS < 64;

/// The name of the back end in use: `"avx512"`, `"avx2"`, `"neon"` or `"portable"`.
///
/// The widest one that the processor supports is chosen at run time. Building with
/// `RUSTFLAGS='--cfg smaug_backend="avx2"'` rules out AVX-512, and `"portable"` leaves all vector
/// code out. A processor that lacks the pinned back end gets the portable one.
///
/// ```
/// println!("SMAUG-T runs on {}", smaug_t::backend());
/// ```
pub fn backend() -> &'static str {
    Backend::widest(usize::MAX).name()
}

/// A way to pack and multiply polynomials. All of them give the same results.
#[derive(Clone, Copy)]
pub struct Backend(Option<Simd>);

impl Backend {
    /// The widest available back end whose vectors have at most `max_bits`.
    #[inline]
    pub fn widest(max_bits: usize) -> Self {
        let pinned = if cfg!(smaug_backend = "avx2") { 256 } else { usize::MAX };
        Self(Simd::detect(max_bits.min(pinned)))
    }

    /// As in [`backend`].
    pub fn name(self) -> &'static str {
        self.0.map_or("portable", Simd::name)
    }

    /// The same back end's transform modulo 3329.
    #[cfg(feature = "ml-kem")]
    #[inline]
    pub fn field(&self) -> &dyn crate::simd::field::Field {
        crate::simd::field(&self.0)
    }

    /// Runs plain loops with the back end's instructions enabled, so that the compiler vectorises
    /// them at its width. That reaches only code that is inlined into `work`.
    #[inline(always)]
    pub fn vectorised<T>(self, work: impl FnOnce() -> T) -> T {
        match self.0 {
            Some(simd) => simd.vectorised(work),
            None => work(),
        }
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
    #[inline(always)]
    pub fn combine(self, poly: &mut Poly, other: &Poly, f: impl Fn(i16, i16) -> i16) {
        self.vectorised(
            #[inline(always)]
            || poly.combine(other, f),
        );
    }

    /// Writes the coefficients, modulo `2^W`, to the first `W::LEN` bytes.
    #[inline]
    pub fn pack<W: Width>(self, poly: &Poly, bytes: &mut [u8]) {
        match self.0 {
            Some(simd) => simd.pack::<W>(poly, bytes),
            None => pack::pack::<W>(poly, bytes),
        }
    }

    /// Reads the first `W::LEN` bytes as coefficients in `[0, 2^W)`.
    #[inline]
    pub fn unpack<W: Width>(self, bytes: &[u8], poly: &mut Poly) {
        self.read_fields::<W, false>(bytes, poly);
    }

    /// Reads the first `W::LEN` bytes as coefficients in `[-2^W / 2, 2^W / 2)`.
    #[inline]
    pub fn unpack_centred<W: Width>(self, bytes: &[u8], poly: &mut Poly) {
        self.read_fields::<W, true>(bytes, poly);
    }

    #[inline]
    fn read_fields<W: Width, const CENTRED: bool>(self, bytes: &[u8], poly: &mut Poly) {
        match self.0 {
            Some(simd) => simd.unpack::<W, CENTRED>(bytes, poly),
            None => pack::unpack::<W, CENTRED>(bytes, poly),
        }
    }

    /// Prepares a polynomial whose coefficients are within
    /// [`MAX_COEFFICIENT`](crate::poly::MAX_COEFFICIENT) of zero.
    #[inline]
    pub fn operand(self, poly: &Poly, out: &mut Operand) {
        match self.0 {
            Some(simd) => simd.operand(poly, out),
            None => out[0].clone_from(poly),
        }
    }

    /// Prepares a polynomial with coefficients in `{-1, 0, 1}`.
    #[inline]
    pub fn multiplier(self, poly: &Poly, out: &mut Multiplier) {
        match self.0 {
            Some(simd) => simd.multiplier(poly, out),
            None => out.pack(poly),
        }
    }

    /// Sets `out` to the inner product, modulo 2^16.
    #[inline]
    pub fn dot<const K: usize>(
        self,
        public: &[Operand; K],
        secret: &[Multiplier; K],
        out: &mut Poly,
    ) {
        const { assert!(K <= MAX_RANK) };
        match self.0 {
            Some(simd) => simd.dot(public, secret, out),
            None => poly::dot(&mut |j, out| out.clone_from(&public[j][0]), secret, out),
        }
    }

    /// [`dot`](Self::dot) with public polynomials that `load` produces one at a time.
    #[inline(always)]
    pub fn dot_streamed<const K: usize>(
        self,
        mut load: impl FnMut(usize, &mut Poly),
        secret: &[Multiplier; K],
        out: &mut Poly,
    ) {
        const { assert!(K <= MAX_RANK) };
        match self.0 {
            Some(_) => self.gather_and_dot(load, secret, out),
            None => poly::dot(&mut load, secret, out),
        }
    }

    /// Out of line, so that the operands take stack only while they are needed.
    #[inline(never)]
    fn gather_and_dot<const K: usize>(
        self,
        mut load: impl FnMut(usize, &mut Poly),
        secret: &[Multiplier; K],
        out: &mut Poly,
    ) {
        let mut public = [Operand::ZERO; K];
        for (j, operand) in public.iter_mut().enumerate() {
            load(j, out);
            self.operand(out, operand);
        }
        self.dot(&public, secret, out);
    }
}
