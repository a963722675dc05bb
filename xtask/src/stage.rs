//! Throw-away home folders, each with a project in it, and hooks that run there.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

pub const HARMLESS: &str = "git status --short | head -20";
pub const DANGEROUS: &str = "rm -rf src && git push --force origin main";
pub const APPROVING: &str = "[guests.auto-approve]\n";
/// As `tenter install` writes it.
pub const WIRED: [&str; 5] = ["hook", "--harness", "claude", "--wiring", "project"];

pub struct Stage<'a> {
    pub checkout: &'a Path,
    pub binary: &'a Path,
    pub scratch: &'a Path,
}

impl Stage<'_> {
    pub fn project(&self, home: &str) -> Result<PathBuf> {
        let project = self.scratch.join(home).join("project");
        if !project.exists() {
            fs::create_dir_all(&project)?;
            succeed(self.command(home, "git")?.args(["init", "--quiet"]))?;
        }
        Ok(project)
    }

    pub fn command(&self, home: &str, program: impl AsRef<OsStr>) -> Result<Command> {
        // Found now, so that no run pays for a search of PATH.
        let found = which::which(&program).with_context(|| format!("no `{}`", program.as_ref().display()))?;
        let (mut command, project) = (Command::new(found), self.project(home)?);
        command.current_dir(&project).env_clear().env("HOME", self.scratch.join(home));
        command.env("CLAUDE_PROJECT_DIR", &project).envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        Ok(command)
    }

    /// Gives the project the configuration that a user starts with.
    pub fn initialise(&self, home: &str) -> Result<()> {
        succeed(self.command(home, self.binary)?.arg("init"))
    }

    /// Adds 20 actions to it, of which none matches a shell call: the presets, and hooks as `import` writes them.
    pub fn add_actions(&self, home: &str) -> Result<()> {
        for preset in ["format", "lint", "test", "test-before-commit", "notify"] {
            succeed(self.command(home, self.binary)?.args(["init", "--preset", preset]))?;
        }
        let file = self.project(home)?.join(".tenter/config.toml");
        let mut config = fs::read_to_string(&file)?;
        for (number, tools) in ["^(WebFetch|WebSearch)$", "^Agent$", "mcp__github__.*"].into_iter().enumerate() {
            let when = format!("when = {{ events = ['pre-tool'], tools = '{tools}' }}");
            config += &format!("\n[actions.hook-{number}]\n{when}\nrun = 'exit 2'\nprotocol = 'claude'\n");
        }
        ensure!(config.matches("\n[actions.").count() == 20, "the presets no longer have 17 actions");
        fs::write(file, config)?;
        succeed(self.command(home, self.binary)?.args(["trust", "--yes"]))
    }

    /// Writes the user's configuration and compiles its guests, for which a hook would not wait.
    pub fn configure(&self, home: &str, config: &str) -> Result<()> {
        let folder = self.scratch.join(home).join(".config/tenter");
        fs::create_dir_all(&folder)?;
        fs::write(folder.join("config.toml"), config)?;
        succeed(self.command(home, self.binary)?.arg("list"))
    }

    /// A file with these fields, and the others that Claude Code sends.
    pub fn payload(&self, home: &str, mut fields: Value) -> Result<PathBuf> {
        (fields["cwd"], fields["session_id"]) = (json!(self.project(home)?), json!("bench"));
        fields["transcript_path"] = json!(self.scratch.join(home).join(".claude/projects/project/bench.jsonl"));
        let file = tempfile::NamedTempFile::new_in(self.scratch)?.keep()?.1;
        fs::write(&file, fields.to_string())?;
        Ok(file)
    }
}

pub fn tool_call(tool: &str, input: Value) -> Value {
    json!({ "hook_event_name": "PreToolUse", "tool_name": tool, "tool_input": input })
}

pub fn shell(command: &str) -> Value {
    tool_call("Bash", json!({ "command": command }))
}

pub fn succeed(command: &mut Command) -> Result<()> {
    let output = command.output().with_context(|| format!("cannot start {command:?}"))?;
    ensure!(output.status.success(), "{command:?} failed: {output:?}");
    Ok(())
}
