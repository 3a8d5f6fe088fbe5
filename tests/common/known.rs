//! The known-answer procedures that `kat/README.md` describes.

use std::fmt::Write;

use sha2::{Digest, Sha256};
use shake::{ExtendableOutput, Shake128, Update, XofReader};
use smaug_t::{DecapsulationKey, ParameterSet};

use super::Stream;
use super::drbg::Drbg;

/// The last field of the line of `table` that starts with `key`.
pub fn recorded<'a>(table: &'a str, key: &str) -> &'a str {
    let value = table.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix(' '));
    value.unwrap_or_else(|| panic!("nothing is recorded for {key}"))
}

pub fn sha256_hex(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// The title of the authors' file for a SMAUG-T set.
pub fn official_title<S: ParameterSet>() -> String {
    let mode = match S::NAME {
        "TiMER" => 't',
        "SMAUG-T128" => '1',
        "SMAUG-T192" => '3',
        _ => '5',
    };
    format!("smaugt_mode{mode}")
}

/// A NIST `.rsp` file. From each record's generator, `record` makes `pk`, `sk`, `ct` and `ss`.
pub fn rsp_file_with(title: &str, mut record: impl FnMut(&mut Drbg) -> [Vec<u8>; 4]) -> String {
    let mut file = format!("# {title}\n\n");
    for (count, seed) in Drbg::record_seeds().iter().enumerate() {
        writeln!(file, "count = {count}\nseed = {}", hex::encode_upper(seed)).unwrap();
        for (name, value) in ["pk", "sk", "ct", "ss"].iter().zip(record(&mut Drbg::new(seed))) {
            writeln!(file, "{name} = {}", hex::encode_upper(value)).unwrap();
        }
        file.push('\n');
    }
    file
}

/// The `.rsp` file of a set. Each secret key is also imported, and opens its ciphertext.
pub fn rsp_file<S: ParameterSet>(title: &str) -> String {
    rsp_file_with(title, |rng| {
        let dk = DecapsulationKey::<S>::generate_from_rng(rng);
        let (ek, sk) = (dk.encapsulation_key(), dk.to_expanded_bytes());
        let (ct, key) = ek.encapsulate_with_rng(rng);
        assert_eq!(DecapsulationKey::from_expanded_bytes(&sk).unwrap().decapsulate(&ct), key);
        [ek.as_bytes(), &sk, ct.as_bytes(), key.as_bytes()].map(<[u8]>::to_vec)
    })
}

/// Checks the digest of `rounds` key pairs, encapsulations and rejections.
pub fn check_accumulated<S: ParameterSet>(rounds: usize) {
    let (mut source, mut digest) = (Stream::new(""), Shake128::default());
    for _ in 0..rounds {
        let dk = source.key::<S>();
        let (ct, key) = dk.encapsulation_key().encapsulate_with_rng(&mut source);
        assert_eq!(dk.decapsulate(&ct), key);
        let rejection =
            dk.decapsulate_bytes(source.array::<S::CiphertextBytes>().as_ref()).unwrap();
        let (ek, sk) = (dk.encapsulation_key().as_bytes(), dk.to_expanded_bytes());
        for part in [ek, &sk, ct.as_bytes(), key.as_bytes(), rejection.as_bytes()] {
            digest.update(part);
        }
    }
    let mut output = [0; 32];
    digest.finalize_xof().read(&mut output);
    let expected =
        recorded(include_str!("../../kat/accumulated.txt"), &format!("{} {rounds}", S::NAME));
    assert_eq!(hex::encode(output), expected, "{}", std::any::type_name::<S>());
}
