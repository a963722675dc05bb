//! Finds the places where text that is right for bash means something else to zsh.
//!
//! Each sign costs a second walk, and what that adds can raise an alarm for someone who uses bash. So a difference is no
//! sign if zsh would only fail, as it does with `$cmd` for `cmd="git status"`.

use std::path::Path;

use super::super::state::Shape;
use super::super::syntax::zsh::{modifiers, qualifiers::bare};
use super::super::syntax::{Expansion, Operator, Parameter, Part, Redirect, Simple, Target, name_length};
use super::super::text::Text;
use super::super::walker::Walker;
use crate::place;
use tenter_core::paths::MAX_PATH_BYTES;

/// Bash has no such commands, and in zsh they run another or change how later ones are read.
const COMMANDS: [&str; 7] = ["repeat", "foreach", "-", "setopt", "unsetopt", "emulate", "chdir"];

impl Walker<'_> {
    pub fn check_command(&mut self, command: &Simple) {
        self.note_difference(|_| {
            let start = command.words.first().and_then(|word| word.parts.first()).and_then(bare);
            let second = command.words.get(1).and_then(|word| word.bare());
            start.is_some_and(|name| COMMANDS.contains(&name) || name.starts_with('{'))
                || (matches!(start, Some("set" | "read"))
                    && second.is_some_and(|it| it.starts_with('-') && it.contains('A')))
                || (start == Some("cd") && command.words.len() == 3)
        });
    }

    pub fn check_redirects(&mut self, redirects: &[Redirect]) {
        let differs = |redirect: &Redirect| {
            let Target::File(operator, parts) = &redirect.target else { return false };
            let start = parts.first().and_then(bare).unwrap_or_default();
            // Bash takes `<1-9>` for two redirections.
            let is_range = start.contains('-') && start.bytes().all(|byte| byte == b'-' || byte.is_ascii_digit());
            if *operator == Operator::Read { is_range } else { start.starts_with('!') }
        };
        self.note_difference(|_| redirects.iter().any(differs));
    }

    pub fn check_word(&mut self, parts: &[Part]) {
        let program = parts.first().and_then(bare).and_then(|text| text.strip_prefix('='));
        self.note_difference(|_| {
            program.is_some_and(|name| name_length(name) > 0 || parts.len() > 1)
                || parts.iter().filter_map(bare).any(has_zsh_marks)
                || parts.iter().any(has_quote_in_quotes)
                || parts.windows(2).any(|pair| continues_parameter(&pair[0], &pair[1]))
        });
    }

    /// Zsh counts from 1, and takes `$array` for all the items.
    pub fn check_parameter(&mut self, parameter: &Parameter) {
        self.note_difference(|walker| {
            let variable = walker.shell.get(&parameter.name).filter(|_| name_length(&parameter.name) > 0);
            let is_array = variable.is_some_and(|variable| variable.shape != Shape::Scalar);
            let modifier = parameter.operands.first().and_then(|operand| operand.first()).and_then(bare);
            match parameter.index.as_deref() {
                _ if parameter.operator == ":" && modifier.is_some_and(|it| is_modifier(&format!(":{it}"))) => true,
                Some("@" | "*") => false,
                Some(_) => variable.is_some(),
                None => is_array || (parameter.name == "argv" && variable.is_none()),
            }
        });
    }

    /// Bash has cut one word into `fields` at the blanks in a variable. Zsh would not, which matters if that names a file.
    pub fn check_split(&mut self, parts: &[Part], fields: &[Text]) {
        let is_variable = |part: &Part| matches!(part, Part::Expansion { what, quoted: false, .. } if matches!(**what, Expansion::Parameter(_)));
        self.note_difference(|walker| {
            fields.len() > 1 && parts.iter().any(is_variable) && {
                let whole = place::enter(&walker.shell.cwd, &Text::joined(fields, " ").word()).text;
                let after_blank = whole.rfind(' ').unwrap_or(0);
                let end = whole[after_blank..].find('/').map_or(whole.len(), |slash| after_blank + slash);
                end <= MAX_PATH_BYTES && walker.scene.machine.exists(Path::new(&whole[..end]))
            }
        });
    }
}

/// `$=x` and its kin, or brackets after a wildcard, which are qualifiers or choices.
fn has_zsh_marks(text: &str) -> bool {
    text.contains(['$', '(']) && ["$=", "$~", "$^", "*(", "?("].iter().any(|mark| text.contains(mark))
}

/// In `"${x:-'}"`, the single quote hides what follows from bash, and not from zsh.
fn has_quote_in_quotes(part: &Part) -> bool {
    matches!(part, Part::Expansion { written, quoted: true, .. } if written.starts_with("${") && written.contains('\''))
}

/// `$a[1]` or `$f:h`.
fn continues_parameter(part: &Part, next: &Part) -> bool {
    let (Part::Expansion { written, .. }, Part::Bare(text) | Part::Quoted(text)) = (part, next) else { return false };
    !written.ends_with(['}', ')', '`']) && (text.starts_with('[') || is_modifier(text))
}

/// In `$image:latest`, zsh finds a modifier too, but nobody means it.
fn is_modifier(text: &str) -> bool {
    let length = modifiers(text, true).1;
    length > 0 && !text[length..].starts_with(char::is_alphanumeric)
}
