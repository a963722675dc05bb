//! A PowerShell script, taken apart. Names of variables, members, types and operators are in lower case.

use std::rc::Rc;

#[derive(Debug, Default)]
pub struct Block {
    pub parameters: Vec<Parameter>,
    pub statements: Vec<Statement>,
}

#[derive(Debug)]
pub struct Parameter {
    pub name: String,
    pub is_switch: bool,
    /// It takes what is piped to the function.
    pub is_piped: bool,
    pub default: Option<Expression>,
}

#[derive(Debug)]
pub enum Statement {
    Pipeline(Vec<Stage>),
    /// Pipelines with `&&` or `||` between them.
    Chain {
        pipelines: Vec<Statement>,
        has_fallback: bool,
    },
    Background(Box<Statement>),
    Assignment {
        target: Expression,
        operator: &'static str,
        value: Box<Statement>,
    },
    If {
        branches: Vec<(Statement, Block)>,
        otherwise: Option<Block>,
    },
    ForEach {
        variable: String,
        values: Box<Statement>,
        body: Block,
    },
    /// `for`, `while` and `do`. The conditions include the step of a `for`.
    Loop {
        start: Option<Box<Statement>>,
        conditions: Vec<Statement>,
        body: Block,
    },
    Switch {
        subject: Expression,
        reads_file: bool,
        clauses: Vec<(Expression, Block)>,
    },
    Try {
        body: Block,
        handlers: Vec<Block>,
        finally: Option<Block>,
    },
    Function {
        name: String,
        body: Rc<Block>,
    },
    /// `return`, `exit`, `throw`, `break` or `continue`.
    Jump {
        keyword: String,
        value: Option<Box<Statement>>,
    },
    /// One of a function's parts, such as `process { … }`.
    Part(Block),
    /// Code that may run at any time: a trap, or what a class holds.
    Deferred(Vec<Block>),
}

#[derive(Debug)]
pub struct Stage {
    pub call: Call,
    pub redirects: Vec<Redirect>,
}

#[derive(Debug)]
pub enum Call {
    Expression(Expression),
    /// With `.` before it, a script block changes the caller's variables.
    Command {
        name: Expression,
        arguments: Vec<Argument>,
        is_sourced: bool,
    },
}

#[derive(Debug)]
pub enum Argument {
    /// With its dash, and with the value after a colon.
    Parameter(String, Option<Expression>),
    Value(Expression),
    Splat(String),
    /// What follows `--%`.
    Verbatim(String),
}

#[derive(Debug)]
pub struct Redirect {
    /// It takes the command's output, and not only its errors or warnings.
    pub takes_output: bool,
    pub appends: bool,
    pub target: Expression,
}

#[derive(Debug)]
pub enum Expression {
    Text(String),
    Number(String),
    /// A string with variables or commands in it.
    Template(Vec<Expression>),
    Variable(String),
    /// `(…)` or `$(…)`, with the start of what is in it.
    Group(Vec<Statement>, String),
    /// `@(…)` is a list of one group.
    List(Vec<Expression>),
    Table(Vec<(Expression, Statement)>),
    Block(Rc<Block>),
    Type(String),
    Cast(String, Box<Expression>),
    Unary(String, Box<Expression>),
    /// Operators of one precedence, from left to right.
    Binary(Box<Expression>, Vec<(String, Expression)>),
    /// `a ? b : c`.
    Choice(Box<[Expression; 3]>),
    Access(Box<Expression>, Vec<Step>),
}

#[derive(Debug)]
pub enum Step {
    Property(Expression),
    Method(Expression, Vec<Expression>),
    Index(Expression),
}

impl Statement {
    pub fn of(expression: Expression) -> Self {
        Self::Pipeline(vec![Stage { call: Call::Expression(expression), redirects: Vec::new() }])
    }

    /// The expression, if the statement is nothing more.
    pub fn expression(&self) -> Option<&Expression> {
        let Self::Pipeline(stages) = self else { return None };
        match &stages[..] {
            [Stage { call: Call::Expression(expression), redirects }] if redirects.is_empty() => Some(expression),
            _ => None,
        }
    }
}

impl Block {
    pub fn of(statements: Vec<Statement>) -> Self {
        Self { parameters: Vec::new(), statements }
    }
}
