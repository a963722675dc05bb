//! Where zsh's grammar differs from bash's. It accepts a little more than zsh does, which hides no command.

mod commands;
mod compounds;
mod parameters;
pub mod qualifiers;
mod words;

pub use parameters::{Modifier, ZshParameter, modifiers};
pub use words::range_length;

/// These are keywords besides those of bash.
pub const KEYWORDS: [&str; 3] = ["repeat", "foreach", "end"];
/// These come before those of bash. A `!` or `|` at the end overrides `setopt noclobber`.
pub const REDIRECTIONS: [(&str, &str); 12] = [
    (">>&!", "&>>"),
    (">>&|", "&>>"),
    (">>&", "&>>"),
    ("&>>!", "&>>"),
    ("&>>|", "&>>"),
    (">>!", ">>"),
    (">>|", ">>"),
    (">&!", "&>"),
    (">&|", "&>"),
    ("&>!", "&>"),
    ("&>|", "&>"),
    (">!", ">"),
];
