//! `tenter init`.

use std::collections::BTreeMap;
use std::io::IsTerminal;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};

use super::edit::{Edit, Scope, ensure_in_project};
use super::output::{self, say};
use super::{add, generated};
use tenter_core::config::Draft;
use tenter_core::places::Folders;
use tenter_core::project::CONFIG;
use tenter_core::{disk, text};
use tenter_runtime::pipeline::Pipeline;
use tenter_runtime::workspace::Workspace;

/// Beside the configuration and committed with it, so that editors find it offline and in every clone.
const SCHEMA: &str = "config.schema.json";

const AUTO_APPROVE: &str = "auto-approve";

macro_rules! presets {
    ($($name:literal),+) => {
        &[$(($name, include_str!(concat!("../../presets/", $name, ".toml")))),+]
    };
}

/// Those that are only a configuration.
const PRESETS: &[(&str, &str)] = presets!(
    "conventional-commits",
    "egress",
    "format",
    "lint",
    "notify",
    "pnpm",
    "protect-main",
    "test",
    "test-before-commit",
    "uv"
);

const STARTER: &str = r#"# tenter's configuration, for every coding agent that works in this project.
# With no tables here, four guards run: careful, secrets, tamper and freeze.
#
#   tenter list                                   what runs, and what else there is
#   tenter check 'git push --force'               what the guards make of a command
#   tenter add freeze --set boundary=src/api      allow changes only there
#   tenter override careful.force-push deny       change one rule
#
# After editing this file by hand, run `tenter trust`.
format = 1
"#;

#[derive(clap::Args)]
pub struct Args {
    /// Add actions: format, lint, test, test-before-commit or notify. Add rules: protect-main, uv, pnpm,
    /// conventional-commits or egress. Or add a whole workflow: safety, memory, review-team, verified-tasks or
    /// gated-phases. No file is overwritten
    #[arg(long, value_name = "NAME")]
    preset: Option<String>,
    /// The file to create or add to
    #[arg(long, value_enum, default_value = "project", requires = "preset")]
    scope: Scope,
}

/// A preset's files, by their path from the project's root.
type Files = BTreeMap<String, String>;

pub fn main(args: &Args, folders: &Folders) -> Result<ExitCode> {
    let mut files = args.preset.as_deref().map(preset).transpose()?.unwrap_or_default();
    let mut pipeline = Pipeline::new(Workspace::here(folders)?);
    let path = args.scope.path(&pipeline.workspace);
    let is_new = path.symlink_metadata().is_err();
    let config = match files.remove(CONFIG) {
        Some(config) => config,
        None if is_new => STARTER.to_owned(),
        None => {
            say!("{} already exists, and was left as it is.", path.display());
            return output::exit(true);
        }
    };

    ensure!(
        files.is_empty() || args.scope.layer().needs_trust(),
        "this preset adds files to a project; leave out --scope"
    );
    let mut edit = Edit::open(args.scope, &pipeline.workspace)?;
    let mut added = Vec::new();
    if is_new {
        // Tombi reads the directive only if a blank line follows it.
        edit.draft = Draft::new(&format!("#:schema ./{SCHEMA}\n\n{config}"))?;
        create_schema(&path.with_file_name(SCHEMA))?;
    } else {
        added = edit.draft.adopt_missing(&Draft::new(&config)?)?;
    }
    for (name, text) in &files {
        create(&pipeline.workspace, name, text)?;
    }
    edit.save(&Vec::from_iter(added.iter().map(String::as_str)), &mut pipeline)?;
    match (is_new, added.is_empty()) {
        (true, _) => say!("Created {}.\nNext, `tenter install` wires your coding agents to it.", path.display()),
        (false, true) => say!("{} already has a table for all that the preset has.", path.display()),
        (false, false) => say!("Added {} to {}, and kept the tables that it had.", added.join(", "), path.display()),
    }
    if args.scope == Scope::User {
        let workspace = Workspace::here(folders)?;
        if !workspace.config.actions.iter().all(|action| workspace.lets_run(action)) {
            say!("Your actions run in each project in which you have run `tenter trust`.");
        }
    }
    let has_it = pipeline.workspace.config.guests.iter().any(|guest| guest.name == AUTO_APPROVE);
    if args.preset.is_none() && !has_it {
        return offer_auto_approve(folders);
    }
    output::exit(true)
}

/// Which prompts to skip is each person's own choice, so it goes into the file that is not committed.
fn offer_auto_approve(folders: &Folders) -> Result<ExitCode> {
    let what = "skip your agent's prompt for calls that provably only read the project";
    if std::io::stdin().is_terminal() && output::confirm(&format!("Should tenter {what}?"))? {
        return add::for_this_clone(AUTO_APPROVE, folders);
    }
    say!("To {what}, run `tenter add {AUTO_APPROVE} --scope local`.");
    output::exit(true)
}

fn preset(name: &str) -> Result<Files> {
    let mut all: BTreeMap<String, Files> = serde_json::from_str(include_str!("../../embedded/presets.json"))?;
    all.extend(
        PRESETS.iter().map(|&(name, config)| (name.to_owned(), [(CONFIG.to_owned(), config.to_owned())].into())),
    );
    let names = text::joined(all.keys(), ", ");
    all.remove(&name.to_lowercase()).with_context(|| format!("there is no preset `{name}`; there are: {names}"))
}

fn create_schema(path: &Path) -> Result<()> {
    if path.symlink_metadata().is_ok() {
        return Ok(());
    }
    let text = generated::json_schema()? + "\n";
    disk::write_users(path, text.as_bytes()).with_context(|| format!("cannot write {}", path.display()))
}

fn create(workspace: &Workspace, name: &str, text: &str) -> Result<()> {
    let path = workspace.project.root.join(name);
    if path.symlink_metadata().is_ok() {
        say!("Kept your {name}.");
    } else {
        ensure_in_project(&path, workspace)?;
        disk::write_users(&path, text.as_bytes()).with_context(|| format!("cannot write {}", path.display()))?;
        say!("Created {name}.");
    }
    Ok(())
}
