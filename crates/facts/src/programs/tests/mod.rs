//! What programs do. `crates/catalogue/README.md` explains the short form in which the cases are written.

mod examples;
mod robustness;

use super::{Effects, Run, python, understand};
use crate::{Access, Invocation, Word};

fn effects(argv: &[Word], stdin: Option<&str>) -> Effects {
    understand(argv, &[], stdin).effects
}

fn listed_paths(argv: &[Word]) -> Option<Vec<Word>> {
    super::listed_paths(&Invocation::new(&argv[0], &argv[1..]))
}

/// Splits as a shell would. Wildcards outside any quotes make a pattern, and `${` an unknown word.
fn argv(command: &str) -> Vec<Word> {
    let word = |text: String| {
        let glob = text.contains('*') && command.split(' ').any(|unquoted| unquoted == text);
        Word { literal: !text.contains("${"), glob, text }
    };
    shlex::split(command).expect(command).into_iter().map(word).collect()
}

fn texts(words: &[Word]) -> String {
    words.iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(" ")
}

fn summary(effects: &Effects) -> String {
    let mut parts = Vec::from_iter(effects.chdir.iter().map(|folder| format!("cd:{}", folder.text)));
    for file in &effects.files {
        assert_eq!(file.path.glob, file.path.text.contains('*'), "{file:?}");
        assert_eq!(file.path.literal, !file.path.text.contains('$'), "{file:?}");
        let letter = match file.access {
            Access::Read => 'r',
            Access::Write => 'w',
            Access::Delete => 'd',
        };
        parts.push(format!("{}:{}", if file.recursive { letter.to_ascii_uppercase() } else { letter }, file.path.text));
    }
    parts.extend(effects.runs.iter().map(|run| match run {
        Run::Argv(argv) => format!("run[{}]", texts(argv)),
        Run::Script(script) | Run::Typed(script) => format!("script[{}]", script.replace('\n', "; ")),
    }));
    parts.extend(effects.unnamed.names().map(str::to_owned));
    parts.join(" ")
}

fn cases(table: &str) -> impl Iterator<Item = (&str, &str)> {
    let lines = table.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    lines.map(|line| line.rsplit_once(" =>").expect(line)).map(|(command, expected)| (command, expected.trim()))
}

fn check(table: &str, actual: impl Fn(&str) -> String) {
    let results = cases(table).map(|(command, expected)| (command, expected, actual(command)));
    let wrong = results.filter(|(_, expected, actual)| actual != expected);
    let wrong: Vec<String> =
        wrong.map(|(command, expected, actual)| format!("{command} => {actual}, not {expected}")).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

const INLINE: &str = include_str!("inline.txt");

#[test]
fn a_program_is_known_by_its_plain_name_unless_it_is_the_projects_own() {
    let table = r"/bin/rm -rf a => D:a
'C:\tools\RM.EXE' a => d:a
./install a b => execute
bin/test => execute
node_modules/.bin/prettier -w a.ts => w:a.ts execute
unheard-of a => execute
node --version =>";
    check(table, |command| summary(&effects(&argv(command), None)));
}

#[test]
fn inline_code_gives_up_its_plain_calls() {
    check(INLINE, |line| {
        let (program, rest) = line.split_once(' ').unwrap();
        let (option, code) = rest.split_once(' ').unwrap();
        summary(&effects(&[program, option, &code.replace('⏎', "\n")].map(Word::literal), None))
    });
    assert_eq!(summary(&python("import os\r\nos.remove('a')\r\n")), "d:a execute");
}

#[test]
fn listers_print_patterns() {
    let table = "find src -name '*.pyc' => src/**/*.pyc
find . -name node_modules -type d -prune -print0 => ./**/node_modules
find . -path ./vendor -prune -o -name '*.go' -print => ./**/*.go
find a b -maxdepth 1 => a/* b/*
find . -printf %f => none
find . -exec dirname {} ; => none
fd -e ts . src => src/**/*.ts
fd '^dist$' => ./**/dist
ls -d packages/* => packages/*
ls => *
ls src => none
git ls-files '*.ts' docs => **/*.ts docs/**/*
git grep -l old -- src => src/**/*
git branch => none
grep -rl old src --include='*.js' => src/**/*.js
grep old a.txt => none
rg --files src => src/**/*
cat list => none";
    check(table, |command| listed_paths(&argv(command)).map_or("none".into(), |paths| texts(&paths)));
}

#[test]
fn standard_input_may_be_a_patch_code_or_new_text() {
    let diff =
        "--- a/src/x\t2024\n+++ b/src/x\n@@ -1 +1 @@\n-old\n+new\n--- a/gone\n+++ /dev/null\n@@ -1 +0,0 @@\n-x\n";
    let codex = "*** Begin Patch\n*** Add File: a\n+new\n*** End Patch";
    let cases = [
        ("git apply", diff, "w:src/x d:gone", Some("new\n")),
        ("git apply --check", diff, "", None),
        ("git apply", "rename from a/b\nrename to c/d\n", "d:a/b w:c/d", None),
        ("patch -p1 -d sub", diff, "cd:sub w:src/x d:gone", Some("new\n")),
        ("patch", diff, "w:x d:gone", Some("new\n")),
        ("apply_patch", codex, "w:a", Some("new\n")),
        (&format!("apply_patch '{codex}'"), "", "w:a", Some("new\n")),
        ("apply_patch", "nonsense", "write", None),
        ("tee a", "new", "w:a", Some("new")),
        ("rg x", "text", "", None),
        ("python3 - arg", "Path('a').write_text('new')", "w:a execute", Some("new")),
        ("python3 tool.py", "os.remove('a')", "execute", None),
        ("node", "fs.rmSync('a')", "d:a execute", None),
    ];
    for (command, stdin, expected, new_text) in cases {
        let effects = effects(&argv(command), Some(stdin));
        assert_eq!(summary(&effects), expected, "{command}");
        assert_eq!(effects.files.first().and_then(|file| file.new_text.as_deref()), new_text, "{command}");
    }
}
