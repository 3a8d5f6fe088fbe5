//! Contenders in shared libraries with NIST's KEM interface.

use std::str::FromStr;

use smaug_t::rand_core::Rng;

use crate::inputs::{CheapRng, ROTATION, pool};
use crate::timer::{Cases, DECAPS, ENCAPS, EXCHANGE, KEYGEN};

/// Room for any key or ciphertext of the schemes compared.
#[derive(Clone)]
#[repr(align(64))]
struct Buffer([u8; 4160]);

const EMPTY: Buffer = Buffer([0; 4160]);

type Keypair = unsafe extern "C" fn(pk: *mut u8, sk: *mut u8);
type Enc = unsafe extern "C" fn(ct: *mut u8, ss: *mut u8, pk: *const u8);
type Dec = unsafe extern "C" fn(ss: *mut u8, ct: *const u8, sk: *const u8);

/// The generator that such libraries import.
///
/// # Safety
/// `out` must be valid for writes of `len` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn randombytes(out: *mut u8, len: usize) -> i32 {
    // SAFETY: the caller's promise.
    CheapRng.fill_bytes(unsafe { std::slice::from_raw_parts_mut(out, len) });
    0
}

/// `NAME,LEVEL,PREFIX,PATH` from the command line.
#[derive(Clone)]
pub struct Library {
    name: String,
    level: u8,
    prefix: String,
    path: String,
}

impl FromStr for Library {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let [name, level, prefix, path] = text.splitn(4, ',').collect::<Vec<_>>()[..] else {
            return Err("expected NAME,LEVEL,PREFIX,PATH".into());
        };
        let level = level.parse().map_err(|error| format!("LEVEL: {error}"))?;
        Ok(Self { name: name.into(), level, prefix: prefix.into(), path: path.into() })
    }
}

impl Library {
    pub fn add(&self, cases: &mut Cases) -> Result<(), libloading::Error> {
        let Some(mut row) = cases.row(&self.name, self.level) else { return Ok(()) };
        let symbol = |name: &str| format!("{}{name}", self.prefix);
        // SAFETY: the user vouches for the library and its interface. It is never unloaded.
        let (keypair, enc, dec) = unsafe {
            let library = Box::leak(Box::new(libloading::Library::new(&self.path)?));
            (
                *library.get::<Keypair>(symbol("keypair").as_bytes())?,
                *library.get::<Enc>(symbol("enc").as_bytes())?,
                *library.get::<Dec>(symbol("dec").as_bytes())?,
            )
        };
        // SAFETY: every buffer is larger than the value that it receives.
        let keypair = move |pk: &mut Buffer, sk: &mut Buffer| unsafe {
            keypair(pk.0.as_mut_ptr(), sk.0.as_mut_ptr())
        };
        // SAFETY: likewise.
        let enc = move |ct: &mut Buffer, ss: &mut Buffer, pk: &Buffer| unsafe {
            enc(ct.0.as_mut_ptr(), ss.0.as_mut_ptr(), pk.0.as_ptr())
        };
        // SAFETY: likewise.
        let dec = move |ss: &mut Buffer, ct: &Buffer, sk: &Buffer| unsafe {
            dec(ss.0.as_mut_ptr(), ct.0.as_ptr(), sk.0.as_ptr())
        };

        let inputs = pool(ROTATION, |_| {
            let [mut pk, mut sk, mut ct, mut sent, mut received] = [EMPTY; 5];
            keypair(&mut pk, &mut sk);
            enc(&mut ct, &mut sent, &pk);
            dec(&mut received, &ct, &sk);
            assert!(sent.0 == received.0, "{} does not agree with itself", self.path);
            (pk, sk, ct)
        });
        let [mut a, mut b, mut c, mut d, mut e] = [EMPTY; 5];
        row.add(KEYGEN, move |_| keypair(&mut a, &mut b));
        row.add(ENCAPS, move |i| enc(&mut c, &mut d, &inputs[i % ROTATION].0));
        row.add(DECAPS, move |i| dec(&mut e, &inputs[i % ROTATION].2, &inputs[i % ROTATION].1));
        let [mut pk, mut sk, mut ct, mut sent, mut received] = [EMPTY; 5];
        row.add(EXCHANGE, move |_| {
            keypair(&mut pk, &mut sk);
            enc(&mut ct, &mut sent, &pk);
            dec(&mut received, &ct, &sk);
        });
        Ok(())
    }
}
