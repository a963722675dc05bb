//! Whether the user has given a harness the trust that it wants before it runs hooks. Read, and never written.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::Findings;
use super::setup::{Origin, Setup, Wiring, as_text, is_yes};
use crate::wiring::CODEX_SESSION_END_SECONDS;
use tenter_core::digest::Digest;
use tenter_core::paths;
use tenter_harness::Harness;

pub fn check(setup: &Setup, findings: &mut Findings) {
    match setup.site.harness {
        Harness::Codex => codex(setup, findings),
        Harness::Gemini => gemini(setup, findings),
        Harness::Hermes => hermes(setup, findings),
        _ => {}
    }
}

fn codex(setup: &Setup, findings: &mut Findings) {
    let config = record(setup, &setup.user_folder().join("config.toml"), findings);
    let project = &setup.workspace.project;
    let level = |folder: &Path| {
        let mut projects = config["projects"].as_object()?.iter();
        projects.find(|(path, _)| paths::resolve(path.as_ref()) == folder)?.1["trust_level"].as_str()
    };
    let mut folders = [&project.root, &project.anchor].into_iter().flat_map(|root| root.ancestors());
    let level = folders.find_map(|folder| level(folder).filter(|_| folder == project.root || project.holds(folder)));
    if level != Some("trusted") && setup.wirings.iter().any(|wiring| wiring.source.origin == Origin::Project) {
        untrusted_folder(setup, findings);
    }
    let state = |wiring: &Wiring| {
        let (path, hook) = (&wiring.source.path, &wiring.hook);
        let in_real_folder =
            path.parent().zip(path.file_name()).map(|(folder, name)| paths::resolve(folder).join(name));
        let key =
            |path: &PathBuf| format!("{}:{}:{}:{}", path.display(), snake_case(&hook.event), hook.group, hook.index);
        [path].into_iter().chain(&in_real_folder).find_map(|path| config["hooks"]["state"].get(key(path)))
    };
    let switched_off = |wiring: &Wiring| state(wiring).is_some_and(|state| state["enabled"] == false);
    for (path, events) in by_file(setup, switched_off) {
        let message = format!("These hooks in {} are switched off: {events}.", path.display());
        findings.problem("hooks-disabled", message, "Switch them on under /hooks in Codex.");
    }
    untrusted_hooks(setup, findings, |it| state(it).is_none_or(|state| state["trusted_hash"] != codex_hash(it)));
}

/// Codex hashes a hook with its defaults filled in, as compact JSON with sorted keys.
fn codex_hash(Wiring { hook, .. }: &Wiring) -> String {
    let given = hook.fields["timeout"].as_u64();
    let timeout = match hook.event.as_str() {
        "SessionEnd" => given.unwrap_or(1).min(CODEX_SESSION_END_SECONDS),
        _ => given.unwrap_or(600),
    };
    let mut handler = hook.fields.clone();
    handler["timeout"] = timeout.max(1).into();
    handler["async"] = (hook.fields["async"] == true).into();
    let mut identity = json!({ "event_name": snake_case(&hook.event), "hooks": [handler] });
    if let Some(matcher) = hook.matcher.as_deref().filter(|_| !matches!(&*hook.event, "Stop" | "UserPromptSubmit")) {
        identity["matcher"] = matcher.into();
    }
    identity.sort_all_objects();
    format!("sha256:{}", Digest::of(identity.to_string()))
}

fn snake_case(name: &str) -> String {
    let mut snake = String::new();
    for character in name.chars() {
        snake.extend((character.is_ascii_uppercase() && !snake.is_empty()).then_some('_'));
        snake.push(character.to_ascii_lowercase());
    }
    snake
}

fn gemini(setup: &Setup, findings: &mut Findings) {
    let is = |name, value| setup.variable(name).is_some_and(|set| set == value);
    let mut own_sources = setup.sources.iter().filter(|source| source.origin != Origin::Project);
    let asks = own_sources.find_map(|source| source.settings["security"]["folderTrust"]["enabled"].as_bool());
    if is("GEMINI_RESTRICTED_MODE", "true") || is("GEMINI_CLI_TRUST_WORKSPACE", "false") {
        return untrusted_folder(setup, findings);
    }
    if is("GEMINI_CLI_TRUST_WORKSPACE", "true") || asks == Some(false) {
        return;
    }
    let moved = setup.variable("GEMINI_CLI_TRUSTED_FOLDERS_PATH").map(PathBuf::from);
    let rules = record(setup, &moved.unwrap_or_else(|| setup.user_folder().join("trustedFolders.json")), findings);
    let covers = |(path, level): &(&String, &Value)| {
        let folder = Path::new(path).parent().filter(|_| *level == "TRUST_PARENT").unwrap_or(path.as_ref());
        setup.workspace.project.root.starts_with(paths::resolve(folder))
    };
    let nearest = rules.as_object().into_iter().flatten().filter(covers).max_by_key(|(path, _)| path.len());
    if nearest.is_none_or(|(_, level)| level != "TRUST_FOLDER" && level != "TRUST_PARENT") {
        untrusted_folder(setup, findings);
    }
}

fn hermes(setup: &Setup, findings: &mut Findings) {
    let accepts_all = setup.setting("/hooks_auto_accept").is_some_and(|(value, _)| is_yes(&as_text(value)));
    if accepts_all || setup.is_on("HERMES_ACCEPT_HOOKS") {
        return;
    }
    let allowlist = record(setup, &setup.user_folder().join("shell-hooks-allowlist.json"), findings);
    untrusted_hooks(setup, findings, |wiring| {
        let mut approvals = allowlist["approvals"].as_array().into_iter().flatten();
        !approvals.any(|approval| approval["event"] == wiring.hook.event && approval["command"] == wiring.command)
    });
}

fn record(setup: &Setup, path: &Path, findings: &mut Findings) -> Value {
    let parsed = setup.parse(path).inspect_err(|error| super::coverage::unreadable(setup, path, error, findings));
    parsed.ok().flatten().unwrap_or_default()
}

fn untrusted_folder(setup: &Setup, findings: &mut Findings) {
    let (title, root) = (setup.site.title, setup.workspace.project.root.display());
    let message = format!("{title} does not trust {root}, so it skips the hooks there.");
    findings.problem("untrusted-folder", message, setup.site.consent.unwrap_or_default());
}

fn untrusted_hooks(setup: &Setup, findings: &mut Findings, is_untrusted: impl Fn(&Wiring) -> bool) {
    for (path, events) in by_file(setup, is_untrusted) {
        let (title, path) = (setup.site.title, path.display());
        let message = format!("{title} skips these hooks in {path}, which are new or changed: {events}.");
        findings.problem("untrusted-hooks", message, setup.site.consent.unwrap_or_default());
    }
}

/// The events of the chosen hooks in each file. Managed hooks need no consent.
fn by_file<'a>(setup: &'a Setup, is_chosen: impl Fn(&Wiring) -> bool) -> Vec<(&'a Path, String)> {
    let chosen: Vec<_> =
        setup.wirings.iter().filter(|it| it.source.origin != Origin::Managed && is_chosen(it)).collect();
    let events = |file: &[&Wiring]| tenter_core::text::joined(file.iter().map(|wiring| &wiring.hook.event), ", ");
    let files = chosen.chunk_by(|a, b| a.source.path == b.source.path);
    files.map(|file| (file[0].source.path.as_path(), events(file))).collect()
}
