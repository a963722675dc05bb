//! Follows the expressions in inline code from first to last, keeping the values of variables.
//! Whatever it does not understand, it steps over.

use std::collections::HashMap;

use super::Language::{self, JavaScript, Perl, Php, Python, Ruby};
use super::calls::{Calls, module};
use super::tokens::{Piece, Token, tokens};
use super::value::{Arguments, Value};
use crate::programs::Effects;

/// Deeper brackets are stepped over.
const MAX_NESTING: usize = 48;
/// Once this much has been copied out of variables, they count as unknown: `x = x + x` doubles with each line.
const MAX_COPIED_BYTES: usize = 4 << 20;

const KEYWORDS: &[&str] = &[
    "await", "new", "const", "let", "var", "my", "our", "return", "if", "unless", "else", "elif", "while", "and", "or",
    "not", "in", "of", "do", "then", "with", "print", "puts", "echo", "say",
];
const HOME: &[&str] = &["process.env.HOME", "os.environ.HOME", "ENV.HOME", "$ENV.HOME", "$_SERVER.HOME", "Dir.home"];

pub fn read(language: Language, source: &str) -> Effects {
    let calls = Calls::new(language);
    let mut reader = Reader { language, ahead: Vec::new(), variables: HashMap::new(), copied: 0, depth: 0, calls };
    reader.code(source);
    reader.calls.effects
}

struct Reader<'a> {
    language: Language,
    /// The tokens yet to be read, the next one last.
    ahead: Vec<Token<'a>>,
    variables: HashMap<&'a str, Value>,
    copied: usize,
    depth: usize,
    calls: Calls,
}

impl<'a> Reader<'a> {
    /// Reads a whole text, and gives its value if it is one expression.
    fn code(&mut self, source: &'a str) -> Value {
        let mut ahead = tokens(self.language, source);
        ahead.reverse();
        let outer = std::mem::replace(&mut self.ahead, ahead);
        let value = self.group(None).positional.pop();
        self.ahead = outer;
        value.unwrap_or_default()
    }

    fn eat(&mut self, token: &Token<'a>) -> bool {
        self.ahead.pop_if(|next| next == token).is_some()
    }

