//! What is wrong with the log, for `doctor`.

use std::fs::File;
use std::io::{self, Write};

use super::{Log, syslog};

impl Log {
    /// Each problem in whole sentences. It reads the whole log, adds no line and sends nothing.
    pub fn problems(&self) -> Vec<String> {
        let folder = self.folder().display();
        let unwritable =
            self.try_writing().err().map(|error| format!("The log in {folder} cannot be written: {error}."));
        let broken = match self.verify() {
            Ok(verification) => verification
                .faults
                .first()
                .map(|fault| format!("The log's chain is broken: {fault}. `tenter log --verify` lists each fault.")),
            Err(error) => Some(format!("The log cannot be checked: {error:#}.")),
        };
        [unwritable, broken, syslog::problem(self)].into_iter().flatten().collect()
    }

    fn try_writing(&self) -> io::Result<()> {
        for path in [self.file(0), self.lock_file()].iter().filter(|path| path.exists()) {
            if !path.is_file() {
                return Err(io::Error::other(format!("{} is not a regular file", path.display())));
            }
            File::options().append(true).open(path)?;
        }
        // The first line creates the folder. A file with no name shows whether there is room, and leaves no trace.
        let nearest = self.folder().ancestors().find(|folder| folder.exists()).unwrap_or(self.folder());
        tempfile::tempfile_in(nearest)?.write_all(b"\n")
    }
}
