//! Code for a shell whose language tenter does not read. It is an error, so that the person is asked about it.

use tenter_catalogue::Role;

use super::Result;
use super::options::Options;
use super::text::{Kind, Text};
use super::walker::{Context, Walker};

/// A plain command means the same to these as to bash.
const LIKE_BASH: [&str; 3] = ["fish", "csh", "tcsh"];
const OTHERS: [&str; 5] = ["nu", "xonsh", "elvish", "murex", "ysh"];
/// Their words for what bash writes in another way.
const KEYWORDS: [&str; 16] = [
    "and", "or", "not", "begin", "end", "if", "for", "foreach", "while", "switch", "function", "repeat", "set",
    "setenv", "alias", "abbr",
];

pub fn is_foreign(name: &str) -> bool {
    LIKE_BASH.contains(&name) || OTHERS.contains(&name)
}

impl Walker<'_> {
    pub fn foreign_program(&mut self, name: &str, argv: &[Text], context: &Context) -> Result<Text> {
        let options = Options::of(name, &argv[1..]);
        let mut scripts = options.role_values(Role::Code);
        if scripts.is_empty() && options.first_operand().is_none() && !context.stdin.pieces.is_empty() {
            scripts.push(Text::clone(&context.stdin));
        }
        let mut output = self.program(name, argv, context)?;
        let inner = context.under(name).undecided().reading(Text::opaque());
        for script in scripts.iter().filter(|_| !options.has_role(Role::Inert)) {
            output.add_sources(&self.subshell(|walker| walker.foreign(name, script, &inner))?);
        }
        Ok(output)
    }

    pub fn foreign(&mut self, shell: &str, script: &Text, context: &Context) -> Result<Text> {
        let known = script.pieces.iter().filter(|piece| piece.kind != Kind::Unknown);
        let text = String::from_iter(known.map(|piece| piece.text.as_str()));
        if text.trim().is_empty() {
            return Ok(Text::opaque());
        }
        let unread = || format!("tenter cannot read the language of `{shell}`");
        let starts_with_keyword =
            |command: &str| command.split_whitespace().next().is_some_and(|it| KEYWORDS.contains(&it));
        let is_plain = !text.contains(['(', '`']) && !text.split([';', '\n', '&', '|']).any(starts_with_keyword);
        if !LIKE_BASH.contains(&shell) || !is_plain {
            return Err(unread());
        }
        self.shell = self.shell.child();
        self.script(script, context).map_err(|cause| if super::is_syntax_error(&cause) { unread() } else { cause })
    }
}
