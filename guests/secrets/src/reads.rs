//! Finds the reads that would show, stage or upload a secret. A program may use a secret file without showing it.

use common::words::listed;
use tenter_sdk::prelude::*;
use tenter_secrets::variables::{self, is_name_letter};

use crate::flow::{Flow, Secret};
use crate::patterns;
use crate::rules::{CREDENTIAL_IN_FILE, ENV_FILE, Rule, STAGE_SECRET};

/// A longer list tells the model nothing more. Counting by rule keeps one rule from crowding out another.
const MAX_PER_RULE: usize = 10;
/// These print nothing of what they read, and put it in the files that they write.
const COPIERS: &str = "cp install rsync";

pub fn check(flow: &Flow, project: &Project) -> Vec<Verdict> {
    let mut verdicts: Vec<Verdict> = Vec::new();
    let mut judged = None;
    for touch in flow.touches.iter().filter(|touch| touch.access == Access::Read) {
        let Some((rule, verdict)) = judge(touch, flow, &mut judged) else { continue };
        if is_empty_diff(touch, flow, project) {
            continue;
        }
        if verdicts.iter().filter(|it| it.rule == rule.name).count() < MAX_PER_RULE && !verdicts.contains(&verdict) {
            verdicts.push(verdict);
        }
    }
    verdicts
}

/// `judged` remembers the last answer, since one command may read thousands of files.
fn judge(touch: &Touch, flow: &Flow, judged: &mut Option<(usize, Secret, bool)>) -> Option<(&'static Rule, Verdict)> {
    let call = touch.command.and_then(|index| flow.event.invocation(index));
    let (rule, secrets) = match flow.files.of_touch(touch) {
        Some(rule) => (rule, "the secrets in it".to_owned()),
        None if flow.files.is_allowed(touch) || call.is_some_and(|call| call.remote) => return None,
        None => (CREDENTIAL_IN_FILE, format!("what looks like {} in it", flow.event.credentials(touch).first()?)),
    };
    let (path, is_by_content) = (touch.shown(), rule.name == CREDENTIAL_IN_FILE.name);
    let mut exposes = |call: &Invocation| {
        let secret = if is_by_content { Secret::Value } else { form_of(touch, rule, call) };
        judged.take_if(|last| (last.0, last.1) != (call.command, secret));
        judged.get_or_insert_with(|| (call.command, secret, flow.exposes_input(call.command, secret))).2
    };
    let (rule, action) = match call {
        Some(call) if call.is("git add") && (call.dry_run || is_left_out(touch)) => return None,
        Some(call) if call.is("git add") => (STAGE_SECRET, "Staging"),
        Some(call) if listed(COPIERS, &call.program) && copies_to_secret_files(call, flow) => return None,
        Some(call) if uploads(call) => (rule, "Uploading"),
        Some(call) if is_by_content && picks_something_else(call) => return None,
        Some(call) if !exposes(call) => return None,
        None if is_by_content && searches_for_something_else(flow.event) => return None,
        _ => (rule, "Reading"),
    };
    Some((rule, rule.deny(&format!("{action} `{path}` would expose {secrets}"))))
}

/// Unless it is given a revision, `git diff` prints nothing of a file that is unchanged or unknown to git.
fn is_empty_diff(touch: &Touch, flow: &Flow, project: &Project) -> bool {
    let is_plain_diff = |call: &Invocation| {
        call.command == 0 && call.is("git diff") && call.operand_texts().count() == 1 && call.options.is_empty()
    };
    let status = |path| project.git_status(path).unwrap_or_default();
    touch.command.and_then(|index| flow.event.invocation(index)).is_some_and(is_plain_diff)
        && touch.literal
        && !touch.glob
        && touch.relative.as_deref().is_some_and(|path| listed("clean untracked ignored absent", &status(path)))
}

fn form_of(touch: &Touch, rule: &Rule, call: &Invocation) -> Secret {
    // A process's environment has no lines until `tr` makes them.
    let has_lines = !touch.path.ends_with("/environ") || call.program == "tr";
    if rule.name == ENV_FILE.name && has_lines { Secret::EnvFile } else { Secret::File }
}

/// As in `git add . ':!.env'`.
fn is_left_out(touch: &Touch) -> bool {
    ["/:!", "/:^", "/:(exclude"].iter().any(|mark| touch.as_named.contains(mark))
}

fn uploads(call: &Invocation) -> bool {
    call.has_effect("network") && !call.has_effect("execute") && call.program != "git"
}

fn copies_to_secret_files(call: &Invocation, flow: &Flow) -> bool {
    let is_own_write = |touch: &&&Touch| touch.command == Some(call.command) && touch.access == Access::Write;
    let mut writes = flow.touches.iter().filter(is_own_write).peekable();
    writes.peek().is_some() && writes.all(|write| flow.files.of_touch(write).is_some())
}

/// Whether a search or a query of an ordinary file asks for a part that is unlikely to hold its credential.
fn picks_something_else(call: &Invocation) -> bool {
    if listed("jq yq", &call.program) {
        let keys = call.operand_texts().next().and_then(|filter| filter.strip_prefix('.'));
        return keys.is_some_and(|keys| keys.starts_with(is_name_letter) && is_about_something_else(keys));
    }
    patterns::of(call).is_some_and(|patterns| patterns.into_iter().all(is_about_something_else))
}

fn searches_for_something_else(event: &Event) -> bool {
    #[derive(serde::Deserialize)]
    struct Search {
        pattern: String,
    }
    let search = || event.input::<Search>().ok().flatten();
    event.tool_kind().as_deref() == Some("search") && search().is_some_and(|it| is_about_something_else(&it.pattern))
}

fn is_about_something_else(pattern: &str) -> bool {
    let leads_to_secrets = |word: &str| variables::is_sought(word) || listed("export env headers mcpServers", word);
    let starts_token = |word: &str| tenter_secrets::tokens::after_prefix(word).is_some();
    let mut words =
        pattern.split(|letter| !is_name_letter(letter) && letter != '-').filter(|word| word.len() > 1).peekable();
    words.peek().is_some() && !words.any(|word| leads_to_secrets(word) || starts_token(word))
}
