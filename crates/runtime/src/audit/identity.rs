//! Who writes a line, and on which machine. No variable has a say, since a repository can set a hook's variables.

use serde::{Deserialize, Serialize};

use tenter_core::text;

const NAME_LIMIT: usize = 128;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Account {
    /// The uid in digits, if the system has no name for it.
    pub user: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub uid: Option<u32>,
}

impl Account {
    /// The name that was `remembered` for this uid spares the look-up.
    #[cfg(unix)]
    pub fn current(remembered: Option<&Self>) -> Self {
        let uid = nix::unistd::getuid().as_raw();
        if let Some(account) = remembered.filter(|account| account.uid == Some(uid)) {
            return account.clone();
        }
        let user = name_of(uid).map_or_else(|| uid.to_string(), |name| text::clip(&name, NAME_LIMIT));
        Self { user, uid: Some(uid) }
    }

    #[cfg(not(unix))]
    pub fn current(_: Option<&Self>) -> Self {
        Self { user: text::clip(&whoami::username().unwrap_or_default(), NAME_LIMIT), uid: None }
    }
}

/// A directory service may be out of reach, and a hook does not wait long for it.
#[cfg(unix)]
const PATIENCE: std::time::Duration = std::time::Duration::from_millis(300);

#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn name_of(uid: u32) -> Option<String> {
    let uid = uid.to_string();
    let listed = std::fs::read("/etc/passwd").ok().and_then(|table| name_in(&String::from_utf8_lossy(&table), &uid));
    listed.or_else(|| super::within(PATIENCE, move || name_in(&tenter_core::nss::getent("passwd", &uid).ok()??, &uid))?)
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn name_in(table: &str, uid: &str) -> Option<String> {
    let entry = table.lines().find(|entry| entry.split(':').nth(2) == Some(uid))?;
    entry.split(':').next().map(str::to_owned)
}

#[cfg(all(unix, not(all(target_os = "linux", target_env = "gnu"))))]
fn name_of(uid: u32) -> Option<String> {
    super::within(PATIENCE, move || Some(nix::unistd::User::from_uid(uid.into()).ok()??.name))?
}

#[cfg(unix)]
pub fn host() -> String {
    nix::sys::utsname::uname().map(|system| system.nodename().to_string_lossy().into_owned()).unwrap_or_default()
}

#[cfg(not(unix))]
pub fn host() -> String {
    whoami::hostname().unwrap_or_default()
}
