use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::backend::{self, Scope};
use crate::{Error, Result};

/// Private values that the host keeps for this guest, outside the project; each worktree has its own.
///
/// Changes are saved if the guest returns `Ok` and the tool call is not denied. If another hook changed what the guest
/// read in the meantime, the host runs the guest again, so no update is lost.
///
/// ```
/// use tenter_sdk::State;
///
/// let edits: u32 = State::session().get("edits")?.unwrap_or(0);
/// State::session().set("edits", &(edits + 1))?;
/// assert_eq!(State::session().get("edits")?, Some(1));
/// assert!(State::project().keys("").is_empty());
/// # Ok::<(), tenter_sdk::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct State(Scope);

impl State {
    /// Values that last as long as the agent's session.
    pub fn session() -> Self {
        Self(Scope::Session)
    }

    /// Values that all sessions in the project share.
    pub fn project() -> Self {
        Self(Scope::Project)
    }

    /// A value that [`State::set`] stored.
    pub fn get<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>> {
        let value = self.get_text(key).map(|json| serde_json::from_str(&json)).transpose();
        value.map_err(|error| Error(format!("state `{key}`: {error}")))
    }

    /// Stores a value as JSON. Fails if the guest's state would outgrow its limit.
    pub fn set<T: Serialize + ?Sized>(&self, key: &str, value: &T) -> Result<()> {
        self.set_text(key, &serde_json::to_string(value)?)
    }

    /// The text under a key.
    pub fn get_text(&self, key: &str) -> Option<String> {
        backend::get(self.0, key)
    }

    /// Stores text as it is. Fails if the guest's state would outgrow its limit.
    pub fn set_text(&self, key: &str, text: &str) -> Result<()> {
        Ok(backend::set(self.0, key, Some(text))?)
    }

    /// Removes a key, if it is there.
    pub fn remove(&self, key: &str) -> Result<()> {
        Ok(backend::set(self.0, key, None)?)
    }

    /// The keys that start with `prefix`.
    pub fn keys(&self, prefix: &str) -> Vec<String> {
        backend::keys(self.0, prefix)
    }
}
