//! The examples in `secrets.toml`, for the tests of this crate and of all that use it.

use crate::Kind;
use crate::tokens::Alphabet;

include!(concat!(env!("OUT_DIR"), "/examples.rs"));

/// The text that a token's example stands for, and the random parts in it.
pub fn fill(example: &str, mut seed: u32) -> (String, Vec<String>) {
    let mut pieces = example.split('{');
    let (mut text, mut parts) = (pieces.next().unwrap_or_default().to_owned(), Vec::new());
    for piece in pieces {
        let (gap, rest) = piece.split_once('}').expect("a gap ends with `}`");
        let (alphabet, length) = gap.split_once(':').expect("a gap has an alphabet and a length");
        let letters = letters(alphabet);
        let next = |_| {
            seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            char::from(letters[(seed >> 16) as usize % letters.len()])
        };
        let part: String = (0..length.parse::<usize>().expect("a length is a number")).map(next).collect();
        text.extend([&part, rest]);
        parts.push(part);
    }
    (text, parts)
}

fn letters(alphabet: &str) -> Vec<u8> {
    let alphabet = match alphabet {
        "alphanumeric" => Alphabet::Alphanumeric,
        "capitals" => Alphabet::Capitals,
        "url-safe" => Alphabet::UrlSafe,
        "dotted" => Alphabet::Dotted,
        // Real tokens have one case, which makes them harder to tell from a hash.
        "hex" => return b"0123456789abcdef".into(),
        other => panic!("there is no alphabet `{other}`"),
    };
    (0..128).filter(|byte| alphabet.has(*byte)).collect()
}
