//! Copies of the records that one configuration needs, in one file.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::digest::Digest;

/// Room for hundreds of guests. Each rebuild of a guest leaves its old records behind, so a full bundle starts again.
const SIZE_LIMIT: usize = 256 << 10;

#[derive(Debug)]
pub struct Bundle {
    pub key: Digest,
    /// For each record: its key, its length in eight bytes, and its body.
    bytes: Vec<u8>,
    bodies: BTreeMap<[u8; 32], Range<usize>>,
    /// How many of the bytes came from the file.
    stored: usize,
}

impl Bundle {
    pub fn new(key: Digest, bytes: Vec<u8>) -> Self {
        let (mut bodies, mut rest) = (BTreeMap::new(), bytes.as_slice());
        while let Some((key, body, after)) = split_record(rest) {
            let end = bytes.len() - after.len();
            bodies.insert(*key, end - body.len()..end);
            rest = after;
        }
        Self { key, stored: bytes.len(), bytes, bodies }
    }

    pub fn get(&self, key: Digest) -> Option<&[u8]> {
        Some(&self.bytes[self.bodies.get(&key.0)?.clone()])
    }

    pub fn add(&mut self, key: Digest, body: &[u8]) {
        self.bytes.extend(key.0);
        self.bytes.extend((body.len() as u64).to_le_bytes());
        self.bytes.extend(body);
        self.bodies.insert(key.0, self.bytes.len() - body.len()..self.bytes.len());
    }

    /// `None` if the file can stay as it is.
    pub fn to_store(&self) -> Option<&[u8]> {
        let added = &self.bytes[self.stored..];
        if added.is_empty() || added.len() > SIZE_LIMIT {
            return None;
        }
        Some(if self.bytes.len() > SIZE_LIMIT { added } else { &self.bytes })
    }
}

/// The first record's key and body, and the bytes after it.
fn split_record(bytes: &[u8]) -> Option<(&[u8; 32], &[u8], &[u8])> {
    let (key, rest) = bytes.split_first_chunk()?;
    let (length, rest) = rest.split_first_chunk()?;
    let (body, rest) = rest.split_at_checked(u64::from_le_bytes(*length).try_into().ok()?)?;
    Some((key, body, rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_gives_the_latest_body_or_none_and_never_outgrows_its_limit() {
        let mut random = fastrand::Rng::with_seed(1);
        let (mut file, mut latest, mut restarts) = (Vec::new(), BTreeMap::new(), 0);
        for _ in 0..300 {
            let mut bundle = Bundle::new(Digest::of("name"), file.clone());
            let added = Vec::from_iter((0..random.usize(..4)).map(|_| random.u8(..40)));
            for &number in &added {
                let body = vec![random.u8(..); random.usize(..20_000)];
                bundle.add(Digest::of([number]), &body);
                latest.insert(number, body);
            }
            assert_eq!(bundle.to_store().is_some(), !added.is_empty());
            if let Some(bytes) = bundle.to_store() {
                restarts += usize::from(bytes.len() < file.len());
                file = bytes.to_vec();
            }
            assert!(file.len() <= SIZE_LIMIT);
            let reopened = Bundle::new(bundle.key, file.clone());
            for (number, body) in &latest {
                match reopened.get(Digest::of([*number])) {
                    Some(found) => assert_eq!(found, body),
                    None => assert!(!added.contains(number)),
                }
            }
        }
        assert!(restarts > 5);
    }
}
