//! Seals a file to a public key with HPKE, and opens it again. The keys are SMAUG-T192 in PEM.
//!
//! ```sh
//! cargo run --release --all-features --example seal -- keygen private.pem public.pem
//! cargo run --release --all-features --example seal -- seal public.pem letter.txt letter.sealed
//! cargo run --release --all-features --example seal -- open private.pem letter.sealed opened.txt
//! ```
//!
//! A sealed file is [`MAGIC`], the KEM's ciphertext, and the contents under ChaCha20-Poly1305.
//! It is opened in memory, so nothing is written until all of it has proved authentic.

#[cfg(test)]
mod tests;

use std::fmt::Display;
use std::fs::{self, File, OpenOptions};
use std::io::{ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use hpke::aead::ChaCha20Poly1305 as Aead;
use hpke::kdf::HkdfSha256 as Kdf;
use hpke::{OpModeR, OpModeS};
use smaug_t::pkcs8::{EncodePrivateKey, EncodePublicKey, LineEnding};
use smaug_t::{Ciphertext, DecapsulationKey, EncapsulationKey, ParameterSet, Smaug192 as Set};
use zeroize::Zeroizing;

/// No HPKE identifier is assigned to SMAUG-T. This one is the example's own choice.
type Kem = smaug_t::hpke::Kem<Set, 0xFE31>;
type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const USAGE: &str = "usage: seal keygen PRIVATE.pem PUBLIC.pem
       seal seal PUBLIC.pem INPUT OUTPUT
       seal open PRIVATE.pem INPUT OUTPUT";

/// Starts every sealed file, and is HPKE's `info`.
const MAGIC: &[u8] = b"smaug-t sealed file 1\n";
const TAG_LEN: usize = 16;
const OVERHEAD: usize = MAGIC.len() + Set::CIPHERTEXT_LEN + TAG_LEN;
const MAX_CONTENTS: usize = 1 << 30;
const MAX_KEY_FILE: usize = 64 << 10;

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let outcome = match &arguments[..] {
        [verb, private, public] if verb == Path::new("keygen") => keygen(private, public),
        [verb, key, input, output] if verb == Path::new("seal") => seal(key, input, output),
        [verb, key, input, output] if verb == Path::new("open") => open(key, input, output),
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::from(2);
        }
    };
    outcome.inspect_err(|error| eprintln!("error: {error}")).map_or(1, |()| 0).into()
}

fn keygen(private: &Path, public: &Path) -> Result<()> {
    let key = DecapsulationKey::<Set>::try_generate()?;
    let private_pem = key.to_pkcs8_pem(LineEnding::LF)?;
    let public_pem = key.encapsulation_key().to_public_key_pem(LineEnding::LF)?;
    create(private, Readers::Owner, &[private_pem.as_bytes()])?;
    create(public, Readers::Anyone, &[public_pem.as_bytes()]).inspect_err(|_| discard(private))
}

fn seal(key_file: &Path, input: &Path, output: &Path) -> Result<()> {
    let key = EncapsulationKey::from_public_key_pem(read(key_file, MAX_KEY_FILE)?)
        .map_err(about(key_file))?;
    let contents = read(input, MAX_CONTENTS)?;
    let (ciphertext, body) =
        hpke::single_shot_seal::<Aead, Kdf, Kem>(&OpModeS::Base, &key, MAGIC, &contents, b"")?;
    create(output, Readers::Anyone, &[MAGIC, ciphertext.as_bytes(), &body])
}

fn open(key_file: &Path, input: &Path, output: &Path) -> Result<()> {
    let key =
        DecapsulationKey::from_pkcs8_pem(read(key_file, MAX_KEY_FILE)?).map_err(about(key_file))?;
    let sealed = read(input, MAX_CONTENTS + OVERHEAD)?;
    let rest = sealed.strip_prefix(MAGIC).ok_or("not a sealed file").map_err(about(input))?;
    if sealed.len() < OVERHEAD {
        return Err(about(input)("the sealed file is truncated").into());
    }
    let (ciphertext, body) = rest.split_at(Set::CIPHERTEXT_LEN);
    let ciphertext = Ciphertext::from_bytes(ciphertext)?;
    let contents = hpke::single_shot_open::<Aead, Kdf, Kem>(
        &OpModeR::Base,
        &key,
        &ciphertext,
        MAGIC,
        body,
        b"",
    )
    .map_err(|_| about(input)("the file is damaged, or was sealed to another key"))?;
    create(output, Readers::Owner, &[&Zeroizing::new(contents)])
}

fn read(path: &Path, limit: usize) -> Result<Zeroizing<Vec<u8>>> {
    let too_large = || about(path)(format!("too large: the limit is {limit} bytes")).into();
    let file = File::open(path).map_err(about(path))?;
    let len = file.metadata().map_err(about(path))?.len();
    if len > limit as u64 {
        return Err(too_large());
    }
    // Sized up front, so that growing leaves no copy of a secret behind.
    let mut bytes = Zeroizing::new(Vec::with_capacity(len as usize));
    // A pipe has no length to check.
    file.take(limit as u64 + 1).read_to_end(&mut bytes).map_err(about(path))?;
    if bytes.len() > limit { Err(too_large()) } else { Ok(bytes) }
}

/// Who may read a new file, as a Unix mode before the umask.
#[derive(Clone, Copy)]
enum Readers {
    Owner = 0o600,
    Anyone = 0o666,
}

/// Writes a file that does not exist yet, and removes it again if a write fails.
#[cfg_attr(not(unix), allow(unused_variables))]
fn create(path: &Path, readers: Readers, parts: &[&[u8]]) -> Result<()> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, readers as u32);
    let mut file = options.write(true).create_new(true).open(path).map_err(|error| {
        if error.kind() == ErrorKind::AlreadyExists {
            about(path)("already exists; remove it or choose another name")
        } else {
            about(path)(error)
        }
    })?;
    let written = parts.iter().try_for_each(|part| file.write_all(part));
    written.and_then(|()| file.sync_all()).inspect_err(|_| discard(path)).map_err(about(path))?;
    Ok(())
}

fn discard(path: &Path) {
    if let Err(error) = fs::remove_file(path) {
        eprintln!("warning: could not remove the unfinished {}: {error}", path.display());
    }
}

/// Puts a file's name before a message.
fn about<E: Display>(path: &Path) -> impl Fn(E) -> String {
    move |error| format!("{}: {error}", path.display())
}
