//! What is known of one shell at one point of a script. Copying it, for a branch or a subshell, is cheap.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::Result;
use super::limits::MAX_SEPARATORS;
use super::syntax::{Compound, Dialect};
use super::text::Text;
use super::zsh;
use crate::{Word, place};

/// The variable that holds `$1`, `$2` and so on.
pub const ARGUMENTS: &str = "@";
pub const USUAL_SEPARATORS: &str = " \t\n";

#[derive(Clone, PartialEq, Eq)]
pub struct Variable {
    /// There is one item, unless the variable is an array.
    pub items: Vec<Text>,
    pub shape: Shape,
    pub exported: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Scalar,
    Array,
    /// An associative array. Its keys and values take turns.
    Map,
}

#[derive(Clone)]
pub struct Function {
    /// There are several if branches defined it differently.
    pub bodies: Vec<Rc<Compound>>,
    /// It is defined in every branch, so that its name cannot mean a program.
    pub certain: bool,
    pub exported: bool,
}

/// A variable's name and what it held, to be put back later.
pub type Saved = (String, Option<Rc<Variable>>);

#[derive(Clone, Copy, Default)]
pub struct Exits {
    /// Nothing after this point is reached.
    pub certain: bool,
    /// The shell may have ended with success before this point.
    pub possible: bool,
    /// The function may have returned before this point.
    pub returned: bool,
}

#[derive(Clone)]
pub struct Shell {
    pub cwd: Rc<Word>,
    pub previous_cwd: Rc<Word>,
    /// What `popd` goes back to.
    pub pushed: Rc<Vec<Rc<Word>>>,
    pub functions: Rc<BTreeMap<Rc<str>, Function>>,
    variables: Rc<BTreeMap<Rc<str>, Rc<Variable>>>,
    pub errexit: bool,
    pub pipefail: bool,
    pub exits: Exits,
    pub dialect: Dialect,
    pub zsh: zsh::Settings,
}

pub fn unknown_directory() -> Word {
    Word::unknown("$PWD")
}

impl Shell {
    pub fn new(cwd: Word) -> Self {
        Self {
            cwd: Rc::new(cwd),
            previous_cwd: Rc::new(Word::unknown("$OLDPWD")),
            pushed: Rc::default(),
            functions: Rc::default(),
            variables: Rc::default(),
            errexit: false,
            pipefail: false,
            exits: Exits::default(),
            dialect: Dialect::Bash,
            zsh: zsh::Settings::default(),
        }
    }

    /// A shell that this one starts.
    pub fn child(&self) -> Self {
        let mut child = Self::new(Word::clone(&self.cwd));
        child.variables = self.variables.clone();
        child.functions = self.functions.clone();
        Rc::make_mut(&mut child.variables).retain(|_, variable| variable.exported);
        Rc::make_mut(&mut child.functions).retain(|_, function| function.exported);
        child
    }

    /// About how many bytes it costs to change a copy of it.
    pub fn size(&self) -> usize {
        let bodies: usize = self.functions.values().map(|function| function.bodies.len().pow(2)).sum();
        2 * (self.variables.len() + bodies + self.pushed.len()) + self.cwd.text.len()
    }

    pub fn known_cwd(&self) -> Option<&str> {
        place::is_plain(&self.cwd).then_some(&self.cwd.text)
    }

    pub fn enter(&mut self, directory: &Word) {
        let entered = Rc::new(place::enter(&self.cwd, directory));
        self.previous_cwd = std::mem::replace(&mut self.cwd, entered);
    }

    pub fn get(&self, name: &str) -> Option<&Variable> {
        self.variables.get(name).map(Rc::as_ref)
    }

    pub fn set(&mut self, name: &str, items: Vec<Text>) {
        let shape = if items.len() > 1 { Shape::Array } else { Shape::Scalar };
        self.set_array(name, items, shape);
    }

    pub fn set_array(&mut self, name: &str, items: Vec<Text>, shape: Shape) {
        // These come from the environment, so they are exported already.
        let exported = matches!(name, "HOME" | "PATH" | "TMPDIR") || self.get(name).is_some_and(|old| old.exported);
        Rc::make_mut(&mut self.variables).insert(name.into(), Rc::new(Variable { items, shape, exported }));
    }

