//! Compares the parser with `bash -n`, which parses a script and runs none of it.
//!
//! `Bash::known_difference` names what an older bash reads in another way. These differences from every bash are
//! known too, and none of the compared scripts has one:
//!
//! - `!(a)` at the start of a command is a negated subshell, as it is without `extglob`.
//! - `$[…]`, and `name[…]` at the start of a command, are refused if they hold a separator, since other shells start
//!   a command there.
//! - `[[ ]]` and `[[ a && ]]` are refused. Bash stops reading at them too, but reports nothing.
//! - A few forms that fail or do nothing when run are refused: `a[1]=(x)`, `$((1)*2)` and `$(time)`.
//! - So are a separator or a bracket in an array's `[key]`, an operator cut by `\` at a line's end, and brackets in
//!   arithmetic that is longer than `MAX_ARITHMETIC_BYTES`.
//! - `}` is accepted as a later pattern of a `case` arm, which bash refuses only inside braces. So is an unclosed `<(`
//!   in `${x:-…}`.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use fastrand::Rng;
use tempfile::TempDir;

use super::super::limits::Budget;
use super::super::syntax::{self, Dialect};
use super::super::text::Text;

/// Each `%` stands for another script. These are valid in every bash from 3.2 on.
pub const FORMS: [&str; 22] = [
    "% ; %",
    "% \n %",
    "% && %",
    "% || \n %",
    "% | %",
    "{ % ; } & %",
    "( % )",
    "{ % ; } > f",
    "if % ; then % ; fi",
    "if % \n then % ; elif % ; then % ; else % ; fi",
    "while % ; do % ; done < f",
    "until % ; do % \n done",
    "for x in 1 2 ; do % ; done",
    "for x \n do % ; done",
    "for ((i=0;i<2;i++)) ; do % ; done",
    "select x in 1 ; do % ; done",
    "case $x in a | b ) % ;; ( c ) ;; * ) % ; esac",
    "f ( ) { % ; }",
    "function g { % ; }",
    "{ ! % ; }",
    "a $( % )",
    "a <( % ) 2>&1",
];
pub const LEAVES: [&str; 13] = [
    "a",
    "a b 'c;' \"$d\"",
    "x=1 a",
    "x=( 1 2 )",
    "declare -a y=( 1 )",
    "a > f 2>> g",
    "a <<< b",
    "a ${x:-y} @(b|c)",
    "a done fi",
    "a `b|`",
    "((x+1))",
    "[[ -n $x && ( a == b* || ! c < d ) ]]",
    "[[ $x =~ ^(a|b)$ ]]",
];
const STRAYS: [&str; 20] = [
    ";", ";;", "&", "&&", "|", "(", ")", "{", "}", "\n", "if", "then", "fi", "do", "done", "in", "esac", "!", ">", "'",
];

struct Bash {
    folder: TempDir,
    version: (u32, u32),
}

impl Bash {
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let printed = Command::new("bash").arg("--version").env("LC_ALL", "C").output().unwrap().stdout;
        let printed = String::from_utf8(printed).unwrap();
        let mut numbers = printed.split(|c: char| !c.is_ascii_digit()).filter_map(|number| number.parse().ok());
        Self { folder, version: (numbers.next().unwrap(), numbers.next().unwrap()) }
    }

    fn accepts(&self, script: &str) -> bool {
        let file = self.folder.path().join("script");
        fs::write(&file, script).unwrap();
        let output = Command::new("bash")
            .args(["-O", "extglob", "-n"])
            .env_clear()
            .env("PATH", std::env::var_os("PATH").unwrap())
            .env("HOME", self.folder.path())
            .current_dir(self.folder.path())
            .stdin(File::open(file).unwrap())
            .output()
            .unwrap();
        // Bash reports a fault inside `[[ … ]]` without a failing status.
        let complaints = String::from_utf8_lossy(&output.stderr);
        output.status.success() && complaints.lines().all(|line| line.contains("warning: "))
    }

    /// The reason why the parser differs from this bash on purpose, if the script gives one.
    fn known_difference(&self, script: &str, bash_accepts: bool) -> Option<&'static str> {
        let has = |marks: &[&str]| marks.iter().any(|mark| script.contains(mark));
        if self.version < (5, 3) && has(&["${ ", "${\t", "${\n", "${|"]) {
            Some("bash before 5.3 takes `${ command; }` for a parameter")
        } else if self.version < (4, 1) && has(&["|&", ";&", "&>>", "coproc", "[[", "!", "$(", "<("]) {
            Some("bash 3 lacks some operators, and has other rules for `!`, conditions and substitutions")
        } else if self.version < (5, 2) && bash_accepts && has(&["$(", "<(", ">("]) {
            Some("bash before 5.2 parses a substitution only when it runs it")
        } else {
            None
        }
    }
}

