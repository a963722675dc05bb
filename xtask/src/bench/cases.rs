//! What tenter is timed at.

use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;
use serde_json::{Value, json};

use super::timing::Case;
use crate::stage::{APPROVING, DANGEROUS, HARMLESS, Stage, WIRED, shell, succeed, tool_call};

pub const UNWANTED: &str = "An event that no guest wants";
pub const ON_HARMLESS: &str = "Default guards, harmless command";
pub const ON_DANGEROUS: &str = "Default guards, dangerous command";
pub const SMALL_WRITE: &str = "Default guards, 1 MB write";
pub const LARGE_WRITE: &str = "Default guards, 10 MB write";
pub const ONE_GUEST: &str = "One Rust guest";
pub const MANY_GUESTS: &str = "50 different Rust guests";
pub const SLEEPING_GUESTS: &str = "Default guards and those 50, harmless command";
pub const IDLE_ACTIONS: &str = "Default guards and 20 actions that do not match, harmless command";
pub const IDLE_RULES: &str = "Default guards and 500 policy rules that do not match, harmless command";
pub const APPROVED: &str = "Default guards and `auto-approve`, which allows the harmless command";
pub const APPROVED_READ: &str = "The same for reading a file with `grep`";
pub const MANY: usize = 50;

pub const SILENT: &str = "{}";
pub const ASKS: &str = "[careful.force-push]";
const DEFAULT_GUARDS: [&str; 4] = ["careful", "secrets", "tamper", "freeze"];

pub fn all(stage: &Stage) -> Result<Vec<Case>> {
    ["plain", "cold", "actions"].into_iter().try_for_each(|home| stage.initialise(home))?;
    stage.add_actions("actions")?;
    let example = |name, language| alone(stage, name, &[built_template(stage, language)?]);
    let copies = distinct_copies(stage)?;
    let cold = hook(stage, "First call, empty cache", "cold", shell(DANGEROUS), ASKS)?;
    Ok(vec![
        hook(stage, UNWANTED, "plain", json!({ "hook_event_name": "Stop" }), SILENT)?,
        hook(stage, ON_HARMLESS, "plain", shell(HARMLESS), SILENT)?,
        hook(stage, IDLE_ACTIONS, "actions", shell(HARMLESS), SILENT)?,
        idle_rules(stage)?,
        managed(stage)?,
        approved(stage, APPROVED, HARMLESS)?,
        approved(stage, APPROVED_READ, "grep -n total README.md | head -20")?,
        hook(stage, ON_DANGEROUS, "plain", shell(DANGEROUS), ASKS)?,
        write(stage, SMALL_WRITE, 1_000_000)?,
        write(stage, LARGE_WRITE, 10_000_000)?,
        every_standard_guest(stage)?,
        example(ONE_GUEST, "rust")?,
        alone(stage, MANY_GUESTS, &copies)?,
        sleeping(stage, &copies)?,
        example("One C guest", "c")?,
        example("One JavaScript guest", "ts")?,
        example("One Python guest", "python")?,
        recall(stage, "Recall among 5,000 notes, one a file", "files", |note| format!("notes/{note}.md"))?,
        recall(stage, "Recall among 5,000 notes in one file", "file", |_| "notes.md".into())?,
        Case { emptied: Some(stage.scratch.join("cold/.cache")), every: 20, ..cold },
    ])
}

pub fn hook(stage: &Stage, name: &'static str, home: &str, payload: Value, expected: &'static str) -> Result<Case> {
    let mut case = Case::new(name, stage.command(home, stage.binary)?, stage.payload(home, payload)?, expected);
    case.command.args(WIRED);
    Ok(case)
}

fn write(stage: &Stage, name: &'static str, bytes: usize) -> Result<Case> {
    const LINE: &str = r#"    let total = prices.iter().sum::<u64>() + fee(\"card\");\n"#;
    let call = tool_call("Write", json!({ "file_path": "src/total.rs", "content": "<content>" }));
    let case = hook(stage, name, "plain", call, SILENT)?;
    // Written line by line, since every process's peak memory starts at the benchmark's own.
    let outline = fs::read_to_string(&case.payload)?;
    let (before, after) = outline.split_once("<content>").unwrap_or_default();
    let mut file = std::io::BufWriter::new(File::create(&case.payload)?);
    let parts = [before].into_iter().chain(std::iter::repeat_n(LINE, bytes / LINE.len())).chain([after]);
    parts.into_iter().try_for_each(|part| file.write_all(part.as_bytes()))?;
    file.flush()?;
    Ok(case)
}

/// Each rule is about something else, by each of the usual conditions in turn.
fn idle_rules(stage: &Stage) -> Result<Case> {
    let rule = |number: usize| {
        let condition = match number % 5 {
            0 => format!("command = 'tool-{number} deploy'"),
            1 => format!("command = 'git push mirror-{number}'"),
            2 => format!("path = 'area-{number}/**'"),
            3 => format!("host = '*.host-{number}.example'"),
            _ => format!("package = 'npm:package-{number}'"),
        };
        format!("[[guests.policy.settings.rules]]\nname = 'rule-{number}'\n{condition}\nmessage = 'Not here.'\n")
    };
    stage.initialise("rules")?;
    stage.configure("rules", &String::from_iter((0..500).map(rule)))?;
    hook(stage, IDLE_RULES, "rules", shell(HARMLESS), SILENT)
}

