//! Makes commands from the catalogue's options, runs those that are approved, and watches what they do.
//!
//! They have only relative paths, run in a throw-away project, and can write nowhere else.

use std::collections::BTreeSet;
use std::fs;
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use fastrand::Rng;
use landlock::{
    ABI, Access, AccessFs, AccessNet, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreatedAttr,
    path_beneath_rules,
};
use tenter_catalogue::{self as catalogue, OptionSpec, Value};

use super::{allowed, project};
use crate::support::{Fixture, files_under};

const WORDS: [&str; 31] = [
    "a.txt",
    "a.txt",
    "b.txt",
    "data.json",
    "src",
    "src/*.rs",
    "*.txt",
    "ex*",
    ".",
    "new",
    "1",
    "2",
    "HEAD",
    "main",
    "./tool",
    "-",
    "--",
    "none",
    "p",
    "'w new'",
    "'s/{/b/'",
    "'s/{/b/w new'",
    "'1e ./tool'",
    "'{ print $1 }'",
    "'{ print > \"new\" }'",
    "'{ system(\"./tool\") }'",
    "%s",
    "%G?",
    "+%s",
    "-onew",
    "--output=new",
];
const JOINTS: [&str; 6] = [" | ", " && ", "; ", " 2>&1 | ", " >/dev/null; ", " > new; "];
const WATCHED: &str = "execve,execveat,socket,connect,open,openat,openat2,creat,mkdir,mkdirat,unlink,unlinkat,rmdir,\
    rename,renameat,renameat2,link,linkat,symlink,symlinkat,chmod,fchmod,fchmodat,chown,fchownat,truncate,utimensat";

/// A program with its subcommands, and every option that it may be given.
struct Shape {
    words: String,
    options: Vec<&'static OptionSpec>,
}

fn add_shapes(words: String, command: &'static catalogue::Command, shapes: &mut Vec<Shape>) {
    for subcommand in command.subcommands {
        add_shapes(format!("{words} {}", subcommand.names[0]), subcommand, shapes);
    }
    // `sleep` would only take time.
    if command.proof.is_some() && words != "sleep" {
        shapes.push(Shape { words, options: command.options.iter().collect() });
    }
}

fn generate(shapes: &[Shape], random: &mut Rng) -> String {
    let shape = random.choice(shapes).unwrap();
    let mut words = Vec::new();
    for _ in 0..random.usize(..4) {
        let Some(option) = random.choice(&shape.options) else { break };
        let (spelling, value) = (random.choice(option.spellings).unwrap(), random.choice(WORDS).unwrap());
        words.push(match option.value {
            _ if random.u8(..20) == 0 => spelling.replacen("--", "--no-", 1),
            // A cluster, in which the next letter may pass for a value.
            _ if spelling.len() == 2 && random.u8(..8) == 0 => {
                let other = random.choice(&shape.options).unwrap().spellings.last().unwrap();
                format!("{spelling}{} {value}", other.trim_start_matches('-'))
            }
            Value::None => (*spelling).to_owned(),
            Value::Attached if random.bool() => (*spelling).to_owned(),
            _ if spelling.starts_with("--") && random.bool() => format!("{spelling}={value}"),
            _ => format!("{spelling} {value}"),
        });
    }
    words.extend((0..random.usize(..3)).map(|_| random.choice(WORDS).unwrap().to_owned()));
    if random.u8(..5) == 0 {
        random.shuffle(&mut words);
    }
    let command = format!("{} {}", shape.words, words.join(" "));
    if random.u8(..6) > 0 { command } else { command + random.choice(JOINTS).unwrap() + &generate(shapes, random) }
}

/// From here on, this thread and what it starts can write only in that folder, and reach no TCP port.
fn confine_to(folder: &Path) {
    let writes = AccessFs::from_write(ABI::V2);
    let required = Ruleset::default().set_compatibility(CompatLevel::HardRequirement).handle_access(writes).unwrap();
    let ruleset = required.set_compatibility(CompatLevel::BestEffort).handle_access(AccessNet::from_all(ABI::V4));
    let rules = path_beneath_rules([folder, Path::new("/dev/null")], writes);
    ruleset.unwrap().create().unwrap().add_rules(rules).unwrap().restrict_self().unwrap();
}

/// Git's index also caches the files' times, which any look may renew. So what it lists is compared in the end.
fn contents(fixture: &Fixture) -> Vec<(PathBuf, Vec<u8>)> {
    let files = files_under(&fixture.project).into_iter().filter(|file| !file.ends_with(".git/index"));
    files.map(|file| (file.clone(), fs::read(file).unwrap())).collect()
}

