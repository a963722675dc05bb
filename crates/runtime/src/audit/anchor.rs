//! What the lock file remembers: a line that the log must reach, and the account's name. Every writer has that file open
//! anyway, so reading it costs one system call.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::chain::Link;
use super::identity::Account;
use tenter_core::stored::{self, Unusable};

const FORMAT: u32 = 1;
/// It is overwritten in place, since a lock stays with its file. One write of one size is never seen in part.
const SIZE: usize = 1024;

#[derive(Default, Serialize, Deserialize)]
pub struct Anchor {
    format: u32,
    pub last: Option<Link>,
    pub account: Option<Account>,
}

impl Anchor {
    /// It is empty if the file is new or damaged.
    pub fn read(mut lock: &File) -> Self {
        let mut bytes = [0; SIZE];
        let length = lock.read(&mut bytes).unwrap_or_default();
        match stored::parse(&bytes[..length], FORMAT) {
            Ok(anchor) => anchor,
            Err(Unusable::Later(format)) => Self { format, ..Self::default() },
            Err(Unusable::Damaged) => Self::default(),
        }
    }

    /// For one who does not have the lock.
    pub fn peek(path: &Path) -> Self {
        File::open(path).map(|file| Self::read(&file)).unwrap_or_default()
    }

    pub fn replace(&self, mut lock: &File, last: Link, account: Account) -> io::Result<()> {
        if self.format > FORMAT {
            return Ok(());
        }
        let mut bytes = serde_json::to_vec(&Self { format: FORMAT, last: Some(last), account: Some(account) })?;
        bytes.resize(SIZE, b' ');
        lock.rewind()?;
        lock.write_all(&bytes)
    }
}
