//! Writes the four known-answer files, to be compared with the authors'.

#[path = "../tests/common/mod.rs"]
mod common;

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use common::known::{official_title, rsp_file, sha256_hex};
use smaug_t::{ParameterSet, Smaug128, Smaug192, Smaug256, Timer};

fn write<S: ParameterSet>(folder: &Path) -> io::Result<()> {
    let title = official_title::<S>();
    let (path, file) = (folder.join(format!("PQCkemKAT_{title}.rsp")), rsp_file::<S>(&title));
    fs::write(&path, &file)?;
    println!("{}  {}", sha256_hex(file), path.display());
    Ok(())
}

fn main() -> io::Result<()> {
    let folder = env::args_os().nth(1).map_or("target/kat".into(), PathBuf::from);
    fs::create_dir_all(&folder)?;
    write::<Timer>(&folder)?;
    write::<Smaug128>(&folder)?;
    write::<Smaug192>(&folder)?;
    write::<Smaug256>(&folder)
}
