//! TypeScript and JavaScript guests: QuickJS, through the project's own pinned packages.

use std::fs;

use anyhow::{Context, Result};

use super::tool::{self, Tool};
use super::{Folder, Language, global_options, template};

pub const TYPESCRIPT: Language = Language {
    name: "ts",
    aliases: &["typescript"],
    marker: "guest.ts",
    vendored: || Ok(global_options::typescript()),
    build: |folder| build(folder, TYPESCRIPT.marker),
};

pub const JAVASCRIPT: Language = Language {
    name: "js",
    aliases: &["javascript"],
    marker: "guest.js",
    vendored: || {
        Ok(template::layer(TYPESCRIPT.name, "vendored")?.into_iter().chain(global_options::typescript()).collect())
    },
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
const PACKAGES: [&str; 4] = ["componentize-qjs", "es-module-lexer", "sucrase", "typescript"];

fn build(folder: &Folder, source: &str) -> Result<Vec<u8>> {
    let mut node = NODE.command(&folder.path)?;
    if !PACKAGES.iter().all(|package| folder.path.join("node_modules").join(package).is_dir()) {
        eprintln!("Installing the packages of package.json into node_modules.");
        tool::run(NPM.command(&folder.path)?.args(["install", "--include=dev", "--no-audit", "--no-fund"]))?;
    }
    if source == TYPESCRIPT.marker {
        tool::run(NODE.command(&folder.path)?.arg("node_modules/typescript/bin/tsc"))
            .context("the type check failed")?;
    }
    let scratch = tempfile::tempdir()?;
    let component = scratch.path().join("guest.wasm");
    tool::run(node.args(["tenter/build.js", source]).arg(&component))?;
    Ok(fs::read(component)?)
}
