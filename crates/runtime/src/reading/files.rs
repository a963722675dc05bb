//! Whether a path that a command names is one of the project's, and no secret.

use std::cell::OnceCell;
use std::fs;
use std::path::{Path, PathBuf};

use tenter_core::paths;

use super::Result;
use crate::view::Secrets;
use crate::workspace::Workspace;
use tenter_core::paths::MAX_PATH_BYTES;

const WILDCARDS: [char; 4] = ['*', '?', '[', ']'];
const MAX_MATCHES: usize = 2_000;

pub struct Files<'a> {
    workspace: &'a Workspace,
    secrets: OnceCell<Secrets>,
}

impl<'a> Files<'a> {
    pub fn new(workspace: &'a Workspace) -> Self {
        Self { workspace, secrets: OnceCell::new() }
    }

    pub fn is_projects(&self, checkout: &Path) -> bool {
        self.workspace.project.repositories.iter().any(|top| top == checkout)
    }

    /// What the name leads to from this folder, which is resolved.
    pub fn inside(&self, folder: &Path, named: &str) -> Result<PathBuf> {
        let Workspace { project, places, .. } = self.workspace;
        let real = match named {
            "." => folder.to_owned(),
            _ if named.len() > MAX_PATH_BYTES => return Err("it names a very long path".into()),
            _ => paths::resolve(&folder.join(paths::native(Path::new(named)))),
        };
        // An agent that was started at home has no project that it could be kept to.
        let holds = |root: &PathBuf| paths::below(&real, root).is_some() && !places.home.starts_with(root);
        if project.roots.iter().any(holds) { Ok(real) } else { Err(format!("`{named}` is outside the project")) }
    }

    pub fn inside_if_there(&self, folder: &Path, named: &str) -> Result {
        if folder.join(named).exists() { self.inside(folder, named).map(drop) } else { Ok(()) }
    }

    pub fn readable(&self, folder: &Path, named: &str) -> Result<PathBuf> {
        let real = self.inside(folder, named)?;
        if self.is_secret(&real) || self.is_secret(&paths::tidy(&folder.join(named))) {
            return Err(format!("`{named}` may hold a secret"));
        }
        Ok(real)
    }

    pub fn is_secret(&self, path: &Path) -> bool {
        let Workspace { project, places, config, .. } = self.workspace;
        self.secrets.get_or_init(|| Secrets::new(&project.root, places, config, None)).hides_resolved(path)
    }

    /// A shell takes `..` from the folder's name, and a program from what a link leads to. Both must agree.
    pub fn folder(&self, start: &Path, named: &str) -> Result<PathBuf> {
        let real = self.inside(start, named)?;
        if named.contains("..") && paths::resolve(&paths::tidy(&start.join(named))) != real {
            return Err(format!("it is not clear where `{named}` leads"));
        }
        Ok(real)
    }

    /// Every path that a shell could put in the pattern's place, and perhaps more.
    pub fn expand(&self, folder: &Path, pattern: &str) -> Result<Vec<String>> {
        let unclear = || format!("it is not clear which files `{pattern}` stands for");
        let mut found = vec![if pattern.starts_with('/') { "/".to_owned() } else { String::new() }];
        for part in pattern.split('/').filter(|part| !part.is_empty()) {
            let (Some(first), Some(last)) = (part.find(WILDCARDS), part.rfind(WILDCARDS)) else {
                found.iter_mut().for_each(|path| *path += &format!("{part}/"));
                continue;
            };
            let (start, end) = (part[..first].to_lowercase(), part[last + 1..].to_lowercase());
            // `.*` can match `..`, and to zsh `**` is any number of folders.
            if (start == "." && ".".ends_with(&end)) || part.contains("**") {
                return Err(unclear());
            }
            let fits = |name: &str| {
                name.starts_with(&start) && name.ends_with(&end) && (!start.is_empty() || !name.starts_with('.'))
            };
            let mut deeper = Vec::new();
            for parent in &found {
                for entry in fs::read_dir(self.inside(folder, parent)?).into_iter().flatten() {
                    let name = entry.ok().and_then(|entry| entry.file_name().into_string().ok()).ok_or_else(unclear)?;
                    deeper.extend(fits(&name.to_lowercase()).then(|| format!("{parent}{name}/")));
                }
            }
            if deeper.len() > MAX_MATCHES {
                return Err(unclear());
            }
            found = deeper;
        }
        // A file's name can pass for an option.
        if found.iter().any(|path| path.starts_with(['-', '+'])) {
            return Err(unclear());
        }
        Ok(found.iter().map(|path| path.trim_end_matches('/').to_owned()).collect())
    }
}
