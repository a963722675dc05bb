//! Finding a project's packages without walking it: the root, its folders, and where monorepos keep theirs.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;
use tenter_sdk::prelude::*;

use crate::stacks;

/// Every file by which a stack or a tool is known.
pub const MARKERS: &str = "{Cargo.toml,package.json,pnpm-workspace.yaml,pnpm-lock.yaml,yarn.lock,bun.lock,bun.lockb,\
    package-lock.json,tsconfig.json,pyproject.toml,setup.py,setup.cfg,requirements*.txt,Pipfile,uv.lock,poetry.lock,\
    pdm.lock,pytest.ini,conftest.py,tox.ini,manage.py,ruff.toml,.ruff.toml,.flake8,mypy.ini,go.mod,go.work,.golangci.*,\
    pom.xml,mvnw,build.gradle,build.gradle.kts,settings.gradle,settings.gradle.kts,gradlew,build.sbt,*.sln,*.slnx,\
    *.csproj,*.fsproj,*.vbproj,composer.json,phpunit.xml*,artisan,Gemfile,*.gemspec,.rspec,.rubocop.yml,Makefile,\
    justfile,Justfile}";
const USUAL_PLACES: [&str; 9] =
    ["*", "apps/*", "packages/*", "services/*", "libs/*", "crates/*", "modules/*", "src/*", "tools/*"];
const NOT_OURS: [&str; 12] = [
    "node_modules",
    "vendor",
    "third_party",
    "target",
    "dist",
    "build",
    "venv",
    "examples",
    "fixtures",
    "testdata",
    "test",
    "tests",
];
const MOST_PLACES: usize = 40;
const MOST_LINES: usize = 20;

/// The marker files of each folder.
type Layout = BTreeMap<String, BTreeSet<String>>;

#[derive(Clone, Copy)]
pub struct Package<'a> {
    project: &'a Project,
    layout: &'a Layout,
    folder: &'a str,
}

impl<'a> Package<'a> {
    pub fn names(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.layout.get(self.folder).into_iter().flatten().map(String::as_str)
    }

    pub fn has(&self, pattern: &str) -> bool {
        self.names().any(|name| glob::matches(pattern, name))
    }

    /// The folders above it, nearest first.
    pub fn above(&self) -> impl Iterator<Item = Self> {
        let root = (!self.folder.is_empty()).then_some("");
        path::ancestors(self.folder).skip(1).chain(root).map(|folder| Self { folder, ..*self })
    }

    /// Itself, then the folders above, where a workspace keeps its lock file.
    pub fn upward(&self) -> impl Iterator<Item = Self> {
        [*self].into_iter().chain(self.above())
    }

    /// The lines of the files that match, without comments.
    pub fn text(&self, pattern: &str) -> String {
        let files = self.names().filter(|name| glob::matches(pattern, name));
        let texts =
            Vec::from_iter(files.filter_map(|name| self.project.read_text(&path::join(self.folder, name)).ok()));
        let lines = texts.iter().flat_map(|text| text.lines());
        Vec::from_iter(lines.filter(|line| !line.trim_start().starts_with('#'))).join("\n")
    }

    pub fn json(&self, name: &str) -> Result<Value> {
        self.project.read_json(&path::join(self.folder, name))
    }
}

/// A line for each stack in each package.
pub fn describe(project: &Project, faults: &mut Vec<Error>) -> Vec<String> {
    let mut layout = Layout::new();
    search(project, "", &mut layout, faults);
    let declared = declared_places(&Package { project, layout: &layout, folder: "" });
    let places = BTreeSet::from_iter(declared.into_iter().take(MOST_PLACES).chain(USUAL_PLACES.map(String::from)));
    places.iter().for_each(|place| search(project, place, &mut layout, faults));

    let mut folders = Vec::from_iter(layout.keys());
    folders.sort_by_key(|folder| folder.matches('/').count());
    let mut lines = Vec::new();
    for (done, folder) in folders.iter().enumerate() {
        if lines.len() >= MOST_LINES {
            lines.push(format!("- and {} more folders with build files", folders.len() - done));
            break;
        }
        let place = if folder.is_empty() { String::new() } else { format!(" in {folder}/") };
        for detect in stacks::ALL {
            match detect(&Package { project, layout: &layout, folder }) {
                Ok(stack) => lines.extend(stack.map(|stack| format!("- {}{place}{}", stack.name, stack.commands()))),
                Err(error) => faults.push(error),
            }
        }
    }
    lines
}

fn search(project: &Project, place: &str, layout: &mut Layout, faults: &mut Vec<Error>) {
    let Ok(files) = project.find(&path::join(place, MARKERS)) else {
        return faults.push(format!("`{place}/` could not be searched for packages").into());
    };
    for file in &files {
        let folder = path::parent(file).unwrap_or_default();
        let name = path::file_name(folder);
        if folder == place || !(name.starts_with('.') || NOT_OURS.contains(&name)) {
            layout.entry(folder.into()).or_default().insert(path::file_name(file).into());
        }
    }
}

/// The members that npm, Yarn, pnpm and Go workspaces name. Other workspaces are built from their root.
fn declared_places(root: &Package<'_>) -> Vec<String> {
    let manifest = root.json("package.json").unwrap_or_default();
    let workspaces = manifest["workspaces"].as_array().or(manifest["workspaces"]["packages"].as_array());
    let (pnpm, go) = (root.text("pnpm-workspace.yaml"), root.text("go.work"));
    let pnpm = pnpm.lines().skip_while(|line| !line.starts_with("packages:")).skip(1);
    let pnpm = pnpm.take_while(|line| !line.starts_with(char::is_alphabetic));
    let places = (workspaces.into_iter().flatten().filter_map(Value::as_str))
        .chain(pnpm.filter_map(|line| line.trim().strip_prefix("- ")?.split(" #").next()))
        .chain(go.split_whitespace().filter(|word| word.starts_with("./")));
    let places = places.map(|place| path::join("", &place.trim_matches(['"', '\'', ' ']).replace("**", "*")));
    places.filter(|place| !place.is_empty() && !place.starts_with('!') && path::stays_in_project(place)).collect()
}
