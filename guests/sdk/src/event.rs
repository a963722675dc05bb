use std::cell::OnceCell;

use serde::de::DeserializeOwned;

use crate::{
    Change, Command, Doubt, Error, EventName, Invocation, Loss, Lost, Result, Target, ToolKind, Touch, backend,
};

/// What the coding agent is doing, in the same words for every harness. Nothing is fetched until it is asked for.
pub struct Event {
    raw: backend::Event,
    pub(crate) ignores_case: bool,
    name: OnceCell<String>,
    commands: OnceCell<Result<Vec<Command>, String>>,
    invocations: OnceCell<Result<Vec<Invocation>, String>>,
    touches: OnceCell<Result<Vec<Touch>, String>>,
    remote_touches: OnceCell<Result<Vec<Touch>, String>>,
}

/// The subagent that an event comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Subagent {
    /// Tells it from others of its type.
    pub id: String,
    /// Its type, without a plugin prefix; none if the harness does not say.
    pub kind: Option<String>,
}

/// How a tool call ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// The harness says that it succeeded.
    Succeeded,
    /// The harness says that it failed.
    Failed,
    /// It has not run yet, or the harness does not tell.
    #[default]
    Unknown,
}

/// What a tool call gave back.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Output {
    /// Without the harness's framing and the last line's end. For a shell call, standard output and error.
    pub text: String,
    /// Of a shell call that has ended, if the harness tells.
    pub exit_code: Option<i32>,
}

/// How an action of the configuration ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ActionRun {
    /// It exited with 0 within its time.
    pub succeeded: bool,
    /// What it printed, already shortened.
    pub output: String,
}

impl Event {
    pub(crate) fn new(raw: backend::Event) -> Self {
        Self {
            raw,
            ignores_case: false,
            name: OnceCell::new(),
            commands: OnceCell::new(),
            invocations: OnceCell::new(),
            touches: OnceCell::new(),
            remote_touches: OnceCell::new(),
        }
    }

    /// `session-start`, `session-end`, `prompt`, `pre-tool`, `post-tool`, `stop`, `subagent-start`, `subagent-stop`,
    /// `task-created`, `task-completed`, `pre-compact`, `notification` or `command` (`tenter run`). More may come.
    pub fn name(&self) -> &str {
        self.name.get_or_init(|| self.raw.name())
    }

    /// Whether it is this event.
    pub fn is(&self, name: EventName) -> bool {
        self.name() == name.as_str()
    }

    /// The agent's name for `--harness`, such as `claude` or `codex`; or `neutral` for a plugin's own payload.
    pub fn harness(&self) -> String {
        self.raw.harness()
    }

    /// The session's id.
    pub fn session(&self) -> Option<String> {
        self.raw.session()
    }

    /// The id of the task that was created or completed. Ids repeat between sessions.
    pub fn task(&self) -> Option<String> {
        self.raw.task()
    }

    /// Milliseconds since 1970; the recorded time in a replay.
    pub fn time(&self) -> u64 {
        self.raw.time()
    }

    /// The agent's working directory.
    pub fn cwd(&self) -> String {
        self.raw.cwd()
    }

    /// The arguments of a `command` event.
    pub fn args(&self) -> Vec<String> {
        self.raw.args()
    }

    /// None in the main conversation.
    pub fn agent(&self) -> Option<Subagent> {
        backend::agent(&self.raw)
    }

    /// True for a `command` event and for a prompt that the person typed; harnesses also send prompts of their own.
    pub fn by_person(&self) -> bool {
        self.raw.by_person()
    }

    /// The harness's own name for the tool.
    pub fn tool(&self) -> Option<String> {
        self.raw.tool()
    }

    /// The same in every harness: `shell`, `read`, `write`, `search`, `delegate`, `mcp` or `other`.
    pub fn tool_kind(&self) -> Option<String> {
        self.raw.tool_kind()
    }

    /// [`Event::tool_kind`] as a type. A kind that only a later tenter knows is [`ToolKind::Other`].
    pub fn kind(&self) -> Option<ToolKind> {
        self.tool_kind().map(|name| ToolKind::named(&name).unwrap_or(ToolKind::Other))
    }

    /// The tool's input, as a type of yours or a `serde_json::Value`.
    pub fn input<T: DeserializeOwned>(&self) -> Result<Option<T>> {
        Ok(self.input_text().map(|json| serde_json::from_str(&json)).transpose()?)
    }

    /// The tool's input, as JSON text.
    pub fn input_text(&self) -> Option<String> {
        self.raw.input()
    }

    /// How the tool call ended.
    pub fn outcome(&self) -> Outcome {
        backend::outcome(&self.raw)
    }

