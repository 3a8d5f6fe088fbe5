//! The checks on an imported SMAUG-T key. They reveal nothing but their verdict.

use subtle::{ConditionallySelectable, ConstantTimeEq};

use crate::error::Error;
use crate::poly::pack::Width;
use crate::poly::{N, Poly};
use crate::sampler::gaussian::MAX_NOISE;
use crate::taint::declassify;

/// Version 1.1.1 of the authors' code left each noise polynomial zero from this position on.
const WEAK_NOISE_START: usize = 64;

/// What an import has seen so far. Each field is non-zero if its finding applies.
#[derive(Default)]
pub struct Findings {
    invalid_code: u32,
    wrong_weight: u32,
    large_noise: u32,
    late_noise: u32,
}

impl Findings {
    /// Looks at one packed secret polynomial.
    pub fn examine_codes(&mut self, codes: &[u8], weight: usize) {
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

    /// Looks at `b + A s`, which is the noise if the two halves of the key belong together.
    #[inline(always)]
    pub fn examine_noise<Q: Width>(&mut self, noise: &Poly) {
        let mask = (1 << Q::BITS) - 1;
        let room = |e: &i16| (2 * MAX_NOISE).wrapping_sub(e.wrapping_add(MAX_NOISE) & mask);
        self.large_noise |= u32::from(noise.iter().fold(0, |any, e| any | room(e)) as u16 >> 15);
        self.late_noise |=
            (noise[WEAK_NOISE_START..].iter().fold(0, |any, e| any | e) & mask) as u32;
    }

    pub fn verdict(&self) -> Result<(), Error> {
        let no_late_noise = u32::from(self.late_noise.ct_eq(&0).unwrap_u8());
        let findings = [no_late_noise, self.large_noise, self.wrong_weight, self.invalid_code];
        // The last cause that applies is reported.
        let mut verdict = u8::MAX;
        for (index, finding) in (0..).zip(findings) {
            verdict.conditional_assign(&index, finding.ct_ne(&0));
        }
        // Public: the caller receives the verdict.
        declassify(&mut verdict);
        // An error built on the stack could carry stale secrets out in its unused bytes.
        const CAUSES: &[Error] =
            &[Error::WeakNoise, Error::ForeignPublicKey, Error::WrongWeight, Error::InvalidCode];
        CAUSES.get(usize::from(verdict)).map_or(Ok(()), |cause| Err(*cause))
    }
}
