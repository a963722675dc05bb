/// A kind of tool call that a guest wants to be woken for. It holds if all of its conditions do, and a condition holds
/// if one of its values does. A guest that sleeps costs almost nothing, and has no opinion.
///
/// ```
/// use tenter_sdk::prelude::*;
///
/// let manifest = Manifest::new().interests([
///     Interest::new().program(["git"]).word(["commit", "push"]),
///     Interest::new().access(["write", "delete"]).path(["migrations"]),
/// ]);
/// assert_eq!(manifest.interests.unwrap().len(), 2);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Interest {
    pub(crate) conditions: Vec<(String, Vec<String>)>,
}

macro_rules! conditions {
    ($($(#[$doc:meta])* $kind:ident),+) => {$(
        $(#[$doc])*
        pub fn $kind(self, any_of: impl IntoIterator<Item = impl Into<String>>) -> Self {
            self.condition(stringify!($kind), any_of)
        }
    )+};
}

impl Interest {
    /// One that every call meets.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a condition of any kind. One that the host does not know always holds.
    pub fn condition(mut self, kind: &str, any_of: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.conditions.push((kind.into(), any_of.into_iter().map(Into::into).collect()));
        self
    }

    conditions!(
        /// An invocation is of one of these programs, or runs under such a wrapper. `*` stands for any text.
        program,
        /// The same invocation has one of these as a subcommand, an operand or an option's value.
        word,
        /// The same invocation has one of these options, or one that the catalogue does not know.
        option,
        /// The same invocation has one of these effects.
        effect,
        /// One of the same invocation's words, or its standard input, holds one of these texts.
        text,
        /// A touch is a `read`, a `write` or a `delete`.
        access,
        /// The same touch may reach one of these globs, which count from the project's root, `~` or `/`.
        path,
        /// The same touch may reach one of these [places](crate::Project::place).
        place,
        /// The same touch is of a `tree` or a `pattern`.
        shape,
        /// The same touch is of a secret file (`path`), writes something like a credential (`token`), or reads a file
        /// that holds one (`content`); or the call has run and its `output` holds something secret. With `prompt`, the
        /// guest is woken for a prompt only if that holds a credential.
        secret,
        /// The event is `pre-tool` or `post-tool`.
        event,
        /// With `possible`, the call deletes or overwrites something, or is a git command that can drop work.
        loss,
        /// The call has a [target](crate::Event::targets) of the kind `host`, `package`, `server` or `added-server`.
        target,
        /// With `none`, the host has no [doubts](crate::Event::doubts) that the call only reads the project.
        doubts,
        /// The tool is of one of these kinds.
        kind,
        /// The tool's name holds one of these texts, in any letter case.
        tool,
        /// A string in the tool's input holds one of these texts, in any letter case.
        input,
        /// The guest's state has a key that starts with one of these.
        state
    );
}
