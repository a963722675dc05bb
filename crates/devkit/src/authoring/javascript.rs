//! TypeScript and JavaScript guests: QuickJS, through the project's own pinned packages.

use std::collections::BTreeMap;
use std::fs;

use anyhow::{Context, Result};
use serde::Deserialize;

use super::installed::Installed;
use super::template::Files;
use super::tool::{self, Tool};
use super::{Folder, Language, global_options, names, template};
use tenter_core::text;

pub const TYPESCRIPT: Language = Language {
    name: "ts",
    aliases: &["typescript"],
    marker: "guest.ts",
    vendored: || Ok(helpers()),
    build: |folder| build(folder, TYPESCRIPT.marker),
};

pub const JAVASCRIPT: Language = Language {
    name: "js",
    aliases: &["javascript"],
    marker: "guest.js",
    vendored: || Ok(template::layer(TYPESCRIPT.name, "vendored")?.into_iter().chain(helpers()).collect()),
    build: |folder| build(folder, JAVASCRIPT.marker),
};

const INSTALL: &str = if cfg!(windows) {
    "winget install OpenJS.NodeJS.LTS"
} else if cfg!(target_os = "macos") {
    "brew install node"
} else {
    "sudo apt install nodejs npm"
};
const NODE: Tool = Tool { program: "node", install: INSTALL };
const NPM: Tool = Tool { program: "npm", install: INSTALL };
const PINNED: &str = include_str!("../../templates/ts/vendored/package.json");
/// What the first release's `tenter/build.js` imports. A project keeps that file if its helpers have changes.
const EARLIER_PACKAGES: [(&str, &str); 4] =
    [("componentize-qjs", "0.5.0"), ("es-module-lexer", "1.7.0"), ("sucrase", "3.35.1"), ("typescript", "7.0.2")];
/// npm would disturb what another package manager has installed.
const OTHER_LOCKS: [&str; 4] = ["pnpm-lock.yaml", "yarn.lock", "bun.lock", "bun.lockb"];

/// Versions by name.
type Packages = BTreeMap<String, String>;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct PackageFile {
    dependencies: Packages,
    dev_dependencies: Packages,
}

fn helpers() -> Files {
    global_options::typescript().into_iter().chain(names::typescript()).collect()
}

fn build(folder: &Folder, source: &str) -> Result<Vec<u8>> {
    let mut node = NODE.command(&folder.path)?;
    install(folder)?;
    if source == TYPESCRIPT.marker {
        tool::run(NODE.command(&folder.path)?.arg("node_modules/typescript/bin/tsc"))
            .context("the type check failed")?;
    }
    let scratch = tempfile::tempdir()?;
    let component = scratch.path().join("guest.wasm");
    tool::run(node.args(["tenter/build.js", source]).arg(&component))?;
    Ok(fs::read(component)?)
}

fn install(folder: &Folder) -> Result<()> {
    let toolchain: Packages = if folder.path.join("tenter/bundler").is_dir() {
        serde_json::from_str::<PackageFile>(PINNED)?.dev_dependencies
    } else {
        EARLIER_PACKAGES.into_iter().map(|(name, version)| (name.to_owned(), version.to_owned())).collect()
    };
    let listed = fs::read_to_string(folder.path.join("package.json")).context("cannot read package.json")?;
    let own: PackageFile = serde_json::from_str(text::without_bom(&listed)).context("package.json is not valid")?;
    let is_listed = |name: &String| own.dependencies.contains_key(name) || own.dev_dependencies.contains_key(name);

    let installed = Installed::of(folder, &["package.json", "package-lock.json"], "node_modules");
    let is_whole = toolchain.keys().all(|name| folder.path.join("node_modules").join(name).is_dir());
    if is_whole && (installed.is_current() || OTHER_LOCKS.iter().any(|lock| folder.path.join(lock).exists())) {
        return Ok(());
    }
    eprintln!("Installing the packages of package.json into node_modules.");
    let mut npm = NPM.command(&folder.path)?;
    npm.args(["install", "--include=dev", "--no-audit", "--no-fund"]);
    // The file is the author's, so what it lacks of the toolchain is installed without being written there.
    let unlisted = Vec::from_iter(toolchain.iter().filter(|(name, _)| !is_listed(name)));
    if !unlisted.is_empty() {
        npm.arg("--no-save").args(unlisted.iter().map(|(name, version)| format!("{name}@{version}")));
    }
    installed.renew(|| tool::run(&mut npm).map(drop))
}
