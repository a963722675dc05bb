//! Parses PowerShell, with recursive descent.
//!
//! PowerShell reads a command's arguments by other rules than an expression, so there is no separate list of tokens.
//! The parser never goes back over anything but blanks, and every recursion counts towards `MAX_DEPTH`. A long run of
//! operators or members becomes one flat node, so the tree is no deeper than that either.

mod commands;
mod definitions;
mod expressions;
mod operands;
mod parser;
mod statements;
mod strings;
mod tree;

use crate::shell::limits::Budget;
use crate::shell::syntax::{Cursor, Error, Shared};
use parser::Parser;
pub use tree::{Argument, Block, Call, Expression, Parameter, Redirect, Stage, Statement, Step};

type Result<T> = std::result::Result<T, Error>;

/// `depth` is how deeply the text is nested already.
pub fn parse(source: &str, depth: usize, budget: &mut Budget) -> Result<Block> {
    let shared = Shared::default();
    let script = Parser { cursor: Cursor::new(source, &[], depth, &shared) }.body(None)?;
    budget.spend(2 * source.len() + 64 * shared.tokens.get()).map_err(Error::Limit)?;
    Ok(script)
}
