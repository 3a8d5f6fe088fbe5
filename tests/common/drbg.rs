//! NIST's known-answer generator: AES-256 CTR_DRBG without a derivation function.

use aes::Aes256;
use aes::cipher::{BlockCipherEncrypt, KeyInit};

pub struct Drbg {
    key: [u8; 32],
    counter: u128,
}

impl Drbg {
    pub fn new(seed: &[u8; 48]) -> Self {
        let mut drbg = Self { key: [0; 32], counter: 0 };
        drbg.update(seed);
        drbg
    }

    /// The seeds of the 100 records in a known-answer file.
    pub fn record_seeds() -> [[u8; 48]; 100] {
        let mut drbg = Self::new(&std::array::from_fn(|i| i as u8));
        let mut seeds = [[0; 48]; 100];
        seeds.iter_mut().for_each(|seed| drbg.fill(seed));
        seeds
    }

    pub fn fill(&mut self, bytes: &mut [u8]) {
        self.key_stream(bytes);
        self.update(&[0; 48]);
    }

    fn key_stream(&mut self, bytes: &mut [u8]) {
        let cipher = Aes256::new(&self.key.into());
        for chunk in bytes.chunks_mut(16) {
            self.counter = self.counter.wrapping_add(1);
            let mut block = self.counter.to_be_bytes().into();
            cipher.encrypt_block(&mut block);
            chunk.copy_from_slice(&block[..chunk.len()]);
        }
    }

    fn update(&mut self, input: &[u8; 48]) {
        let mut state = [0; 48];
        self.key_stream(&mut state);
        state.iter_mut().zip(input).for_each(|(byte, input)| *byte ^= input);
        self.key.copy_from_slice(&state[..32]);
        self.counter = u128::from_be_bytes(state[32..].try_into().unwrap());
    }
}

super::rng_from_fill!(Drbg);