    pub fn forget(&mut self, name: &str) {
        self.set(name, vec![Text::opaque()]);
    }

    pub fn export(&mut self, name: &str, exported: bool) {
        if let Some(variable) = Rc::make_mut(&mut self.variables).get_mut(name) {
            Rc::make_mut(variable).exported = exported;
        }
    }

    pub fn exported(&self) -> impl Iterator<Item = (&str, &Text)> {
        let exported = self.variables.iter().filter(|(_, variable)| variable.exported);
        exported.filter_map(|(name, variable)| Some((&**name, variable.items.first()?)))
    }

    pub fn save(&self, name: &str) -> Saved {
        (name.to_owned(), self.variables.get(name).cloned())
    }

    pub fn restore(&mut self, saved: Vec<Saved>) {
        for (name, variable) in saved.into_iter().rev() {
            let variables = Rc::make_mut(&mut self.variables);
            match variable {
                Some(variable) => variables.insert(name.into(), variable),
                None => variables.remove(name.as_str()),
            };
        }
    }

    /// The characters at which unquoted values are cut into words.
    pub fn separators(&self) -> Result<String> {
        let set = self.get("IFS").and_then(|variable| variable.items.first()?.known());
        match set.unwrap_or(USUAL_SEPARATORS) {
            // Each character of a value is looked up here, so a long list would cost too much.
            long if long.len() > MAX_SEPARATORS => Err(format!("`IFS` is longer than {MAX_SEPARATORS} bytes")),
            separators => Ok(separators.to_owned()),
        }
    }

    /// Whether all that `earlier` knew still holds.
    pub fn keeps(&self, earlier: &Self) -> bool {
        let was_unknown = |variable: &Variable| variable.items.iter().all(|item| item.partial);
        let kept = |(name, old): (&Rc<str>, &Rc<Variable>)| self.variables.get(name) == Some(old) || was_unknown(old);
        self.cwd == earlier.cwd && earlier.variables.iter().all(kept)
    }

    pub fn same_values(&self, other: &Self) -> bool {
        self.cwd == other.cwd && self.variables == other.variables && Rc::ptr_eq(&self.functions, &other.functions)
    }

    /// Where two branches meet, only what holds in both is known.
    pub fn join(&mut self, mut other: Self) {
        if self.exits.certain && !other.exits.certain {
            std::mem::swap(self, &mut other);
        }
        self.exits.possible |= other.exits.possible;
        self.exits.returned |= other.exits.returned;
        if other.exits.certain && !self.exits.certain {
            return;
        }
        self.errexit &= other.errexit;
        self.pipefail &= other.pipefail;
        self.zsh.join(other.zsh);
        if self.cwd != other.cwd {
            self.cwd = Rc::new(unknown_directory());
        }
        if self.previous_cwd != other.previous_cwd {
            self.previous_cwd = Rc::new(unknown_directory());
        }
        if self.pushed != other.pushed {
            self.pushed = Rc::default();
        }
        self.join_functions(&other);
        self.join_variables(&other);
    }

    fn join_functions(&mut self, other: &Self) {
        if Rc::ptr_eq(&self.functions, &other.functions) {
            return;
        }
        let functions = Rc::make_mut(&mut self.functions);
        for (name, own) in functions.iter_mut() {
            own.certain &= other.functions.get(name).is_some_and(|theirs| theirs.certain);
        }
        for (name, theirs) in other.functions.iter() {
            let own = functions.entry(name.clone()).or_insert_with(|| Function { certain: false, ..theirs.clone() });
            for body in &theirs.bodies {
                if !own.bodies.iter().any(|known| Rc::ptr_eq(known, body)) {
                    own.bodies.push(body.clone());
                }
            }
        }
    }

    fn join_variables(&mut self, other: &Self) {
        let own = self.variables.clone();
        for name in own.keys().chain(other.variables.keys()) {
            let both = [own.get(name), other.variables.get(name)];
            if both[0] != both[1] {
                let mut unknown = Text::opaque();
                both.into_iter()
                    .flatten()
                    .flat_map(|variable| variable.items.first())
                    .for_each(|item| unknown.add_sources(item));
                let sources = Rc::make_mut(&mut unknown.from);
                sources.sort_unstable();
                sources.dedup();
                self.set(name, vec![unknown]);
            }
        }
    }
}
