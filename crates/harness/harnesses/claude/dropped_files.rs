//! Asking Claude Code which of its settings files it drops. One mistyped value is enough, and only it knows them all.
//!
//! `claude doctor` sees a copy of each file, in an empty home and an untrusted folder. So it has no repository's code
//! to run, no account to use and none of the user's files to change.

use std::ffi::OsString;
use std::fs;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

use crate::health::process::run_within;
use crate::health::{DroppedFile, Origin, Setup};
use tenter_core::text;

const TIMEOUT: Duration = Duration::from_secs(15);
/// `claude doctor` lists harmless faults beside fatal ones. It also prints this setting, which so shows whether the
/// file was applied.
const TELLTALE: &str = "autoUpdatesChannel";
const TELLTALE_LABEL: &str = "Auto-update channel: ";
const TELLTALE_DEFAULT: &str = "latest";
const COMPLAINT_MARK: &str = "settings.json › ";

/// Each file that it drops, with its complaints.
pub fn ask(setup: &Setup) -> Result<Vec<DroppedFile>> {
    let path = search_path(setup)?;
    let mut found = which::which_in_all("claude", Some(&path), &setup.places.temp).into_iter().flatten();
    let program = found.find(|program| !setup.is_in_repository(program));
    let program = program.context("`claude` is not on PATH outside the repository")?;
    let is_pinned = setup.managed_sources().any(|source| source.settings.get(TELLTALE).is_some());
    let mut dropped = Vec::new();
    for source in setup.sources.iter().filter(|source| matches!(source.origin, Origin::Project | Origin::User)) {
        let report = report_on(&source.settings, Command::new(&program).env_clear().env("PATH", &path), setup)?;
        let channel = report.lines().find_map(|line| line.strip_prefix(TELLTALE_LABEL));
        let channel = channel.context("this version of `claude doctor` answers in another form")?;
        let complaints: Vec<_> = report.lines().filter_map(|line| Some(line.split_once(COMPLAINT_MARK)?.1)).collect();
        if complaints.is_empty() {
            continue;
        }
        if is_pinned {
            bail!("`claude doctor` finds fault with {}, and may or may not drop it", source.path.display());
        }
        if channel.trim() == TELLTALE_DEFAULT {
            let complaints = text::joined(complaints.iter().map(|line| text::clip(line, 160)), "; ");
            let cause = format!("`claude doctor` says: {}", text::clip(&complaints, 800));
            dropped.push(DroppedFile { path: source.path.clone(), cause });
        }
    }
    Ok(dropped)
}

/// PATH less whatever leads into the repository, since `claude doctor` starts other programs.
fn search_path(setup: &Setup) -> Result<OsString> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let folders = std::env::split_paths(&path).filter(|it| it.is_absolute() && !setup.is_in_repository(it));
    let folders: Vec<_> = folders.collect();
    ensure!(!folders.is_empty(), "PATH has no folder outside the repository");
    Ok(std::env::join_paths(folders)?)
}

fn report_on(settings: &Value, claude: &mut Command, setup: &Setup) -> Result<String> {
    let scratch = tempfile::tempdir_in(&setup.places.temp)?;
    let (home, project) = (scratch.path().join("home"), scratch.path().join("project"));
    fs::create_dir(&home)?;
    fs::create_dir_all(project.join(".claude"))?;
    fs::write(project.join(".claude/settings.json"), copy_of(settings).to_string())?;
    claude.arg("doctor").current_dir(&project).env("HOME", &home).env("USERPROFILE", &home);
    claude.envs(std::env::var_os("SYSTEMROOT").map(|folder| ("SYSTEMROOT", folder)));
    // Without this it tries the network.
    claude.env("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1");
    Ok(run_within(claude, "", TIMEOUT).context("`claude doctor` failed")?.stdout)
}

fn copy_of(settings: &Value) -> Value {
    let mut copy = settings.clone();
    // Claude Code takes any value for a variable, and one such as `LD_PRELOAD` would run code.
    if copy["env"].is_object() {
        copy["env"] = json!({});
    }
    if copy.get(TELLTALE).is_none_or(|channel| channel == TELLTALE_DEFAULT) {
        copy[TELLTALE] = "stable".into();
    }
    copy
}