    fn eat_name(&mut self) -> Option<&'a str> {
        let &Token::Name(name) = self.ahead.last()? else { return None };
        self.ahead.pop();
        Some(name)
    }

    /// Reads statements or arguments up to the closing bracket.
    fn group(&mut self, close: Option<char>) -> Arguments {
        let mut group = Arguments::default();
        if self.depth >= MAX_NESTING {
            return group;
        }
        self.depth += 1;
        // An argument's value is known only if it is a single expression.
        let mut parts = Vec::new();
        let mut key = None;
        loop {
            let ends = self.ahead.is_empty() || close.is_some_and(|close| self.eat(&Token::Mark(close)));
            if ends || self.eat(&Token::Mark(',')) {
                let single = parts.len() == 1;
                if let Some(value) = parts.drain(..).next().map(|value| if single { value } else { Value::Unknown }) {
                    match key.take() {
                        Some(key) => group.named.push((key, value)),
                        None => group.positional.push(value),
                    }
                }
                if ends {
                    break;
                }
            } else if let Some(name) = self.key(close) {
                key = Some(name.to_owned());
            } else if self.eat(&Token::Mark('{')) {
                group.named.append(&mut self.group(Some('}')).named);
            } else if !self.eat(&Token::Mark(';')) && !self.binding() {
                parts.extend(self.expression());
            }
        }
        self.depth -= 1;
        group
    }

    /// The name of a keyword argument or of an object's field.
    fn key(&mut self, close: Option<char>) -> Option<&'a str> {
        let mark = if self.language == Python { '=' } else { ':' };
        let [.., Token::Mark(found), Token::Name(name)] = self.ahead[..] else { return None };
        (found == mark && close.is_some()).then(|| {
            self.ahead.truncate(self.ahead.len() - 2);
            name
        })
    }

    /// Reads an assignment, a loop's head or an import, if one is next.
    fn binding(&mut self) -> bool {
        use Token::{Concatenate, Mark, Name, Text};
        let (name, value) = match self.ahead[..] {
            [.., Mark('='), Name(name)] => (name, self.value_after(2)),
            [.., Mark('='), Concatenate | Mark('/'), Name(name)] => {
                self.value_after(3);
                (name, Value::Unknown)
            }
            [.., Name("in"), Name(name), Name("for")] | [.., Name("of"), Name(name), Name("const" | "let" | "var")] => {
                match self.value_after(3) {
                    Value::List(words) => (name, Value::Each(words)),
                    Value::Text(pattern) if pattern.glob => (name, Value::Text(pattern)),
                    _ => (name, Value::Unknown),
                }
            }
            [.., Text(_), Name("from"), Name(name)] if self.language == JavaScript => {
                (name, module(&self.value_after(2)))
            }
            [.., Name("from" | "import")] if self.language == Python => return self.python_import(),
            _ => return false,
        };
        self.variables.insert(name, value);
        true
    }

    fn value_after(&mut self, skipped: usize) -> Value {
        self.ahead.truncate(self.ahead.len() - skipped);
        self.expression().unwrap_or_default()
    }

    fn python_import(&mut self) -> bool {
        let from = self.eat(&Token::Name("from")).then(|| self.dotted_name());
        if !self.eat(&Token::Name("import")) {
            return true;
        }
        self.eat(&Token::Mark('('));
        while let Some(&Token::Name(first)) = self.ahead.last() {
            let name = self.dotted_name();
            let alias = self.eat(&Token::Name("as")).then(|| self.eat_name()).flatten();
            if self.can_copy(from.as_ref().map_or(0, String::len)) && (from.is_some() || alias.is_some()) {
                let full = from.as_ref().map_or_else(|| name.clone(), |from| format!("{from}.{name}"));
                self.variables.insert(alias.unwrap_or(first), Value::Name(full));
            }
            if !self.eat(&Token::Mark(',')) {
                break;
            }
        }
        true
    }

    fn dotted_name(&mut self) -> String {
        let mut parts = Vec::from_iter(self.eat_name());
        while self.eat(&Token::Member) {
            parts.extend(self.eat_name());
        }
        parts.join(".")
    }

    fn can_copy(&mut self, bytes: usize) -> bool {
        self.copied += bytes;
        self.copied < MAX_COPIED_BYTES
    }

    /// Takes at least one token, if there is any. None for a keyword, which has no value.
    fn expression(&mut self) -> Option<Value> {
        let mut value = self.operand()?;
        loop {
            if self.eat(&Token::Concatenate) {
                value = value.concatenate(self.operand().unwrap_or_default());
            } else if self.eat(&Token::Mark('/')) {
                value = value.join(self.operand().unwrap_or_default());
            } else if self.language == Python
                && value.as_str().is_some()
                && matches!(self.ahead.last(), Some(Token::Text(_)))
            {
                value = value.concatenate(self.operand().unwrap_or_default());
            } else {
                return Some(value);
            }
        }
    }

    fn operand(&mut self) -> Option<Value> {
        while self.eat(&Token::Name("await")) || self.eat(&Token::Name("new")) {}
        let value = match self.ahead.pop()? {
            Token::Name(name) if KEYWORDS.contains(&name) => return None,
            // The name in a definition is not a call.
            Token::Name("def" | "function" | "sub") => return self.eat_name().and(None),
            Token::Name(name) => self.variable(name),
            Token::Text(pieces) => self.string(pieces),
            Token::Command(pieces) => {
                let script = self.string(pieces);
                self.calls.call("system", Arguments { positional: vec![script], named: Vec::new() })
            }
            Token::Mark('(') => match self.group(Some(')')).positional {
                mut items if items.len() == 1 => items.remove(0),
                items => list(items),
            },
            Token::Mark('[') => list(self.group(Some(']')).positional),
            Token::Regex => Value::Unknown,
            _ => return Some(Value::Unknown),
        };
        Some(self.chain(value))
    }

    fn variable(&mut self, name: &str) -> Value {
        match self.variables.get(name) {
            None => Value::Name(name.to_owned()),
            Some(_) if self.copied >= MAX_COPIED_BYTES => Value::Unknown,
            Some(value) => {
                self.copied += value.size();
                value.clone()
            }
        }
    }

    fn string(&mut self, pieces: Vec<Piece<'a>>) -> Value {
        pieces.into_iter().fold(Value::text(""), |text, piece| match piece {
            Piece::Plain(plain) => text.concatenate(Value::text(&plain)),
            Piece::Code(code) if self.depth < MAX_NESTING / 4 => text.concatenate(self.code(code)),
            Piece::Code(_) => text.concatenate(Value::Unknown),
        })
    }

    /// Reads the members, calls and subscripts that follow a value.
    fn chain(&mut self, mut value: Value) -> Value {
        loop {
            if matches!(&value, Value::Name(name) if HOME.contains(&name.as_str())) {
                value = Value::text("~");
            }
            value = if self.eat(&Token::Member) {
                let member = self.eat_name().unwrap_or_default();
                match value {
                    Value::Name(name) => Value::Name(name + "." + member),
                    receiver => {
                        let arguments = self.arguments().unwrap_or_default();
                        self.calls.method(receiver, member, arguments)
                    }
                }
            } else if self.eat(&Token::Mark('[')) {
                let key = self.group(Some(']'));
                match (value, key.at(0).as_str()) {
                    (Value::Name(name), Some(key)) => Value::Name(name + "." + key),
                    _ => Value::Unknown,
                }
            } else if let Value::Name(name) = &value
                && let Some(arguments) = self.arguments()
            {
                self.calls.call(name, arguments)
            } else if matches!(&value, Value::Name(name) if name == "$ENV") && self.eat(&Token::Mark('{')) {
                match self.group(Some('}')).at(0) {
                    Value::Name(key) => Value::Name(format!("$ENV.{key}")),
                    _ => Value::Unknown,
                }
            } else {
                return value;
            };
        }
    }

    fn arguments(&mut self) -> Option<Arguments> {
        if self.eat(&Token::Mark('(')) {
            return Some(self.group(Some(')')));
        }
        // Ruby and Perl need no brackets.
        let starts_argument = match self.ahead.last()? {
            Token::Text(_) => true,
            Token::Name(handle) if self.language == Perl && handle.starts_with(char::is_uppercase) => true,
            Token::Name(name) => *name == "my" || name.starts_with('$') || self.variables.contains_key(name),
            _ => false,
        };
        if !matches!(self.language, Ruby | Perl | Php) || !starts_argument || self.depth >= MAX_NESTING {
            return None;
        }
        self.depth += 1;
        self.eat(&Token::Name("my"));
        let mut positional = Vec::from_iter(self.expression());
        while self.eat(&Token::Mark(',')) {
            positional.extend(self.expression());
        }
        self.depth -= 1;
        Some(Arguments { positional, named: Vec::new() })
    }
}

fn list(items: Vec<Value>) -> Value {
    Value::List(items.into_iter().map(Value::into_word).collect())
}
