//! The checks on an imported SMAUG-T key. They reveal nothing but their verdict.

use subtle::{ConditionallySelectable, ConstantTimeEq};

use super::linear::{Line, Recipient};
use super::{Instance, Kem, pke};
use crate::error::Error;
use crate::hash;
use crate::poly::pack::Width;
use crate::poly::{N, Poly};
use crate::sampler::gaussian::MAX_NOISE;
use crate::scheme::SecretKey;
use crate::simd::{Backend, Scratch};
use crate::taint::declassify;

/// Version 1.1.1 of the authors' code left each noise polynomial zero from this position on.
const WEAK_NOISE_START: usize = 64;

/// Requires `s` to be ternary and of the right weight, and `b + A^T s` to be noise.
#[inline(always)]
pub(super) fn check<S: Instance, const K: usize>(
    backend: Backend,
    sk: SecretKey<'_, Kem<S, K>>,
    mut pk: impl Recipient<S, K>,
) -> Result<(), Error> {
    let mut findings = Findings::default();
    sk.inner.iter().for_each(|codes| findings.examine_codes(codes, S::PARAMS.weight));

    hash::run::<S::Suite>(backend, pk.hashes().1);
    let ((a, _), (_, b)) = (pk.parts(), pke::parse_public::<S, K>(sk.public.bytes));
    pke::with_secret(backend, (sk.inner, sk.prepared), |s| {
        let mut e_i = Scratch::<Poly>::NEW;
        for (i, b_i) in b.iter().enumerate() {
            a.dot(backend, Line::Column(i), s, &mut e_i);
            backend.combine_packed::<S::Q>(&mut e_i, b_i, i16::wrapping_add);
            backend.vectorised(
                #[inline(always)]
                || findings.examine_noise::<S::Q>(&e_i),
            );
        }
    });
    findings.verdict()
}

/// What an import has seen so far. Each field is non-zero if its finding applies.
#[derive(Default)]
struct Findings {
    invalid_code: u32,
    wrong_weight: u32,
    large_noise: u32,
    late_noise: u32,
}

impl Findings {
    /// Looks at one packed secret polynomial.
    fn examine_codes(&mut self, codes: &[u8; N / 4], weight: usize) {
        const LOW_BITS: u32 = 0x5555_5555;
        let mut zeros = 0u32;
        for word in codes.as_chunks().0 {
            let word = u32::from_le_bytes(*word);
            self.invalid_code |= word & (word >> 1) & LOW_BITS;
            // Of the valid codes, only that of zero is odd. `count_ones` may multiply or use a table.
            let pairs = (word & 0x1111_1111).wrapping_add((word >> 2) & 0x1111_1111);
            zeros = zeros.wrapping_add(pairs.wrapping_add(pairs >> 4) & 0x0F0F_0F0F);
        }
        let zeros = zeros.to_le_bytes().into_iter().map(u32::from).fold(0, u32::wrapping_add);
        self.wrong_weight |= zeros ^ (N - weight) as u32;
    }

    /// Looks at `b + A^T s`, which is the noise if the two halves of the key belong together.
    #[inline(always)]
    fn examine_noise<Q: Width>(&mut self, noise: &Poly) {
        let mask = (1 << Q::BITS) - 1;
        let room = |e: &i16| (2 * MAX_NOISE).wrapping_sub(e.wrapping_add(MAX_NOISE) & mask);
        self.large_noise |= u32::from(noise.iter().fold(0, |any, e| any | room(e)) as u16 >> 15);
        self.late_noise |=
            (noise[WEAK_NOISE_START..].iter().fold(0, |any, e| any | e) & mask) as u32;
    }

    fn verdict(&self) -> Result<(), Error> {
        let no_late_noise = u32::from(self.late_noise.ct_eq(&0).unwrap_u8());
        let findings = [no_late_noise, self.large_noise, self.wrong_weight, self.invalid_code];
        // The last cause that applies is reported.
        let mut verdict = 0u8;
        for (index, finding) in (1..).zip(findings) {
            verdict.conditional_assign(&index, finding.ct_ne(&0));
        }
        // Public: the caller receives the verdict.
        declassify(&mut verdict);
        // A result built on the stack, even `Ok`, carries stale secrets out in its unused bytes.
        static VERDICTS: [&Result<(), Error>; 5] = [
            &Ok(()),
            &Err(Error::WeakNoise),
            &Err(Error::ForeignPublicKey),
            &Err(Error::WrongWeight),
            &Err(Error::InvalidCode),
        ];
        *VERDICTS[usize::from(verdict).min(VERDICTS.len() - 1)]
    }
}
