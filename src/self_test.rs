//! The power-on test: one round of the accumulated known answers that `kat/README.md` describes.

use core::convert::Infallible;

use shake::{ExtendableOutput, Shake128, Update, XofReader};

use crate::bytes::Zero;
use crate::error::SelfTestError;
use crate::keys::{DecapsulationKeyRef, PublicForm, SharedKey};
use crate::scheme::{ParameterSet, backend_for};

/// Checks a key generation, an import, an encapsulation, a decapsulation and a rejection against
/// a known answer, on the back end in use. It needs neither randomness nor an allocator.
///
/// Nothing in the crate calls it: run it at start-up, once for each set that you use.
///
/// ```
/// smaug_t::self_test::<smaug_t::Smaug192>()?;
/// # Ok::<(), smaug_t::SelfTestError>(())
/// ```
///
/// # Errors
/// [`SelfTestError::Failed`], or [`SelfTestError::NoKnownAnswer`] for any set but the four of
/// SMAUG-T, their hybrids and the three of ML-KEM.
pub fn self_test<S: ParameterSet>() -> Result<(), SelfTestError> {
    let set = S::NAME;
    let answer = const { known_answer(S::NAME) }.ok_or(SelfTestError::NoKnownAnswer { set })?;
    let backend = backend_for::<S>().name();
    check::<S>(answer).map_err(|fault| SelfTestError::Failed { set, backend, fault })
}

/// The first 16 bytes of the round's digest. SMAUG-T's come from its authors' code. ML-KEM's are
/// the first round of its published sequence, and the hybrids' are this crate's own.
const fn known_answer(set: &str) -> Option<u128> {
    Some(match set.as_bytes() {
        b"TiMER" => 0x890c263fd2c4a54fcf07e1b518453b2f,
        b"SMAUG-T128" => 0x90eedfcb37f9966eed4689b2513f2ef1,
        b"SMAUG-T192" => 0x7d3d3d13619e31c6f6f079223d1e6cff,
        b"SMAUG-T256" => 0x15913939bd27f027e866e9b23508612d,
        b"TiMER+X25519" => 0xa4737d0b2d8fc347b831402bbfc707e7,
        b"SMAUG-T128+X25519" => 0x4c2267647411ca0a1514fd5864843d9d,
        b"SMAUG-T192+X25519" => 0x0bee0545e6aceb30fc8f14071758eced,
        b"SMAUG-T256+X25519" => 0xb29511d3f115fe1d7ebcdcb011a40916,
        b"ML-KEM-512" => 0x124b6a9587c1c50ad5983d02b17d0761,
        b"ML-KEM-768" => 0xf98f7d4cdfead60fca190b36cf84af54,
        b"ML-KEM-1024" => 0xbbadeda836ff632114d5fd2a87cb3c71,
        _ => return None,
    })
}

/// Every value here is public, so none is wiped.
fn check<S: ParameterSet>(answer: u128) -> Result<(), &'static str> {
    let (mut inputs, mut digest) = (Shake128::default().finalize_xof(), Shake128::default());
    let (mut seed, mut expanded) = (S::Seed::ZERO, S::ExpandedBytes::ZERO);
    inputs.read(seed.as_mut());
    DecapsulationKeyRef::<S>::from_seed_into(&seed, &mut expanded);
    let key = DecapsulationKeyRef::<S>::from_expanded_bytes(expanded.as_ref())
        .map_err(|_| "a new key was refused")?;
    let decapsulate = |ciphertext: &S::CiphertextBytes| {
        key.decapsulate_bytes(ciphertext.as_ref()).map_err(|_| "a ciphertext was refused")
    };

    let public = key.encapsulation_key();
    let (mut ciphertext, mut sent) = (S::CiphertextBytes::ZERO, SharedKey::default());
    let draw = |message: &mut [u8]| {
        inputs.read(message);
        Ok::<(), Infallible>(())
    };
    let Ok(()) = public.scrubbed(|| public.send(draw, &mut ciphertext, &mut sent.0));
    if decapsulate(&ciphertext)? != sent {
        return Err("the two sides got different keys");
    }
    for part in [public.as_bytes(), expanded.as_ref(), ciphertext.as_ref(), sent.as_ref()] {
        digest.update(part);
    }

    // Junk differs everywhere, so it would not show a comparison that stops short. In every pure
    // set, one of these changes is too small to alter the message.
    for change in [0b01, 0b11] {
        if let [.., last] = ciphertext.as_mut() {
            *last ^= change;
        }
        if decapsulate(&ciphertext)? == sent {
            return Err("a damaged ciphertext was accepted");
        }
    }
    inputs.read(ciphertext.as_mut());
    digest.update(decapsulate(&ciphertext)?.as_ref());

    let mut found = [0; 16];
    digest.finalize_xof_into(&mut found);
    if found != answer.to_be_bytes() {
        return Err("the results differ from the known answer");
    }
    Ok(())
}
