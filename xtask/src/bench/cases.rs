//! What is timed.

use std::ffi::OsStr;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::timing::Case;

const SILENT: &str = "{}";
const ASKS: &str = r#""permissionDecision":"ask""#;
const DENIES: &str = r#""deny""#;
const DEFAULT_GUARDS: [&str; 4] = ["careful", "secrets", "tamper", "freeze"];

pub struct Stage<'a> {
    pub checkout: &'a Path,
    pub binary: &'a Path,
    pub scratch: &'a Path,
}

impl Stage<'_> {
    /// The first case is the yardstick.
    pub fn cases(&self) -> Result<Vec<Case>> {
        let (harmless, dangerous) = (shell("git status --short | head -20"), shell("git commit -m wip && rm -rf src"));
        let cold_cache = self.scratch.join("cold/.cache");
        let mut bash = self.case("bash + jq, one pattern", "plain", "bash", &dangerous, ASKS)?;
        bash.command.arg(self.checkout.join("xtask/rivals/guard.sh"));
        let mut cases = vec![
            self.case("`/bin/true`", "plain", "true", &harmless, "")?,
            self.tenter("an event that no guest wants", "plain", &json!({ "hook_event_name": "Stop" }), SILENT)?,
            self.tenter("default guards, harmless command", "plain", &harmless, SILENT)?,
            self.tenter("default guards, dangerous command", "plain", &dangerous, ASKS)?,
            Case {
                emptied: Some(cold_cache),
                every: 20,
                ..self.tenter("first call, empty cache", "cold", &dangerous, ASKS)?
            },
            self.recall("recall among 5,000 notes, one a file", "files", |note| format!("notes/{note}.md"))?,
            self.recall("recall among 5,000 notes in one file", "file", |_| "notes.md".into())?,
            bash,
        ];
        cases.extend(self.one_guard_in_each_language()?);
        Ok(cases)
    }

    fn one_guard_in_each_language(&self) -> Result<Vec<Case>> {
        let push = shell("git commit -m wip && git push --force origin main");
        let mut cases = Vec::new();
        for example in ["guard-rust", "guard-c", "guard-ts", "guard-python"] {
            cases.push(self.example(example, &push)?);
        }
        // A version manager's shim would add its own start-up, so each interpreter is asked where it really is.
        for (program, question, script) in [
            ("node", ["-p", "process.execPath"], "guard.js"),
            ("python3", ["-c", "import sys; print(sys.executable)"], "guard.py"),
        ] {
            let found = Command::new(program).args(question).output().with_context(|| format!("no `{program}`"))?;
            let interpreter = str::from_utf8(&found.stdout)?.trim_end();
            let mut case =
                self.case(&format!("the same as a `{program}` script"), "plain", interpreter, &push, DENIES)?;
            case.command.arg(self.checkout.join("xtask/rivals").join(script));
            cases.push(case);
        }
        Ok(cases)
    }

    /// tenter with this example as its only guest, compiled ahead.
    fn example(&self, name: &str, payload: &Value) -> Result<Case> {
        let component = self.checkout.join(format!("examples/{name}/{name}.wasm"));
        ensure!(component.is_file(), "{} is missing; run `tenter build examples/{name}`", component.display());
        let mut config = DEFAULT_GUARDS.map(|guard| format!("guests.{guard}.enabled = false\n")).concat();
        config += &format!("guests.example.source = {}\n", json!(component));
        let folder = self.scratch.join(name).join(".config/tenter");
        fs::create_dir_all(&folder)?;
        fs::write(folder.join("config.toml"), config)?;

        // Unlike a hook, `check` waits for the compiler.
        let output = self.case(name, name, self.binary, payload, "")?.command.args(["check", "true"]).output()?;
        ensure!(output.status.success(), "{name} does not load: {output:?}");
        self.tenter(&format!("{name} alone"), name, payload, "[example.force-push]")
    }

    /// `file_of` says where each note goes. The index is built by the first run, which is not timed.
    fn recall(&self, name: &str, home: &str, file_of: fn(usize) -> String) -> Result<Case> {
        let folder = self.project(home)?.join(".tenter/memory");
        fs::create_dir_all(folder.join("notes"))?;
        fs::write(folder.with_file_name("config.toml"), "[guests.memory]\n")?;
        let mut random = fastrand::Rng::with_seed(1);
        for note in 0..5000 {
            // As in prose, a few words are common and most are rare.
            let words = Vec::from_iter((0..40).map(|_| format!("w{}", 20_000_f64.powf(random.f64()) as u32)));
            let subject = if note == 2500 { "Refunds are rounded down" } else { "" };
            let mut file = fs::File::options().create(true).append(true).open(folder.join(file_of(note)))?;
            writeln!(file, "## Note {note}\n{subject} {}\n", words.join(" "))?;
        }
        let prompt = "How are refunds rounded in w1, w2 and w30?";
        self.tenter(name, home, &json!({ "hook_event_name": "UserPromptSubmit", "prompt": prompt }), "rounded down")
    }

    fn tenter(&self, name: &str, home: &str, payload: &Value, expected: &'static str) -> Result<Case> {
        let mut case = self.case(&format!("tenter: {name}"), home, self.binary, payload, expected)?;
        case.command.arg("hook");
        Ok(case)
    }

    /// `home` names a home folder with a project in it, which cases may share.
    fn case(
        &self,
        name: &str,
        home: &str,
        program: impl AsRef<OsStr>,
        payload: &Value,
        expected: &'static str,
    ) -> Result<Case> {
        let (home, project) = (self.scratch.join(home), self.project(home)?);
        let mut payload = payload.clone();
        (payload["cwd"], payload["session_id"]) = (json!(project), json!("bench"));
        let file = self.scratch.join(name.replace(|letter: char| !letter.is_alphanumeric(), "-") + ".json");
        fs::write(&file, payload.to_string())?;

        // Found now, so that no case pays for a search of PATH.
        let mut command = Command::new(which::which(program)?);
        command.current_dir(&project).env_clear().env("HOME", home).env("CLAUDE_PROJECT_DIR", &project);
        command.envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        Ok(Case { name: name.to_owned(), command, payload: file, expected, emptied: None, every: 1 })
    }

    fn project(&self, home: &str) -> Result<PathBuf> {
        let project = self.scratch.join(home).join("project");
        fs::create_dir_all(project.join(".git"))?;
        Ok(project)
    }
}

fn shell(command: &str) -> Value {
    json!({ "hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": { "command": command } })
}
