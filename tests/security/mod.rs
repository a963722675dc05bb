//! What SECURITY.md promises. Links and signals are Unix's, so some of it is tested only there.

mod bounds;
#[cfg(unix)]
mod crowds;
mod escapes;
#[cfg(unix)]
mod hostile;
mod layers;
#[cfg(unix)]
mod managed_wiring;
#[cfg(unix)]
mod pitfalls;

use crate::support::{Team, UNHURRIED, guest};

/// A guard that denies any command with the word `forbidden`.
fn policy(lines: &str) -> String {
    let script = "settings.guard = { when = 'forbidden', say = [{ message = 'against policy' }] }";
    guest("policy", "guard-puppet", &format!("{script}\n{UNHURRIED}\n{lines}"))
}

/// A validator that objects to a stop whose last message has this word.
fn objector(name: &str, word: &str) -> String {
    let script = format!("settings.validator = {{ on = 'stop', when = '{word}', say = [{{ message = 'not yet' }}] }}");
    guest(name, "validator-puppet", &format!("{script}\n{UNHURRIED}"))
}

/// Guards that never end, and whose failure decides nothing.
fn slow_guests(count: usize, lines: &str) -> String {
    let lines = format!("settings.guard.do = ['loop']\non-error = 'pass'\n{lines}");
    (0..count).map(|index| guest(&format!("slow{index}"), "guard-puppet", &lines)).collect()
}
