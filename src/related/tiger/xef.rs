//! XEf, which corrects `f` errors by a vote among `2f` registers of parities.
//!
//! Each register splits the message's bits among its cells, and a cell is the parity of its bits.
//! Two bits share at most one cell.

/// Bytes in the longest codeword, padding included.
pub(super) const MAX_WORD_LEN: usize = 64;

/// A string of bits, lowest first, with a spare word for fields to spill into.
struct BitString([u64; MAX_WORD_LEN / 8 + 1]);

impl BitString {
    #[inline(always)]
    fn from_bytes(bytes: &[u8]) -> Self {
        let mut bits = Self([0; _]);
        for (word, bytes) in bits.0.iter_mut().zip(bytes.as_chunks().0) {
            *word = u64::from_le_bytes(*bytes);
        }
        bits
    }

    #[inline(always)]
    fn write(&self, bytes: &mut [u8]) {
        for (word, bytes) in self.0.iter().zip(bytes.as_chunks_mut().0) {
            *bytes = word.to_le_bytes();
        }
    }

    /// The `len` bits from `at`.
    #[inline(always)]
    fn field(&self, at: usize, len: usize) -> u64 {
        let (word, shift) = (at / 64, at % 64);
        (self.0[word] >> shift | self.0[word + 1] << 1 << (63 - shift)) & ((1 << len) - 1)
    }

    #[inline(always)]
    fn flip(&mut self, at: usize, field: u64) {
        let (word, shift) = (at / 64, at % 64);
        self.0[word] ^= field << shift;
        self.0[word + 1] ^= field >> 1 >> (63 - shift);
    }
}

#[derive(Clone, Copy)]
enum Register {
    /// Bit `i` belongs to cell `i` modulo this length.
    Cyclic(usize),
    /// Bit `i` belongs to cell `i / 16`, of 16.
    Blocks,
}

use Register::{Blocks, Cyclic};

impl Register {
    #[inline(always)]
    fn len(self) -> usize {
        match self {
            Cyclic(len) => len,
            Blocks => 16,
        }
    }

    /// The cells of a message of `bits` bits, which zeros follow.
    #[inline(always)]
    fn cells(self, message: &BitString, bits: usize) -> u64 {
        let (mut cells, mut at) = (0, 0);
        while at < bits {
            let field = message.field(at, self.len());
            cells ^= match self {
                Cyclic(_) => field,
                Blocks => {
                    ([8, 4, 2, 1].iter().fold(field, |x, half| x ^ x >> half) & 1) << (at / 16)
                }
            };
            at += self.len();
        }
        cells
    }

    /// Gives each of `bits` message bits the value of its cell.
    #[inline(always)]
    fn spread(self, cells: u64, bits: usize) -> BitString {
        let (mut spread, mut at) = (BitString([0; _]), 0);
        while at < bits {
            let field = match self {
                Cyclic(_) => cells,
                Blocks => [1, 2, 4, 8].iter().fold(cells >> (at / 16) & 1, |x, half| x | x << half),
            };
            spread.flip(at, field);
            at += self.len();
        }
        spread
    }
}

/// A codeword is the message and then the cells of each register.
#[derive(Clone, Copy)]
pub(crate) struct Code {
    pub message_len: usize,
    registers: &'static [Register],
}

impl Code {
    pub(crate) const XE3: Self = Self {
        message_len: 16,
        registers: &[Cyclic(11), Cyclic(13), Cyclic(15), Cyclic(16), Cyclic(17), Cyclic(19)],
    };

    #[rustfmt::skip]
    pub(crate) const XE5: Self = Self {
        message_len: 32,
        registers: &[
            Blocks, Cyclic(16), Cyclic(17), Cyclic(19), Cyclic(21),
            Cyclic(23), Cyclic(25), Cyclic(29), Cyclic(31), Cyclic(37),
        ],
    };

