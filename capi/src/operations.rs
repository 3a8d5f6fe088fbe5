//! The operations, for any set. Each finishes reading its inputs before it writes an output.

use smaug_t::params::{Bytes, SmaugSet};
use smaug_t::{
    DecapsulationKeyRef, EncapsulationKeyRef, ParameterSet, PreparedDecapsulationKey, SharedKey,
};
use zeroize::Zeroizing;

use crate::buffer::{Input, Output};
use crate::random::{self, Source};
use crate::status::Refusal;

type Outcome = Result<(), Refusal>;

#[cfg(not(target_os = "none"))]
pub fn keypair<S: ParameterSet<Seed = [u8; 64]>>(
    pk: Output<S::PublicBytes>,
    sk: Output<S::ExpandedBytes>,
) -> Outcome {
    generate::<S>(pk, sk, |seed| random::from_system(seed))
}

pub fn keypair_internal<S: ParameterSet<Seed = [u8; 64]>>(
    pk: Output<S::PublicBytes>,
    sk: Output<S::ExpandedBytes>,
    d: Input<[u8; 32]>,
    seed: Input<[u8; 32]>,
) -> Outcome {
    generate::<S>(pk, sk, move |whole| {
        let (d, seed) = (d.get()?, seed.get()?);
        whole[..32].copy_from_slice(d);
        whole[32..].copy_from_slice(seed);
        Ok(())
    })
}

#[cfg(not(target_os = "none"))]
pub fn enc<S: ParameterSet>(
    ct: Output<S::CiphertextBytes>,
    ss: Output<[u8; 32]>,
    pk: Input<S::PublicBytes>,
) -> Outcome {
    encapsulate::<S>(ct, ss, pk, random::from_system)
}

pub fn enc_internal<S: ParameterSet>(
    ct: Output<S::CiphertextBytes>,
    ss: Output<[u8; 32]>,
    pk: Input<S::PublicBytes>,
    mu: Input<S::Message>,
) -> Outcome {
    encapsulate::<S>(ct, ss, pk, move |message| {
        message.copy_from_slice(mu.get()?.as_ref());
        Ok(())
    })
}

pub fn dec<S: SmaugSet>(
    mut ss: Output<[u8; 32]>,
    ct: Input<S::CiphertextBytes>,
    sk: Input<S::ExpandedBytes>,
) -> Outcome {
    let mut shared = SharedKey::default();
    let outcome = ss.address().and_then(|_| {
        let (ct, sk) = (ct.get()?.as_ref(), sk.get()?.as_ref());
        // The check and the decapsulation both need the matrix. A prepared key expands it only
        // once, which repays its set-up from rank 3 on, but takes more room than firmware has.
        if const { S::PARAMS.k >= 3 && !cfg!(target_os = "none") } {
            let key = PreparedDecapsulationKey::<S>::from_expanded_bytes(sk)?;
            Ok(key.decapsulate_in_place(ct, &mut shared)?)
        } else {
            let key = DecapsulationKeyRef::<S>::from_expanded_bytes(sk)?;
            Ok(key.decapsulate_in_place(ct, &mut shared)?)
        }
    });
    // SAFETY: the inputs were borrowed only inside the closure.
    unsafe { deliver(&mut ss, outcome.map(|()| &shared)) }
}

fn generate<S: ParameterSet<Seed = [u8; 64]>>(
    mut pk: Output<S::PublicBytes>,
    mut sk: Output<S::ExpandedBytes>,
    draw: impl FnOnce(&mut [u8; 64]) -> Outcome,
) -> Outcome {
    // A secret key ends with its public key, so a caller can save room by pointing `pk` there.
    let offset = S::DECAPSULATION_KEY_LEN - S::ENCAPSULATION_KEY_LEN;
    let is_tail =
        matches!((pk.address(), sk.address()), (Ok(pk), Ok(sk)) if pk.wrapping_sub(sk) == offset);
    let mut seed = Zeroizing::new([0; 64]);
    let outcome = if is_tail { Ok(()) } else { pk.require_apart_from(&sk) };
    let outcome = outcome.and_then(|()| draw(&mut seed));

    // SAFETY: `draw` is gone with its inputs, and the result is dropped at once.
    unsafe { pk.zeroed() };
    // SAFETY: likewise for the inputs, and `pk` is written below only if it is apart.
    let expanded = unsafe { sk.zeroed() };
    outcome?;
    let key =
        DecapsulationKeyRef::<S>::from_seed_into(&seed, expanded.ok_or(Refusal::NullPointer)?);
    // SAFETY: unless it is the tail, `pk` is apart from `sk`.
    if !is_tail && let Some(public) = unsafe { pk.zeroed() } {
        public.as_mut().copy_from_slice(key.encapsulation_key().as_bytes());
    }
    Ok(())
}

fn encapsulate<S: ParameterSet>(
    mut ct: Output<S::CiphertextBytes>,
    mut ss: Output<[u8; 32]>,
    pk: Input<S::PublicBytes>,
    draw: impl FnMut(&mut [u8]) -> Outcome,
) -> Outcome {
    let (mut ciphertext, mut shared) = (S::CiphertextBytes::zeros(), SharedKey::default());
    let outcome = ct.require_apart_from(&ss).and_then(|()| {
        let key = EncapsulationKeyRef::<S>::from_bytes(pk.get()?.as_ref())?;
        key.encapsulate_in_place(&mut Source(draw), &mut ciphertext, &mut shared)
    });
    // SAFETY: the inputs were borrowed only inside the closure. A refusal leaves `ciphertext` zero.
    unsafe {
        ct.write(&ciphertext);
        deliver(&mut ss, outcome.map(|()| &shared))
    }
}

/// Writes the shared key, or after a refusal bytes that nobody else has. The authors' functions
/// never fail, so a relinked program may ignore the result and would otherwise use a known key.
///
/// # Safety
/// As [`Output::write`].
unsafe fn deliver(ss: &mut Output<[u8; 32]>, outcome: Result<&SharedKey, Refusal>) -> Outcome {
    match outcome {
        // SAFETY: the caller's promise, and a `SharedKey` is not in C's memory.
        Ok(shared) => unsafe { ss.write(shared.as_bytes()) },
        Err(_) => {
            // SAFETY: the caller's promise.
            if let Some(bytes) = unsafe { ss.zeroed() }
                && random::from_system(bytes).is_err()
            {
                bytes.fill(0);
            }
        }
    }
    outcome.map(drop)
}
