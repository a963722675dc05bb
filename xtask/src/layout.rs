//! `cargo xtask layout`: finds the code and data that a hook touches, and links the release build again with them
//! side by side. Scattered over the binary, they cost a page fault each.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::release;
use crate::stage::{APPROVING, DANGEROUS, HARMLESS, Stage, WIRED, shell, succeed, tool_call};

pub const TARGET: &str = "x86_64-unknown-linux-gnu";
/// Each output section to order, and where the script's part for it goes among the linker's own.
const ORDERED: [(&str, &str); 3] =
    [(".text", "BEFORE .init"), (".rodata", "BEFORE .eh_frame_hdr"), (".data.rel.ro", "AFTER .init_array")];
/// Valgrind's processor lacks these extensions, so the code that a real one picks is never traced.
const UNTRACED: &str = "*libc.a:*evex*(.text*) *libc.a:*avx512*(.text*) *libsha2-*(.text*)";
const READING: &str = "git status --short | head -20; grep -rn a .";
/// Uses the parts of the shell that ordinary calls do. It is never run.
const VARIED: &str = r#"cd src && grep -rn "a" . 2>/dev/null | sed -n '1,9p' > /tmp/a; find . -name '*.rs' || cat a.rs
for f in a *.rs; do A=1 npm test "$f" 2>&1; done; python3 -c 'print(1)'; git commit -m "$(cat <<'END'
a
END
)""#;

/// A section of an object file, as the linker placed it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Piece {
    /// A pattern for its file.
    file: String,
    name: String,
}

/// Returns the ordered binary. It lies apart, since the next `cargo build` links the plain one again.
pub fn build(checkout: &Path) -> Result<PathBuf> {
    let scratch = tempfile::tempdir()?;
    let (binary, map) = (scratch.path().join("tenter"), scratch.path().join("map"));
    fs::copy(release::link(&mut cargo(checkout, &format!("-Wl,-Map={}", map.display())), checkout)?, &binary)?;
    let pieces = read_map(&fs::read_to_string(map)?);

    let stage = Stage { checkout, binary: &binary, scratch: scratch.path() };
    stage.initialise("traced")?;
    stage.add_actions("acting")?;
    let guest = json!(checkout.join("host/embedded/guests/freeze.wasm"));
    // Under Valgrind, on a busy machine, the guest that is woken needs more than its usual second.
    let unhurried = "[guests.careful]\nlimits.time-ms = 10000";
    stage.configure("traced", &format!("[guests.from-a-file]\nsource = {guest}\n{unhurried}\n"))?;
    stage.configure("approving", &format!("{APPROVING}limits.time-ms = 10000\n"))?;
    for home in ["traced", "acting", "approving"] {
        // Valgrind's processor needs compiled code of its own, and compiling it during a trace could pass the deadline.
        succeed(stage.command(home, "valgrind")?.arg("--tool=none").arg(&binary).args(["check", "--wake-all", "ls"]))?;
        // The first event in a project does more than the later ones.
        let first = File::open(stage.payload(home, shell(HARMLESS))?)?;
        succeed(stage.command(home, &binary)?.args(WIRED).stdin(first))?;
    }
    let edit = json!({ "file_path": "src/main.rs", "old_string": "one", "new_string": "two" });
    let (mut groups, mut seen) = (Vec::new(), BTreeSet::new());
    // What every event needs comes first, so that the cheapest events touch the fewest pages.
    for (home, payload, expected) in [
        ("traced", json!({ "hook_event_name": "Stop" }), "{}"),
        ("traced", shell(HARMLESS), "{}"),
        ("acting", shell(HARMLESS), "{}"),
        ("traced", shell(VARIED), "{}"),
        ("traced", tool_call("Edit", edit), "{}"),
        ("traced", tool_call("Read", json!({ "file_path": "src/main.rs" })), "{}"),
        ("approving", shell(READING), "[auto-approve.only-reads]"),
        ("traced", shell(DANGEROUS), "[careful.force-push]"),
    ] {
        let touched = trace(&stage, home, payload, expected, &pieces)?;
        groups.push(Vec::from_iter(touched.into_iter().filter(|piece| seen.insert(*piece))));
    }
    let script_file = scratch.path().join("layout.ld");
    fs::write(&script_file, script(&groups)?)?;
    let code = scratch.path().join("code");
    release::compile_guests(Command::new(&binary), TARGET, &code)?;
    let mut ordering = cargo(checkout, &format!("-T{}", script_file.display()));
    let linked = release::link(release::carry(&mut ordering, &code), checkout)?;
    let ordered = linked.with_file_name("ordered").join("tenter");
    fs::create_dir_all(linked.with_file_name("ordered"))?;
    fs::copy(linked, &ordered)?;
    Ok(ordered)
}

