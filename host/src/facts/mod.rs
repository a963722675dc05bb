//! What a tool call would run and touch. Knows shell syntax and programs, and nothing of policy.

mod model;

pub use model::{Access, Action, Command, Facts, FileUse, Scene, Touch, Word};

/// Fails, with the cause, if the action's text cannot be parsed.
pub fn of(_action: &Action, _scene: Scene<'_>) -> Result<Facts, String> {
    Err("the shell parser is not written yet".into())
}
