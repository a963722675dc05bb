//! The names of events and of kinds of tools as types, so that a mistyped one does not compile.

macro_rules! names {
    ($(#[$doc:meta])* $type:ident { $($(#[$own_doc:meta])* $variant:ident = $name:literal,)+ }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum $type {
            $($(#[$own_doc])* $variant,)+
        }

        impl $type {
            /// Its name in a configuration.
            pub fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)+
                }
            }

            /// None for a name that only a later tenter knows.
            pub fn named(name: &str) -> Option<Self> {
                [$(Self::$variant),+].into_iter().find(|it| it.as_str() == name)
            }
        }

        impl From<$type> for String {
            fn from(value: $type) -> Self {
                value.as_str().into()
            }
        }
    };
}

names!(
    /// What the agent is doing.
    ///
    /// ```
    /// use tenter_sdk::{EventName, Manifest, ToolKind, testing::FakeEvent};
    ///
    /// let manifest = Manifest::new().events([EventName::PostTool]).tool_kinds([ToolKind::Write]);
    /// assert_eq!(manifest.events.unwrap(), ["post-tool"]);
    /// let event = FakeEvent::shell("ls").build();
    /// assert!(event.is(EventName::PreTool) && event.kind() == Some(ToolKind::Shell));
    /// ```
    EventName {
        /// A session begins or is resumed, or its context was cleared or compacted.
        SessionStart = "session-start",
        /// A session ends.
        SessionEnd = "session-end",
        /// A prompt is about to go to the model.
        Prompt = "prompt",
        /// A tool call is about to run.
        PreTool = "pre-tool",
        /// A tool call has run.
        PostTool = "post-tool",
        /// The agent wants to end its turn.
        Stop = "stop",
        /// A subagent begins.
        SubagentStart = "subagent-start",
        /// A subagent wants to end.
        SubagentStop = "subagent-stop",
        /// The agent has made a task.
        TaskCreated = "task-created",
        /// The agent wants to mark a task as done.
        TaskCompleted = "task-completed",
        /// The conversation is about to be compacted.
        PreCompact = "pre-compact",
        /// The agent waits for the person.
        Notification = "notification",
        /// The person has typed `tenter run`.
        Command = "command",
    }
);

names!(
    /// What a tool does, in the same word for every harness.
    ToolKind {
        /// It runs a command.
        Shell = "shell",
        /// It reads a file.
        Read = "read",
        /// It writes, edits or deletes a file.
        Write = "write",
        /// It searches or lists files.
        Search = "search",
        /// It starts a subagent.
        Delegate = "delegate",
        /// It belongs to an MCP server.
        Mcp = "mcp",
        /// Any other tool.
        Other = "other",
    }
);