    /// At `post-tool`, what the tool gave back, before any filter.
    ///
    /// ```
    /// let event = tenter_sdk::testing::FakeEvent::shell("make").output("no rule", Some(2)).build();
    /// assert_eq!(event.output().unwrap().exit_code, Some(2));
    /// assert_eq!(event.outcome(), tenter_sdk::Outcome::Failed);
    /// ```
    pub fn output(&self) -> Option<Output> {
        backend::output(&self.raw)
    }

    /// The user's prompt, the agent's last message, or a notification's text.
    pub fn text(&self) -> Option<String> {
        self.raw.text()
    }

    /// The text of a shell call, unparsed. Prefer [`Event::commands`].
    pub fn shell(&self) -> Option<String> {
        self.raw.shell()
    }

    /// Further facts, where the harness gives them: `source` of a session start (`startup`, `resume`, `clear`,
    /// `compact`), `task-subject`, `task-description`, `call-id`, `parent-call-id` (of the shell call that carried a
    /// patch), `parent-session` (where a subagent has its own), and `delegate` (the agent type being started).
    pub fn detail(&self, name: &str) -> Option<String> {
        self.raw.detail(name)
    }

    /// Every program that a shell call starts, behind any wrapper.
    ///
    /// # Errors
    /// If the shell text cannot be parsed. Pass that on unchanged, with `?`: the host makes it one ask.
    pub fn commands(&self) -> Result<&[Command]> {
        borrow(self.commands.get_or_init(|| backend::commands(&self.raw)))
    }

    /// The commands as the host understood them, in their order.
    ///
    /// # Errors
    /// As for [`Event::commands`].
    pub fn invocations(&self) -> Result<&[Invocation]> {
        borrow(self.invocations.get_or_init(|| backend::invocations(&self.raw)))
    }

    /// The first invocation of the command at this index.
    pub fn invocation(&self, command: usize) -> Option<&Invocation> {
        let all = self.invocations().ok()?;
        all.get(all.partition_point(|call| call.command < command)).filter(|call| call.command == command)
    }

    /// The files that commands touch on another machine or in a container, which [`Event::touches`] leaves out.
    ///
    /// # Errors
    /// As for [`Event::commands`].
    pub fn remote_touches(&self) -> Result<&[Touch]> {
        borrow(self.remote_touches.get_or_init(|| backend::remote_touches(&self.raw)))
    }

    /// Every file that the call reads, writes or deletes, by file tool, patch or shell.
    ///
    /// # Errors
    /// As for [`Event::commands`].
    pub fn touches(&self) -> Result<&[Touch]> {
        borrow(self.touches.get_or_init(|| {
            let mut touches = backend::touches(&self.raw)?;
            touches.iter_mut().for_each(|touch| touch.ignores_case |= self.ignores_case);
            Ok(touches)
        }))
    }

    /// The text that a touch writes, where the call carries it. For an edit, only the new part.
    pub fn new_text(&self, touch: &Touch) -> Option<String> {
        self.raw.new_text(touch.index)
    }

    /// At `pre-tool`, the file's text before and after a touch that writes or deletes.
    ///
    /// ```
    /// # use tenter_sdk::testing::{FakeEvent, FakeTouch};
    /// let event = FakeEvent::new("pre-tool").touch(FakeTouch::write("a").before("1").after("2")).build();
    /// let change = event.change(&event.touches()?[0]).unwrap();
    /// assert_eq!((change.before.as_deref(), change.after.as_deref()), (Some("1"), Some("2")));
    /// # Ok::<(), tenter_sdk::Error>(())
    /// ```
    pub fn change(&self, touch: &Touch) -> Option<Change> {
        backend::change(&self.raw, touch.index)
    }

    /// The kinds of real-looking credentials, such as `a GitHub token`, that are now in the file which a touch reads.
    /// It needs no grant. Folders and files of over 1 MB are not searched.
    ///
    /// ```
    /// # use tenter_sdk::testing::{FakeEvent, FakeTouch};
    /// let event = FakeEvent::shell("cat a.yml").touch(FakeTouch::read("a.yml").holding("a GitHub token")).build();
    /// assert_eq!(event.credentials(&event.touches()?[0]), ["a GitHub token"]);
    /// # Ok::<(), tenter_sdk::Error>(())
    /// ```
    pub fn credentials(&self, touch: &Touch) -> Vec<String> {
        self.raw.credentials(touch.index)
    }

    /// What the call would destroy that exists nowhere else. The host asks git, so call it only when it matters.
    ///
    /// ```
    /// let event = tenter_sdk::testing::FakeEvent::shell("rm notes.md").loses("untracked", "notes.md", true).build();
    /// let loss = event.loss()?;
    /// assert!(loss.parts[0].older && loss.outlook(Some(0)).is_some_and(|outlook| outlook.doubt.is_none()));
    /// event.keep(&loss.parts);
    /// assert_eq!(tenter_sdk::testing::kept(), ["notes.md"]);
    /// # Ok::<(), tenter_sdk::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Event::commands`].
    pub fn loss(&self) -> Result<Loss> {
        backend::loss(&self.raw).map_err(Error)
    }

