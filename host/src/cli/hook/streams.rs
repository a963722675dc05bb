//! A hook's standard streams, as harnesses really hand them over.

use std::io::{self, ErrorKind, IsTerminal, Read, Write};
use std::time::Duration;

use anyhow::Result;

use tenter_core::disk::MEGABYTE;
use tenter_harness::{self as harness, Decoded, Hints};

const PAYLOAD_LIMIT: u64 = 64 * MEGABYTE;

/// A terminal sends no payload, so that `tenter hook session-start` can be typed as it is.
pub fn read_payload(source: impl Read + IsTerminal, hints: Hints) -> Result<Decoded> {
    let mut bytes = Vec::with_capacity(8 << 10);
    if !source.is_terminal() {
        Blocking(source).take(PAYLOAD_LIMIT + 1).read_to_end(&mut bytes)?;
    }
    if bytes.len() as u64 > PAYLOAD_LIMIT {
        let cause = format!("it is larger than the limit of {} MB", PAYLOAD_LIMIT / MEGABYTE);
        return Ok(harness::undecodable(&String::from_utf8_lossy(&bytes[..8 << 10]), hints, &cause));
    }
    Ok(harness::decode(&bytes, hints))
}

/// Waits for a stream that a harness has made non-blocking, and that is not ready.
pub struct Blocking<T>(pub T);

fn when_ready<T>(mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    loop {
        match attempt() {
            Err(error) if error.kind() == ErrorKind::WouldBlock => std::thread::sleep(Duration::from_millis(1)),
            done => return done,
        }
    }
}

impl<T: Read> Read for Blocking<T> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        when_ready(|| self.0.read(buffer))
    }
}

impl<T: Write> Write for Blocking<T> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        when_ready(|| self.0.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        when_ready(|| self.0.flush())
    }
}

/// Whether reading standard input cannot wait: it is a file, or its writer has finished.
#[cfg(unix)]
pub fn is_payload_whole() -> bool {
    use nix::poll::{PollFd, PollFlags, poll};
    use std::os::fd::AsFd;

    let stdin = io::stdin();
    // Asked for nothing, poll reports only a hang-up. Neither a pipe nor a socket has a position.
    let mut asked = [PollFd::new(stdin.as_fd(), PollFlags::empty())];
    let has_hung_up = poll(&mut asked, 0u8).is_ok_and(|ready| ready > 0);
    has_hung_up || nix::unistd::lseek(&stdin, 0, nix::unistd::Whence::SeekCur).is_ok()
}

#[cfg(not(unix))]
pub fn is_payload_whole() -> bool {
    false
}
