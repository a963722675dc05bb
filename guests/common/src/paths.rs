//! Where a path from the settings or from a command lies.

use tenter_sdk::prelude::*;

/// A path with its links resolved: from the root if it is inside the project, else absolute.
pub fn from_root(entry: &str, project: &Project) -> Result<String> {
    let resolved = project.resolve(entry)?;
    Ok(path::relative_to(&resolved, &project.root()).unwrap_or(&resolved).into())
}

/// An entry that starts outside the project becomes absolute. Any other is left as a name or a path from the root.
pub fn resolve_if_outside(entry: &str, project: &Project) -> Result<String> {
    let is_outside = entry.starts_with('~') || entry.starts_with("..") || path::is_absolute(entry);
    Ok(if is_outside { project.resolve(entry)? } else { entry.trim_end_matches('/').into() })
}
