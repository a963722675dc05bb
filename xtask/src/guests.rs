//! Builds the committed components, to the same bytes in any folder.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use wit_component::ComponentEncoder;

use crate::rule_table;
use crate::toolchain::{TARGET, Toolchain, output};

/// Each workspace of guests, and the folder for its components.
const WORKSPACES: [(&str, &str); 2] = [("guests", "host/embedded/guests"), ("tests/guests", "tests/guests/built")];

/// A committed file that differs from what its source gives.
struct Stale {
    path: PathBuf,
    /// None if it has no source any more.
    fresh: Option<Vec<u8>>,
}

pub fn update(root: &Path, names: &[&str]) -> Result<()> {
    for Stale { path, fresh } in find_stale(root, names, &[])? {
        let file = root.join(&path);
        if let Some(bytes) = fresh {
            fs::create_dir_all(file.parent().unwrap_or(root))?;
            fs::write(file, &bytes).with_context(|| format!("cannot write {}", path.display()))?;
            println!("wrote {} ({} kB)", path.display(), bytes.len().div_ceil(1000));
        } else {
            fs::remove_file(file).with_context(|| format!("cannot remove {}", path.display()))?;
            println!("removed {}", path.display());
        }
    }
    Ok(())
}

pub fn check(root: &Path, names: &[&str]) -> Result<()> {
    let stale = Vec::from_iter(find_stale(root, names, &["--locked"])?.iter().map(|it| it.path.display().to_string()));
    ensure!(stale.is_empty(), "stale: {}\nhint: run `cargo xtask guests` and commit the result", stale.join(", "));
    Ok(())
}

fn find_stale(root: &Path, names: &[&str], cargo_options: &[&str]) -> Result<Vec<Stale>> {
    let toolchain = Toolchain::find()?;
    let mut workspaces = Vec::new();
    for (folder, built) in WORKSPACES {
        workspaces.push((Workspace::load(&toolchain, root.join(folder), cargo_options)?, Path::new(built)));
    }
    let known = Vec::from_iter(workspaces.iter().flat_map(|(workspace, _)| &workspace.guests).map(String::as_str));
    for name in names {
        ensure!(known.contains(name), "there is no guest `{name}`; there are {}", known.join(", "));
    }

    let mut files = Vec::new();
    if names.is_empty() {
        files.extend(crate::bundles::all(root)?.into_iter().map(|(path, bytes)| Stale { path, fresh: Some(bytes) }));
        files.push(Stale { path: rule_table::PAGE.into(), fresh: Some(rule_table::page(root)?.into_bytes()) });
    }
    for (workspace, built) in &workspaces {
        let component = |guest: &String| built.join(format!("{guest}.wasm"));
        for guest in workspace.guests.iter().filter(|guest| names.is_empty() || names.contains(&guest.as_str())) {
            let bytes = workspace.build(guest, &root.join("target/guests"));
            files.push(Stale {
                path: component(guest),
                fresh: Some(bytes.with_context(|| format!("guest `{guest}`"))?),
            });
        }
        for entry in fs::read_dir(root.join(built)).into_iter().flatten() {
            let path = built.join(entry?.file_name());
            let is_component = path.extension().is_some_and(|extension| extension == "wasm");
            if names.is_empty() && is_component && !workspace.guests.iter().any(|guest| component(guest) == path) {
                files.push(Stale { path, fresh: None });
            }
        }
    }
    files.retain(|file| fs::read(root.join(&file.path)).ok() != file.fresh);
    Ok(files)
}

struct Workspace<'a> {
    toolchain: &'a Toolchain,
    folder: PathBuf,
    /// The members that build a `cdylib`.
    guests: Vec<String>,
    rustflags: Vec<String>,
}

impl<'a> Workspace<'a> {
    fn load(toolchain: &'a Toolchain, folder: PathBuf, cargo_options: &[&str]) -> Result<Self> {
        let mut cargo = toolchain.cargo(&folder);
        cargo.args(["metadata", "--format-version", "1", "--filter-platform", TARGET]).args(cargo_options);
        let metadata: Value = serde_json::from_str(&output(&mut cargo)?)?;

        // Panic messages hold source paths. Cargo gives a member's as relative, but a dependency's as absolute, in a
        // folder that is named after the registry.
        let mut renamed = BTreeSet::from([toolchain.library_source()]);
        let mut guests = Vec::new();
        for package in list(&metadata["packages"]) {
            if !package["source"].is_null() {
                let manifest = Path::new(package["manifest_path"].as_str().unwrap_or_default());
                renamed.extend(manifest.ancestors().nth(2).map(|registry| (registry.into(), "/crates".into())));
            } else if list(&package["targets"]).flat_map(|it| list(&it["crate_types"])).any(|kind| kind == "cdylib") {
                guests.extend(package["name"].as_str().map(String::from));
            }
        }
        let rustflags =
            renamed.iter().map(|(from, to)| format!("--remap-path-prefix={}={to}", from.display())).collect();
        Ok(Self { toolchain, folder, guests, rustflags })
    }

    /// One guest at a time: built together, each would get the features that the others ask of a shared dependency.
    fn build(&self, guest: &str, target_dir: &Path) -> Result<Vec<u8>> {
        let mut cargo = self.toolchain.cargo(&self.folder);
        cargo.args(["build", "--quiet", "--release", "--locked", "--target", TARGET, "--package", guest]);
        output(cargo.arg("--target-dir").arg(target_dir).env("CARGO_ENCODED_RUSTFLAGS", self.rustflags.join("\x1f")))?;
        let module = fs::read(target_dir.join(TARGET).join(format!("release/{}.wasm", guest.replace('-', "_"))))?;
        ComponentEncoder::default().validate(true).module(&module)?.encode()
    }
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}
