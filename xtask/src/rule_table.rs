//! The table of `careful`'s rules in the manual, written from the files that hold them.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;

pub const PAGE: &str = "docs/guests/careful.md";
const HEAD: &str = "| Rule | Asks before | Passes |\n|---|---|---|\n";

/// The whole page, with that table renewed.
pub fn page(root: &Path) -> Result<String> {
    let mut files = Vec::from_iter(fs::read_dir(root.join("guests/careful/rules"))?.flatten().map(|it| it.path()));
    files.retain(|file| file.extension().is_some_and(|extension| extension == "toml"));
    files.sort();
    let mut rows = String::new();
    for file in files {
        let document: Value = toml::from_str(&fs::read_to_string(&file)?)?;
        for rule in document["rules"].as_array().into_iter().flatten() {
            let name = rule["name"].as_str().unwrap_or_default();
            let asks = rule["manual"]["asks"].as_str().with_context(|| format!("`{name}` needs `manual.asks`"))?;
            let [asks, passes] =
                [asks, rule["manual"]["passes"].as_str().unwrap_or_default()].map(|it| it.replace('|', "\\|"));
            rows += &format!("| `{name}` | {asks} | {passes} |\n").replace("|  |", "| |");
        }
    }
    let page = fs::read_to_string(root.join(PAGE))?;
    let (before, table) = page.split_once(HEAD).context("the page has lost its table of rules")?;
    let (_, after) = table.split_once("\n\n").context("nothing follows the table of rules")?;
    Ok(format!("{before}{HEAD}{rows}\n{after}"))
}
