//! Reading and writing files so that neither a strange file nor a killed process does harm.

use std::fs::{self, DirBuilder, File, Metadata, TryLockError};
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use atomic_write_file::AtomicWriteFile;
use tempfile::NamedTempFile;

use crate::paths;

pub const MEGABYTE: u64 = 1 << 20;
/// The extension that [`set_aside`] adds.
pub const SET_ASIDE: &str = "damaged";

/// Reads a regular file; a FIFO would hang and a device might never end. `None` if there is no such file.
pub fn read(path: &Path, limit: u64) -> io::Result<Option<Vec<u8>>> {
    match fs::metadata(path) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
        Err(error) => Err(error),
        Ok(metadata) if !metadata.is_file() => Err(io::Error::other("it is not a regular file")),
        Ok(metadata) if metadata.len() > limit => {
            Err(io::Error::other(format!("it is larger than the limit of {} MB", limit / MEGABYTE)))
        }
        Ok(_) => patiently(|| fs::read(path)).map(Some),
    }
}

/// Like [`read`], for a file that must be this account's own work. It asks the open file, which nobody can swap.
pub fn read_private(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let mut file = open_without_waiting(path)?;
    let metadata = file.metadata()?;
    if !metadata.is_file() || metadata.len() > limit || !is_private(&metadata) {
        return Err(io::Error::other("it is not a file that only this account can change"));
    }
    let mut bytes = vec![0; metadata.len() as usize];
    file.read_exact(&mut bytes)?;
    Ok(bytes)
}

/// For a file that the agent names. It reads no more than the size that the file states, since some of the kernel's
/// files pass for regular, state none, and never end.
pub fn read_stated_size(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() || metadata.len() > limit {
        return Err(io::Error::other("it is not a regular file within the limit"));
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    open_without_waiting(path)?.take(metadata.len()).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn open_without_waiting(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(&mut options, nix::fcntl::OFlag::O_NONBLOCK.bits());
    options.read(true).open(path)
}

/// Whether only this account and root can change it.
#[cfg(unix)]
pub fn is_private(metadata: &Metadata) -> bool {
    use std::os::unix::fs::MetadataExt;
    metadata.mode() & 0o022 == 0 && [0, nix::unistd::geteuid().as_raw()].contains(&metadata.uid())
}

/// A profile's folders are private unless their owner shares them.
#[cfg(not(unix))]
pub fn is_private(_: &Metadata) -> bool {
    true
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

/// Replaces one of tenter's own files in one step: a reader sees the old file or the new one, even after a power cut.
pub fn write_private(path: &Path, bytes: &[u8]) -> io::Result<()> {
    create_private_dir(parent(path)?)?;
    put_in_place(write_beside(path, bytes)?, path)
}

/// Like [`write_private`], for a file that every account must be able to read, whatever the writer's umask.
pub fn write_shared(path: &Path, bytes: &[u8]) -> io::Result<()> {
    create_shared_dir(parent(path)?)?;
    let file = write_beside(path, bytes)?;
    set_mode(file.path(), 0o644)?;
    put_in_place(file, path)
}

/// The folders that are already there keep their modes.
pub fn create_shared_dir(path: &Path) -> io::Result<()> {
    let missing = Vec::from_iter(path.ancestors().take_while(|folder| !folder.exists()));
    create_private_dir(path)?;
    missing.into_iter().try_for_each(|folder| set_mode(folder, 0o755))
}

#[cfg(unix)]
fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(mode))
}

/// A file takes its folder's access list.
#[cfg(not(unix))]
fn set_mode(_: &Path, _: u32) -> io::Result<()> {
    Ok(())
}

fn write_beside(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    // An unnamed file would need /proc to get its name, and a hook must save state where there is none.
    let mut file = NamedTempFile::new_in(parent(path)?)?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    Ok(file)
}

/// Gives a finished file its name, in the place of any file that has it.
pub fn put_in_place(file: NamedTempFile, path: &Path) -> io::Result<()> {
    // On Windows `persist` fails while anyone reads the old file, and `rename` only if the reader forbids it.
    let (_, finished) = file.keep()?;
    rename(&finished, path).inspect_err(|_| drop(fs::remove_file(&finished)))
}

pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    patiently(|| fs::rename(from, to))
}

/// On Windows a reader, such as an editor or a virus scanner, keeps others from a file for a moment.
fn patiently<T>(mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    const PATIENCE: Duration = Duration::from_secs(1);
    /// Access is denied, the file is not shared, or a part of it is locked.
    const IN_USE: [i32; 3] = [5, 32, 33];

    let mut waited = Duration::ZERO;
    loop {
        let result = attempt();
        let code = result.as_ref().err().and_then(io::Error::raw_os_error);
        if !cfg!(windows) || waited >= PATIENCE || !code.is_some_and(|code| IN_USE.contains(&code)) {
            return result;
        }
        std::thread::sleep(PATIENCE / 100);
        waited += PATIENCE / 100;
    }
}

/// Replaces one of the user's files in one step. A link stays a link, and the file keeps its mode. On Linux the new
/// file has no name until it is whole, so a killed process leaves nothing in the project.
pub fn write_users(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = paths::resolve(&std::path::absolute(path)?);
    fs::create_dir_all(parent(&path)?)?;
    if cfg!(windows) {
        // Files have no mode there, and a `commit` that a reader has foiled cannot be tried again.
        return write_private(&path, bytes);
    }
    let mut file = AtomicWriteFile::open(path)?;
    file.write_all(bytes)?;
    file.commit()
}

/// Moves a damaged file out of the way, to a name from which a person can still recover it.
pub fn set_aside(path: &Path) -> io::Result<()> {
    rename(path, &path.with_added_extension(SET_ASIDE))
}

/// An exclusive lock, released when the file is dropped or the process dies.
pub fn lock(path: &Path, timeout: Duration) -> io::Result<File> {
    let open = || File::options().create(true).read(true).write(true).truncate(false).open(path);
    let file = open().or_else(|_| create_private_dir(parent(path)?).and_then(|()| open()))?;
    let started = Instant::now();
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::Error(error)) => return Err(error),
            Err(TryLockError::WouldBlock) if started.elapsed() >= timeout => {
                return Err(io::Error::new(ErrorKind::WouldBlock, "another tenter process holds its lock"));
            }
            Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(2)),
        }
    }
}

fn parent(path: &Path) -> io::Result<&Path> {
    path.parent().ok_or_else(|| io::Error::other("it has no folder"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_replaced_although_a_reader_had_it_open() {
        for write in [write_private, write_users] {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join("file");
            write(&path, b"old").unwrap();
            let mut options = File::options();
            // Like most programs, this reader lets nobody replace the file.
            #[cfg(windows)]
            std::os::windows::fs::OpenOptionsExt::share_mode(&mut options, 1);
            let reader = options.read(true).open(&path).unwrap();
            std::thread::spawn(move || {
                std::thread::sleep(Duration::from_millis(50));
                drop(reader);
            });
            write(&path, b"new").unwrap();
            assert_eq!(fs::read(&path).unwrap(), b"new");
            assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
        }
    }
}
