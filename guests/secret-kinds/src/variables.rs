//! Which variables and settings hold secrets, by name alone and in any letter case.

use crate::pattern::{Pattern, listed};
use crate::tokens;

include!(concat!(env!("OUT_DIR"), "/variables.rs"));

pub fn is_secret(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    (listed(SECRET, &name) || listed(ADDRESSES, &name)) && !listed(EXCEPT, &name)
}

/// Whether only the password in its value is secret.
pub fn is_address(name: &str) -> bool {
    listed(ADDRESSES, &name.to_ascii_lowercase())
}

/// Whether a search for this part of a name is after a setting that is no secret.
pub fn is_plain(part: &str) -> bool {
    listed(PLAIN, &part.to_ascii_lowercase()) && !is_secret(part)
}

/// Whether a search of variables for this part of a name is after secrets.
pub fn is_sought(part: &str) -> bool {
    is_secret(part) || listed(SOUGHT, part.to_ascii_lowercase().trim_matches('_'))
}

pub fn is_name_letter(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

/// Whether the value only stands for a secret, as in a template or a test.
pub(crate) fn is_stand_in(value: &str) -> bool {
    tokens::is_made_up(value) || listed(STAND_INS, &value.to_ascii_lowercase())
}