    /// The codeword, padded with zeros.
    #[inline(always)]
    pub(crate) fn encode(self, message: &[u8]) -> [u8; MAX_WORD_LEN] {
        let (message, bits) = (BitString::from_bytes(message), 8 * self.message_len);
        let (mut word, mut at) = (BitString(message.0), bits);
        for register in self.registers {
            word.flip(at, register.cells(&message, bits));
            at += register.len();
        }
        let mut bytes = [0; _];
        word.write(&mut bytes);
        bytes
    }

    /// Flips each message bit for which more than half of the registers disagree.
    #[inline(always)]
    pub(crate) fn decode(self, word: &[u8; MAX_WORD_LEN], message: &mut [u8]) {
        let (mut received, bits) =
            (BitString::from_bytes(&word[..self.message_len]), 8 * self.message_len);
        let (word, mut at) = (BitString::from_bytes(word), bits);
        let f = self.registers.len() / 2;
        // Bit `i` of `more_than[k]` is set once message bit `i` has more than `k` votes.
        let mut more_than = [[0; 4]; 6];
        for register in self.registers {
            let wrong = register.cells(&received, bits) ^ word.field(at, register.len());
            let votes = register.spread(wrong, bits);
            for (i, votes) in votes.0[..4].iter().enumerate() {
                for k in (1..=f).rev() {
                    more_than[k][i] |= more_than[k - 1][i] & votes;
                }
                more_than[0][i] |= votes;
            }
            at += register.len();
        }
        received.0.iter_mut().zip(more_than[f]).for_each(|(word, flips)| *word ^= flips);
        received.write(message);
    }
}

#[cfg(test)]
mod tests {
    use std::vec::Vec;

    use proptest::prelude::*;
    use proptest::sample::subsequence;

    use super::*;

    /// Each code with its `f` and the bits in its codeword.
    const CODES: [(Code, usize, usize); 2] = [(Code::XE3, 3, 128 + 91), (Code::XE5, 5, 256 + 234)];

    fn survives(code: Code, message: &[u8], errors: &[usize]) -> bool {
        let message = &message[..code.message_len];
        let (mut word, mut decoded) = (code.encode(message), message.to_vec());
        errors.iter().for_each(|bit| word[bit / 8] ^= 1 << (bit % 8));
        code.decode(&word, &mut decoded);
        decoded == message
    }

    /// The codeword bits that change with one message bit: itself and its `2f` cells.
    fn support(code: Code, bit: usize) -> Vec<usize> {
        let mut message = [0; 32];
        message[bit / 8] = 1 << (bit % 8);
        let word = code.encode(&message[..code.message_len]);
        (0..8 * MAX_WORD_LEN).filter(|i| word[i / 8] >> (i % 8) & 1 == 1).collect()
    }

    /// So each error takes at most one vote from a wrong bit, or gives one to a right bit.
    #[test]
    fn two_bits_share_at_most_one_cell() {
        for (code, f, _) in CODES {
            let supports: Vec<_> =
                (0..8 * code.message_len).map(|bit| support(code, bit)).collect();
            for (i, first) in supports.iter().enumerate() {
                assert_eq!(first.len(), 2 * f + 1);
                for second in &supports[..i] {
                    assert!(first.iter().filter(|cell| second.contains(cell)).count() <= 1);
                }
            }
        }
    }

    #[test]
    fn f_errors_aimed_at_one_bit_are_corrected_and_one_more_is_not() {
        for (code, f, _) in CODES {
            for bit in 0..8 * code.message_len {
                let support = support(code, bit);
                assert!(support.windows(f).all(|errors| survives(code, &[0x5A; 32], errors)));
                assert!(support.windows(f + 1).all(|errors| !survives(code, &[0x5A; 32], errors)));
            }
        }
    }

    proptest! {
        #[test]
        fn any_f_errors_are_corrected(
            message: [u8; 32],
            (code, errors) in (0..CODES.len()).prop_flat_map(|code| {
                let (_, f, bits) = CODES[code];
                (Just(code), subsequence(Vec::from_iter(0..bits), 0..=f))
            }),
        ) {
            prop_assert!(survives(CODES[code].0, &message, &errors));
        }
    }
}