fn cargo(checkout: &Path, link_argument: &str) -> Command {
    let mut cargo = release::cargo("cargo", checkout);
    cargo.arg("--").arg(format!("-Clink-arg={link_argument}"));
    cargo
}

/// By start address, with the end address. The lines of LLD's map are `ADDRESS ADDRESS SIZE ALIGNMENT FILE:(NAME)`.
fn read_map(map: &str) -> BTreeMap<u64, (u64, Piece)> {
    let entry = |line: &str| {
        let mut fields = line.split_whitespace().map(|field| u64::from_str_radix(field, 16).ok());
        let (start, size) = (fields.next()??, fields.nth(1)??);
        let (path, name) = line.strip_suffix(')')?.rsplit_once(":(")?;
        let file = path.rsplit_once('/')?.1;
        let file = match file.split_once('(') {
            Some((archive, _)) if archive.ends_with(".rlib") => format!("*{}-*", archive.split_once('-')?.0),
            Some((archive, member)) => format!("*{archive}:{}", member.strip_suffix(')')?),
            None if file.starts_with("tenter-") => "*tenter-*.o".to_owned(),
            None => format!("*{file}"),
        };
        (size > 0).then(|| (start, (start + size, Piece { file, name: name.to_owned() })))
    };
    map.lines().filter_map(entry).collect()
}

fn trace<'a>(
    stage: &Stage,
    home: &str,
    payload: Value,
    expected: &str,
    pieces: &'a BTreeMap<u64, (u64, Piece)>,
) -> Result<BTreeSet<&'a Piece>> {
    let log = stage.scratch.join("trace");
    let mut valgrind = stage.command(home, "valgrind")?;
    valgrind.args(["--tool=lackey", "--trace-mem=yes"]).arg(format!("--log-file={}", log.display()));
    let payload = File::open(stage.payload(home, payload)?)?;
    let answer = String::from_utf8(valgrind.arg(stage.binary).args(WIRED).stdin(payload).output()?.stdout)?;
    ensure!(answer.contains(expected) && !answer.contains("failed"), "wanted {expected}, got {answer}");

    // Each access is a line `KIND ADDRESS,SIZE`.
    let address = |line: &str| u64::from_str_radix(line.get(3..)?.split_once(',')?.0, 16).ok();
    let mut addresses = BTreeSet::new();
    for line in BufReader::new(File::open(&log).context("valgrind left no trace")?).lines() {
        addresses.extend(address(&line?));
    }
    let piece_at = |address| pieces.range(..=address).next_back().filter(|(_, (end, _))| address < *end);
    Ok(addresses.into_iter().filter_map(piece_at).map(|(_, (_, piece))| piece).collect())
}

fn script(groups: &[Vec<&Piece>]) -> Result<String> {
    let mut script = String::new();
    for (section, place) in ORDERED {
        writeln!(script, "SECTIONS {{ {section} : {{")?;
        if section == ".text" {
            writeln!(script, "{UNTRACED}")?;
        }
        let is_inside = |piece: &&&Piece| piece.name.starts_with(section);
        for group in groups {
            write_patterns(&mut script, group.iter().filter(is_inside).map(|piece| piece.without(".llvm.")))?;
        }
        writeln!(script, "}} }} INSERT {place};")?;
    }
    Ok(script)
}

fn write_patterns(script: &mut String, pieces: impl Iterator<Item = Piece>) -> std::fmt::Result {
    let sorted = Vec::from_iter(BTreeSet::from_iter(pieces));
    for of_one_file in sorted.chunk_by(|one, next| one.file == next.file) {
        let names = Vec::from_iter(of_one_file.iter().map(|piece| piece.name.as_str()));
        writeln!(script, "{}({})", of_one_file[0].file, names.join("\n  "))?;
    }
    Ok(())
}

impl Piece {
    /// With a wildcard for what follows the last such mark in its name.
    fn without(&self, mark: &str) -> Self {
        let name =
            self.name.rsplit_once(mark).map_or_else(|| self.name.clone(), |(start, _)| format!("{start}{mark}*"));
        Self { file: self.file.clone(), name }
    }
}
