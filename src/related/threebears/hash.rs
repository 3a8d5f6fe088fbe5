//! `H(purpose, data)`: cSHAKE256 of the parameters, a purpose and the data.

use cshake::CShake256;
use cshake::digest::{CustomizedInit, ExtendableOutput, Update, XofReader};

use super::Variant;
use super::kem::{MESSAGE_LEN, RHO_LEN, SECRET_LEN};
use super::melas::CHECK_BITS;
use super::ring::{DIGIT_BITS, DIGITS};
use crate::hash::{Function, Job, Suite};
use crate::kem::scheme::KEY_LEN;

const CUSTOMISATION: &[u8] = b"ThreeBears";

/// The suite in which [`Function::Derive`] is the scheme's cSHAKE256.
pub struct Cshake;

impl Suite for Cshake {
    const IS_KECCAK: bool = false;

    #[inline(never)]
    fn run(Job { input, output, .. }: Job<'_>) {
        let mut sponge = CShake256::new_customized(CUSTOMISATION);
        input.iter().for_each(|part| sponge.update(part));
        sponge.finalize_xof().read(output);
    }
}

#[derive(Clone, Copy)]
pub enum Purpose {
    Matrix,
    Key,
    Encapsulation,
    Rejection,
}

/// Every byte value, for jobs to borrow their one-byte suffix from.
static BYTES: [u8; 256] = {
    let mut bytes = [0; 256];
    let mut byte = 0;
    while byte < 256 {
        bytes[byte] = byte as u8;
        byte += 1;
    }
    bytes
};

/// The start of an input that several hashes share.
pub struct Prefix {
    bytes: [u8; 16 + RHO_LEN + MESSAGE_LEN],
    len: usize,
}

impl Prefix {
    /// The parameter block of rank `D`, then `purpose`, then the two parts of `seed`.
    #[inline(always)]
    pub fn new<V: Variant, const D: usize>(purpose: Purpose, seed: [&[u8]; 2]) -> Self {
        let (version, iv_len, bits_sent_per_bit, padding) = (1, 0, 4, 0);
        let block = [
            version,
            SECRET_LEN,
            RHO_LEN,
            MESSAGE_LEN,
            iv_len,
            KEY_LEN,
            DIGIT_BITS,
            DIGITS,
            DIGITS >> 8,
            D,
            usize::from(V::VARIANCE) - 1,
            bits_sent_per_bit,
            CHECK_BITS,
            usize::from(V::IS_CCA),
            padding,
            purpose as usize,
        ];
        let mut prefix = Self { bytes: [0; _], len: 0 };
        for part in [&block.map(|field| field as u8), seed[0], seed[1]] {
            prefix.bytes[prefix.len..][..part.len()].copy_from_slice(part);
            prefix.len += part.len();
        }
        prefix
    }

    /// The hash of the prefix and `rest`.
    #[inline(always)]
    pub fn job<'a>(&'a self, rest: &'a [u8], output: &'a mut [u8]) -> Job<'a> {
        Job::new(Function::Derive, [&self.bytes[..self.len], rest], output)
    }

    /// The hashes of the prefix and one byte, which counts up from `first`.
    #[inline(always)]
    pub fn numbered<'a, const LEN: usize>(
        &'a self,
        first: usize,
        outputs: &'a mut [[u8; LEN]],
    ) -> impl Iterator<Item = Job<'a>> {
        BYTES[first..].chunks(1).zip(outputs).map(|(number, output)| self.job(number, output))
    }
}
