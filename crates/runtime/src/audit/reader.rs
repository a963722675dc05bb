//! Reading the log.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use same_file::Handle;

use super::Record;
use tenter_core::stored::Unusable;
use tenter_core::text;

/// How many lines gave no record.
#[derive(Clone, Copy, Default)]
pub struct Skipped {
    damaged: usize,
    later: usize,
}

impl Skipped {
    pub fn count(&mut self, why: &Unusable) {
        match why {
            Unusable::Damaged => self.damaged += 1,
            Unusable::Later(_) => self.later += 1,
        }
    }

    pub fn add(&mut self, other: Self) {
        self.damaged += other.damaged;
        self.later += other.later;
    }

    pub fn warnings(self) -> impl Iterator<Item = String> {
        let Self { damaged, later } = self;
        let mut warnings = Vec::new();
        if damaged > 0 {
            warnings.push(format!("Skipped {}.", text::counted(damaged, "damaged line")));
        }
        if later > 0 {
            warnings.push(format!("Skipped {} from a later version of tenter.", text::counted(later, "line")));
        }
        warnings.into_iter()
    }
}

/// Reads a log file, and goes on from where it stopped when asked again.
pub struct Reader {
    source: BufReader<File>,
    unfinished: Vec<u8>,
    pub skipped: Skipped,
}

impl Reader {
    pub fn open(path: &Path) -> io::Result<Self> {
        Ok(Self { source: BufReader::new(File::open(path)?), unfinished: Vec::new(), skipped: Skipped::default() })
    }

    /// False once the file has been rotated away from this path.
    pub fn is_reading(&self, path: &Path) -> bool {
        let own = self.source.get_ref().try_clone().and_then(Handle::from_file);
        own.is_ok_and(|own| Handle::from_path(path).is_ok_and(|named| named == own))
    }

    /// The next record with its line as it was written, or `None` at the present end.
    pub fn next_record(&mut self) -> io::Result<Option<(Record, String)>> {
        loop {
            self.source.read_until(b'\n', &mut self.unfinished)?;
            if !self.unfinished.ends_with(b"\n") {
                return Ok(None);
            }
            let bytes = std::mem::take(&mut self.unfinished);
            let line = text::without_bom(&String::from_utf8_lossy(&bytes)).trim().to_owned();
            match Record::parse(&line) {
                Ok(record) => return Ok(Some((record, line))),
                Err(_) if line.is_empty() => {}
                Err(why) => self.skipped.count(&why),
            }
        }
    }
}
