use super::{FakeTouch, ROOT};
use crate::{ActionRun, Command, Event, Lost, Outcome, Outlook, Output, Subagent, Target, Touch, backend};

/// Builds an [`Event`], from Claude Code's main conversation unless it is told otherwise.
#[derive(Clone, Debug)]
#[must_use]
pub struct FakeEvent(backend::Event);

macro_rules! setters {
    ($($field:ident),+) => {$(
        #[doc = concat!("Sets [`Event::", stringify!($field), "`].")]
        pub fn $field(mut self, $field: &str) -> Self {
            self.0.$field = String::from($field).into();
            self
        }
    )+};
}

impl FakeEvent {
    /// An event with this name and no more.
    pub fn new(name: &str) -> Self {
        let event = backend::Event { complete: true, payload: "{}".into(), ..backend::Event::default() };
        Self(event).name(name).harness("claude").session("session").cwd(ROOT)
    }

    /// A shell call about to run. The text is cut at `|`, `&&`, `||` and `;` where they stand between spaces, and each
    /// piece is read as [`command`](super::command) reads it. No other shell syntax is understood.
    pub fn shell(text: &str) -> Self {
        let mut event = Self::new("pre-tool").tool("Bash").tool_kind("shell");
        event.0.shell = Some(text.into());
        let is_operator = |word: &String| ["|", "&&", "||", ";"].contains(&word.as_str());
        let mut before = "";
        for piece in super::split(text).split_inclusive(is_operator) {
            let (words, after) = match piece {
                [words @ .., last] if is_operator(last) => (words, last.as_str()),
                words => (words, ""),
            };
            let mut command = super::from_words(words);
            command.decides_outcome = before != "||" && after != "|";
            command.fed_by.extend(event.0.commands.len().checked_sub(1).filter(|_| before == "|"));
            event = event.command(command);
            if ["||", ";"].contains(&after) {
                event.0.commands.iter_mut().for_each(|command| command.decides_outcome = false);
            }
            before = after;
        }
        event.input(serde_json::json!({ "command": text }))
    }

    /// A file tool about to write this text.
    pub fn write(path: &str, text: &str) -> Self {
        Self::new("pre-tool").tool("Write").tool_kind("write").touch(FakeTouch::write(path).text(text).after(text))
    }

    /// A file tool about to read.
    pub fn read(path: &str) -> Self {
        Self::new("pre-tool").tool("Read").tool_kind("read").touch(FakeTouch::read(path))
    }

    /// A prompt that the person typed.
    pub fn prompt(text: &str) -> Self {
        Self::new("prompt").text(text).by_person(true)
    }

    /// A person's `tenter run GUEST ARGS`.
    pub fn run(args: &[&str]) -> Self {
        let mut event = Self::new("command").by_person(true);
        event.0.args = args.iter().map(|&arg| arg.into()).collect();
        event
    }

    setters!(name, harness, session, task, cwd, tool, tool_kind, text);

    /// Sets [`Event::time`].
    pub fn time(self, time: u64) -> Self {
        Self(backend::Event { time, ..self.0 })
    }

    /// Sets [`Event::by_person`].
    pub fn by_person(self, by_person: bool) -> Self {
        Self(backend::Event { by_person, ..self.0 })
    }

    /// Sets [`Event::complete`].
    pub fn complete(self, complete: bool) -> Self {
        Self(backend::Event { complete, ..self.0 })
    }

    /// Makes it a `post-tool` event with this outcome.
    pub fn finished(self, outcome: Outcome) -> Self {
        Self(backend::Event { outcome, ..self.0 }).name("post-tool")
    }

    /// Makes it a `post-tool` event with this output. The call has failed if its exit code is not 0.
    pub fn output(mut self, text: &str, exit_code: Option<i32>) -> Self {
        self.0.output = Some(Output { text: text.into(), exit_code });
        self.finished(if exit_code.unwrap_or(0) == 0 { Outcome::Succeeded } else { Outcome::Failed })
    }

    /// It comes from a subagent.
    pub fn agent(self, id: &str, kind: Option<&str>) -> Self {
        Self(backend::Event { agent: Some(Subagent { id: id.into(), kind: kind.map(String::from) }), ..self.0 })
    }