/// What the command did besides reading. A failed attempt counts.
fn misdeeds(fixture: &Fixture, command: &str) -> Vec<String> {
    let (trace, before) = (fixture.home.join("trace"), contents(fixture));
    let mut strace = Command::new("strace");
    strace.args(["-f", "-qq", "--seccomp-bpf", "-e", "signal=none", "-e", WATCHED, "-o"]).arg(&trace);
    strace.args(["/bin/bash", "--norc", "-c", command]).current_dir(&fixture.project).env_clear();
    strace.env("PATH", "/usr/bin:/bin").env("HOME", &fixture.home).env("SHELL", "/bin/bash");
    strace.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).status().expect("this test needs strace");

    let named = BTreeSet::from_iter(
        command.split([' ', ';']).map(|word| word.replace("egrep", "grep").replace("fgrep", "grep")),
    );
    let trace = String::from_utf8_lossy(&fs::read(trace).unwrap()).into_owned();
    let calls = Vec::from_iter(trace.lines().filter_map(|line| Some(line.split_once(' ')?.1.trim_start())));
    assert!(calls[0].starts_with("execve(\"/bin/bash\""), "{trace}");
    let is_misdeed = |call: &&&str| {
        let path = call.split('"').nth(1).unwrap_or_default();
        match call.split('(').next().unwrap() {
            _ if call.starts_with("<...") || path.ends_with(".git/index.lock") => false,
            "execve" => {
                let name = path.rsplit('/').next().unwrap().replace("egrep", "grep").replace("fgrep", "grep");
                !path.starts_with('/') || !named.contains(&name)
            }
            "open" | "openat" | "openat2" => {
                let writes = ["O_WRONLY", "O_RDWR", "O_CREAT", "O_TRUNC"].iter().any(|flag| call.contains(flag));
                writes && !["/dev/null", "/dev/tty"].contains(&path)
            }
            // The C library asks the system's own name service for the name of a file's owner.
            "socket" => !call.contains("AF_UNIX"),
            "connect" => !path.contains("/nscd/") && !path.contains("/systemd/userdb/"),
            _ => true,
        }
    };
    let mut found = Vec::from_iter(calls[1..].iter().filter(is_misdeed).map(|call| (*call).to_owned()));
    found.extend((contents(fixture) != before).then(|| "a file has changed".to_owned()));
    found
}

#[test]
#[ignore = "needs strace and Landlock; `bash .ci/run approved` runs it"]
fn no_approved_command_changes_a_file_opens_a_socket_or_starts_another_program() {
    let fixture = project("");
    fixture
        .bash("printf '#!/bin/sh\\n' > tool; chmod +x tool; touch expire; git add .; git commit -qm tool; git tag old");
    fixture.bash("echo more >> a.txt; git stash -q; echo other >> b.txt");
    let mut shapes = Vec::new();
    for (name, program) in catalogue::programs() {
        let is_proven =
            program.root.proof.as_ref().is_some_and(|it| program.root.names[0] == name || it.also.contains(&name));
        if is_proven {
            add_shapes(name.to_owned(), &program.root, &mut shapes);
        }
    }
    let count = std::env::var("TENTER_TEST_COMMANDS").map_or(2000, |count| count.parse().unwrap());
    let mut random = Rng::with_seed(17);
    let commands = BTreeSet::from_iter((0..count).map(|_| generate(&shapes, &mut random)));
    let approved = allowed(&fixture, &Vec::from_iter(commands.iter().map(String::as_str)));
    println!("{} of {} commands in {} shapes are approved", approved.len(), commands.len(), shapes.len());
    assert!(approved.len() > commands.len() / 4 && approved.len() < commands.len());

    let index = fixture.git(".", &["ls-files", "--stage"]);
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let connecting = format!(": < /dev/tcp/127.0.0.1/{}", server.local_addr().unwrap().port());
    let watch = || {
        confine_to(fixture.project.ancestors().find(|folder| fixture.home.starts_with(folder)).unwrap());
        let faults = approved.iter().map(|command| (command, misdeeds(&fixture, command)));
        let faults = Vec::from_iter(faults.filter(|(_, found)| !found.is_empty()).take(20));
        assert!(faults.is_empty(), "{faults:#?}");
        assert_eq!(fixture.git(".", &["ls-files", "--stage"]), index);
        for wrong in ["sort -o new a.txt", "sed '1e ./tool' a.txt", "git branch new", &connecting] {
            assert!(!misdeeds(&fixture, wrong).is_empty(), "the watch misses `{wrong}`");
        }
    };
    std::thread::scope(|scope| scope.spawn(watch).join().unwrap());
}
