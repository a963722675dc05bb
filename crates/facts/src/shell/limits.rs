//! Where the work stops. Each limit is far above real use, and passing one is an error, never a shorter list.

use super::Result;

/// Brackets, compound commands, substitutions, wrappers and calls inside one another. In a debug build a level takes
/// about 20 KB of stack.
pub const MAX_DEPTH: usize = 40;
pub const MAX_WORDS: usize = 200_000;
pub const MAX_COMMANDS: usize = 20_000;
/// After so many steps in a loop, counting the loops around it, the numbers that are left are followed as one unknown
/// value. That is the one limit that is no error, since counting far is common. Any other value is always followed.
pub const COUNTING_STEPS: usize = 1_000;
pub const MAX_SEPARATORS: usize = 128;

pub fn too_deep() -> String {
    format!("the command is nested more than {MAX_DEPTH} levels deep")
}

pub fn too_many_words() -> String {
    format!("the command has more than {MAX_WORDS} words")
}

/// The work that is left, counted in bytes copied. It grows with the input, so that a large file can be written.
pub struct Budget(usize);

impl Budget {
    /// What following one command costs, apart from its words.
    pub const STEP: usize = 256;

    pub fn for_input(bytes: usize) -> Self {
        Self(bytes.saturating_mul(16).saturating_add(32 << 20))
    }

    pub fn spend(&mut self, bytes: usize) -> Result<()> {
        self.0 = self.0.checked_sub(bytes).ok_or("the command expands to too much to follow")?;
        Ok(())
    }
}
