//! What zsh does differently from bash, once a script is parsed.
//!
//! An agent's tool runs the person's login shell, and no payload says which that is. So `readings` follows a tool's
//! command as bash would, and again as zsh would if `signs` met a difference. `merge` joins the two.

mod builtins;
mod merge;
mod modifiers;
mod parameters;
mod patterns;
mod readings;
mod signs;
mod subscripts;

pub use builtins::{Settings, print};
pub use readings::{Reading, of_either_shell};

use super::syntax::Dialect;
use super::walker::Walker;

impl Walker<'_> {
    pub fn is_zsh(&self) -> bool {
        self.shell.dialect == Dialect::Zsh
    }

    /// Replaces the shell with one that it starts by this name.
    pub fn start_shell(&mut self, name: &str) {
        self.shell = self.shell.child();
        if name == "zsh" {
            self.shell.dialect = Dialect::Zsh;
        }
    }
}
