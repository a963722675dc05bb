//! Finds the `git add` of a whole folder that would take its `.env` along.

use tenter_sdk::prelude::*;

use crate::flow::Flow;
use crate::rules::STAGE_SECRET;
use crate::searches::FILES;

const HERE: [&str; 2] = [".", "./"];

pub fn interests() -> Vec<Interest> {
    let add = || Interest::new().program(["git"]).word(["add", "stage"]);
    vec![add().option(["--all"]), add().word(HERE)]
}

pub fn check(flow: &Flow, project: &Project) -> Option<Verdict> {
    // The call may be the one that tells git to ignore the file.
    if flow.touches.iter().any(|touch| touch.access == Access::Write && touch.path.ends_with("/.gitignore")) {
        return None;
    }
    let adds = flow.calls.iter().filter(|call| call.is("git add") && !call.dry_run && !call.has("--update"));
    let mut folders =
        Vec::from_iter(adds.filter_map(|call| Some((folder_of(call, flow, project)?, call.has("--force")))));
    folders.sort();
    folders.dedup();
    let file = folders.iter().find_map(|(folder, is_forced)| {
        let files = FILES.iter().map(|name| format!("{folder}/{name}").trim_start_matches('/').to_owned());
        let is_new = |status: String| status == "untracked" || (*is_forced && status == "ignored");
        let mut present = files.filter(|file| !flow.files.allows(file) && project.read(file).is_ok());
        present.find(|file| project.git_status(file).is_ok_and(is_new))
    })?;
    Some(STAGE_SECRET.deny(&format!("This would also stage `{file}`, and expose the secrets in it")))
}

/// From the project's root.
fn folder_of(call: &Invocation, flow: &Flow, project: &Project) -> Option<String> {
    let operands = Vec::from_iter(call.operand_texts());
    let cwd = path::relative_to(flow.commands[call.command].cwd.as_deref()?, &project.root())?.to_owned();
    match operands[..] {
        [] if call.has("--all") => Some(String::new()),
        // A pathspec that starts with a colon may leave the file out.
        _ if operands.iter().any(|operand| operand.starts_with(':')) => None,
        _ => operands.iter().any(|operand| HERE.contains(operand)).then_some(cwd),
    }
}
