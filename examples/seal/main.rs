//! Seals a file to a public key with HPKE, and opens it again. The keys are PEM of any set, and new
//! ones are SMAUG-T192+X25519 unless `keygen` is given another name.
//!
//! ```sh
//! cargo run --release --all-features --example seal -- keygen private.pem public.pem
//! cargo run --release --all-features --example seal -- seal public.pem letter.txt letter.sealed
//! cargo run --release --all-features --example seal -- open private.pem letter.sealed opened.txt
//! ```
//!
//! A file is opened in memory, so nothing is written until all of it has proved authentic.

mod files;
mod format;
#[cfg(test)]
mod tests;

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use smaug_t::pkcs8::{EncodePrivateKey, EncodePublicKey, LineEnding};
use smaug_t::{AnyDecapsulationKey, AnyEncapsulationKey, AnySet};

use self::files::{Readers, about, create, read};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const USAGE: &str = "usage: seal keygen PRIVATE.pem PUBLIC.pem [SET]
       seal seal PUBLIC.pem INPUT OUTPUT
       seal open PRIVATE.pem INPUT OUTPUT";

const DEFAULT_SET: AnySet = AnySet::HybridSmaug192;
const MAX_CONTENTS: usize = 1 << 30;
const MAX_KEY_FILE: usize = 1 << 20;

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let outcome = match &arguments[..] {
        [verb, private, public] if verb == Path::new("keygen") => {
            keygen(private, public, DEFAULT_SET)
        }
        [verb, private, public, set] if verb == Path::new("keygen") => set
            .to_string_lossy()
            .parse()
            .map_err(Box::from)
            .and_then(|set| keygen(private, public, set)),
        [verb, key, input, output] if verb == Path::new("seal") => seal(key, input, output),
        [verb, key, input, output] if verb == Path::new("open") => open(key, input, output),
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::from(2);
        }
    };
    outcome.inspect_err(|error| eprintln!("error: {error}")).map_or(1, |()| 0).into()
}

fn keygen(private: &Path, public: &Path, set: AnySet) -> Result<()> {
    let key = AnyDecapsulationKey::try_generate(set)?;
    let private_pem = key.to_pkcs8_pem(LineEnding::LF)?;
    let public_pem = key.encapsulation_key().to_public_key_pem(LineEnding::LF)?;
    create(private, Readers::Owner, |file| file.write_all(private_pem.as_bytes()))?;
    create(public, Readers::Anyone, |file| file.write_all(public_pem.as_bytes())).inspect_err(
        |_| {
            if let Err(error) = fs::remove_file(private) {
                eprintln!("warning: could not remove the unpaired {}: {error}", private.display());
            }
        },
    )
}

fn seal(key_file: &Path, input: &Path, output: &Path) -> Result<()> {
    let key = AnyEncapsulationKey::from_public_key_pem(read(key_file, MAX_KEY_FILE)?)
        .map_err(about(key_file))?;
    let mut contents = read(input, MAX_CONTENTS)?;
    let [before, after] = format::seal(&key, &mut contents)?;
    create(output, Readers::Anyone, |file| {
        [&before, &contents, &after].into_iter().try_for_each(|part| file.write_all(part))
    })
}

fn open(key_file: &Path, input: &Path, output: &Path) -> Result<()> {
    let key = AnyDecapsulationKey::from_pkcs8_pem(read(key_file, MAX_KEY_FILE)?)
        .map_err(about(key_file))?;
    let mut sealed = read(input, MAX_CONTENTS + format::MAX_OVERHEAD)?;
    let contents = format::open(&key, &mut sealed).map_err(about(input))?;
    create(output, Readers::Owner, |file| file.write_all(contents))
}
