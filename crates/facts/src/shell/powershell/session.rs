//! What is known of one PowerShell at one point of its script.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::syntax::{self, Block};
use super::value::{self, Values};
use crate::Word;
use crate::shell::Result;
use crate::shell::limits::Budget;
use crate::shell::state::Shell;
use crate::shell::text::Text;
use crate::shell::walker::Walker;
use crate::shell::windows::Holes;

pub type Variables = Rc<BTreeMap<String, Rc<Values>>>;

pub struct Session<'w, 'a> {
    /// It keeps the working folder and the environment.
    pub walker: &'w mut Walker<'a>,
    pub variables: Variables,
    /// The variables that hold a list, which one item alone does not show.
    pub lists: BTreeSet<String>,
    /// The variables of its callers that the present function has changed.
    pub changed_outside: BTreeSet<String>,
    /// The commands that are still reading a file, since their pipeline has not ended.
    pub readers: Vec<u32>,
    pub functions: BTreeMap<String, Rc<Block>>,
    /// The functions that have been called and have not returned.
    pub calls: Vec<String>,
    pub holes: Holes,
    /// .NET counts relative paths from here, whatever `Set-Location` has done since.
    pub start: Rc<Word>,
}

/// All that a branch may change.
#[derive(Clone)]
pub struct State {
    pub shell: Shell,
    pub variables: Variables,
}

impl<'w, 'a> Session<'w, 'a> {
    pub fn new(walker: &'w mut Walker<'a>) -> Self {
        let start = walker.shell.cwd.clone();
        Self {
            walker,
            variables: Rc::default(),
            lists: BTreeSet::new(),
            changed_outside: BTreeSet::new(),
            readers: Vec::new(),
            functions: BTreeMap::new(),
            calls: Vec::new(),
            holes: Holes::default(),
            start,
        }
    }

    pub fn parse(&mut self, source: &Text) -> Result<Block> {
        self.walker.facts.complete &= source.is_complete();
        let marked = self.holes.mark(source)?;
        Ok(syntax::parse(&marked, self.walker.depth, &mut self.walker.budget)?)
    }

    /// All recursion goes through here, so that the stack is bounded.
    pub fn nested<T>(&mut self, walk: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.walker.descend()?;
        let result = walk(self);
        self.walker.depth -= 1;
        result
    }

    pub fn step(&mut self) -> Result<()> {
        self.walker.steps += 1;
        self.walker.budget.spend(Budget::STEP + self.walker.shell.size() + 8 * self.variables.len())
    }

    pub fn paid(&mut self, values: Values) -> Result<Values> {
        self.walker.budget.spend(32 + value::size(&values)).map(|()| values)
    }

    pub fn state(&self) -> State {
        State { shell: self.walker.shell.clone(), variables: self.variables.clone() }
    }

    /// Goes on from another state, and returns the present one.
    pub fn resume(&mut self, state: State) -> State {
        let shell = std::mem::replace(&mut self.walker.shell, state.shell);
        State { shell, variables: std::mem::replace(&mut self.variables, state.variables) }
    }

    /// Where two branches meet, only what holds in both is known.
    pub fn join(&mut self, other: State) -> Result<()> {
        match (self.walker.shell.exits.certain, other.shell.exits.certain) {
            (true, false) => self.variables = other.variables,
            (false, true) => {}
            _ => self.join_variables(&other.variables)?,
        }
        self.walker.shell.join(other.shell);
        Ok(())
    }

    /// Follows code that may or may not run.
    pub fn maybe(&mut self, walk: impl FnOnce(&mut Self) -> Result<Values>) -> Result<Values> {
        let before = self.state();
        let output = walk(self)?;
        self.join(before).map(|()| output)
    }

    /// Follows code that runs in another process, where it changes nothing of this one's.
    pub fn apart(&mut self, walk: impl FnOnce(&mut Self) -> Result<Values>) -> Result<Values> {
        let before = self.state();
        let output = walk(self);
        self.resume(before);
        output
    }
}