/// Fails on any difference that is not deliberate, and returns how many scripts both accept and both reject.
fn compare(scripts: &[String]) -> (usize, usize) {
    let bash = Bash::new();
    let (mut accepted, mut rejected) = (0, 0);
    let mut known = BTreeMap::<&str, usize>::new();
    let mut wrong = Vec::new();
    for (index, script) in scripts.iter().enumerate() {
        let parsed = syntax::parse(&Text::literal(script), Dialect::Either, 0, &mut Budget::for_input(script.len()));
        match (bash.accepts(script), parsed.error) {
            (true, None) => accepted += 1,
            (false, Some(syntax::Error::Syntax(_))) => rejected += 1,
            (bash_accepts, error) => match bash.known_difference(script, bash_accepts) {
                Some(reason) => *known.entry(reason).or_default() += 1,
                None => wrong.push(format!("script {index}: bash accepts: {bash_accepts}, {error:?}: {script:.300?}")),
            },
        }
    }
    println!("{} scripts: both accept {accepted}, both reject {rejected}, known differences {known:?}", scripts.len());
    assert!(wrong.is_empty(), "{} scripts differ:\n{}", wrong.len(), wrong.join("\n"));
    (accepted, rejected)
}

fn generate(rng: &mut Rng, grammar: [&[&'static str]; 2], depth: usize, tokens: &mut Vec<&'static str>) {
    let form = rng.choice(grammar[usize::from(depth > 0)]);
    for token in form.unwrap().split(' ') {
        if token == "%" {
            let inner_depth = rng.usize(..depth);
            generate(rng, grammar, inner_depth, tokens);
        } else {
            tokens.push(token);
        }
    }
}

fn mutate(rng: &mut Rng, tokens: &mut Vec<&'static str>) {
    let (at, other) = (rng.usize(..tokens.len()), rng.usize(..tokens.len()));
    match rng.u8(..4) {
        0 => drop(tokens.remove(at)),
        1 => tokens.insert(at, rng.choice(STRAYS).unwrap()),
        2 => tokens[at] = rng.choice(STRAYS).unwrap(),
        _ => tokens.swap(at, other),
    }
}

pub fn commands_in(file: &Path) -> Vec<String> {
    let command = |line: &str| {
        let record: serde_json::Value = serde_json::from_str(line).unwrap();
        let is_shell = record["tool"].is_null();
        is_shell.then(|| record["command"].as_str().expect("each line has a `command` or a `tool`").to_owned())
    };
    fs::read_to_string(file).unwrap().lines().filter_map(command).collect()
}

/// Each script is followed by two changed copies.
pub fn generated(leaves: &[&'static str], forms: &[&'static str], count: usize) -> Vec<String> {
    let mut rng = Rng::with_seed(3);
    let mut scripts = Vec::new();
    for _ in 0..count {
        let mut tokens = Vec::new();
        generate(&mut rng, [leaves, forms], 2, &mut tokens);
        scripts.push(tokens.join(" "));
        for _ in 0..2 {
            let mut mutated = tokens.clone();
            mutate(&mut rng, &mut mutated);
            scripts.push(mutated.join(" "));
        }
    }
    scripts
}

pub fn corpus() -> Vec<String> {
    let mut scripts = Vec::new();
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/corpus")).unwrap() {
        let file = entry.unwrap().path();
        if file.extension().is_some_and(|extension| extension == "jsonl") {
            scripts.extend(commands_in(&file));
        }
    }
    scripts
}

#[test]
fn generated_and_mutated_scripts() {
    let (accepted, rejected) = compare(&generated(&LEAVES, &FORMS, 200));
    assert!(accepted > 150 && rejected > 150, "{accepted} accepted, {rejected} rejected");
}

#[test]
fn the_commands_of_the_corpus() {
    let mut scripts = corpus();
    // Each script costs a process, so those that are only words, pipes and `&&` are left out.
    scripts.retain(|script| script.contains(['(', '{', '[', '`', ';', '<', '\n']));
    assert!(compare(&scripts).0 > 100);
}

#[test]
#[ignore = "needs recorded commands, in the JSON-lines file that TENTER_TRAFFIC names"]
fn recorded_traffic() {
    let file = std::env::var_os("TENTER_TRAFFIC").expect("TENTER_TRAFFIC must name a JSON-lines file");
    assert!(compare(&commands_in(Path::new(&file))).0 > 0, "the file holds no valid command");
}
