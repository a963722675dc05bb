//! `tenter list`.

use std::process::ExitCode;

use anyhow::Result;
use serde_json::{Value, json};

use super::describe;
use super::output::{self, one_line, say};
use tenter_core::config::{Action, Config, Exception, Fault, Instance, Layer};
use tenter_core::guest::standard;
use tenter_core::places::Folders;
use tenter_core::{event, text};
use tenter_runtime::pause::Pause;
use tenter_runtime::pipeline::{Pipeline, Prepared};
use tenter_runtime::workspace::Workspace;

#[derive(clap::Args)]
pub struct Args {
    /// Show only this guest, with its rules, or this action
    guest: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn main(args: &Args, folders: &Folders) -> Result<ExitCode> {
    let mut pipeline = Pipeline::new(Workspace::here(folders)?);
    let workspace = pipeline.workspace.clone();
    let config = &workspace.config;
    let chosen = config.guests.iter().filter(|instance| args.guest.as_ref().is_none_or(|name| *name == instance.name));
    let guests: Vec<_> = chosen.map(|instance| (instance, pipeline.prepare(instance))).collect();
    let actions =
        Vec::from_iter(config.actions.iter().filter(|it| args.guest.as_ref().is_none_or(|name| *name == it.name)));
    if let Some(name) = args.guest.as_ref().filter(|_| guests.is_empty() && actions.is_empty()) {
        return Err(config.unknown_guest(name));
    }
    let is_chosen = |exception: &&Exception| args.guest.as_ref().is_none_or(|name| *name == exception.guest);
    let exceptions = Vec::from_iter(config.exceptions.iter().filter(is_chosen));
    let setbacks = workspace.managed.setbacks.iter();
    let setbacks = Vec::from_iter(setbacks.map(|it| Fault::of_file(Layer::Managed, &it.file, it.to_string())));
    if args.json {
        let pauses = workspace.pauses.iter().filter(|pause| pause.holds_at(event::now()));
        output::print_json(&json!({
            "guests": guests.iter().map(|(instance, prepared)| as_json(instance, prepared)).collect::<Vec<_>>(),
            "exceptions": exceptions.iter().map(|it| exception_as_json(it)).collect::<Vec<_>>(),
            "actions": actions.iter().map(|action| action_as_json(action, &workspace)).collect::<Vec<_>>(),
            "pauses": pauses.map(pause_as_json).collect::<Vec<_>>(),
            "errors": config.faults.iter().chain(&setbacks).map(fault_as_json).collect::<Vec<_>>(),
            "ceiling": config.ceiling,
        }))?;
    } else {
        guests.iter().for_each(|(instance, prepared)| show(instance, prepared, args.guest.is_some()));
        for Exception { guest, layer, location, except, .. } in exceptions {
            say!("except {guest}.{}  ({layer}, {location})", one_line(&except.to_string()));
        }
        actions.iter().for_each(|action| show_action(action, workspace.lets_run(action)));
        if args.guest.is_none() {
            setbacks.iter().for_each(|setback| say!("ERROR {}", setback.message));
            show_ceiling(config);
            show_the_rest(config);
        }
        workspace.current_pauses().iter().for_each(|pause| say!("{pause} `tenter resume` ends it sooner."));
    }
    output::exit(config.faults.is_empty() && setbacks.is_empty() && guests.iter().all(|(_, prepared)| prepared.is_ok()))
}

fn show(instance: &Instance, prepared: &Result<Prepared, String>, with_rules: bool) {
    let table = instance.location.as_ref().map(|location| format!(", {location}")).unwrap_or_default();
    say!("{}  ({}{table}{})", instance.name, instance.layer, if instance.trusted { "" } else { ", not trusted" });
    let mut lines =
        Vec::from_iter((instance.source.standard_name() != Some(&instance.name)).then(|| instance.source.to_string()));
    match prepared {
        Ok(prepared) => {
            let manifest = &prepared.manifest;
            lines.push(describe::purpose(prepared));
            lines.extend(describe::grant(&instance.grant(manifest)));
            lines.extend(instance.over_ceiling(manifest));
            if instance.is_held_back(manifest) {
                lines.push("asks for more, which waits for `tenter trust`".to_owned());
            }
            if with_rules {
                lines.extend(manifest.rules.iter().map(|rule| format!("rule {}: {}", rule.name, rule.summary)));
            }
        }
        Err(cause) => lines.push(format!("ERROR {cause}")),
    }
    lines.into_iter().chain(describe::choices(instance)).for_each(|line| say!("    {}", one_line(&line)));
}

fn show_action(action: &Action, may_run: bool) {
    let state = if may_run { "" } else { ", waits for `tenter trust`" };
    say!("{}  ({}, {}{state})", action.label(), action.layer, action.location);
    describe::action(action).iter().for_each(|line| say!("    {}", one_line(line)));
}

fn show_ceiling(Config { files, capped_actions, .. }: &Config) {
    for file in files {
        if let Some(ceiling) = &file.team.ceiling {
            say!("ceiling  ({}, {})", file.layer, file.path.display());
            toml::to_string(ceiling).unwrap_or_default().lines().for_each(|line| say!("    {line}"));
        }
    }
    capped_actions.iter().for_each(|cut| say!("{cut}"));
}

fn show_the_rest(config: &Config) {
    for file in &config.files {
        for entry in file.entries.iter().filter(|entry| !entry.table.is_on()) {
            let ignored = if entry.trusted { "" } else { ", not trusted" };
            say!("{}  ({}, {}:{}{ignored})\n    switched off", entry.name, file.layer, file.path.display(), entry.line);
        }
        file.actions.iter().for_each(|switched_off| show_action(switched_off, true));
        if !file.wrappers.is_empty() {
            say!("shell.wrappers = {:?}  ({}, {})", file.wrappers, file.layer, file.path.display());
        }
        if let Some(max_blocks) = file.max_blocks {
            let ignored = if file.trusted { "" } else { ", not trusted" };
            say!("max-blocks = {max_blocks}  ({}, {}{ignored})", file.layer, file.path.display());
        }
    }
    config.faults.iter().for_each(|fault| say!("ERROR {fault}"));
    let unused = standard::all()
        .iter()
        .filter(|guest| config.guests.iter().all(|it| it.source.standard_name() != Some(guest.name)));
    let unused = text::joined(unused.map(|guest| guest.name), ", ");
    if !unused.is_empty() {
        say!("\nAlso built in, for `tenter add NAME`: {unused}");
    }
}

/// Programs read this: keys may be added, and never changed or removed.
fn as_json(instance: &Instance, prepared: &Result<Prepared, String>) -> Value {
    let (error, prepared) = (prepared.as_ref().err(), prepared.as_ref().ok());
    json!({
        "name": instance.name,
        "layer": instance.layer,
        "file": instance.location.as_ref().map(|location| location.file.to_string_lossy()),
        "line": instance.location.as_ref().and_then(|location| location.line),
        "trusted": instance.trusted,
        "source": instance.source.to_string(),
        "sha256": prepared.map(|it| it.artifact.digest()),
        "roles": prepared.map(|it| &it.roles),
        "manifest": prepared.map(|it| &it.manifest),
        "grant": prepared.map(|it| instance.grant(&it.manifest)),
        "limits": instance.limits(),
        "when": instance.when,
        "on-error": instance.on_error,
        "mode": if instance.observes { "observe" } else { "enforce" },
        "override": instance.overrides,
        "settings": serde_json::from_str::<Value>(&instance.settings).ok(),
        "error": error,
    })
}

fn exception_as_json(Exception { guest, layer, location, except, .. }: &Exception) -> Value {
    json!({ "guest": guest, "layer": layer, "file": location.file.to_string_lossy(), "except": except })
}

fn action_as_json(action: &Action, workspace: &Workspace) -> Value {
    json!({
        "name": action.name,
        "layer": action.layer,
        "file": action.location.file.to_string_lossy(),
        "line": action.location.line,
        "trusted": workspace.lets_run(action),
        "table": action.table,
    })
}

fn pause_as_json(pause: &Pause) -> Value {
    json!({ "guest": pause.guest, "project": pause.project, "until": pause.end() })
}

fn fault_as_json(Fault { layer, location, message }: &Fault) -> Value {
    json!({ "layer": layer, "file": location.file.to_string_lossy(), "line": location.line, "message": message })
}
