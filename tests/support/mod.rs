//! What every test of the binary starts from: a [`Fixture`], payloads to send, and ways to read the answer.

pub mod echo;
mod envelope;
mod fixture;
mod git;
mod layout;
mod log;
pub mod payload;
mod run;
mod team;
#[cfg(unix)]
mod wiring;

use sha2::{Digest, Sha256};

pub use envelope::Envelope;
#[cfg(windows)]
pub use fixture::program;
pub use fixture::{Fixture, payloads_of, repository};
pub use layout::files_under;
pub use run::Run;
pub use team::Team;

/// So that on a busy machine a debug build meets no time limit that a test is not about.
pub const UNHURRIED: &str = "limits.time-ms = 10000";

pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// Fails, showing the whole text, unless it holds every part.
#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}

/// The first word of each line that `--help` lists under a heading of commands.
pub fn subcommands(help: &str) -> Vec<&str> {
    let listed = help.split("\n\n").filter(|part| part.starts_with("Commands")).flat_map(|part| part.lines().skip(1));
    listed.filter_map(|line| line.split_whitespace().next()).filter(|name| *name != "help").collect()
}

/// A table for one of the guests in `tests/guests/built`, with further lines of TOML.
pub fn guest(name: &str, component: &str, lines: &str) -> String {
    format!("[guests.{name}]\nsource = \"{component}.wasm\"\n{lines}\n")
}

/// A table for the guest that has every role.
pub fn puppet(name: &str, lines: &str) -> String {
    guest(name, "puppet", lines)
}

/// A table for a guest whose only role is guard, and which always gives these answers.
pub fn guard(name: &str, say: &str, lines: &str) -> String {
    guest(name, "guard-puppet", &format!("settings.guard.say = [{say}]\n{lines}"))
}

/// A table for a guard that allows every call, which only a trusted file may do.
pub fn approving() -> String {
    guard("a", "{ kind = 'allow' }", "grant.approve = true")
}

/// A table for an injector that runs these steps and tells the model what they print.
pub fn reporter(name: &str, steps: &str, lines: &str) -> String {
    guest(name, "injector-puppet", &format!("settings.injector = {{ do = [{steps}], say = [{{}}] }}\n{lines}"))
}

/// Tables that switch the default guards off.
pub fn no_default_guards() -> String {
    ["careful", "secrets", "tamper", "freeze"].map(|name| format!("[guests.{name}]\nenabled = false\n")).concat()
}

/// Runs the job for every item at the same time.
pub fn at_once<I: Send, T: Send>(items: impl IntoIterator<Item = I>, job: impl Fn(I) -> T + Sync) -> Vec<T> {
    std::thread::scope(|scope| {
        let running: Vec<_> = items.into_iter().map(|item| scope.spawn(|| job(item))).collect();
        running.into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}
