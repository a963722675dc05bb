//! The settings files that hooks are imported from.

use std::path::PathBuf;

use crate::cli::edit::Scope;
use tenter_core::paths;
use tenter_harness::wiring::import::Imported;
use tenter_harness::wiring::{self, Site};
use tenter_runtime::workspace::Workspace;

/// A settings file that may hold hooks, and the configuration that they move to.
pub struct Source {
    pub site: &'static Site,
    pub scope: Scope,
    pub path: PathBuf,
}

impl Source {
    /// The wiring that runs its actions wherever its hooks ran.
    pub fn wiring_scope(&self) -> wiring::Scope {
        if self.scope == Scope::User { wiring::Scope::User } else { wiring::Scope::Project }
    }

    pub fn refusal(&self) -> String {
        format!("nothing was changed, because of {}", self.path.display())
    }

    pub fn record_path(&self, workspace: &Workspace) -> PathBuf {
        Imported::path(&workspace.places.state, &self.path)
    }
}

pub fn sources(workspace: &Workspace) -> Vec<Source> {
    let mut sources = Vec::new();
    for site in Site::all() {
        let users = site.settings(wiring::Scope::User, workspace.locations());
        let shared = site.settings(wiring::Scope::Project, workspace.locations());
        if site.scopes.contains(&wiring::Scope::Project) && paths::resolve(&shared) != paths::resolve(&users) {
            let local =
                site.local_file.map(|name| Source { site, scope: Scope::Local, path: shared.with_file_name(name) });
            sources.extend([Source { site, scope: Scope::Project, path: shared }].into_iter().chain(local));
        }
        sources.push(Source { site, scope: Scope::User, path: users });
    }
    sources
}
