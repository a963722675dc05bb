//! JSON as agents write it.

use std::borrow::Cow;

use serde_json::Value;

const REPLACEMENT: &str = r"\ufffd";
const ESCAPE_LENGTH: usize = REPLACEMENT.len();

pub fn parse(json: &str) -> serde_json::Result<Value> {
    serde_json::from_str(&well_formed(json))
}

/// JavaScript escapes the half of a surrogate pair that is left when it cuts a string, and serde_json refuses that.
/// Each such half becomes U+FFFD, as it does when Node hands the text to a shell or a file.
pub fn well_formed(json: &str) -> Cow<'_, str> {
    let mut mended = Cow::Borrowed(json);
    // The searcher below first asks the processor what it can do, which is slow in a virtual machine.
    if !json.contains(r"\u") {
        return mended;
    }
    let mut pair_end = 0;
    for start in memchr::memmem::find_iter(json.as_bytes(), br"\u") {
        let end = start + ESCAPE_LENGTH;
        match code_unit(json, start) {
            _ if start < pair_end || is_escaped(json, start) => {}
            Some(0xd800..=0xdbff) if matches!(code_unit(json, end), Some(0xdc00..=0xdfff)) => {
                pair_end = end + ESCAPE_LENGTH;
            }
            Some(0xd800..=0xdfff) => mended.to_mut().replace_range(start..end, REPLACEMENT),
            _ => {}
        }
    }
    mended
}

/// Undoes [`well_formed`] after an edit that added and removed no such escape.
pub fn restore(edited: &str, original: &str) -> String {
    let mended = well_formed(original);
    let mut escapes = mended.match_indices(REPLACEMENT).map(|(start, _)| &original[start..start + ESCAPE_LENGTH]);
    let pieces = edited.split_inclusive(REPLACEMENT).flat_map(|piece| match piece.strip_suffix(REPLACEMENT) {
        Some(before) => [before, escapes.next().unwrap_or(REPLACEMENT)],
        None => [piece, ""],
    });
    pieces.collect()
}

fn code_unit(json: &str, start: usize) -> Option<u16> {
    u16::from_str_radix(json.get(start..start + ESCAPE_LENGTH)?.strip_prefix(r"\u")?, 16).ok()
}

/// Whether the backslash here is itself only text.
fn is_escaped(json: &str, start: usize) -> bool {
    json[..start].bytes().rev().take_while(|byte| *byte == b'\\').count() % 2 == 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_code_units_read_as_their_lossy_text() {
        let pieces: [(&str, &[u16]); 8] = [
            (r"\ud83d", &[0xd83d]),
            (r"\uDBFF", &[0xdbff]),
            (r"\ude00", &[0xde00]),
            (r"\u0041", &[0x41]),
            (r"\\", &[0x5c]),
            (r"\n", &[0x0a]),
            ("ud800", &[0x75, 0x64, 0x38, 0x30, 0x30]),
            ("é", &[0xe9]),
        ];
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let (written, units): (String, Vec<_>) = (0..rng.usize(..7)).map(|_| pieces[rng.usize(..8)]).unzip();
            assert_eq!(
                parse(&format!("\"{written}\"")).unwrap(),
                String::from_utf16_lossy(&units.concat()),
                "{written}"
            );
        }
    }
}
