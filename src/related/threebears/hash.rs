//! `H(purpose, data)`: cSHAKE256 of the parameters, a purpose and the data.

use cshake::CShake256;
use cshake::digest::{CustomizedInit, ExtendableOutput, Update, XofReader};
use keccak::State1600;

use super::kem::{MESSAGE_LEN, RHO_LEN, SECRET_LEN, Variant};
use super::melas::CHECK_BITS;
use super::ring::{DIGIT_BITS, DIGITS};
use crate::bytes::{Flat, split_mut};
use crate::hash::{Function, Jobs, Suite, derive};
use crate::scheme::Key;

const CUSTOMISATION: &[u8] = b"ThreeBears";

/// The state once the customisation block is absorbed. The permutation is not a `const fn`, so a
/// test derives this.
#[rustfmt::skip]
const ORIGIN: State1600 = [
    0xF60E67C81D0CD9D4, 0xE1B392A5C6960F61, 0x348E15C513D2F365, 0xFF21F1940EA210B8,
    0x16E022846E439AD2, 0xE8739D214CC937CD, 0x9094EB3D8E238401, 0xB10C420AD94192FF,
    0x5F842CA1456E17B2, 0x86DAEC19FE891048, 0xFD5C3445F6F8A949, 0x7E06848F38723A54,
    0x1015763D45DA5DBC, 0x900B4D9C7557232B, 0x86DAA33E45CD160E, 0xC1D0E9B5F0624BA0,
    0x742462AC1684BBCD, 0xC9C1A79CF92A4EB0, 0xFBACD02AD78F18BB, 0xB519475C7B6F11B1,
    0x55094303BF853CF8, 0xD44212CEF1129F9D, 0x1247F695207E4946, 0x1DC17F5C00582ABF,
    0x20A9CCA975F3B1A1,
];

/// The suite in which [`Function::Derive`] is the scheme's cSHAKE256.
pub(super) struct Cshake;

impl Suite for Cshake {
    const IS_KECCAK: bool = true;
    const ORIGIN: Option<State1600> = Some(ORIGIN);

    type Stack = ();

    #[inline(never)]
    fn hash(_: Function, input: [&[u8]; 2], output: &mut [u8]) {
        let mut sponge = CShake256::new_customized(CUSTOMISATION);
        input.iter().for_each(|part| sponge.update(part));
        sponge.finalize_xof().read(output);
    }
}

#[derive(Clone, Copy)]
pub(super) enum Purpose {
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
pub(super) struct Prefix<const LEN: usize>([u8; LEN]);

impl<const LEN: usize> Prefix<LEN> {
    /// The parameter block of rank `D`, then `purpose`, then `first` and `second`.
    #[inline(always)]
    pub(super) fn new<V: Variant, const D: usize, A: Flat, B: Flat>(
        purpose: Purpose,
        first: &A,
        second: &B,
    ) -> Self {
        let (version, iv_len, bits_sent_per_bit, padding) = (1, 0, 4, 0);
        let block = [
            version,
            SECRET_LEN,
            RHO_LEN,
            MESSAGE_LEN,
            iv_len,
            size_of::<Key>(),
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
        let mut prefix = [0; LEN];
        let parts: (&mut [u8; 16], &mut A, &mut B, &mut [u8; 0]) = split_mut(&mut prefix);
        (*parts.0, *parts.1, *parts.2) = (block.map(|field| field as u8), *first, *second);
        Self(prefix)
    }

    /// The hash of the prefix and `rest`.
    #[inline(always)]
    pub(super) fn job(&self, rest: &impl Flat, output: &mut impl Flat) -> impl Jobs {
        derive(&self.0, rest, output)
    }

    /// The hashes of the prefix and one byte, which counts up from 0.
    #[inline(always)]
    pub(super) fn numbered<T: Flat, const COLUMNS: usize, const ROWS: usize>(
        &self,
        outputs: &mut [[T; COLUMNS]; ROWS],
    ) -> impl Jobs {
        let mut count = 0;
        outputs.each_mut().map(|row| {
            row.each_mut().map(|output| {
                count += 1;
                self.job(&BYTES[count - 1], output)
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hash::run;
    use crate::simd::Backend;

    #[test]
    fn the_origin_is_the_permuted_customisation_block() {
        // The rate, an empty function name and the customisation's bits, each after its length.
        let block = [&[1, 136, 1, 0, 1, 80], CUSTOMISATION].concat();
        let mut state = State1600::default();
        for (word, bytes) in state.iter_mut().zip(block.as_chunks().0) {
            *word = u64::from_le_bytes(*bytes);
        }
        keccak::Keccak::new().with_f1600(|permute| permute(&mut state));
        assert_eq!(state, ORIGIN);
    }

    #[test]
    fn the_slots_agree_with_the_library() {
        fn check<const LEN: usize>() {
            let (first, second) = (&[7; 32], BYTES.first_chunk::<LEN>().unwrap());
            let (mut planned, mut library) = ([0; 300], [0; 300]);
            run::<Cshake>(Backend::widest(0), derive(first, second, &mut planned));
            Cshake::hash(Function::Derive, [first, second], &mut library);
            assert_eq!(planned, library, "{LEN}");
        }
        for check in
            [check::<0>, check::<1>, check::<103>, check::<104>, check::<105>, check::<256>]
        {
            check();
        }
    }
}
