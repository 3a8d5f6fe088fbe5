//! Any change to a ciphertext gives exactly the rejection key, by every way to decapsulate.

#![no_main]

use sha3::{Digest, Sha3_256};
use shake::{ExtendableOutput, Shake256, Update, XofReader};
use smaug_t::{Ciphertext, DecapsulationKey, ParameterSet, SharedKey};
use smaug_t_fuzz::{edited, fuzz_each_set, repeated};

/// The end of `G(d || H(ciphertext))`.
fn rejection_key(d: &[u8], ciphertext: &[u8]) -> Vec<u8> {
    let mut output = [0; 64];
    Shake256::default()
        .chain(d)
        .chain(Sha3_256::digest(ciphertext))
        .finalize_xof()
        .read(&mut output);
    output[32..].to_vec()
}

fn check<S: ParameterSet>(choice: u8, data: &[u8]) {
    let seed: S::Seed = repeated(&[choice, 1, 2]);
    let key = DecapsulationKey::<S>::from_seed(&seed);
    let (valid, sent) = key.encapsulation_key().encapsulate_deterministic(&repeated(data));

    let bytes = edited(valid.as_bytes(), data);
    let Ok(received) = key.decapsulate_bytes(&bytes) else {
        return assert_ne!(bytes.len(), S::CIPHERTEXT_LEN);
    };
    if bytes == valid.as_bytes() {
        assert_eq!(received, sent);
    } else {
        assert_eq!(received.as_ref(), rejection_key(&seed.as_ref()[..32], &bytes));
    }

    let batch = [Ciphertext::from_bytes(&bytes).expect("it was decapsulated"), valid];
    let mut keys: [SharedKey; 2] = Default::default();
    key.prepare().decapsulate_batch(&batch, &mut keys).expect("the lengths agree");
    assert_eq!(keys, [received, sent]);
}

fuzz_each_set!(check);
