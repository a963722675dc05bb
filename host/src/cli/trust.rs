//! `tenter trust`.

use std::process::ExitCode;

use anyhow::Result;

use super::describe;
use super::output::{self, one_line, say};
use tenter_core::config::{Action, ConfigFile, Entry, Instance, Table};
use tenter_core::digest::Digest;
use tenter_core::guest::{Artifact, Manifest, standard};
use tenter_core::places::Folders;
use tenter_core::trust::{Content, Trust};
use tenter_core::{paths, text};
use tenter_runtime::pipeline::Pipeline;
use tenter_runtime::workspace::Workspace;

#[derive(clap::Args)]
pub struct Args {
    /// Accept without asking
    #[arg(long, short)]
    yes: bool,
    /// Withdraw all trust from this project
    #[arg(long, conflicts_with = "yes")]
    revoke: bool,
}

pub fn main(args: &Args, folders: &Folders) -> Result<ExitCode> {
    let mut pipeline = Pipeline::new(Workspace::here(folders)?);
    let workspace = pipeline.workspace.clone();
    let (trust, project) = (workspace.trust(), workspace.project.anchor.display());
    if args.revoke {
        trust.revoke()?;
        say!("Withdrew trust from {project}.");
        return output::exit(true);
    }
    let mut files = Vec::new();
    for (layer, path) in workspace.config_paths().into_iter().filter(|(layer, _)| layer.needs_trust()) {
        files.extend(ConfigFile::read(layer, &path)?);
    }
    let has_files = !files.is_empty();
    files.iter_mut().for_each(|file| trust.apply(file, &workspace.cache));
    files.retain(|file| !file.trusted);
    let waiting = Vec::from_iter(workspace.config.actions.iter().filter(|it| it.trusted && !workspace.lets_run(it)));
    if files.is_empty() && waiting.is_empty() {
        if has_files {
            say!("The configuration of {project} is already trusted.");
        } else {
            say!("{project} has no configuration, so there is nothing to review.");
        }
        if args.yes && !trust.covers_code() {
            accept_code(&workspace)?;
            say!("Actions that you add later may run its code.");
        }
        return output::exit(true);
    }
    // Taken before the question, so that a change while it is open is not accepted unseen.
    let contents: Vec<_> = files.iter().map(|file| Content::of(file, &workspace.cache)).collect();
    for (file, content) in files.iter().zip(&contents) {
        show(file, &mut pipeline);
        show_changes(file, content, &trust);
    }
    if !waiting.is_empty() {
        say!("These actions would run in {project}, and can load its code:");
        waiting.into_iter().for_each(show_action);
    }
    if !args.yes && !output::confirm("Trust this?")? {
        say!("Not trusted. Until it is, it can only add restrictions.");
        return output::exit(false);
    }
    if files.is_empty() {
        accept_code(&workspace)?;
    } else {
        trust.accept_code()?;
    }
    for (file, content) in files.iter().zip(contents) {
        trust.accept(file, content)?;
        workspace
            .note_loosening("trust", &format!("Trusted {}, sha256 {}.", file.path.display(), Digest::of(&file.text)));
    }
    say!(
        "Trusted. The programs that this configuration names may now run, and they may run this project's own scripts."
    );
    say!("You must trust it again after you edit it by hand, or after one of its guests changes.");
    output::exit(true)
}

fn accept_code(workspace: &Workspace) -> Result<()> {
    workspace.trust().accept_code()?;
    workspace.note_loosening("trust", "Let actions run this project's code.");
    Ok(())
}

fn show_action(action: &Action) {
    say!("  {}", action.label());
    describe::action(action).iter().for_each(|line| say!("    {}", one_line(line)));
}

fn show(file: &ConfigFile, pipeline: &mut Pipeline) {
    // Every field is named, so that a new key does not compile until it is shown.
    let ConfigFile { path, max_blocks, wrappers, entries, exceptions, actions, team: _, layer: _, text: _, trusted: _ } =
        file;
    say!("{} asks for:", path.display());
    if path.is_symlink() {
        say!("  (it is a link to {})", paths::resolve(path).display());
    }
    if let Some(max_blocks) = max_blocks {
        say!("  max-blocks = {max_blocks}");
    }
    if !wrappers.is_empty() {
        say!("  shell.wrappers = {wrappers:?}");
    }
    for entry in entries {
        say!("  {}: {}", entry.name, entry.source);
        for request in requests(entry, file, pipeline) {
            say!("    {}", one_line(&request));
        }
    }
    for exception in exceptions {
        say!("  EXCEPTS {}.{}", exception.guest, one_line(&exception.except.to_string()));
    }
    actions.iter().for_each(show_action);
}

fn show_changes(file: &ConfigFile, content: &Content, trust: &Trust) {
    let Some((accepted, text)) = trust.last_accepted(&file.path) else { return };
    say!("Since you last trusted it:");
    match text {
        Some(text) => {
            output::diff(&file.path, Some(&text.replace("\r\n", "\n")), Some(&file.text.replace("\r\n", "\n")))
        }
        None => say!("  (the text that you trusted was not kept)"),
    }
    content.changed_guests(&accepted).for_each(|guest| say!("  {guest} is a different component"));
}

fn requests(entry: &Entry, file: &ConfigFile, pipeline: &mut Pipeline) -> Vec<String> {
    // Every field is named, so that a new key does not compile until it is shown.
    let Table {
        enabled,
        sha256,
        roles,
        // These are shown by the caller, and by `describe`.
        source: _,
        grant: _,
        when: _,
        on_error: _,
        limits: _,
        mode: _,
        overrides: _,
        except: _,
        settings: _,
    } = &*entry.table;
    let instance = Instance::on_trial(entry, file).under(&pipeline.workspace.config.ceiling);
    let is_default = standard::is_default(entry.name.as_str());
    if *enabled == Some(false) {
        return vec![if is_default { "SWITCHES OFF this default guard" } else { "is switched off" }.to_owned()];
    }
    let mut lines = Vec::new();
    if is_default {
        lines.push("takes the place of the default guard".to_owned());
    }
    // Only a standard guest's manifest grants anything, and a stranger's code need not run for this.
    let manifest = match entry.source.standard_name() {
        Some(_) => pipeline.prepare(&instance).map(|prepared| prepared.manifest),
        None => {
            let artifact = Artifact::find(&entry.source, *sha256, &pipeline.workspace.cache);
            lines.push(artifact.map_or_else(|error| format!("{error:#}"), |it| format!("sha256 {}", it.digest())));
            Ok(Manifest::default())
        }
    };
    match manifest {
        Ok(manifest) => {
            lines.extend(describe::grant(&instance.asked_grant(&manifest)));
            lines.extend(instance.over_ceiling(&manifest));
        }
        Err(cause) => lines.push(cause),
    }
    lines.extend(sha256.map(|pin| format!("is pinned to {pin}")));
    lines
        .extend(roles.as_ref().map(|roles| format!("if it cannot be loaded, fails as: {}", text::joined(roles, ", "))));
    lines.extend(describe::choices(&instance));
    lines
}
