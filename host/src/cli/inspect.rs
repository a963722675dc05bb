//! `tenter inspect`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::downloaded::Downloaded;
use super::output::{self, indented, say};
use super::{describe, masked};
use tenter_core::config::{Config, Grant, Instance, Table};
use tenter_core::guest::{Condition, Details, Interests, Manifest, Source, standard};
use tenter_core::places::Folders;
use tenter_core::text;
use tenter_devkit::authoring::Folder;
use tenter_runtime::pipeline::{Inspection, Pipeline};
use tenter_runtime::workspace::Workspace;

#[derive(clap::Args)]
#[command(after_help = "Exit status: 0 for a guest that this tenter can run, 2 for anything else.")]
pub struct Args {
    /// A component's path, a guest's folder, std:NAME, oci://…, https://…, or a guest's name in the configuration
    #[arg(required_unless_present = "masked")]
    guest: Option<String>,
    /// Print a file with its secrets masked instead, such as a .env file with only its names
    #[arg(long, value_name = "FILE", conflicts_with_all = ["guest", "json"])]
    masked: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn main(args: &Args, folders: &Folders) -> Result<ExitCode> {
    let workspace = Workspace::here(folders)?;
    if let Some(file) = &args.masked {
        return masked::show(file, &workspace);
    }
    let (mut pipeline, guest) = (Pipeline::new(workspace), args.guest.as_deref().unwrap_or_default());
    let config = &pipeline.workspace.config;
    // A configured guest describes itself with its settings, and any other with none.
    let (source, inspection) = match config.guests.iter().find(|instance| instance.name == guest).cloned() {
        Some(instance) => (instance.source.clone(), pipeline.inspect(&instance)),
        None => {
            let found = Downloaded::of(locate(guest, config)?, &pipeline.workspace)?;
            (found.named.clone(), pipeline.inspect(&Instance::alone(&found.local, Table::default())))
        }
    };
    let inspection = inspection.with_context(|| format!("cannot use {guest}"))?;
    if args.json {
        output::print_json(&as_json(&source, &inspection))?;
    } else {
        show(&source, &inspection);
    }
    output::exit(true)
}

fn locate(typed: &str, config: &Config) -> Result<Source> {
    let path = Path::new(typed);
    match standard::named(typed) {
        Some(guest) => Ok(Source::Standard(guest)),
        None if path.is_dir() => Ok(Source::File(Folder::at(path)?.built()?)),
        None if path.exists() || typed.contains(['/', '\\', '.', ':']) => {
            Source::parse(typed, &std::env::current_dir()?)
        }
        None => Err(config.unknown_guest(typed)),
    }
}

fn show(source: &Source, Inspection { digest, size, roles, imports, manifest }: &Inspection) {
    let row = |label: &str, value: &str| {
        say!("{label:9}{}", indented(if value.is_empty() { "none" } else { value }, 9).trim_start());
    };
    row("source", &source.to_string());
    row("roles", &text::joined(roles, ", "));
    match manifest {
        Ok(manifest) => {
            row("summary", &manifest.summary);
            details(&manifest.details).iter().for_each(|(label, value)| row(label, value));
            row("events", &manifest.events.join(", "));
            row("tools", &if manifest.tool_kinds.is_empty() { "all".into() } else { manifest.tool_kinds.join(", ") });
            row("wakes", &interests(manifest));
            row("asks", &describe::grant(&Grant::asked_by(manifest)).join("\n"));
            let rules = manifest.rules.iter().map(|rule| format!("{}: {}", rule.name, rule.summary));
            row("rules", &text::joined(rules, "\n"));
        }
        Err(cause) => row("events", &format!("unknown, like its grants and rules, until it has settings: {cause}")),
    }
    row("imports", &imports.join("\n"));
    row("size", &format!("{size} bytes"));
    row("sha256", &digest.to_string());
}

/// Only what the guest declares gets a row.
fn details(Details { version, source, time_ms, memory_mb, settings_schema, flaws }: &Details) -> Vec<(&str, String)> {
    let limits = [time_ms.map(|time| format!("{time} ms")), memory_mb.map(|memory| format!("{memory} MB"))];
    let schema = |text: &String| match serde_json::from_str::<Value>(text) {
        Ok(Value::Object(_)) => "declared; `tenter schema` includes it once the guest is configured".to_owned(),
        _ => "declared, but it is no JSON object".to_owned(),
    };
    let rows = [
        ("version", version.clone().unwrap_or_default()),
        ("code", source.clone().unwrap_or_default()),
        ("needs", text::joined(limits.into_iter().flatten(), ", ")),
        ("schema", settings_schema.as_ref().map(schema).unwrap_or_default()),
        ("flaws", flaws.join("\n")),
    ];
    rows.into_iter().filter(|(_, value)| !value.is_empty()).collect()
}

fn interests(manifest: &Manifest) -> String {
    match &manifest.interests {
        Some(interests) => {
            format!("for the tool calls that meet its {}", text::counted(interests.iter().count(), "interest"))
        }
        None => "for every such event".into(),
    }
}

/// Programs read this: keys may be added, and never changed or removed.
fn as_json(source: &Source, Inspection { digest, size, roles, imports, manifest }: &Inspection) -> Value {
    let (error, manifest) = (manifest.as_ref().err(), manifest.as_ref().ok());
    json!({
        "source": source.to_string(),
        "roles": roles,
        "summary": manifest.map(|it| &it.summary),
        "events": manifest.map(|it| &it.events),
        "tool-kinds": manifest.map(|it| &it.tool_kinds),
        "interests": manifest.and_then(|it| it.interests.as_ref()).map(interests_as_json),
        "grant": manifest.map(Grant::asked_by),
        "rules": manifest.map(|it| &it.rules),
        "details": manifest.map(|it| details_as_json(&it.details)),
        "imports": imports,
        "size": size,
        "sha256": digest,
        "error": error,
    })
}

fn details_as_json(Details { version, source, time_ms, memory_mb, settings_schema, flaws }: &Details) -> Value {
    json!({
        "version": version,
        "source": source,
        "time-ms": time_ms,
        "memory-mb": memory_mb,
        "settings-schema": settings_schema.as_ref().and_then(|text| serde_json::from_str::<Value>(text).ok()),
        "flaws": flaws,
    })
}

fn interests_as_json(interests: &Interests) -> Value {
    let condition = |it: Condition| json!({ "kind": it.kind, "any-of": Vec::from_iter(it.any_of()) });
    interests.iter().map(|conditions| Value::from_iter(conditions.map(condition))).collect()
}