fn managed(stage: &Stage) -> Result<Case> {
    stage.initialise("managed")?;
    let file = stage.scratch.join("managed/managed.toml");
    let guards = String::from_iter(DEFAULT_GUARDS.map(|guard| format!("[guests.{guard}]\n")));
    fs::write(&file, format!("ceiling.forbid = ['approve', 'rewrite', 'pause']\n{guards}"))?;
    let mut case =
        hook(stage, "The default guards as a managed policy, harmless command", "managed", shell(HARMLESS), SILENT)?;
    case.command.arg("--managed-config").arg(file);
    Ok(case)
}

fn approved(stage: &Stage, name: &'static str, command: &str) -> Result<Case> {
    stage.initialise(name)?;
    fs::write(stage.project(name)?.join("README.md"), "The total is rounded down.\n")?;
    stage.configure(name, APPROVING)?;
    hook(stage, name, name, shell(command), "[auto-approve.only-reads]")
}

/// The presets supply settings, without which several guests would want no event.
fn every_standard_guest(stage: &Stage) -> Result<Case> {
    let mut config = format!("{APPROVING}[guests.plugin-lint]\n");
    for preset in ["safety", "memory", "review-team", "gated-phases", "verified-tasks"] {
        config += &fs::read_to_string(stage.checkout.join(format!("examples/{preset}/.tenter/config.toml")))?;
    }
    stage.configure("standard", &config)?;
    hook(stage, "All fourteen standard guests, dangerous command", "standard", shell(DANGEROUS), ASKS)
}

/// These components with no default guard beside them.
fn alone(stage: &Stage, name: &'static str, components: &[PathBuf]) -> Result<Case> {
    let config = DEFAULT_GUARDS.map(|guard| format!("guests.{guard}.enabled = false\n")).concat();
    stage.configure(name, &(config + &tables(components)))?;
    hook(stage, name, name, shell(DANGEROUS), "[example-0.force-push]")
}

/// The template's interest is in `git push`.
fn sleeping(stage: &Stage, components: &[PathBuf]) -> Result<Case> {
    stage.initialise("sleeping")?;
    stage.configure("sleeping", &tables(components))?;
    hook(stage, SLEEPING_GUESTS, "sleeping", shell(HARMLESS), SILENT)
}

fn tables(components: &[PathBuf]) -> String {
    let table = |(number, component)| format!("guests.example-{number}.source = {}\n", json!(component));
    components.iter().enumerate().map(table).collect()
}

/// The force-push guard that `tenter new` writes. It is kept between runs, since a build takes up to a minute.
fn built_template(stage: &Stage, language: &str) -> Result<PathBuf> {
    let folder = stage.checkout.join(format!("target/bench-guests/guard-{language}"));
    let component = folder.join(format!("guard-{language}.wasm"));
    if !component.is_file() {
        if folder.exists() {
            fs::remove_dir_all(&folder)?;
        }
        // The toolchains need the real environment, so only tenter's cache is moved aside.
        succeed(Command::new(stage.binary).args(["new", "--lang", language]).arg(&folder))?;
        succeed(
            Command::new(stage.binary).arg("build").arg(&folder).arg("--cache-dir").arg(stage.scratch.join("built")),
        )?;
    }
    Ok(component)
}

/// Each ends in a custom section of its own, so that no two share compiled code.
fn distinct_copies(stage: &Stage) -> Result<Vec<PathBuf>> {
    let component = fs::read(built_template(stage, "rust")?)?;
    let copy = |number: usize| {
        let (path, section) = (stage.scratch.join(format!("copy-{number}.wasm")), [0, 3, 1, b'n', number as u8]);
        fs::write(&path, [component.as_slice(), &section].concat())?;
        Ok(path)
    };
    (0..MANY).map(copy).collect()
}

/// `file_of` says where each note goes. The index is built by the first run, which is not timed.
fn recall(stage: &Stage, name: &'static str, home: &str, file_of: fn(usize) -> String) -> Result<Case> {
    let folder = stage.project(home)?.join(".tenter/memory");
    fs::create_dir_all(folder.join("notes"))?;
    fs::write(folder.with_file_name("config.toml"), "[guests.memory]\n")?;
    let mut random = fastrand::Rng::with_seed(1);
    for note in 0..5000 {
        // As in prose, a few words are common and most are rare.
        let words = Vec::from_iter((0..40).map(|_| format!("w{}", 20_000_f64.powf(random.f64()) as u32)));
        let subject = if note == 2500 { "Refunds are rounded down" } else { "" };
        let mut file = File::options().create(true).append(true).open(folder.join(file_of(note)))?;
        writeln!(file, "## Note {note}\n{subject} {}\n", words.join(" "))?;
    }
    let prompt = "How are refunds rounded in w1, w2 and w30?";
    hook(stage, name, home, json!({ "hook_event_name": "UserPromptSubmit", "prompt": prompt }), "rounded down")
}
