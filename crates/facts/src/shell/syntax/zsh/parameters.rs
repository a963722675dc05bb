//! Reads zsh's forms of a parameter: `$a[1]`, `$f:h`, `${=x}` and `${(f)"$(…)"}`.

use super::super::cursor::Cursor;
use super::super::expansions::OPERATORS;
use super::super::{Parameter, Part, Result, name_length};

/// These come before those of bash.
const OWN_OPERATORS: [&str; 1] = [":#"];
/// How far to look for the end of a list of flags, a subscript or a modifier.
const MAX_LOOKAHEAD: usize = 256;

#[derive(Default)]
pub struct ZshParameter {
    /// Those in brackets, and the signs `=`, `~`, `^`, `#` and `+`.
    pub flags: Vec<Flag>,
    /// What stands in place of a name, as in `${${f:t}%.*}`.
    pub inner: Option<Vec<Part>>,
    pub subscripts: Vec<Vec<Part>>,
    pub modifiers: Vec<Modifier>,
    /// The name and the operator, which work as in bash.
    pub plain: Parameter,
    pub quoted: bool,
}

pub struct Flag {
    pub letter: char,
    /// The `,` of `(s:,:)`.
    pub argument: String,
}

pub enum Modifier {
    /// As in `:h`, or in `:h2` with a count.
    Letter(char, usize),
    Replace {
        old: String,
        new: String,
        everywhere: bool,
    },
}

impl ZshParameter {
    /// Whether it splits or sorts its value, which zsh leaves out where only one word can result.
    pub fn regroups(&self) -> bool {
        self.flags.iter().any(|flag| "=f0suoO".contains(flag.letter))
    }

    pub fn has(&self, letter: char) -> bool {
        self.flags.iter().any(|flag| flag.letter == letter)
    }
}

impl<'a> Cursor<'a> {
    fn ahead(&self) -> &'a str {
        &self.rest()[..self.rest().floor_char_boundary(MAX_LOOKAHEAD)]
    }

    /// Whether the text after a `${` is of a form that bash refuses to expand.
    pub fn at_zsh_parameter(&self) -> bool {
        let after_sign = self.rest().strip_prefix(['=', '~', '^', '+']);
        after_sign.is_some_and(|rest| name_length(rest) > 0 || rest.starts_with('$'))
            || self.rest().starts_with("${")
            || flags(self.ahead()).is_some()
    }

    /// Reads what follows a `$` that has no brace after it. None if that is no parameter.
    pub fn unbraced_zsh_parameter(&mut self, quoted: bool) -> Result<Option<ZshParameter>> {
        let mut parameter = ZshParameter { quoted, ..ZshParameter::default() };
        let name = self.ahead().trim_start_matches(['=', '~', '^', '#', '+']);
        if name_length(name) > 0 || name.starts_with(|c: char| c.is_ascii_digit()) {
            parameter.flags.extend(self.take(self.ahead().len() - name.len()).chars().map(sign));
        }
        parameter.plain.name = self.parameter_name(usize::MAX).to_owned();
        if parameter.plain.name.is_empty() {
            return Ok(None);
        }
        // Outside quotes, each of these ends the word.
        self.add_subscripts(&mut parameter, if quoted { "\"\n" } else { "\"'\n \t;&|<>" })?;
        let (found, length) = modifiers(self.ahead(), false);
        parameter.modifiers = found;
        self.take(length);
        Ok(Some(parameter))
    }

    /// Reads from after the `${` through the `}`.
    pub fn braced_zsh_parameter(&mut self, quoted: bool) -> Result<ZshParameter> {
        let mut parameter = ZshParameter { quoted, ..ZshParameter::default() };
        if let Some((found, length)) = flags(self.ahead()) {
            parameter.flags = found;
            self.take(length);
        }
        while let Some(letter @ ('=' | '~' | '^' | '#' | '+')) = self.peek()
            && !self.rest().starts_with("#}")
            && parameter.flags.len() < MAX_LOOKAHEAD
        {
            self.take(1);
            parameter.flags.push(sign(letter));
        }
        if self.rest().starts_with("${") || self.rest().starts_with("$(") {
            self.expansion(parameter.inner.insert(Vec::new()), quoted)?;
        } else if self.eat("\"") {
            parameter.inner = Some(self.expanding_text(Some('"'))?);
            self.close("\"")?;
        } else {
            parameter.plain.name = self.parameter_name(usize::MAX).to_owned();
        }
        self.add_subscripts(&mut parameter, "\n")?;
        let (found, length) = modifiers(self.ahead(), true);
        if self.rest()[length..].starts_with('}') {
            parameter.modifiers = found;
            self.take(length);
        } else if let Some(operator) = self.eat_any(&OWN_OPERATORS).or_else(|| self.eat_any(&OPERATORS)) {
            parameter.plain.operator = operator;
        } else {
            // The form is not worked out.
            parameter.flags.push(sign('?'));
        }
        if parameter.plain.operator.starts_with('/') {
            parameter.plain.operands.push(self.zsh_operand(&['/', '}'], quoted)?);
            self.eat("/");
        }
        parameter.plain.operands.push(self.zsh_operand(&['}'], quoted)?);
        self.close("}")?;
        Ok(parameter)
    }

    fn add_subscripts(&mut self, parameter: &mut ZshParameter, stops: &str) -> Result<()> {
        while self.peek() == Some('[') {
            let mut open = 0;
            let end = self.ahead().find(|c| {
                open += i32::from(c == '[') - i32::from(c == ']');
                open == 0 || stops.contains(c)
            });
            let Some(end) = end.filter(|_| open == 0) else { break };
            self.count_token()?;
            let inside = &self.take(end + 1)[1..end];
            parameter.subscripts.push(self.over(inside).expanding_text(None)?);
        }
        Ok(())
    }
}

