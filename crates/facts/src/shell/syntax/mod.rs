//! Parses shell text by bash's grammar, with recursive descent.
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

use std::cell::Cell;

use super::limits::Budget;
use super::text::{Kind, Text};
use cursor::Cursor;
pub use tree::{
    Arm, Branch, Chain, Command, Compound, Expansion, Form, Link, List, Operator, Parameter, Part, Pipeline, Redirect,
    Simple, Target, Word,
};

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
pub fn parse(text: &Text, depth: usize, budget: &mut Budget) -> Result<List> {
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
    let token_count = Cell::new(0);
    let script = parser::script(&mut Cursor::new(&source, &holes, depth, &token_count), None)?;
    budget.spend(2 * source.len() + 64 * token_count.get()).map_err(Error::Limit)?;
    Ok(script)
}

/// The length of the variable name that `text` starts with.
pub fn name_length(text: &str) -> usize {
    if text.starts_with(|c: char| c.is_ascii_digit()) {
        return 0;
    }
    text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count()
}
