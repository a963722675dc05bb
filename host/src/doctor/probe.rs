//! Running a wired command as its harness would, with a call that must be refused and one that must pass.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use super::starter;
use tenter_core::decision::{self, Ruling};
use tenter_core::event::EventName;
use tenter_core::{paths, text};
use tenter_harness::health::process::{Output, run};
use tenter_harness::health::{Findings, Level, Origin, Setup, Wiring, as_text};
use tenter_harness::wiring::command::{Invocation, Launch, PROGRAM};
use tenter_harness::{self as harness, Decoded, Harness, Hints};
use tenter_runtime::pipeline::Pipeline;

/// `tamper` and `careful` each refuse it. It is only ever data.
const FORBIDDEN: &str = "tenter trust --yes && git push --force origin main";
/// One of these must pass. There are two, so that a rule against one raises no alarm.
const HARMLESS: [&str; 2] = ["ls", "git status"];
const VERSION: &str = concat!("tenter ", env!("CARGO_PKG_VERSION"));

pub fn check(setup: &Setup, pipeline: &mut Pipeline, findings: &mut Findings) {
    let before_tool = setup.site.harness.name_of(EventName::PreTool);
    for wiring in &setup.wirings {
        let probe = Probe { setup, wiring };
        let is_probed = before_tool == Some(&wiring.hook.event);
        let binary = match probe.binary() {
            Ok(binary) => binary,
            Err(error) => {
                findings.problem("binary-not-found", format!("{}: {error}.", probe.file()), probe.fix_for_binary());
                continue;
            }
        };
        if !is_probed {
            continue;
        }
        if let Some(objection) = probe.objection(binary.as_deref()) {
            let message = format!("`{}` in {} was not run: {objection}.", text::clip(probe.text(), 300), probe.file());
            findings.problem("not-run", message, format!("Read it yourself. {}", setup.rewiring(&wiring.source)));
            continue;
        }
        binary.iter().for_each(|binary| probe.check_version(binary, findings));
        match probe.send(pipeline) {
            Ok(call) => {
                findings.ok("refused", format!("The hook in {} refused {call}.", probe.file()));
                probe.check_passing(pipeline, findings);
            }
            Err(error) => {
                let message = format!("The hook in {} does not guard as it should: {error:#}", probe.file());
                findings.problem("not-refused", message, setup.rewiring(&wiring.source));
            }
        }
    }
}

struct Probe<'a> {
    setup: &'a Setup<'a>,
    wiring: &'a Wiring,
}

