//! The tree of a parsed script.

use std::cell::OnceCell;
use std::rc::Rc;

use super::super::text::Text;
use super::zsh::ZshParameter;

/// Commands that are separated by `;`, `&` or line breaks.
pub type List = Vec<Chain>;

/// Pipelines that are joined by `&&` and `||`.
pub struct Chain {
    pub first: Pipeline,
    pub links: Vec<Link>,
    pub background: bool,
}

pub enum Link {
    And(Pipeline),
    Or(Pipeline),
}

#[derive(Default)]
pub struct Pipeline {
    pub negated: bool,
    pub timed: bool,
    /// It is empty where `!` or `time` stands alone.
    pub commands: Vec<Command>,
}

pub enum Command {
    Simple(Simple),
    Compound(Compound),
    /// The body is shared, because it outlives the script that defines it.
    Function {
        name: Word,
        body: Rc<Compound>,
    },
    Coprocess(Box<Command>),
}

#[derive(Default)]
pub struct Simple {
    /// Only those before the program's name are here.
    pub assignments: Vec<Word>,
    pub words: Vec<Word>,
    pub redirects: Vec<Redirect>,
}

pub struct Compound {
    pub form: Form,
    pub redirects: Vec<Redirect>,
}

pub enum Form {
    Group(List),
    /// Zsh's `{ … } always { … }`, with the commands of both blocks.
    Always(List),
    Subshell(List),
    /// `[[ … ]]` or `(( … ))`, with all that it expands.
    Test(Vec<Part>),
    If {
        branches: Vec<Branch>,
        otherwise: Option<List>,
    },
    Case {
        subject: Word,
        arms: Vec<Arm>,
    },
    /// `for` or `select`. Without `in`, it goes through the arguments. Only zsh has several variables.
    For {
        variables: Vec<String>,
        values: Option<Vec<Word>>,
        body: List,
    },
    Repeat {
        count: Word,
        body: List,
    },
    /// `for (( … ))`.
    ArithmeticFor {
        header: Vec<Part>,
        has_condition: bool,
        body: List,
    },
    While {
        until: bool,
        condition: List,
        body: List,
    },
}

pub struct Branch {
    pub condition: List,
    pub body: List,
}

pub struct Arm {
    pub patterns: Vec<Word>,
    pub body: List,
    /// It ends with `;&` or `;;&`, so a later arm may run as well.
    pub falls_through: bool,
}

pub struct Redirect {
    pub descriptor: Option<u32>,
    pub target: Target,
}

pub enum Target {
    File(Operator, Vec<Part>),
    HereString(Vec<Part>),
    /// The body is filled in at the end of the line. It stays unset if the script ends first.
    HereDocument(Rc<OnceCell<Vec<Part>>>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Operator {
    Read,
    /// `>`, `>|` or `&>`.
    Write,
    /// `>>` or `&>>`.
    Append,
    ReadAndWrite,
    DuplicateInput,
    DuplicateOutput,
}

pub struct Word {
    pub parts: Vec<Part>,
    /// The first part is `name=` or `name+=`, and the others are the value. Or the first part starts with `name[`.
    pub is_assignment: bool,
}

#[derive(Clone)]
pub enum Part {
    Bare(String),
    Quoted(String),
    /// It holds what follows the `~`: a user's name, `+`, `-` or nothing.
    Tilde(String),
    /// This was already a pattern, or unknown, in the text that was parsed.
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
    Zsh(ZshParameter),
    /// `$(…)` or backquotes.
    Command(List),
    /// `${ …; }`, which runs in the current shell.
    SharedCommand(List),
    /// `${| …; }`, which runs in the current shell and stands for what it leaves in `REPLY`.
    Reply(List),
    /// `<(…)`, `>(…)` or zsh's `=(…)`.
    Process(List),
    Arithmetic(Vec<Part>),
    /// A syntax fault in backquotes or a here-document, with the commands before it. Bash finds such a fault only when
    /// it expands the text, and then goes on with the script.
    Faulty(List),
}

#[derive(Default)]
pub struct Parameter {
    /// It is empty for a form that is not worked out, such as `${#x}`.
    pub name: String,
    pub index: Option<String>,
    pub operator: &'static str,
    pub operands: Vec<Vec<Part>>,
}

impl Chain {
    pub fn pipelines(&self) -> impl Iterator<Item = &Pipeline> {
        let linked = self.links.iter().map(|(Link::And(pipeline) | Link::Or(pipeline))| pipeline);
        std::iter::once(&self.first).chain(linked)
    }
}

impl Simple {
    /// The program's name, if it has no quotes or expansions.
    pub fn name(&self) -> Option<&str> {
        self.words.first()?.bare()
    }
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
