//! Reads what starts with `$`, a backquote, `<(` or `>(`.

use std::rc::Rc;

use super::super::text::Text;
use super::cursor::Cursor;
use super::{Dialect, Expansion, Parameter, Part, Result, name_length, parser};

/// The longer comes first, where one starts another.
pub const OPERATORS: [&str; 15] = [":-", ":=", ":?", ":+", "-", "=", "?", "+", "##", "#", "%%", "%", "//", "/", ":"];
/// How much of an expansion is kept to show for it. Each level of nesting keeps a copy.
const MAX_WRITTEN_BYTES: usize = 1024;
/// How far to look for the `))` that tells arithmetic from two subshells.
const MAX_ARITHMETIC_BYTES: usize = 1024;

impl<'a> Cursor<'a> {
    pub fn expansion(&mut self, parts: &mut Vec<Part>, quoted: bool) -> Result<()> {
        let start = self.at;
        self.count_token()?;
        self.descend()?;
        let what = if self.eat("`") { Some(self.backquoted(quoted)?) } else { self.dollar(quoted)? };
        self.ascend();
        match what {
            Some(what) => parts.push(self.part(what, start, quoted)),
            None => self.push_text(parts, "$", quoted),
        }
        Ok(())
    }

    pub fn process_substitution(&mut self) -> Result<Part> {
        let start = self.at;
        self.take(2);
        self.count_token()?;
        self.descend()?;
        let script = parser::script(self, ")")?;
        self.ascend();
        Ok(self.part(Expansion::Process(script), start, true))
    }

    /// Reads `(( … ))`, if that is what comes next.
    pub fn arithmetic(&mut self) -> Result<Option<Expansion>> {
        let Some(inside) = self.rest().strip_prefix("((") else { return Ok(None) };
        let mut open = 1;
        let end = inside.bytes().take(MAX_ARITHMETIC_BYTES).position(|byte| {
            open += i32::from(byte == b'(') - i32::from(byte == b')');
            open == 0
        });
        let Some(end) = end.filter(|end| inside[*end..].starts_with("))")) else { return Ok(None) };
        self.take(end + 4);
        Ok(Some(Expansion::Arithmetic(self.over(&inside[..end]).expanding_text(None)?)))
    }

    pub fn part(&self, what: Expansion, start: usize, quoted: bool) -> Part {
        let source = self.since(start);
        let source = &source[..source.floor_char_boundary(MAX_WRITTEN_BYTES)];
        if !self.has_holes() {
            return Part::Expansion { what: Rc::new(what), written: source.to_owned(), quoted };
        }
        let mut runs = Vec::new();
        self.push_text(&mut runs, source, true);
        let show = |run| match run {
            Part::Quoted(text) => Some(text),
            Part::Open(text) => Some(Text::written(&text)),
            _ => None,
        };
        Part::Expansion { what: Rc::new(what), written: runs.into_iter().filter_map(show).collect(), quoted }
    }

    pub fn take_until_unescaped(&mut self, end: char) -> &'a str {
        let mut escaped = false;
        self.take_until(|c| {
            let ends = c == end && !escaped;
            escaped = c == '\\' && !escaped;
            ends
        })
    }

    /// None for a `$` that is only a character.
    fn dollar(&mut self, quoted: bool) -> Result<Option<Expansion>> {
        self.take(1);
        // Bash joins continued lines before it looks at what follows the `$`.
        let joined = self.rest().trim_start_matches("\\\n");
        if !self.is_zsh() && (joined.starts_with(['(', '{']) || name_length(joined) > 0) {
            self.take(self.rest().len() - joined.len());
        }
        if let Some(arithmetic) = self.arithmetic()? {
            Ok(Some(arithmetic))
        } else if self.eat("(") {
            Ok(Some(Expansion::Command(parser::script(self, ")")?)))
        } else if !quoted && self.eat("[") {
            // This is the old form of arithmetic. Within quotes it cannot change where the word ends.
            let mut parts = Vec::new();
            self.add_bracketed(&mut parts)?;
            Ok(Some(Expansion::Arithmetic(parts)))
        } else if self.eat("{|") {
            Ok(Some(Expansion::Reply(parser::script(self, "}")?)))
        } else if self.eat_any(&["{ ", "{\t", "{\n"]).is_some() {
            // Zsh has this form only from 5.10 on.
            self.note_slip(true);
            Ok(Some(Expansion::SharedCommand(parser::script(self, "}")?)))
        } else if self.eat("{") {
            if self.is_zsh() || (self.dialect() == Dialect::Either && self.at_zsh_parameter()) {
                return Ok(Some(Expansion::Zsh(self.braced_zsh_parameter(quoted)?)));
            }
            Ok(Some(Expansion::Parameter(self.braced_parameter(quoted)?)))
        } else if self.is_zsh() {
            Ok(self.unbraced_zsh_parameter(quoted)?.map(Expansion::Zsh))
        } else {
            let name = self.parameter_name(1).to_owned();
            Ok((!name.is_empty()).then(|| Expansion::Parameter(Parameter { name, ..Parameter::default() })))
        }
    }

    pub fn parameter_name(&mut self, max_digits: usize) -> &'a str {
        let rest = self.rest();
        let digits = rest.bytes().take(max_digits).take_while(u8::is_ascii_digit).count();
        let special = usize::from(rest.starts_with(['@', '*', '#', '?', '-', '$', '!']));
        self.take(name_length(rest).max(digits).max(special))
    }

    fn braced_parameter(&mut self, quoted: bool) -> Result<Parameter> {
        let name = if self.rest().starts_with("$(") { "" } else { self.parameter_name(usize::MAX) };
        let mut parameter = Parameter { name: name.to_owned(), ..Parameter::default() };
        if let Some(after) = self.rest().strip_prefix('[')
            && let Some(length) = after.find(|c| !matches!(c, '0'..='9' | '@' | '*'))
            && after[length..].starts_with(']')
        {
            parameter.index = Some(after[..length].to_owned());
            self.take(length + 2);
        }
        match self.eat_any(&OPERATORS) {
            Some(operator) => parameter.operator = operator,
            None if self.peek() == Some('}') => {}
            None => parameter.name.clear(),
        }
        if parameter.operator.starts_with('/') {
            parameter.operands.push(self.operand(&['/', '}'], quoted)?);
            self.eat("/");
        }
        parameter.operands.push(self.operand(&['}'], quoted)?);
        self.close("}")?;
        Ok(parameter)
    }

    fn backquoted(&mut self, quoted: bool) -> Result<Expansion> {
        let mut source = String::new();
        let mut chars = self.take_until_unescaped('`').chars().peekable();
        self.close("`")?;
        while let Some(c) = chars.next() {
            let escaped =
                chars.next_if(|next| c == '\\' && (matches!(next, '$' | '`' | '\\') || quoted && *next == '"'));
            source.push(escaped.unwrap_or(c));
        }
        parser::backquoted(&mut self.over(&source))
    }
}
