//! Exchanges fresh keys and ciphertexts with the `kpqc` crate and with Bouncy Castle.
//! `scripts/interop` runs it, with the command that starts `Peer.java` as its arguments.

mod peers;

use smaug_t::pkcs8::{AssociatedOid, EncodePrivateKey, EncodePublicKey, LineEnding};
use smaug_t::{
    DecapsulationKey, EncapsulationKey, ParameterSet, Smaug128, Smaug192, Smaug256, Timer,
};

use self::peers::{BouncyCastle, Format, Java, Kpqc, PASSWORD, Peer};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Key pairs that each side makes, for each set and format.
const ROUNDS: usize = 50;

fn main() -> Result<()> {
    let mut java = Java::start(std::env::args_os().skip(1))?;
    check_set::<Timer>(&kpqc::timer, &mut java)?;
    check_set::<Smaug128>(&kpqc::smaugt128, &mut java)?;
    check_set::<Smaug192>(&kpqc::smaugt192, &mut java)?;
    check_set::<Smaug256>(&kpqc::smaugt256, &mut java)?;
    java.finish()
}

fn check_set<S: ParameterSet + AssociatedOid>(
    kpqc: &'static kpqc::KeyEncapsulationAlgorithm,
    java: &mut Java,
) -> Result<()> {
    check_peer::<S>("kpqc", &mut Kpqc(kpqc), Format::Raw)?;
    for format in [Format::Raw, Format::Der, Format::Pem, Format::Encrypted, Format::Jca] {
        check_peer::<S>("Bouncy Castle", &mut BouncyCastle { java, set: S::NAME, format }, format)?;
    }
    Ok(())
}

fn check_peer<S: ParameterSet + AssociatedOid>(
    name: &str,
    peer: &mut dyn Peer,
    format: Format,
) -> Result<()> {
    let title = format!("{} with {name}, {format:?} keys", S::NAME);
    // Hashing a password is slow on purpose.
    let rounds = if format == Format::Encrypted { 1 } else { ROUNDS };
    for _ in 0..rounds {
        let ours = export(&DecapsulationKey::<S>::try_generate()?, format)?;
        for (maker, pair) in [("smaug-t", ours), (name, peer.generate()?)] {
            // These keys are thrown away, and without one a failure cannot be replayed.
            exchange::<S>(peer, format, &pair).map_err(|cause| {
                format!("{title}: {cause}; {maker} made the key {}", hex::encode(&pair[0]))
            })?;
        }
    }
    println!("ok: {title}: {rounds} key pairs from each side");
    Ok(())
}

/// Each side encapsulates to one key pair, and both must agree on every decapsulation.
fn exchange<S: ParameterSet + AssociatedOid>(
    peer: &mut dyn Peer,
    format: Format,
    pair @ [private, public]: &[Vec<u8>; 2],
) -> Result<()> {
    let (dk, ek) = import::<S>(pair, format)?;
    // Each encryption has a fresh salt.
    let is_same = format == Format::Encrypted || export(&dk, format)? == *pair;
    require(is_same, "the key files differ when written again")?;

    let (ciphertext, key) = ek.try_encapsulate()?;
    let ours = [ciphertext.as_bytes(), key.as_bytes()].map(<[u8]>::to_vec);
    for [ciphertext, key] in [ours, peer.encapsulate(public)?] {
        let mut flipped = ciphertext.clone();
        let bit = getrandom::u32()? as usize % (8 * S::CIPHERTEXT_LEN);
        flipped[bit / 8] ^= 1 << (bit % 8);
        let mut random = vec![0; S::CIPHERTEXT_LEN];
        getrandom::fill(&mut random)?;

        for (ciphertext, is_valid) in [(ciphertext, true), (flipped, false), (random, false)] {
            let opened = dk.decapsulate_bytes(&ciphertext)?;
            let about = |fault| format!("{fault} for the ciphertext {}", hex::encode(&ciphertext));
            require((opened.as_ref() == key) == is_valid, &about("the wrong verdict"))?;
            let theirs = peer.decapsulate(private, &ciphertext)?;
            require(opened.as_ref() == theirs, &about("the shared keys differ"))?;
        }
    }
    Ok(())
}

fn import<S: ParameterSet + AssociatedOid>(
    [private, public]: &[Vec<u8>; 2],
    format: Format,
) -> Result<(DecapsulationKey<S>, EncapsulationKey<S>)> {
    Ok(match format {
        Format::Raw => {
            (DecapsulationKey::from_expanded_bytes(private)?, EncapsulationKey::from_bytes(public)?)
        }
        Format::Der | Format::Jca => (
            DecapsulationKey::from_pkcs8_der(private)?,
            EncapsulationKey::from_public_key_der(public)?,
        ),
        Format::Encrypted => (
            DecapsulationKey::from_pkcs8_encrypted_pem(private, PASSWORD)?,
            EncapsulationKey::from_public_key_pem(public)?,
        ),
        Format::Pem => (
            DecapsulationKey::from_pkcs8_pem(private)?,
            EncapsulationKey::from_public_key_pem(public)?,
        ),
    })
}

/// The private key and then the public key.
fn export<S: ParameterSet + AssociatedOid>(
    dk: &DecapsulationKey<S>,
    format: Format,
) -> Result<[Vec<u8>; 2]> {
    let (ek, ending) = (dk.encapsulation_key(), LineEnding::default());
    Ok(match format {
        Format::Raw => [dk.to_expanded_bytes().to_vec(), ek.as_bytes().into()],
        Format::Der | Format::Jca => {
            [dk.to_pkcs8_der()?.as_bytes().into(), ek.to_public_key_der()?.into_vec()]
        }
        Format::Encrypted => [
            dk.to_pkcs8_encrypted_pem(PASSWORD, ending)?.as_bytes().into(),
            ek.to_public_key_pem(ending)?.into(),
        ],
        Format::Pem => {
            [dk.to_pkcs8_pem(ending)?.as_bytes().into(), ek.to_public_key_pem(ending)?.into()]
        }
    })
}

fn require(holds: bool, fault: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(fault.into()) }
}
