//! File names for ids, which can be any text.

const LONGEST: usize = 100;

/// One name that is safe on every system. Different ids get different names.
pub fn for_id(id: &str) -> String {
    let is_device = is_windows_device(id);
    let escaped = |byte: u8| match !is_device && (byte.is_ascii_alphanumeric() || b"-_".contains(&byte)) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    let name: String = id.bytes().map(escaped).collect();
    if (1..=LONGEST).contains(&name.len()) {
        return name;
    }
    format!("{name:.LONGEST$}+{:016x}", digest(id))
}

/// FNV-1a. The names are stored, and the standard library's hash may change with the compiler.
fn digest(id: &str) -> u64 {
    id.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3))
}

fn is_windows_device(id: &str) -> bool {
    let id = id.to_ascii_lowercase();
    matches!(
        id.as_bytes(),
        b"con" | b"prn" | b"aux" | b"nul" | [b'c', b'o', b'm', b'0'..=b'9'] | [b'l', b'p', b't', b'0'..=b'9']
    )
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn a_stored_name_never_changes() {
        assert_eq!(for_id(""), "+cbf29ce484222325");
        assert_eq!(digest("foobar"), 0x8594_4171_f739_67e8);
    }

    #[test]
    fn every_id_gets_a_safe_name_of_its_own() {
        let long = "a".repeat(LONGEST);
        let parts = ["", ".", "/", "\\", "%", "2F", "1", "é", "+", ":", "\0", "NUL", &long];
        let pairs = parts.iter().flat_map(|a| parts.map(|b| format!("{a}{b}")));
        let ids: BTreeSet<_> = pairs.flat_map(|ab| parts.map(|c| format!("{ab}{c}"))).collect();
        let names: BTreeSet<_> = ids.iter().map(|id| for_id(id)).collect();
        assert_eq!(names.len(), ids.len());
        for name in names {
            assert!((1..128).contains(&name.len()) && !is_windows_device(&name), "{name}");
            assert!(name.chars().all(|c| c.is_ascii_alphanumeric() || "-_%+".contains(c)), "{name}");
        }
    }
}