fn sign(letter: char) -> Flag {
    Flag { letter, argument: String::new() }
}

/// The flags in the brackets that `text` starts with, and their length.
fn flags(text: &str) -> Option<(Vec<Flag>, usize)> {
    let (mut rest, mut found) = (text.strip_prefix('(')?, Vec::new());
    loop {
        let letter = rest.chars().next().filter(|c| c.is_ascii_alphanumeric() || ")@#%~*-+".contains(*c))?;
        rest = &rest[1..];
        let mut argument = "";
        match letter {
            ')' => return Some((found, text.len() - rest.len())),
            's' | 'j' | 'g' | 'I' | 'Z' => (argument, rest) = delimited(rest)?,
            'l' | 'r' => {
                let opener = rest.chars().next()?;
                while rest.starts_with(opener) {
                    rest = delimited(rest)?.1;
                }
            }
            _ => {}
        }
        // In brackets, the signs mean other things, which are not worked out.
        let letter = if "#~+".contains(letter) { '?' } else { letter };
        found.push(Flag { letter, argument: argument.to_owned() });
    }
}

/// The text between the first character and its partner, and what follows that.
pub fn delimited(text: &str) -> Option<(&str, &str)> {
    let opener = text.chars().next()?;
    let pairs = [('(', ')'), ('[', ']'), ('{', '}'), ('<', '>')];
    let closer = pairs.iter().find(|pair| pair.0 == opener).map_or(opener, |pair| pair.1);
    text[opener.len_utf8()..].split_once(closer)
}

/// The modifiers that `text` starts with, and their length. Only in brackets can they have a count, or any text.
pub fn modifiers(text: &str, is_enclosed: bool) -> (Vec<Modifier>, usize) {
    let (mut rest, mut found) = (text, Vec::new());
    while let Some((modifier, after)) = rest.strip_prefix(':').and_then(|text| modifier(text, is_enclosed)) {
        found.push(modifier);
        rest = after;
    }
    (found, text.len() - rest.len())
}

fn modifier(text: &str, is_enclosed: bool) -> Option<(Modifier, &str)> {
    if let Some(rest) = text.strip_prefix("gs/").or(text.strip_prefix("s/")) {
        let is_plain = |c: char| c.is_alphanumeric() || "._-".contains(c) || (is_enclosed && " ,+@".contains(c));
        let (old, rest) = rest.split_at(rest.find(|c| !is_plain(c))?);
        let rest = rest.strip_prefix('/').filter(|_| !old.is_empty())?;
        let (new, rest) = rest.split_at(rest.find(|c| !is_plain(c)).unwrap_or(rest.len()));
        let replace = Modifier::Replace { old: old.into(), new: new.into(), everywhere: text.starts_with('g') };
        return Some((replace, rest.strip_prefix('/').unwrap_or(rest)));
    }
    let letter = text.chars().next().filter(|letter| "htreaAPluqQc".contains(*letter))?;
    let has_count = is_enclosed && matches!(letter, 'h' | 't');
    let digits = text[1..].bytes().take_while(|byte| has_count && byte.is_ascii_digit()).count();
    Some((Modifier::Letter(letter, text[1..=digits].parse().unwrap_or(0)), &text[1 + digits..]))
}
