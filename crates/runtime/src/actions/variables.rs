//! `output = "env"`: handing the variables that an action prints to the agent's shell.

use std::fs::File;
use std::io::Write;

use anyhow::{Context, Result, ensure};
use tenter_core::text;
use tenter_harness::ReplyTo;

/// `printed` has a line `NAME=VALUE` for each, as a `.env` file has.
pub fn export(printed: &str, reply_to: &ReplyTo) -> Result<()> {
    let mut exports = String::new();
    let lines = text::without_bom(printed).lines().map(str::trim).zip(1..);
    for (line, number) in lines.filter(|(line, _)| !line.is_empty() && !line.starts_with('#')) {
        let (name, value) = line.strip_prefix("export ").unwrap_or(line).split_once('=').unwrap_or_default();
        let is_name = name.trim().starts_with(|first: char| !first.is_ascii_digit())
            && name.trim().chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
        // The line itself is not quoted, since it may be a secret.
        ensure!(is_name, "line {number} of its output is not NAME=VALUE");
        let value = value.trim();
        let inside = ['"', '\''].into_iter().find_map(|quote| value.strip_prefix(quote)?.strip_suffix(quote));
        exports += &format!("export {}='{}'\n", name.trim(), inside.unwrap_or(value).replace('\'', r"'\''"));
    }
    let title = reply_to.harness.title();
    let file = reply_to.variables_file().with_context(|| format!("{title} lets no hook set them"))?;
    let written =
        File::options().create(true).append(true).open(&file).and_then(|mut it| it.write_all(exports.as_bytes()));
    written.with_context(|| format!("{} cannot be written", file.display()))
}
