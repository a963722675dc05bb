//! Write guards, validators and injectors for tenter. This is a whole guard:
//!
//! ```
//! use tenter_sdk::prelude::*;
//!
//! #[settings]
//! struct Settings {
//!     protected_branches: Strings,
//! }
//!
//! fn check(event: &Event, project: &Project, settings: &Settings) -> Result<Option<Verdict>> {
//!     let protected = project.branch().is_some_and(|branch| settings.protected_branches.contains(&branch));
//!     let commits = event.invocations()?.iter().any(|call| call.is("git commit"));
//!     Ok((protected && commits).then(|| Verdict::deny("protected-branch", "Commit on a new branch instead.")))
//! }
//!
//! export!(guard = check);
//! #
//! # use tenter_sdk::testing::{self, FakeEvent, FakeProject};
//! # let settings = testing::settings(json!({ "protected-branches": "main" })).unwrap();
//! # let project = FakeProject::new().branch("main").build();
//! # assert!(check(&FakeEvent::shell("git -C . commit").build(), &project, &settings).unwrap().is_some());
//! ```
//!
//! Build it as a `cdylib` for `wasm32-unknown-unknown`. On any other target the host is replaced by the fakes in
//! [`testing`], so a plain `cargo test` runs the same function.
//!
//! | To | See |
//! |---|---|
//! | export roles and a manifest | [`export!`], [`Manifest`] |
//! | judge a shell call | [`Event::invocations`], [`Invocation`], [`Command`] |
//! | sleep through the calls that do not concern it | [`Interest`] |
//! | judge the files that any tool touches | [`Event::touches`], [`Touch`], [`path`], [`glob`] |
//! | judge hosts, packages and MCP servers | [`Event::targets`], [`Target`] |
//! | know what a call would destroy, and have a copy kept | [`Event::loss`], [`Event::keep`] |
//! | have the host run an action of the configuration | [`Event::action`] |
//! | read the project, or ask git about it | [`Project`] |
//! | remember something, or create a file | [`State`], [`scaffold`] |
//! | answer | [`Verdict`], [`Finding`], [`Note`] |
//!
//! The API only grows: types gain fields and enums gain variants, so match with `..` and `_`. The only other crates in
//! it are [`serde`] and [`serde_json`], both at version 1.

#[cfg(feature = "regex")]
mod agents;
mod answer;
mod args;
mod backend;
mod command;
mod error;
mod event;
mod export;
pub mod glob;
mod header;
mod interest;
mod invocation;
mod loss;
mod manifest;
mod names;
pub mod path;
mod project;
#[cfg(feature = "regex")]
mod regex;
mod scratch;
mod settings;
mod state;
mod target;
#[cfg(not(target_family = "wasm"))]
pub mod testing;
mod touch;

#[cfg(feature = "regex")]
pub use agents::Agents;
pub use answer::{Finding, Note, Severity, Verdict, VerdictKind};
pub use args::Args;
pub use command::{Command, Word};
pub use error::{Error, Result};
pub use event::{ActionRun, Event, Outcome, Output, Subagent};
pub use header::Header;
pub use interest::Interest;
pub use invocation::{GivenOption, Invocation, Operand};
pub use loss::{GitVersion, Loss, Lost, Outlook};
pub use manifest::{Manifest, Rule};
pub use names::{EventName, ToolKind};
pub use project::{Metadata, Project, ViewError, ViewErrorKind};
#[cfg(feature = "regex")]
pub use regex::Regex;
pub use scratch::Scratch;
pub use settings::Strings;
pub use state::State;
pub use target::{Doubt, Target};
pub use touch::{Access, Change, Touch};
pub use {serde, serde_json};

/// Makes a type readable from the guest's `settings` table: keys are kebab-case, and an unknown one is refused by
/// name. Serde's own attributes go below it.
///
/// ```
/// use tenter_sdk::prelude::*;
///
/// #[settings]
/// #[derive(Debug, Default)]
/// #[serde(default)]
/// struct Settings {
///     max_lines: u32,
/// }
///
/// let parse = tenter_sdk::testing::settings::<Settings>;
/// assert_eq!(parse(json!({ "max-lines": 3 }))?.max_lines, 3);
/// assert_eq!(parse(json!({}))?.max_lines, 0);
/// assert!(parse(json!({ "max-line": 3 })).unwrap_err().to_string().contains("unknown field `max-line`"));
/// assert!(parse(json!({ "max-lines": "3" })).unwrap_err().to_string().starts_with("setting `max-lines`: "));
/// # Ok::<(), Error>(())
/// ```
pub use tenter_sdk_macros::settings;

/// All that most guests need.
pub mod prelude {
    pub use serde_json::json;

    pub use crate::{
        Access, Args, Command, Error, Event, EventName, Finding, Interest, Invocation, Manifest, Note, Outcome,
        Project, Result, State, Strings, ToolKind, Touch, Verdict, VerdictKind, Word, debug, export, glob, path,
        scaffold, settings,
    };
}

/// Asks the host to create a file once the call succeeds: within the `create` grant, and never over an existing file.
pub fn scaffold(path: &str, content: &str) -> Result<()> {
    Ok(backend::propose(path, content)?)
}

/// Like `println!`, for `tenter check` and `tenter test`. The agent never sees it. Panics are printed the same way.
#[macro_export]
macro_rules! debug {
    ($($format:tt)+) => {
        $crate::__private::print(&::std::format!($($format)+))
    };
}

/// What the macros expand to. Not part of the API.
#[doc(hidden)]
pub mod __private {
    pub use crate::backend::print;
    #[cfg(target_family = "wasm")]
    pub use crate::backend::{bindings, exports};
    pub use crate::export::Description;
}
