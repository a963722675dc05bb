//! The state of the walk through a script, and the facts that it has found so far.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use tenter_catalogue::Effect;

use super::Result;
use super::limits::{Budget, COUNTING_STEPS, MAX_COMMANDS, MAX_DEPTH, too_deep};
use super::state::{Saved, Shell, unknown_directory};
use super::text::Text;
use super::variables::only_declares;
use super::written::Written;
use super::zsh::Reading;
use crate::programs::{self, Effects, Understood, effect_of, is_stream};
use crate::{Command, Facts, FileUse, Scene, Word, place};
use tenter_core::paths;

/// What a command gets from the commands around it.
#[derive(Clone)]
pub struct Context {
    pub stdin: Rc<Text>,
    pub wrappers: Vec<String>,
    /// It is sure to be reached, and if it fails the whole call fails.
    pub decides: bool,
    /// It is sure to be reached, and if its shell exits with a failure the whole call fails.
    pub exit_decides: bool,
    /// Its status is tested, so `set -e` does not apply.
    pub tested: bool,
    /// It runs on another machine or in a container.
    pub remote: bool,
    /// It is part of a function or a job that starts processes without end.
    pub multiplies: bool,
    /// It is in a loop that cannot end and never pauses.
    pub spins: bool,
    /// The step at which the outermost loop over known values began.
    loop_start: Option<usize>,
}

impl Context {
    pub fn top() -> Self {
        Self {
            stdin: Rc::new(Text::opaque()),
            wrappers: Vec::new(),
            decides: true,
            exit_decides: true,
            tested: false,
            remote: false,
            multiplies: false,
            spins: false,
            loop_start: None,
        }
    }

    /// For a command that may not run, or whose failure may go unnoticed.
    pub fn undecided(&self) -> Self {
        Self { decides: false, exit_decides: false, ..self.clone() }
    }

    pub fn undecided_if(&self, is_undecided: bool) -> Self {
        if is_undecided { self.undecided() } else { self.clone() }
    }

    /// For the commands of a shell whose exit status is the status of this command.
    pub fn in_own_shell(&self) -> Self {
        Self { exit_decides: self.decides, ..self.clone() }
    }

    /// For the commands of a shell that this command starts.
    pub fn in_new_process(&self) -> Self {
        Self { tested: false, ..self.in_own_shell() }
    }

    pub fn under(&self, wrapper: &str) -> Self {
        let mut context = self.clone();
        context.wrappers.push(wrapper.to_owned());
        context
    }

    pub fn reading(&self, stdin: Text) -> Self {
        Self { stdin: Rc::new(stdin), ..self.clone() }
    }
}

/// A call of a shell function that has not returned.
pub struct Call {
    pub function: String,
    pub argument_count: usize,
    pub locals: Vec<Saved>,
}

pub struct Walker<'a> {
    pub scene: Scene<'a>,
    pub facts: Facts,
    pub shell: Shell,
    pub budget: Budget,
    pub depth: usize,
    /// How many commands have been followed: simple ones, compound ones and those of `xargs`.
    pub steps: usize,
    pub calls: Vec<Call>,
    /// Followed when their shell ends, since they may use variables that are set later.
    pub traps: Vec<(Text, Context)>,
    /// What each process substitution prints, by how it was written.
    pub pipes: BTreeMap<String, Text>,
    pub written: Written,
    pub scripts_being_followed: Vec<String>,
    pub reading: Reading,
}

impl<'a> Walker<'a> {
    pub fn new(scene: Scene<'a>, input_bytes: usize) -> Self {
        Self {
            scene,
            facts: Facts { complete: true, ..Facts::default() },
            shell: Shell::new(Word::literal(paths::text(scene.cwd))),
            budget: Budget::for_input(input_bytes),
            depth: 0,
            steps: 0,
            calls: Vec::new(),
            traps: Vec::new(),
            pipes: BTreeMap::new(),
            written: Written::default(),
            scripts_being_followed: Vec::new(),
            reading: Reading::default(),
        }
    }

    pub fn finish(mut self) -> Result<Facts> {
        self.facts.final_cwd = self.shell.known_cwd().map(str::to_owned);
        self.run_traps(0)?;
        // A wrapper's own file is given to the next command, and `time -o log sh -c x=1` has none.
        let next = Some(self.next_index());
        if self.facts.touches.iter().chain(&self.facts.remote_touches).any(|touch| touch.command == next) {
            self.list(&[Text::literal(":")], &Context::top().undecided())?;
        }
        self.add_effects_of_redirections();
        Ok(self.facts)
    }

    /// A command does what its redirections do, but what it throws away changes nothing.
    fn add_effects_of_redirections(&mut self) {
        let Facts { invocations, touches, remote_touches, .. } = &mut self.facts;
        for touch in touches.iter().chain(&*remote_touches).filter(|touch| !is_stream(&touch.as_named)) {
            let Some(command) = touch.command else { continue };
            let index = invocations.partition_point(|call| call.command < command);
            if let Some(call) = invocations.get_mut(index) {
                let is_socket = touch.path.starts_with("/dev/tcp/") || touch.path.starts_with("/dev/udp/");
                call.effects = call.effects.with(if is_socket { Effect::Network } else { effect_of(touch.access) });
            }
        }
    }

    /// All recursion goes through here, so that the stack is bounded.
    pub fn nested<T>(&mut self, walk: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.descend()?;
        let result = walk(self);
        self.depth -= 1;
        result
    }

