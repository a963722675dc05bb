//! Stand-ins for Apple's frameworks, so that linking needs no file of Apple's. A linker wants only to know which
//! library has which symbol, and the crates that bind a framework declare its symbols.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use crate::toolchain::output;

const BINDINGS: [(&str, &str); 2] = [("CoreFoundation", "core-foundation-sys"), ("Security", "security-framework-sys")];

pub fn write_stubs(checkout: &Path, folder: &Path) -> Result<()> {
    let options = ["metadata", "--locked", "--format-version=1", "--filter-platform", super::MACOS];
    let metadata: Value = serde_json::from_str(&output(Command::new("cargo").current_dir(checkout).args(options))?)?;
    for (framework, bindings) in BINDINGS {
        let package = metadata["packages"].as_array().into_iter().flatten().find(|it| it["name"] == bindings);
        let manifest = package.and_then(|it| it["manifest_path"].as_str());
        let source = Path::new(manifest.with_context(|| format!("tenter no longer uses {bindings}"))?);
        let mut symbols = BTreeSet::new();
        for file in fs::read_dir(source.with_file_name("src"))? {
            symbols.extend(fs::read_to_string(file?.path())?.lines().filter_map(symbol));
        }
        let bundle = folder.join(format!("{framework}.framework"));
        fs::create_dir_all(&bundle)?;
        fs::write(bundle.join(format!("{framework}.tbd")), stub(framework, &symbols))?;
    }
    Ok(())
}

/// The linker's name for the function or variable that a line declares.
fn symbol(line: &str) -> Option<String> {
    let declaration = line.trim().trim_start_matches("pub(crate) ").trim_start_matches("pub ");
    let rest = ["fn ", "static mut ", "static "].iter().find_map(|start| declaration.strip_prefix(start))?;
    Some(format!("_{}", rest.split(['(', ':', '<']).next()?.trim()))
}

fn stub(framework: &str, symbols: &BTreeSet<String>) -> String {
    format!(
        "--- !tapi-tbd
tbd-version: 4
targets: [ arm64-macos ]
install-name: /System/Library/Frameworks/{framework}.framework/Versions/A/{framework}
exports:
  - targets: [ arm64-macos ]
    symbols: {}
...
",
        json!(symbols).to_string().replace('"', " ")
    )
}
