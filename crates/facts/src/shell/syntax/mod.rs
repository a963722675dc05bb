//! Parses shell text by the grammar of bash or zsh, with recursive descent.
//!
//! What a character means in shell text depends on where it stands, so there is no separate list of tokens. A `Cursor`
//! reads words, and a `Parser` reads the commands that they make up. Neither goes back over a command that it has read,
//! so the time is linear, and every recursion counts towards `MAX_DEPTH`.

mod commands;
mod compounds;
mod conditions;
mod cursor;
pub mod escapes;
mod expansions;
mod here_documents;
mod parser;
mod redirects;
mod tree;
mod words;
pub mod zsh;

use super::limits::Budget;
use super::text::{Kind, Text};
pub use cursor::{Cursor, Shared, hole_index, hole_mark, missing};
pub use tree::{
    Arm, Branch, Chain, Command, Compound, Expansion, Form, Link, List, Operator, Parameter, Part, Pipeline, Redirect,
    Simple, Target, Word,
};

/// The shell that a text is meant for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Dialect {
    /// Also `sh` and its kin.
    #[default]
    Bash,
    Zsh,
    /// It is not known which. The text is read as bash reads it, but a parameter that only zsh can expand is worked out.
    Either,
}

#[derive(Default)]
pub struct Parsed {
    /// After an error, it holds the chains that came before it.
    pub script: List,
    pub error: Option<Error>,
    /// How many of the chains are on lines that were read to their end.
    pub on_whole_lines: usize,
    /// It has something that zsh accepts and that is most likely a mistake, such as a loop with no body.
    pub has_slip: bool,
}

/// Why a text was not parsed. Each kind holds the cause, in words for the user.
#[derive(Debug)]
pub enum Error {
    /// The text is no valid script. The words go on from "syntax error".
    Syntax(String),
    /// The text may be valid, but it is past one of the limits.
    Limit(String),
}

impl From<Error> for String {
    fn from(error: Error) -> Self {
        match error {
            Error::Syntax(cause) => format!("{SYNTAX_ERROR}{cause}"),
            Error::Limit(cause) => cause,
        }
    }
}

const SYNTAX_ERROR: &str = "syntax error";

/// Whether this cause of a failure is a mistake in the text, and not one of the limits.
pub fn is_syntax_error(cause: &str) -> bool {
    cause.starts_with(SYNTAX_ERROR)
}

type Result<T> = std::result::Result<T, Error>;

/// `depth` is how deeply the text is nested already.
pub fn parse(text: &Text, dialect: Dialect, depth: usize, budget: &mut Budget) -> Parsed {
    let (source, holes) = match with_holes(text) {
        Ok(found) => found,
        Err(error) => return Parsed { error: Some(error), ..Parsed::default() },
    };
    let shared = Shared { dialect, ..Shared::default() };
    let mut parsed = parser::whole_script(&mut Cursor::new(&source, &holes, depth, &shared));
    parsed.has_slip = shared.has_slip.get();
    if let Err(cause) = budget.spend(2 * source.len() + 64 * shared.tokens.get()) {
        parsed.error.get_or_insert(Error::Limit(cause));
    }
    parsed
}

/// The text with a mark for each piece that is not literal, and those pieces.
fn with_holes(text: &Text) -> Result<(String, Vec<Text>)> {
    let mut source = String::new();
    let mut holes = Vec::new();
    for piece in &text.pieces {
        if piece.kind == Kind::Literal {
            // The shell skips zero bytes in a script.
            source.extend(piece.text.split('\0'));
        } else {
            source.push(cursor::hole_mark(holes.len())?);
            holes.push(Text::new(piece.kind, &piece.text).fed_by(text));
        }
    }
    Ok((source, holes))
}

/// The length of the variable name that `text` starts with.
pub fn name_length(text: &str) -> usize {
    if text.starts_with(|c: char| c.is_ascii_digit()) {
        return 0;
    }
    text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count()
}
