//! Backslash escapes, as `$'…'`, `echo -e` and `printf` read them.

pub fn decode(text: &str) -> String {
    let mut decoded = Vec::with_capacity(text.len());
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('\\') {
        decoded.extend(before.bytes());
        rest = &after[decode_one(after, &mut decoded)..];
    }
    decoded.extend(rest.bytes());
    String::from_utf8_lossy(&decoded).into_owned()
}

/// Decodes the escape whose backslash came before `text`, and returns how many bytes of `text` it took.
fn decode_one(text: &str, decoded: &mut Vec<u8>) -> usize {
    let number = |skip: usize, radix: u32, max_digits: usize| {
        let end = skip + text[skip..].chars().take(max_digits).take_while(|c| c.is_digit(radix)).count();
        u32::from_str_radix(&text[skip..end], radix).ok().map(|value| (value, end))
    };
    let first = text.bytes().next().unwrap_or_default();
    let escape = match first {
        b'0'..=b'7' => number(0, 8, 3),
        b'x' => number(1, 16, 2),
        b'u' => number(1, 16, 4),
        b'U' => number(1, 16, 8),
        _ => {
            let index = b"abeEfnrtv\\'\"".iter().position(|letter| *letter == first);
            index.map(|index| (b"\x07\x08\x1b\x1b\x0c\n\r\t\x0b\\'\""[index].into(), 1))
        }
    };
    let (value, length) = escape.unwrap_or((b'\\'.into(), 0));
    if matches!(first, b'u' | b'U') {
        decoded.extend(char::from_u32(value).unwrap_or(char::REPLACEMENT_CHARACTER).to_string().bytes());
    } else {
        decoded.push(value.to_le_bytes()[0]);
    }
    length
}
