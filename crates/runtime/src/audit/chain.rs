//! How a line is sealed, and how one kind of line is told from another.
//!
//! A chained line ends in `,"seq":N,"prev":"…","hash":"…"}`. `hash` is the SHA-256 of all the bytes before `,"hash"`,
//! so a change shows in the line itself, even in the last one. The next writer needs only the file's last bytes.

use std::fmt::Write;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest as _, Sha256};

use tenter_core::digest::Digest;

const SEQ: &str = r#","seq":"#;
const PREV: &str = r#","prev":""#;
const HASH: &str = r#","hash":""#;
const DIGITS: usize = 64;
/// How every line begins.
const OPENING: &[u8] = br#"{"format":"#;
/// More than a seal and its line break can take.
pub const SEAL_LIMIT: usize = 192;

/// A chained line's place.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Link {
    pub seq: u64,
    pub hash: Digest,
}

impl Link {
    /// What the first line follows.
    pub const START: Self = Self { seq: 0, hash: Digest([0; 32]) };

    /// What a line says of itself, which may be untrue. The line's last bytes are enough.
    pub fn stated_in(line: &[u8]) -> Option<Self> {
        let (rest, hash) = split_digest(line.strip_suffix(b"}")?, HASH)?;
        let (rest, _) = split_digest(rest, PREV)?;
        let (rest, seq) = rest.split_at(rest.iter().rposition(|byte| !byte.is_ascii_digit())? + 1);
        let seq = str::from_utf8(seq).ok()?.parse().ok()?;
        rest.ends_with(SEQ.as_bytes()).then_some(Self { seq, hash: hash.parse().ok()? })
    }
}

/// What a chained line says of the log before it, beside the hash of the chained line before it.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Context {
    /// The [`Stretch`] of each file from that line to this one. It is left out if this line directly follows that one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub between: Vec<Digest>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dropped: Option<Dropped>,
}

/// The oldest files, which retention removes once this is on record.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Dropped {
    pub files: usize,
    /// The `seq` of their last chained line, or 0 if they have none.
    pub through: u64,
}

/// The digest of lines in a row that are outside the chain.
#[derive(Clone, Default)]
pub struct Stretch(Sha256);

impl Stretch {
    /// Two writers that both mend a torn line leave an empty one, so those do not count.
    pub fn add(&mut self, line: &[u8]) {
        if !line.is_empty() {
            self.0.update(line);
            self.0.update(b"\n");
        }
    }

    pub fn digest(&self) -> Digest {
        Digest(self.0.clone().finalize().into())
    }
}

/// Makes a JSON object the line after `previous`.
pub fn seal_after(object: &mut String, previous: Link) -> Link {
    let seq = previous.seq.saturating_add(1);
    object.pop();
    let _ = write!(object, "{SEQ}{seq}{PREV}{}\"}}", previous.hash);
    Link { seq, hash: seal(object) }
}

/// Gives a JSON object its own hash, and no place in the chain.
pub fn seal(object: &mut String) -> Digest {
    object.pop();
    let hash = Digest::of(&*object);
    let _ = write!(object, "{HASH}{hash}\"}}");
    hash
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Chained(Link),
    /// It is sealed, and was written without the lock.
    Unchained,
    /// A version without the chain wrote it.
    Unsealed,
    /// Its writer was killed, or the disk was full.
    Torn,
    Blank,
    /// No version of tenter writes this.
    Changed,
}

impl Kind {
    /// `line` is without its line break.
    pub fn of(line: &[u8]) -> Self {
        if let Some((sealed, hash)) = line.strip_suffix(b"}").and_then(|rest| split_digest(rest, HASH)) {
            let is_intact = Digest::of(sealed).to_string() == hash;
            return if is_intact {
                Link::stated_in(line).map_or(Self::Unchained, Self::Chained)
            } else {
                Self::Changed
            };
        }
        if line.trim_ascii().is_empty() {
            return Self::Blank;
        }
        let begins_well = line.starts_with(OPENING) || OPENING.starts_with(line);
        let is_of_chain =
            |fields: &Value| ["hash", "seq", "prev", "version"].iter().any(|key| fields.get(key).is_some());
        match serde_json::from_slice::<Value>(line) {
            Ok(fields) if fields["format"].is_u64() && !is_of_chain(&fields) => Self::Unsealed,
            Err(error) if error.is_eof() && begins_well && !was_whole(line) => Self::Torn,
            _ => Self::Changed,
        }
    }
}

/// A change in the last three bytes can leave the JSON open, as if it were torn. The seal then still has its full length.
fn was_whole(line: &[u8]) -> bool {
    let seal = line.last_chunk::<{ HASH.len() + DIGITS + 2 }>().and_then(|seal| seal.strip_prefix(HASH.as_bytes()));
    seal.is_some_and(|digits| digits[..DIGITS - 1].iter().all(u8::is_ascii_hexdigit))
}

/// Takes a key and its quoted digest off the end.
fn split_digest<'a>(bytes: &'a [u8], key: &str) -> Option<(&'a [u8], &'a str)> {
    let (rest, digits) = bytes.strip_suffix(b"\"")?.split_last_chunk::<DIGITS>()?;
    Some((rest.strip_suffix(key.as_bytes())?, str::from_utf8(digits).ok()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn line() -> Vec<u8> {
        let mut line =
            r#"{"format":1,"input":{"a":"é\u001b\"","hash":"b"},"ms":-1.5e-3,"ok":true,"guests":[]}"#.to_owned();
        let link = seal_after(&mut line, Link::START);
        assert_eq!(Kind::of(line.as_bytes()), Kind::Chained(link));
        line.into_bytes()
    }

    #[test]
    fn a_line_that_is_cut_anywhere_is_torn() {
        let line = line();
        for length in 1..line.len() {
            assert_eq!(Kind::of(&line[..length]), Kind::Torn, "{length}");
        }
    }

    #[test]
    fn no_changed_byte_passes_for_another_kind_of_line() {
        let line = line();
        for (place, byte) in (0..line.len()).flat_map(|place| (0..=u8::MAX).map(move |byte| (place, byte))) {
            let mut changed = line.clone();
            changed[place] = byte;
            assert!(changed == line || Kind::of(&changed) == Kind::Changed, "{}", changed.escape_ascii());
        }
    }
}
