//! Fakes for `cargo test`, on any target but WebAssembly. Call a guest's function with them.
//!
//! ```
//! use tenter_sdk::prelude::*;
//! use tenter_sdk::testing::{FakeEvent, FakeProject, FakeTouch};
//!
//! fn check(event: &Event, project: &Project) -> Result<Vec<Verdict>> {
//!     let generated = project.read_text("GENERATED")?;
//!     let edited = event.touches()?.iter().filter(|it| it.changes() && generated.lines().any(|line| line == it.shown()));
//!     Ok(edited.map(|it| Verdict::deny("generated", format!("Edit the source of {}.", it.shown()))).collect())
//! }
//!
//! let project = FakeProject::new().file("GENERATED", "src/schema.rs\n").build();
//! let event = FakeEvent::shell("rm src/schema.rs").touch(FakeTouch::delete("src/schema.rs")).build();
//! assert_eq!(check(&event, &project)?[0].rule, "generated");
//! # Ok::<(), Error>(())
//! ```
//!
//! The fakes read a command's options as the host does, but a test says which files it touches. `tenter test` uses the
//! real host.

mod event;
mod project;
mod touch;

pub use event::FakeEvent;
pub use project::FakeProject;
use serde::de::DeserializeOwned;
pub use touch::FakeTouch;

use crate::backend::{PROPOSED, STATE, Scope};
use crate::{Command, Result, Word};

/// The fake project's root, and the fake agent's working directory.
pub const ROOT: &str = "/home/dev/project";
/// The fake user's home.
pub const HOME: &str = "/home/dev";

/// Reads settings as the guest will, for example from `json!({ "boundary": ["src"] })`.
pub fn settings<S: DeserializeOwned>(table: serde_json::Value) -> Result<S> {
    crate::settings::parse(&table.to_string())
}

/// One simple command, split at spaces and quotes. A word with `$` or a backtick is not literal, and leading
/// `NAME=value` words are its environment. Set its other fields as the test needs.
///
/// # Panics
/// If a quote is left open.
pub fn command(line: &str) -> Command {
    from_words(&split(line))
}

/// Takes the files that [`scaffold`](crate::scaffold) has proposed on this thread, as path and content.
pub fn take_proposed() -> Vec<(String, String)> {
    PROPOSED.take()
}

/// Forgets this thread's session state, as a new session would.
pub fn new_session() {
    STATE.with_borrow_mut(|state| state.retain(|(scope, _), _| *scope != Scope::Session));
}

/// Forgets this thread's state and proposed files. Each test starts so; use it between the cases of one test.
pub fn reset() {
    STATE.take();
    PROPOSED.take();
}

fn split(line: &str) -> Vec<String> {
    shlex::split(line).unwrap_or_else(|| panic!("a quote is left open in: {line}"))
}

fn from_words(words: &[String]) -> Command {
    let word = |text: &str| Word { text: text.into(), literal: !text.contains(['$', '`']) };
    let env = Vec::from_iter(words.iter().map_while(|it| it.split_once('=')).map(|(name, it)| (name.into(), word(it))));
    Command {
        argv: words[env.len()..].iter().map(|text| word(text)).collect(),
        wrappers: Vec::new(),
        env,
        decides_outcome: true,
        cwd: Some(ROOT.into()),
        stdin: None,
        fed_by: Vec::new(),
    }
}

/// The names of the parts that [`Event::keep`](crate::Event::keep) has been given in this test.
pub fn kept() -> Vec<String> {
    crate::backend::KEPT.with_borrow(Clone::clone)
}
