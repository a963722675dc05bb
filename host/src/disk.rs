//! Reading and writing files so that neither a strange file nor a killed process does harm.

use std::fs::{self, DirBuilder, File, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use crate::paths;

pub const MEGABYTE: u64 = 1 << 20;

/// Reads a regular file; a FIFO would hang and a device might never end. `None` if there is no such file.
pub fn read(path: &Path, limit: u64) -> io::Result<Option<Vec<u8>>> {
    match fs::metadata(path) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
        Err(error) => Err(error),
        Ok(metadata) if !metadata.is_file() => Err(io::Error::other("it is not a regular file")),
        Ok(metadata) if metadata.len() > limit => {
            Err(io::Error::other(format!("it is larger than the limit of {} MB", limit / MEGABYTE)))
        }
        Ok(_) => fs::read(path).map(Some),
    }
}

pub fn read_text(path: &Path, limit: u64) -> io::Result<Option<String>> {
    let as_text = |bytes| String::from_utf8(bytes).map_err(|_| io::Error::other("it is not saved as UTF-8"));
    read(path, limit)?.map(as_text).transpose()
}

pub fn create_private_dir(path: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

/// Replaces one of tenter's own files in one step: a reader sees the old file or the new one, never a part.
pub fn write_private(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = parent(path)?;
    create_private_dir(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(bytes)?;
    file.persist(path)?;
    Ok(())
}

/// Replaces one of the user's files in one step. A link stays a link, and the file keeps its mode.
pub fn write_users(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = paths::resolve(&std::path::absolute(path)?);
    let folder = parent(&path)?;
    fs::create_dir_all(folder)?;
    let mut file = tempfile::Builder::new().make_in(folder, |temporary| File::create_new(temporary))?;
    if let Ok(old) = fs::metadata(&path) {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}

/// An exclusive lock, released when the file is dropped or the process dies.
pub fn lock(path: &Path, patience: Duration) -> io::Result<File> {
    let open = || File::options().create(true).write(true).truncate(false).open(path);
    let file = open().or_else(|_| create_private_dir(parent(path)?).and_then(|()| open()))?;
    let started = Instant::now();
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::Error(error)) => return Err(error),
            Err(TryLockError::WouldBlock) if started.elapsed() >= patience => {
                return Err(io::Error::new(ErrorKind::WouldBlock, "another tenter process holds its lock"));
            }
            Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(2)),
        }
    }
}

fn parent(path: &Path) -> io::Result<&Path> {
    path.parent().ok_or_else(|| io::Error::other("it has no folder"))
}