    pub fn descend(&mut self) -> Result<()> {
        if self.depth >= MAX_DEPTH {
            return Err(too_deep());
        }
        self.depth += 1;
        Ok(())
    }

    /// For the rounds of a loop over known values.
    pub fn looping(&self, context: &Context) -> Context {
        Context { loop_start: context.loop_start.or(Some(self.steps)), ..context.undecided() }
    }

    /// Whether a loop has run so long that this value is left to one round with an unknown value.
    pub fn skips(&self, value: &Text, context: &Context) -> bool {
        let is_number = |text: &str| text.parse::<i64>().is_ok();
        context.loop_start.is_some_and(|start| self.steps - start >= COUNTING_STEPS)
            && value.known().is_some_and(is_number)
    }

    /// Whatever `walk` changes in the shell is undone afterwards.
    pub fn subshell<T>(&mut self, walk: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let (outer, outer_traps) = (self.shell.clone(), self.traps.len());
        let result = walk(self).and_then(|result| self.run_traps(outer_traps).map(|()| result));
        self.shell = outer;
        result
    }

    pub fn run_traps(&mut self, first: usize) -> Result<()> {
        for (action, context) in self.traps.split_off(first) {
            self.nested(|walker| walker.subshell(|walker| walker.script(&action, &context)))?;
        }
        Ok(())
    }

    /// Adds a command to the facts, and returns its index.
    pub fn list(&mut self, argv: &[Text], context: &Context) -> Result<u32> {
        Ok(self.list_program(argv, context)?.0)
    }

    /// Also returns what the command does, which is for the caller to apply.
    pub fn list_program(&mut self, argv: &[Text], context: &Context) -> Result<(u32, Effects)> {
        if self.facts.commands.len() >= MAX_COMMANDS {
            return Err(format!("the command starts more than {MAX_COMMANDS} programs"));
        }
        // With each `export` listing all the earlier ones, a long run of them would take quadratic room.
        let exported = if only_declares(argv) { Vec::new() } else { self.shell.exported().collect() };
        let inputs = || argv.iter().chain([&*context.stdin]);
        self.budget.spend(inputs().map(Text::size).sum())?;
        self.budget.spend(exported.iter().map(|(name, value)| name.len() + value.size()).sum())?;
        let fed_by: BTreeSet<u32> = inputs().flat_map(|text| text.from.iter().copied()).collect();
        let variable = |(name, value): (&str, &Text)| {
            (name.to_owned(), if value.partial { Word::unknown(format!("${name}")) } else { value.word() })
        };
        let index = self.next_index();
        let command = Command {
            argv: argv.iter().map(Text::word).collect(),
            wrappers: context.wrappers.clone(),
            env: exported.into_iter().map(variable).collect(),
            decides_outcome: context.decides,
            cwd: self.shell.known_cwd().map(str::to_owned),
            stdin: context.stdin.content(),
            fed_by: fed_by.into_iter().collect(),
        };
        let Understood { invocations, effects } =
            programs::understand(&command.argv, &command.env, command.stdin.as_deref());
        for mut call in invocations {
            (call.command, call.remote) = (index, context.remote);
            if context.multiplies {
                call.effects = call.effects.with(Effect::Multiply);
            }
            self.facts.invocations.push(call);
        }
        self.facts.commands.push(command);
        Ok((index, effects))
    }

    /// The index that the next command will get.
    pub fn next_index(&self) -> u32 {
        u32::try_from(self.facts.commands.len()).unwrap_or(u32::MAX)
    }

    pub fn touch(&mut self, file: &FileUse, command: Option<u32>, context: &Context) -> Result<()> {
        if self.pipe(&file.path).is_some() {
            return Ok(());
        }
        // Each folder on the way costs a system call.
        self.budget.spend(Budget::STEP + 8 * (self.shell.cwd.text.len() + file.path.text.len()))?;
        if context.remote {
            self.touch_remotely(file, command);
            return Ok(());
        }
        let Some(touch) = place::touch(file, &self.shell.cwd, self.scene) else { return Ok(()) };
        let originals = self.written.originals(&touch.as_named, file.access).into_iter();
        let originals = originals.map(|path| FileUse { path, if_folder: None, ..file.clone() });
        let originals = Vec::from_iter(originals.filter_map(|file| place::touch(&file, &self.shell.cwd, self.scene)));
        for mut touch in [touch].into_iter().chain(originals) {
            touch.command = command;
            self.written.note(&touch, self.facts.touches.len());
            self.facts.touches.push(touch);
        }
        Ok(())
    }

    fn touch_remotely(&mut self, file: &FileUse, command: Option<u32>) {
        // A path from where a remote shell starts stays relative.
        let cwd = match self.shell.cwd.text.strip_prefix(&unknown_directory().text) {
            Some("") => None,
            Some(rest) => Some(programs::words::part(&self.shell.cwd, rest.trim_start_matches('/'))),
            None => Some(Word::clone(&self.shell.cwd)),
        };
        if let Some(mut touch) = place::remote_touch(file, cwd.as_ref()) {
            // A redirection is opened before its command is listed.
            touch.command = command.or(Some(self.next_index()));
            self.facts.remote_touches.push(touch);
        }
    }

    /// What reading `path` gives, if it is a process substitution.
    pub fn pipe(&self, path: &Word) -> Option<&Text> {
        self.pipes.get(&path.text).filter(|_| !path.literal)
    }
}
