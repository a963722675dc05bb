//! Splits code into tokens, so that what is only in a string, a regex or a comment is not taken for a call.

use super::Language::{self, JavaScript, Perl, Php, Python, Ruby};

#[derive(Clone, Debug, PartialEq)]
pub enum Token<'a> {
    /// A name, keyword or number.
    Name(&'a str),
    Text(Vec<Piece<'a>>),
    /// A shell command in backticks.
    Command(Vec<Piece<'a>>),
    Regex,
    /// `.`, `::` or `->` before a member's name.
    Member,
    Concatenate,
    Mark(char),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Piece<'a> {
    Plain(String),
    /// Code whose value goes into the string.
    Code(&'a str),
}

pub fn tokens(language: Language, source: &str) -> Vec<Token<'_>> {
    let mut lexer = Lexer { language, rest: source, tokens: Vec::new() };
    while let Some(first) = lexer.rest.chars().next() {
        let token = lexer.token(first);
        lexer.tokens.extend(token);
    }
    lexer.tokens
}

struct Lexer<'a> {
    language: Language,
    rest: &'a str,
    tokens: Vec<Token<'a>>,
}

fn is_name_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

impl<'a> Lexer<'a> {
    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).inspect(|rest| self.rest = rest).is_some()
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        self.take(self.rest.find(|c| !wanted(c)).unwrap_or(self.rest.len()))
    }

    fn next_char(&mut self) -> Option<char> {
        let c = self.rest.chars().next()?;
        self.take(c.len_utf8());
        Some(c)
    }

    fn token(&mut self, first: char) -> Option<Token<'a>> {
        let language = self.language;
        let has_c_comments = matches!(language, JavaScript | Php);
        if first.is_whitespace() {
            // A line break ends a statement, unless a chain of calls goes on.
            let breaks = self.take_while(char::is_whitespace).contains('\n') && !self.rest.starts_with(['.', '+']);
            return breaks.then_some(Token::Mark(';'));
        }
        if (first == '#' && language != JavaScript) || (has_c_comments && self.rest.starts_with("//")) {
            self.take_while(|c| c != '\n');
            return None;
        }
        if has_c_comments && self.eat("/*") {
            self.rest = self.rest.split_once("*/").map_or("", |(_, rest)| rest);
            return None;
        }
        if self.eat("\\\n") || self.eat("\\\r\n") || (language == Perl && self.eat("$#")) {
            return None;
        }
        if is_name_char(first) {
            let name = self.take_while(is_name_char);
            return Some(self.prefixed(name).unwrap_or(Token::Name(name)));
        }
        if self.eat("::") || self.eat("?.") || (matches!(language, Perl | Php) && self.eat("->")) {
            return Some(Token::Member);
        }
        if self.eat("==") || self.eat("=>") || self.eat("=~") {
            return Some(Token::Mark('~'));
        }
        Some(match first {
            '\'' | '"' => Token::Text(self.string(first == '"' && matches!(language, Ruby | Perl | Php), false)),
            '`' if language == JavaScript => Token::Text(self.string(true, false)),
            '`' if language != Python => Token::Command(self.string(true, false)),
            _ => match self.next_char()? {
                '/' if !matches!(language, Python | Php) && !self.follows_operand() => self.regex('/', 1),
                '.' if matches!(language, Perl | Php) => Token::Concatenate,
                '.' => Token::Member,
                '+' => Token::Concatenate,
                mark => Token::Mark(mark),
            },
        })
    }

    fn follows_operand(&self) -> bool {
        match self.tokens.last() {
            Some(Token::Name(name)) => {
                !matches!(*name, "if" | "unless" | "return" | "and" | "or" | "not" | "split" | "while")
            }
            Some(Token::Text(_) | Token::Mark(')' | ']' | '}')) => true,
            _ => false,
        }
    }

    /// A literal that starts like a name: Python's `f"…"`, Perl's `s/…/…/`.
    fn prefixed(&mut self, name: &str) -> Option<Token<'a>> {
        let next = self.rest.chars().next()?;
        match (self.language, name) {
            (Python, _) if "'\"".contains(next) && name.len() <= 2 && name.chars().all(|c| "rbfuRBFU".contains(c)) => {
                Some(Token::Text(self.string(name.contains(['f', 'F']), name.contains(['r', 'R']))))
            }
            (Perl, "s" | "tr" | "y" | "m" | "qr" | "q" | "qq" | "qw") if "/|#!{(,:@~".contains(next) => {
                self.next_char();
                Some(self.regex(next, if matches!(name, "s" | "tr" | "y") { 2 } else { 1 }))
            }
            _ => None,
        }
    }

    fn regex(&mut self, open: char, sections: usize) -> Token<'a> {
        let close = match open {
            '{' => '}',
            '(' => ')',
            same => same,
        };
        for _ in 0..sections {
            while let Some(c) = self.next_char().filter(|&c| c != close && (c != '\n' || self.language == Perl)) {
                if c == '\\' {
                    self.next_char();
                }
            }
        }
        Token::Regex
    }

    /// Reads a string from its opening quote.
    fn string(&mut self, interpolates: bool, raw: bool) -> Vec<Piece<'a>> {
        let triple = self.language == Python && (self.rest.starts_with("'''") || self.rest.starts_with("\"\"\""));
        let quote = self.take(if triple { 3 } else { 1 });
        let mut pieces = Vec::new();
        let mut plain = String::new();
        while !self.eat(quote) {
            if interpolates && self.language == Python && self.eat("{{") {
                plain.push('{');
            } else if interpolates && self.language == Python && self.eat("}}") {
                plain.push('}');
            } else if let Some(code) = interpolates.then(|| self.interpolation()).flatten() {
                pieces.extend([Piece::Plain(std::mem::take(&mut plain)), Piece::Code(code)]);
            } else {
                match self.next_char() {
                    None => break,
                    Some('\\') => match self.next_char() {
                        Some('n') if !raw => plain.push('\n'),
                        Some('t') if !raw => plain.push('\t'),
                        Some('\n') if !raw => {}
                        Some(c @ ('\\' | '\'' | '"' | '`' | '$')) if !raw => plain.push(c),
                        other => plain.extend(['\\'].into_iter().chain(other)),
                    },
                    Some(c) => plain.push(c),
                }
            }
        }
        pieces.push(Piece::Plain(plain));
        pieces
    }

    fn interpolation(&mut self) -> Option<&'a str> {
        let opener = match self.language {
            Python => "{",
            JavaScript => "${",
            Ruby => "#{",
            Perl | Php if self.rest.starts_with("$ENV{HOME}") => return Some(self.take("$ENV{HOME}".len())),
            Perl | Php => return self.rest.starts_with('$').then(|| self.take_while(is_name_char)),
        };
        if !self.eat(opener) {
            return None;
        }
        let mut depth = 1;
        let end = self.rest.find(|c| {
            depth += i64::from(c == '{') - i64::from(c == '}');
            depth == 0
        });
        let code = self.take(end.unwrap_or(self.rest.len()));
        self.eat("}");
        Some(code)
    }
}
