//! Paths as the shells and programs of Windows write them.

use tenter_core::paths::windows;

/// With slashes, as PowerShell takes a path on every system.
pub fn portable(path: &str) -> String {
    if path.eq_ignore_ascii_case("nul") {
        return "/dev/null".into();
    }
    let path = path.replace('\\', "/");
    let path = path.strip_prefix("//?/").filter(|rest| windows::has_drive(rest)).unwrap_or(&path);
    if path.len() == 2 && windows::has_drive(&format!("{path}/")) { format!("{path}/") } else { path.to_owned() }
}
