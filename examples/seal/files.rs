//! Reading within a limit, and writing a file whole or not at all.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use zeroize::Zeroizing;

use crate::Result;

pub fn read(path: &Path, limit: usize) -> Result<Zeroizing<Vec<u8>>> {
    let too_large = || about(path)(format!("too large: the limit is {limit} bytes")).into();
    let file = File::open(path).map_err(about(path))?;
    let len = file.metadata().map_err(about(path))?.len();
    if len > limit as u64 {
        return Err(too_large());
    }
    // Sized up front, so that growing leaves no copy of a secret behind.
    let mut bytes = Zeroizing::new(Vec::new());
    bytes
        .try_reserve_exact(len as usize)
        .map_err(|_| about(path)("too large for the free memory"))?;
    // A pipe has no length to check.
    file.take(limit as u64 + 1).read_to_end(&mut bytes).map_err(about(path))?;
    if bytes.len() > limit { Err(too_large()) } else { Ok(bytes) }
}

/// Who may read a new file, as a Unix mode before the umask.
#[derive(Clone, Copy)]
pub enum Readers {
    Owner = 0o600,
    Anyone = 0o666,
}

/// Makes a file that does not exist yet. It gets its name only once all of it is on the disk, so a
/// process that is killed leaves at most a `seal-*.partial` beside it.
#[cfg_attr(not(unix), allow(unused_variables))]
pub fn create(
    path: &Path,
    readers: Readers,
    write: impl FnOnce(&mut File) -> io::Result<()>,
) -> Result<()> {
    let mut builder = tempfile::Builder::new();
    builder.prefix("seal-").suffix(".partial");
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(readers as u32));
    let mut draft = builder.tempfile_in(path.parent().unwrap_or(path)).map_err(about(path))?;
    write(draft.as_file_mut()).and_then(|()| draft.as_file().sync_all()).map_err(about(path))?;
    draft.persist_noclobber(path).map_err(|failure| match failure.error.kind() {
        ErrorKind::AlreadyExists => about(path)("already exists; remove it or choose another name"),
        _ => about(path)(failure.error),
    })?;
    Ok(())
}

/// Puts a file's name before a message.
pub fn about<E: Display>(path: &Path) -> impl Fn(E) -> String {
    move |error| format!("{}: {error}", path.display())
}
