//! Shell text to a tree. The grammar is brush-parser's, but the tokens are cut here.
//!
//! Its own tokenizer recurses without a bound, so something has to follow quotes, substitutions and here-documents
//! before it does. It also misreads everyday text, such as `cat <<EOF > "${dir}/a"` or a commit message with a bracket
//! in `"$(cat <<'EOF' …)"`. So the grammar gets only keywords, operators and a stand-in for each word, whose position
//! leads back to the word as `words` read it.

mod cursor;
pub mod escapes;
mod expansions;
mod here_documents;
mod keywords;
mod tokens;
mod words;

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use brush_parser::ast;

use super::Result;
use super::limits::Budget;
use super::text::{Kind, Text};
use cursor::Cursor;

#[derive(Default)]
pub struct Script {
    pub lists: Vec<ast::CompoundList>,
    /// By where they start.
    words: BTreeMap<usize, Word>,
    function_bodies: RefCell<BTreeMap<usize, Rc<ast::FunctionBody>>>,
}

#[derive(Default)]
pub struct Word {
    pub parts: Vec<Part>,
    pub role: Role,
}

#[derive(Default, PartialEq)]
pub enum Role {
    #[default]
    Plain,
    /// The first part is `name=` or `name+=`, and the others are the value. Or it starts with `name[`.
    Assignment,
    /// A whole `[[ … ]]` or `(( … ))`, which starts no program.
    Test,
}

#[derive(Clone)]
pub enum Part {
    Bare(String),
    Quoted(String),
    /// With what follows the `~`: a user's name, `+`, `-` or nothing.
    Tilde(String),
    /// What was already a pattern, or unknown, in the text that was parsed.
    Open(Text),
    Expansion {
        what: Rc<Expansion>,
        written: String,
        quoted: bool,
    },
    Array(Rc<[Vec<Part>]>),
}

pub enum Expansion {
    Parameter(Parameter),
    Command(Rc<Script>),
    /// `<(…)` or `>(…)`.
    Process(Rc<Script>),
    Arithmetic(Vec<Part>),
}

#[derive(Default)]
pub struct Parameter {
    /// Empty for a form that is not worked out, such as `${#x}`.
    pub name: String,
    pub index: Option<String>,
    pub operator: &'static str,
    pub operands: Vec<Vec<Part>>,
}

/// `depth` is how deeply the text is nested already.
pub fn parse(text: &Text, depth: usize, budget: &mut Budget) -> Result<Rc<Script>> {
    let mut source = String::new();
    let mut holes = Vec::new();
    for piece in &text.pieces {
        if piece.kind == Kind::Literal {
            // The shell skips these in a script.
            source.extend(piece.text.split('\0'));
        } else {
            source.push(cursor::hole_mark(holes.len())?);
            holes.push(Text::new(piece.kind, &piece.text).fed_by(text));
        }
    }
    let token_count = Cell::new(0);
    let script = tokens::script(&mut Cursor::new(&source, &holes, depth, &token_count), false)?;
    budget.spend(2 * source.len() + 64 * token_count.get())?;
    Ok(script)
}

impl Script {
    pub fn word(&self, stand_in: &ast::Word) -> Result<&Word> {
        self.words.get(&position(stand_in)).ok_or_else(|| format!("syntax error near `{}`", stand_in.value))
    }

    /// A function's body outlives the walk of its definition. It is copied once, however often it is defined.
    pub fn body_of(&self, function: &ast::FunctionDefinition) -> Rc<ast::FunctionBody> {
        let mut bodies = self.function_bodies.borrow_mut();
        bodies.entry(position(&function.fname)).or_insert_with(|| Rc::new(function.body.clone())).clone()
    }
}

fn position(stand_in: &ast::Word) -> usize {
    stand_in.loc.as_ref().map_or(usize::MAX, |span| span.start.index)
}

impl Word {
    /// Its text, if it has no quotes or expansions.
    pub fn bare(&self) -> Option<&str> {
        match &self.parts[..] {
            [Part::Bare(text)] => Some(text),
            _ => None,
        }
    }
}

/// The length of the variable name that `text` starts with.
pub fn name_length(text: &str) -> usize {
    if text.starts_with(|c: char| c.is_ascii_digit()) {
        return 0;
    }
    text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count()
}
