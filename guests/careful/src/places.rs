//! Whether losing a path matters, given where the project, the home and the temp folders are.

use common::paths::resolve_if_outside;
use common::words::{listed, matches};
use tenter_disposable::{TEMP_FOLDERS, is_installed};
use tenter_sdk::path::{self, is_absolute, is_inside, relative_to};
use tenter_sdk::{Command, Lost, Project, Result, Touch, glob};

use crate::disposable::Disposable;

const FILE_EXTENSIONS: &str = "c cc cfg cjs conf cpp cs csproj css csv dart env erb ex exs go gradle graphql h hpp \
    html ini ipynb java js json jsx kt kts lock lua md mdx mjs mod nix php png prisma properties proto py rb rs rst \
    scala scss sh snap sql sum svelte svg swift tex tf toml ts tsx txt vue xml yaml yml zig";

/// An argument as a path from `/`, where that can be known, and without `.` or `..`.
pub struct Location {
    pub path: String,
    pub is_remote: bool,
}

pub struct Places {
    root: String,
    homes: Vec<String>,
    temps: Vec<String>,
    built_in: Disposable,
    /// The `disposable` setting, with `~` and links resolved in entries that do not count from the root.
    configured: Vec<String>,
}

impl Places {
    pub fn new(project: &Project, disposable: &[String], commands: &[Command]) -> Result<Self> {
        let mut temps = project.place("temp");
        temps.extend(TEMP_FOLDERS.map(String::from));
        let configured = disposable.iter().map(|entry| resolve_if_outside(entry, project)).collect::<Result<_>>()?;
        let built_in = Disposable::new(commands);
        Ok(Self { root: project.root(), homes: project.place("home"), temps, built_in, configured })
    }

    pub fn touch_is_disposable(&self, touch: &Touch) -> bool {
        self.is_disposable(&touch.path, touch.relative.as_deref())
    }

    /// The host has left out the usual build output, but knows nothing of the settings.
    pub fn part_is_disposable(&self, part: &Lost) -> bool {
        part.path.as_deref().is_some_and(|path| {
            let relative = relative_to(path, &self.root);
            self.is_configured(path, relative)
                || (part.kind == "ignored" && self.built_in.is_rebuilt(&self.own_parts(path, relative)))
        })
    }

    pub fn holds_disposable(&self, Location { path, is_remote }: &Location) -> bool {
        if *is_remote {
            let has_disposable_name = !is_installed(path) && self.built_in.covers(&parts(path), false);
            return has_disposable_name || is_remote_temp(path) || self.is_configured(path, None);
        }
        self.is_disposable(path, relative_to(path, &self.root))
    }

    pub fn holds_temporary(&self, Location { path, is_remote }: &Location) -> bool {
        if *is_remote { is_remote_temp(path) } else { self.is_temporary(path, None) }
    }

    /// Other programs keep their files there too, and break without it.
    pub fn is_temp_folder(&self, path: &str) -> bool {
        self.temps.iter().any(|temp| temp == path)
    }

    fn is_disposable(&self, path: &str, relative: Option<&str>) -> bool {
        let in_project = relative.is_some() || !is_absolute(path);
        self.is_configured(path, relative)
            || self.is_temporary(path, relative)
            || !is_installed(path) && self.built_in.covers(&self.own_parts(path, relative), in_project)
    }

    fn is_temporary(&self, path: &str, relative: Option<&str>) -> bool {
        let innermost = self.temps.iter().filter(|temp| is_inside(path, temp)).max_by_key(|temp| temp.len());
        let Some(temp) = innermost else { return false };
        // A project or home inside the temp folder is still precious; one that holds the temp folder is beside the
        // point.
        let lives_here = |place: &String| relative_to(place, temp).is_some_and(|rest| !rest.is_empty());
        let in_worktree = relative.is_some() && !is_inside(path, &self.root);
        let mut kept = self.homes.iter().chain([&self.root]);
        !in_worktree && !kept.any(|place| lives_here(place) && overlaps(&parts(path), place))
    }

    fn is_configured(&self, path: &str, relative: Option<&str>) -> bool {
        self.configured.iter().any(|entry| {
            if is_absolute(entry) {
                glob::covers(entry, path)
            } else if entry.contains('/') {
                relative.is_some_and(|relative| glob::covers(entry.trim_start_matches("./"), relative))
            } else {
                self.own_parts(path, relative).iter().any(|part| glob::covers(entry, part))
            }
        })
    }

    /// The folders that lead to the project or the home say nothing of a path, even if one is called `build`.
    fn own_parts<'a>(&self, path: &'a str, relative: Option<&'a str>) -> Vec<&'a str> {
        let mut parts = parts(relative.unwrap_or(path));
        if relative.is_none() && is_absolute(path) {
            let shared = self.homes.iter().chain([&self.root]).map(|place| shared_depth(&parts, place)).max();
            parts.drain(..shared.unwrap_or(0));
        }
        parts
    }

    pub fn is_in_project(&self, path: &str) -> bool {
        is_inside(path, &self.root) && self.in_home(&self.root) != Some("") && path::parent(&self.root).is_some()
    }

    /// The rest of the path, if it starts at a home folder.
    pub fn in_home<'a>(&self, path: &'a str) -> Option<&'a str> {
        self.homes.iter().map(String::as_str).chain(["~", "$HOME", "${HOME}"]).find_map(|home| relative_to(path, home))
    }
}

pub fn is_remote_temp(path: &str) -> bool {
    let path = path::join("", path);
    TEMP_FOLDERS.iter().any(|temp| is_inside(&path, temp))
}

/// Whether its name says that it is a file, and not a folder or a branch.
pub fn has_file_extension(path: &str) -> bool {
    path::file_name(path).rsplit_once('.').is_some_and(|(_, ending)| listed(FILE_EXTENSIONS, ending))
}

pub fn parts(path: &str) -> Vec<&str> {
    path.split('/').filter(|part| !part.is_empty() && *part != ".").collect()
}

/// How many leading parts of a path, which may be a pattern, match those of `place`.
fn shared_depth(path: &[&str], place: &str) -> usize {
    path.iter().zip(parts(place)).take_while(|(pattern, name)| matches(pattern, name)).count()
}

/// Whether the path lies in `place` or holds it.
fn overlaps(path: &[&str], place: &str) -> bool {
    shared_depth(path, place) == path.len().min(parts(place).len())
}
