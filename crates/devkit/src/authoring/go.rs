//! Go guests: the standard compiler's `wasip1` library, over generated bindings and vendored helpers.

use std::fs;

use anyhow::{Result, ensure};
use wit_bindgen_go::{Format, Opts};

use super::bindings::{self, ROLES, World};
use super::tool::{self, Tool};
use super::{Folder, Language, names};

pub const GO: Language =
    Language { name: "go", aliases: &["golang"], marker: "go.mod", vendored: || Ok(names::go()), build };

const COMPILER: Tool = Tool { program: "go", install: "brew install go, or the installer at https://go.dev/dl" };
/// The import path of the vendored helpers.
const HELPERS: &str = "guest/tenter";

fn build(folder: &Folder) -> Result<Vec<u8>> {
    let go = |args: &[&str]| -> Result<_> {
        let mut go = COMPILER.command(&folder.path)?;
        go.envs([("GOOS", "wasip1"), ("GOARCH", "wasm"), ("CGO_ENABLED", "0")]).args(args);
        Ok(go)
    };
    // A guest has the roles whose packages it imports, and Go can tell those only once every import exists.
    generate_bindings(folder, &ROLES)?;
    if !folder.path.join("go.sum").exists() {
        tool::run(&mut go(&["mod", "tidy"])?)?;
    }
    let packages = tool::run(&mut go(&["list", "-buildvcs=false", "-deps", "."])?)?;
    let is_imported = |role: &&str| packages.lines().any(|package| package == format!("{HELPERS}/{role}"));
    let roles = Vec::from_iter(ROLES.into_iter().filter(is_imported));
    ensure!(!roles.is_empty(), "the guest has no role; import {HELPERS}/guard, /validator, /injector or /filter");
    generate_bindings(folder, &roles)?;

    let scratch = tempfile::tempdir()?;
    let module = scratch.path().join("module.wasm");
    // The bindings allocate through a private function of Go's runtime, hence `checklinkname`.
    let mut build = go(&["build", "-buildmode=c-shared", "-buildvcs=false", "-trimpath", "-ldflags=-checklinkname=0"])?;
    tool::run(build.arg("-o").arg(&module))?;
    world(folder, &roles)?.embed(fs::read(&module)?)
}

fn generate_bindings(folder: &Folder, roles: &[&str]) -> Result<()> {
    let options = Opts { pkg_name: Some(format!("{HELPERS}/bindings")), format: Format::False, ..Opts::default() };
    world(folder, roles)?.generate(options.build(), folder)
}

fn world(folder: &Folder, roles: &[&str]) -> Result<World> {
    World::of(folder, &bindings::worlds(folder, roles, ["tenter/interest.go", "tenter/details.go"]))
}