    /// Asks the host to keep a copy of these parts for `tenter undo`, unless the call is denied. If it cannot, it asks
    /// the person.
    pub fn keep<'a>(&self, parts: impl IntoIterator<Item = &'a Lost>) {
        self.raw.keep(&Vec::from_iter(parts.into_iter().map(|part| part.index)));
    }

    /// What the configuration makes of one of this guest's rules: `pass`, `allow`, `warn`, `ask` or `deny`.
    pub fn override_of(&self, rule: &str) -> Option<String> {
        self.raw.override_of(rule)
    }

    /// The result of the configuration's action of this name. Ask for it in the [manifest](crate::Manifest::actions).
    ///
    /// It is none at first: the host then runs the action, unless the call is denied, and calls the guest again. It
    /// stays none where no action runs, as in `tenter check`.
    ///
    /// ```
    /// let event = tenter_sdk::testing::FakeEvent::new("stop").action("tests", false, "1 failed").build();
    /// assert!(event.action("tests")?.is_some_and(|run| !run.succeeded && run.output == "1 failed"));
    /// assert_eq!(event.action("lint")?, None);
    /// # Ok::<(), tenter_sdk::Error>(())
    /// ```
    ///
    /// # Errors
    /// If it cannot run: there is no such action, it is not trusted or not granted, or its program is missing.
    pub fn action(&self, name: &str) -> Result<Option<ActionRun>> {
        backend::action(&self.raw, name).map_err(Error)
    }

    /// What the call names of one kind: `host`, `package`, `server`, `added-server` or `staged-file`. The WIT says what
    /// each is.
    ///
    /// ```
    /// let event = tenter_sdk::testing::FakeEvent::shell("curl example.com").target("host", "example.com").build();
    /// assert_eq!(event.targets("host")?[0].name, "example.com");
    /// assert!(event.targets("package")?.is_empty());
    /// # Ok::<(), tenter_sdk::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Event::commands`].
    pub fn targets(&self, kind: &str) -> Result<Vec<Target>> {
        backend::targets(&self.raw, kind).map_err(Error)
    }

    /// Empty only if the host proves that all of the call just reads the project.
    ///
    /// ```
    /// # use tenter_sdk::testing::FakeEvent;
    /// assert!(FakeEvent::shell("ls").only_reads().build().doubts().is_empty());
    /// assert_eq!(FakeEvent::shell("make all").build().doubts()[0].words, ["make", "all"]);
    /// ```
    pub fn doubts(&self) -> Vec<Doubt> {
        backend::doubts(&self.raw)
    }

    /// The command that makes a touch; none for a file tool or a patch.
    pub fn command_of(&self, touch: &Touch) -> Option<&Command> {
        let index = touch.command?;
        self.commands().ok()?.get(index)
    }

    /// The commands whose output reaches this one, by pipe or substitution, directly or through others; nearest first.
    ///
    /// ```
    /// let event = tenter_sdk::testing::FakeEvent::shell("ls && curl example.com | gunzip | sh").build();
    /// let shell = &event.commands()?[3];
    /// assert_eq!(Vec::from_iter(event.feeders(shell).iter().map(|it| it.program())), ["gunzip", "curl"]);
    /// # Ok::<(), tenter_sdk::Error>(())
    /// ```
    pub fn feeders(&self, command: &Command) -> Vec<&Command> {
        let commands = self.commands().unwrap_or_default();
        let mut seen = vec![false; commands.len()];
        let mut feeders: Vec<&Command> = Vec::new();
        let mut sources = &command.fed_by;
        for next in 0.. {
            for &index in sources {
                if seen.get(index) == Some(&false) {
                    seen[index] = true;
                    feeders.push(&commands[index]);
                }
            }
            let Some(&feeder) = feeders.get(next) else { break };
            sources = &feeder.fed_by;
        }
        feeders
    }

    /// False if the call may do more than the commands and touches say: inline code, an unknown program or tool.
    pub fn complete(&self) -> bool {
        self.raw.complete()
    }

    /// The harness's own payload, whole, as a type of yours or a `serde_json::Value`.
    pub fn payload<T: DeserializeOwned>(&self) -> Result<T> {
        Ok(serde_json::from_str(&self.payload_text())?)
    }

    /// The harness's own payload, as JSON text.
    pub fn payload_text(&self) -> String {
        self.raw.payload()
    }
}

fn borrow<T>(facts: &Result<Vec<T>, String>) -> Result<&[T]> {
    facts.as_deref().map_err(|cause| Error(cause.clone()))
}
