//! `tenter log --follow`.

use std::time::Duration;

use anyhow::Result;

use super::Entry;
use crate::cli::output;
use tenter_runtime::audit::{Log, Reader};

const PAUSE: Duration = Duration::from_millis(200);

/// Prints what `describe` makes of each new record, until nobody reads it.
pub fn follow(log: &Log, mut reader: Option<Reader>, describe: impl Fn(&Entry) -> Option<String>) -> Result<()> {
    while !output::has_failed() && !is_output_closed() {
        // Asked first, so that the old file's last lines are read before it is left.
        let is_current = reader.as_ref().is_some_and(|reader| reader.is_reading(&log.file(0)));
        while let Some(entry) = reader.as_mut().map(Reader::next_record).transpose()?.flatten() {
            if let Some(text) = describe(&Entry::new(entry)) {
                output::print_raw(&text);
            }
        }
        if !is_current {
            reader = Reader::open(&log.file(0)).ok();
        }
        std::thread::sleep(PAUSE);
    }
    Ok(())
}

#[cfg(unix)]
fn is_output_closed() -> bool {
    use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
    use std::os::fd::AsFd;

    let stdout = std::io::stdout();
    let mut watched = [PollFd::new(stdout.as_fd(), PollFlags::POLLOUT)];
    poll(&mut watched, PollTimeout::ZERO).is_ok()
        && watched[0].revents().is_some_and(|events| events.intersects(PollFlags::POLLERR | PollFlags::POLLHUP))
}

/// The next write tells.
#[cfg(not(unix))]
fn is_output_closed() -> bool {
    false
}
