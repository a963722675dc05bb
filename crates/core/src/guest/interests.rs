//! The tool calls that a guest wants to be woken for. `wit/hook.wit` says what each kind of condition means.

use serde::{Deserialize, Serialize};

/// It holds if all of its conditions do.
pub type Interest = Vec<Condition>;

/// Its kind stays a string: a guest may know of kinds that this host does not.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct Condition {
    pub kind: String,
    pub any_of: Vec<String>,
}
