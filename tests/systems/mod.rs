//! What differs between Linux, macOS and Windows.

mod letter_case;
#[cfg(windows)]
mod windows;
#[cfg(windows)]
mod windows_processes;
mod wiring;