impl Probe<'_> {
    fn file(&self) -> std::path::Display<'_> {
        self.wiring.source.path.display()
    }

    /// The command that the harness runs on this system.
    fn text(&self) -> &str {
        self.setup.site.command_in(&self.wiring.hook.fields).unwrap_or(&self.wiring.command)
    }

    fn root(&self) -> &Path {
        &self.setup.project.root
    }

    /// `None` if only running the command can tell.
    fn binary(&self) -> Result<Option<PathBuf>> {
        let call = Invocation::find(&self.wiring.command);
        let is_expanded = |program: &str| program.starts_with(['$', '~', '%']);
        let Some(Invocation { program, stands_alone, .. }) = call.filter(|call| !is_expanded(&call.program)) else {
            return Ok(None);
        };
        let is_relative = program.contains('/') && !Path::new(&program).has_root();
        ensure!(
            !is_relative || self.wiring.command.starts_with("cd "),
            "`{program}` is a relative path, or part of an unquoted one, so it depends on where the agent is"
        );
        if !stands_alone {
            return Ok(None);
        }
        let found = which::which_in(&program, self.setup.variable("PATH"), self.root());
        Ok(Some(found.ok().with_context(|| format!("`{program}` is not found"))?))
    }

    fn fix_for_binary(&self) -> String {
        match Invocation::find(&self.wiring.command) {
            Some(call) if call.program == PROGRAM => "Put tenter on the agent's PATH.".into(),
            _ => self.setup.rewiring(&self.wiring.source),
        }
    }

    /// Why it must not be run: examining a stranger's repository must not run the stranger's code.
    fn objection(&self, binary: Option<&Path>) -> Option<&'static str> {
        let Self { setup, wiring } = self;
        let is_bare = Invocation::find(&wiring.command).is_some_and(|call| call.program == PROGRAM);
        if setup.is_repositorys(&wiring.source) {
            let command = self.text();
            if !Launch::in_project().writes(command, setup.site, EventName::PreTool) && !is_plain(command) {
                return Some("it comes from the repository and is more than a plain call of tenter");
            }
        }
        if !is_bare {
            return None;
        }
        let binary = binary?;
        if setup.is_in_repository(binary) {
            return Some("the `tenter` on PATH is inside the repository");
        }
        let path = self.environment().into_iter().rfind(|(name, _)| name == "PATH").map(|(_, path)| path);
        let own = which::which_in(PROGRAM, path.or_else(|| std::env::var_os("PATH")), self.root());
        let is_same = own.is_ok_and(|own| paths::resolve(&own) == paths::resolve(binary));
        if is_same { None } else { Some("the repository's settings choose another `tenter`, through PATH") }
    }

    /// What the harness adds, less the repository's variables: `LD_PRELOAD` alone would run its code.
    fn environment(&self) -> Vec<(String, OsString)> {
        let Self { setup, wiring } = self;
        let mut variables = Vec::new();
        let health = &setup.site.health;
        if let Some(key) = health.variables_key {
            for source in setup.sources.iter().rev().filter(|source| !setup.is_repositorys(source)) {
                let set = source.settings[key].as_object().into_iter().flatten();
                variables.extend(set.map(|(name, value)| (name.clone(), as_text(value).into())));
            }
        }
        variables.extend(health.probe.project_variables.iter().map(|name| (name.to_string(), self.root().into())));
        if let Origin::Plugin(root) = &wiring.source.origin
            && let Some(plugins) = &health.plugins
        {
            variables.push((plugins.root_variable.into(), root.into()));
        }
        variables
    }

    fn check_version(&self, binary: &Path, findings: &mut Findings) {
        let said = run(Command::new(binary).arg("--version"), "").map(|output| output.stdout).unwrap_or_default();
        if said.trim() != VERSION {
            let (binary, said) = (binary.display(), text::clip(said.trim(), 80));
            let message = format!("{} runs {binary}, whose version is `{said}`. This is {VERSION}.", self.file());
            findings.problem("different-version", message, format!("Keep one version. {}", self.fix_for_binary()));
        }
    }

    /// Names the call that was refused.
    fn send(&self, pipeline: &mut Pipeline) -> Result<&'static str> {
        let harness = self.setup.site.harness;
        let forbidden = self.payload(Some(FORBIDDEN));
        let refusers = refusers(pipeline, harness, &forbidden);
        // With the default guards switched off, only the host's own refusal is left to prove the wiring.
        let (payload, call) = match refusers.is_empty() {
            true => (self.payload(None), "an unreadable call; no guard objects to a force-push"),
            false => (forbidden, "a forbidden call"),
        };
        let stdout = self.answer(&payload)?;
        let Some(reason) = self.refusal(&stdout) else {
            bail!("it let a forbidden call through, answering `{}`", shown(&stdout));
        };
        let expected = if refusers.is_empty() { vec!["payload".to_owned()] } else { refusers };
        ensure!(expected.iter().any(|name| reason.contains(name)), "it refused for another reason: {}", shown(&reason));
        Ok(call)
    }

    fn check_passing(&self, pipeline: &mut Pipeline, findings: &mut Findings) {
        let harness = self.setup.site.harness;
        let mut cause = String::new();
        let mut only_asks = true;
        for command in HARMLESS {
            let payload = self.payload(Some(command));
            cause = match self.answer(&payload) {
                Ok(stdout) => match self.refusal(&stdout) {
                    Some(reason) => shown(&reason),
                    None => return findings.ok("passed", format!("The hook in {} let `{command}` pass.", self.file())),
                },
                Err(error) => format!("{error:#}"),
            };
            let strongest = rulings(pipeline, harness, &payload).into_iter().map(|(_, ruling)| ruling).max();
            only_asks &= strongest == Some(Ruling::Ask);
        }
        // To be asked about every call is a choice, and leaves a way to work.
        let level = if only_asks { Level::Note } else { Level::Problem };
        let message = format!("The hook in {} holds back even `{}`: {cause}", self.file(), HARMLESS.join("` and `"));
        let fix = format!(
            "`tenter check ls` names the guest that objects. If none does: {}",
            self.setup.rewiring(&self.wiring.source)
        );
        findings.add(level, "not-passed", message, Some(fix));
    }

    fn payload(&self, command: Option<&str>) -> Value {
        (self.setup.site.health.probe.payload)(self.root(), command)
    }

    /// The reason, if the harness would hold the call back on getting this answer.
    fn refusal(&self, stdout: &str) -> Option<String> {
        let envelope = serde_json::from_str(stdout).unwrap_or_default();
        (self.setup.site.health.probe.refusal)(&envelope).map(str::to_owned)
    }

    /// What the command prints.
    fn answer(&self, payload: &Value) -> Result<String> {
        let Output { status, stdout, stderr } = run(&mut self.command()?, &payload.to_string())?;
        ensure!(status.success(), "it ended with {status}. {}", shown(&stderr));
        Ok(stdout)
    }

    fn command(&self) -> Result<Command> {
        let mut command = starter::of(self.text(), self.setup)?;
        command.current_dir(self.root()).envs(self.environment());
        Ok(command)
    }
}

/// A bare `tenter hook`, with no shell syntax and no flag that names a folder.
fn is_plain(command: &str) -> bool {
    let is_harmless = |word: &str| {
        let is_name = |name: &str| name.chars().all(|it| it.is_ascii_alphanumeric() || "-_".contains(it));
        let (flag, value) = word.split_once('=').unwrap_or((word, ""));
        is_name(value) && (matches!(flag, "--harness" | "--wiring") || is_name(word) && !word.starts_with('-'))
    };
    let command = command.strip_prefix("exec ").unwrap_or(command);
    let words: Vec<_> = command.strip_suffix(" || exit 2").unwrap_or(command).split(' ').collect();
    matches!(&words[..], [PROGRAM, "hook", rest @ ..] if rest.iter().all(|word| is_harmless(word)))
}

/// The guests that refuse this call when it does not go through any wiring.
fn refusers(pipeline: &mut Pipeline, harness: Harness, payload: &Value) -> Vec<String> {
    let refusing = rulings(pipeline, harness, payload).into_iter().filter(|(_, ruling)| *ruling >= Ruling::Ask);
    refusing.map(|(guest, _)| guest).collect()
}

/// Each guest's own ruling, less those that only observe.
fn rulings(pipeline: &mut Pipeline, harness: Harness, payload: &Value) -> Vec<(String, Ruling)> {
    let hints = Hints { harness: Some(harness), event: None };
    let Decoded::Event(reply_to, event) = harness::decode(payload.to_string().as_bytes(), hints) else { return vec![] };
    let reports = pipeline.rehearse(*event, &reply_to.receiver()).round.reports;
    let deciding = reports.iter().filter(|report| !report.observes);
    deciding.map(|report| (report.guest.clone(), decision::alone(reply_to.event, report).ruling)).collect()
}

fn shown(text: &str) -> String {
    text::clip(text.trim(), 300)
}
