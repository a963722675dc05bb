//! An agent's last test run and its edits since, by the tool calls that tenter saw.

use common::words::listed;
use common::{commands, test_runs};
use serde::{Deserialize, Serialize};
use tenter_sdk::prelude::*;

use crate::outline::regex;
use crate::shown;

/// These name the subagent on each of its calls. Elsewhere, to see no call of one proves nothing.
const MARKING_HARNESSES: &str = "claude codex";
/// These run what the project defines, which may be its tests under any name.
const TASK_RUNNERS: &str = "make just task rake mage mise nx turbo invoke *.sh *.bash *.ps1 *.bat *.cmd";
/// These are often given a test's name, or print a tick, and run no test.
const BYSTANDERS: &str = "git gh pip pip3 apt apt-get brew ruff black isort flake8 pylint mypy pyright eslint prettier \
    biome tsc rustfmt gofmt golangci-lint rubocop";
const TEST_WORDS: [&str; 5] = ["test", "spec", "e2e", "verify", "coverage"];
/// Writing these does not outdate a test run.
const NOT_CODE: &str = "*.md *.rst *.adoc *.txt *.log *.out *.diff *.patch .git .git/*";
/// How many edited files are remembered, and how many bytes at the end of an output are read.
const KEPT: usize = 10;
const TAIL: usize = 2000;

#[derive(Default, Serialize, Deserialize)]
pub struct Seen {
    pub last_run: Option<TestRun>,
    pub edited_since: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub struct TestRun {
    pub command: String,
    /// False in any doubt.
    pub has_failed: bool,
}

impl Seen {
    /// None if tenter may have missed this agent's calls.
    pub fn of(agent: &str) -> Result<Option<Self>> {
        State::session().get(&key(agent))
    }
}

pub fn begin(agent: &str, event: &Event) -> Result<()> {
    // An agent that is resumed starts again under its old id.
    if listed(MARKING_HARNESSES, &event.harness()) && Seen::of(agent)?.is_none() {
        State::session().set(&key(agent), &Seen::default())?;
    }
    Ok(())
}

pub fn record(agent: &str, event: &Event) -> Result<()> {
    let mut seen = Seen::of(agent)?.unwrap_or_default();
    let run = last_run(event);
    let after = run.as_ref().map(|(index, _)| *index);
    if let Some((_, run)) = run {
        seen = Seen { last_run: Some(run), edited_since: Vec::new() };
    }
    // A shell call that failed may have written first.
    let may_have_written = event.outcome() != Outcome::Failed || event.shell().is_some();
    for touch in event.touches().unwrap_or_default().iter().filter(|it| it.changes() && may_have_written) {
        let is_later = after.is_none_or(|run| touch.command.is_some_and(|own| own > run));
        let is_edit =
            event.command_of(touch).is_none_or(|it| !listed("mkdir", it.program()) && !saves_output(it, after));
        let Some(file) = touch.relative.as_ref().filter(|_| is_later && is_edit) else { continue };
        let is_code = !listed(NOT_CODE, &file.to_lowercase());
        if is_code && seen.edited_since.len() < KEPT && !seen.edited_since.iter().any(|it| it == touch.shown()) {
            seen.edited_since.push(touch.shown().into());
        }
    }
    State::session().set(&key(agent), &seen)
}

fn saves_output(command: &Command, run: Option<usize>) -> bool {
    run.is_some() && !command.fed_by.is_empty()
}

/// The call's last command that did or may have run tests, with its index.
fn last_run(event: &Event) -> Option<(usize, TestRun)> {
    let doubtful = |index, command: String| Some((index, TestRun { command, has_failed: false }));
    let output = event.output().map(|output| output.text).unwrap_or_default();
    let output = &output[output.ceil_char_boundary(output.len().saturating_sub(TAIL))..];
    if event.shell().is_none() {
        let (tool, kind) = (event.tool()?, event.tool_kind()?);
        let is_opaque = listed("mcp other", &kind) && (names_tests(&tool) || shown::looks_like_tests(output));
        return if kind == "delegate" || is_opaque { doubtful(0, tool) } else { None };
    }
    let Ok(all) = event.commands() else { return doubtful(0, "a command that tenter cannot parse".into()) };
    let known = Vec::from_iter((0..all.len()).filter(|index| test_runs::is_one(&all[*index])));
    let Some(&index) = known.last() else {
        let calls = event.invocations().ok()?.iter().rev().filter(|call| call.has_effect("execute"));
        let mut opaque = calls.map(|call| call.command).filter(|index| !stands_by(&all[*index]));
        let index = opaque.find(|index| may_be_tests(&all[*index]) || shown::looks_like_tests(output))?;
        return doubtful(index, shortened(&all[index]));
    };
    // With two runs in a call, the output and the exit status may be the first one's, which was meant to fail.
    let shows_failure = || known.len() == 1 && regex(shown::FAILED_COUNT).is_match(output);
    let has_failed = match event.outcome() {
        Outcome::Failed if all[index].decides_outcome && index + 1 == all.len() => true,
        Outcome::Succeeded if all[index].decides_outcome => false,
        _ => shows_failure(),
    };
    Some((index, TestRun { command: shortened(&all[index]), has_failed }))
}

fn stands_by(command: &Command) -> bool {
    let words = commands::plain_words(command);
    let only_prepares = words.get(1).is_some_and(|word| listed("install add pip fmt clippy vet", word));
    listed(BYSTANDERS, words[0])
        || (only_prepares && !listed("make mvn* gradle*", words[0]))
        || commands::is_idle(command)
}

fn may_be_tests(command: &Command) -> bool {
    let is_own_script = command.argv[0].text.contains('/') && !path::is_absolute(&command.argv[0].text);
    is_own_script
        || listed(TASK_RUNNERS, commands::plain_words(command)[0])
        || command.argv.iter().any(|word| names_tests(&word.text))
}

fn names_tests(text: &str) -> bool {
    let text = text.to_lowercase();
    TEST_WORDS.iter().any(|word| text.contains(word))
}

fn shortened(command: &Command) -> String {
    format!("{:.100}", command.to_string())
}

fn key(agent: &str) -> String {
    format!("seen/{agent}")
}