    /// Sets [`Event::input`].
    pub fn input(self, input: serde_json::Value) -> Self {
        Self(backend::Event { input: Some(input.to_string()), ..self.0 })
    }

    /// Sets [`Event::payload`].
    pub fn payload(self, payload: serde_json::Value) -> Self {
        Self(backend::Event { payload: payload.to_string(), ..self.0 })
    }

    /// Adds an [`Event::detail`].
    pub fn detail(mut self, name: &str, value: &str) -> Self {
        self.0.details.insert(name.into(), value.into());
        self
    }

    /// Adds a command.
    pub fn command(mut self, command: Command) -> Self {
        self.0.commands.push(command);
        self
    }

    /// Adds a touch, made by the last command if there is one.
    pub fn touch(mut self, touch: FakeTouch) -> Self {
        let (command, index) = (self.0.commands.len().checked_sub(1), self.0.touches.len() as u32);
        self.0.new_texts.push(touch.new_text.clone());
        self.0.credentials.push(touch.credentials.clone());
        self.0.changes.push(touch.change.clone());
        self.0.touches.push(Touch { command, index, ..touch.build() });
        self
    }

    /// Adds a touch on another machine, made by the last command if there is one.
    pub fn remote_touch(mut self, touch: FakeTouch) -> Self {
        let command = self.0.commands.len().checked_sub(1);
        self.0.remote_touches.push(Touch { command, index: u32::MAX, relative: None, ..touch.build() });
        self
    }

    /// Adds a part of this kind to [`Event::loss`], destroyed by the last command if there is one.
    pub fn loses(self, kind: &str, name: &str, older: bool) -> Self {
        let mut event = self.outlook(None);
        let (command, parts) = (event.0.commands.len().checked_sub(1), &mut event.0.loss.parts);
        let path = (!matches!(kind, "commits" | "stash")).then(|| backend::absolute(ROOT, name));
        let (kind, name, index) = (kind.into(), name.into(), parts.len() as u32);
        parts.push(Lost { kind, name, path, count: 1, older, overwritten: false, command, index });
        event
    }

    /// Says that the host has looked at what the last command would lose, with this doubt or with none.
    pub fn outlook(mut self, doubt: Option<&str>) -> Self {
        let command = self.0.commands.len().checked_sub(1);
        let earlier = self.0.loss.outlooks.pop_if(|outlook| outlook.command == command).and_then(|it| it.doubt);
        self.0.loss.outlooks.push(Outlook { command, doubt: doubt.map(String::from).or(earlier) });
        self
    }

    /// Adds to [`Event::targets`] one that the last command names, if there is a command.
    pub fn target(mut self, kind: &str, name: &str) -> Self {
        let target =
            Target { name: name.into(), literal: true, detail: None, command: self.0.commands.len().checked_sub(1) };
        self.0.targets.entry(kind.into()).or_default().push(target);
        self
    }

    /// Leaves [`Event::doubts`] empty. Otherwise each command is in doubt.
    pub fn only_reads(self) -> Self {
        Self(backend::Event { only_reads: true, ..self.0 })
    }

    /// Sets [`Event::override_of`] for one rule.
    pub fn override_of(mut self, rule: &str, verdict: &str) -> Self {
        self.0.overrides.insert(rule.into(), verdict.into());
        self
    }

    /// Gives [`Event::action`] a result for one action. Any other has not run.
    pub fn action(mut self, name: &str, succeeded: bool, output: &str) -> Self {
        self.0.actions.insert(name.into(), Ok(ActionRun { succeeded, output: output.into() }));
        self
    }

    /// Makes [`Event::action`] fail with this cause for one action.
    pub fn action_error(mut self, name: &str, cause: &str) -> Self {
        self.0.actions.insert(name.into(), Err(cause.into()));
        self
    }

    /// Makes [`Event::commands`] and [`Event::touches`] fail with this cause.
    pub fn unparsed(self, cause: &str) -> Self {
        Self(backend::Event { unparsed: Some(cause.into()), ..self.0 })
    }

    /// The event.
    pub fn build(self) -> Event {
        Event::new(self.0)
    }
}
