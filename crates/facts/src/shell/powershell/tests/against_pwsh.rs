//! Compares with the real PowerShell, which `TENTER_PWSH` names. `.ci/run` installs it, and runs these tests.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use serde_json::Value;
use tenter_catalogue as catalogue;

use super::super::syntax::{self, Argument, Block, Call, Expression, Statement, Step};
use super::try_facts;
use crate::shell::limits::Budget;

fn ask(question: &str, texts: &[String]) -> Vec<Option<Vec<String>>> {
    let scratch = tempfile::tempdir().unwrap();
    fs::write(scratch.path().join("oracle.ps1"), include_str!("oracle.ps1")).unwrap();
    fs::write(scratch.path().join("texts.json"), serde_json::to_string(texts).unwrap()).unwrap();
    let mut pwsh = Command::new(env::var_os("TENTER_PWSH").expect("TENTER_PWSH is not set"));
    pwsh.current_dir(&scratch).env("HOME", scratch.path()).env("POWERSHELL_TELEMETRY_OPTOUT", "1");
    let output = pwsh.args(["-NoProfile", "-File", "oracle.ps1", question, "texts.json"]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let answers: Vec<_> = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(answers.len(), texts.len());
    answers
}

/// The corpus, the rarer forms in `forms.txt`, and the calls in the file that `TENTER_TEST_CALLS` may name.
fn scripts() -> Vec<String> {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/corpus/powershell.jsonl");
    let mut scripts = Vec::from_iter(include_str!("forms.txt").lines().map(|line| line.replace('⏎', "\n")));
    for file in [corpus].into_iter().chain(env::var_os("TENTER_TEST_CALLS").map(Into::into)) {
        let command = |line| serde_json::from_str::<Value>(line).unwrap()["command"].as_str().unwrap().to_owned();
        scripts.extend(fs::read_to_string(file).unwrap().lines().map(command));
    }
    scripts
}

/// The scripts in which the two parsers find other commands, and those that only one of them accepts.
fn differences(scripts: &[String]) -> (Vec<String>, Vec<String>) {
    let (mut wrong, mut one_sided) = (Vec::new(), Vec::new());
    for (script, mut expected) in scripts.iter().zip(ask("parse", scripts)) {
        let mut found = syntax::parse(script, 0, &mut Budget::for_input(script.len())).map(|tree| {
            let mut found = Found::default();
            found.block(&tree);
            found.0
        });
        found.iter_mut().chain(&mut expected).for_each(|commands| commands.sort());
        match (&found, &expected) {
            (Ok(_), None) => one_sided.push(format!("only tenter accepts {script:?}")),
            (Err(_), Some(_)) => one_sided.push(format!("only pwsh accepts {script:?}")),
            _ if found.as_ref().ok() == expected.as_ref() => {}
            _ => wrong.push(format!("{script:?}\n  pwsh   {expected:?}\n  tenter {found:?}")),
        }
    }
    (wrong, one_sided)
}

#[test]
#[ignore = "needs pwsh"]
fn scripts_parse_as_pwsh_parses_them() {
    let scripts = scripts();
    let (wrong, one_sided) = differences(&scripts);
    println!("{} scripts", scripts.len());
    assert!(wrong.is_empty() && one_sided.is_empty(), "\n{}\n{}", wrong.join("\n"), one_sided.join("\n"));
}

/// It hides no command if only one parser accepts a script: PowerShell runs none of it, or else tenter asks about it.
#[test]
#[ignore = "needs pwsh"]
fn damaged_scripts_that_both_accept_have_the_same_commands() {
    let (mut random, mut damaged) = (fastrand::Rng::with_seed(1), Vec::new());
    for script in scripts().iter().cycle().take(4000) {
        let mut letters = Vec::from_iter(script.chars());
        let at = random.usize(..letters.len());
        match random.u8(..3) {
            0 => drop(letters.remove(at)),
            1 => letters.insert(at, random.choice(" \n;|&,.'\"`$@#(){}[]-=>:".chars().collect::<Vec<_>>()).unwrap()),
            _ => letters.truncate(at),
        }
        damaged.push(String::from_iter(letters));
    }
    let (wrong, one_sided) = differences(&damaged);
    println!("only one parser accepts {} of {}", one_sided.len(), damaged.len());
    assert!(wrong.is_empty(), "{} differ:\n{}", wrong.len(), wrong.join("\n"));
    assert!(one_sided.len() < damaged.len() / 40, "{}", one_sided.join("\n"));
}

#[test]
#[ignore = "needs pwsh"]
fn arguments_have_the_values_that_pwsh_gives_them() {
    const PARTS: [&str; 13] =
        ["x", "é", "a.b", "/", "=", "${a}", "$a/", "'b c'", "'it''s'", "\"$a y\"", "\"`$a`t\"", "\"q\"\"\"", "` "];
    const WHOLES: [&str; 14] = [
        "$a",
        "$l",
        "$l[1]",
        "$t.k",
        "\"$l\"",
        "\"$($t['k'])z\"",
        "($a + '/b')",
        "($l -join '+')",
        "('{1}-{0}' -f $l)",
        "(Join-Path $a b)",
        "(Split-Path a/b/c -Leaf)",
        "('aXb' -replace 'x', '_')",
        "('a,b' -split ',')",
        "(1..3)",
    ];
    let mut random = fastrand::Rng::with_seed(2);
    let mut word = || match random.bool() {
        true => random.choice(WHOLES).unwrap().to_owned(),
        false => {
            (0..random.usize(1..4)).map(|_| random.choice(PARTS).unwrap()).fold("w".to_owned(), |all, it| all + it)
        }
    };
    let script = |_| format!("$a = 'one'; $l = 'm', 'n'; $t = @{{ K = 'v' }}; p {} {} {}", word(), word(), word());
    let scripts = Vec::from_iter((0..500).map(script));
    for (script, expected) in scripts.iter().zip(ask("run", &scripts)) {
        let call = try_facts(script).unwrap().commands.pop().unwrap();
        assert_eq!(Some(Vec::from_iter(call.argv[1..].iter().map(|word| word.text.clone()))), expected, "{script}");
    }
}

#[test]
#[ignore = "needs pwsh"]
fn the_catalogues_aliases_and_parameters_are_those_of_pwsh() {
    let names = Vec::from_iter(catalogue::cmdlet_names().map(str::to_owned));
    // PowerShell for Linux lacks the cmdlets of Windows, and the aliases that would hide a program.
    let known = Vec::from_iter(names.iter().zip(ask("cmdlet", &names)).filter_map(|(name, real)| Some((name, real?))));
    assert!(known.len() > 150, "{}", known.len());
    let mut wrong = Vec::new();
    for (name, real) in &known {
        let (program, own) = catalogue::find_cmdlet(name).unwrap();
        let kin = known.iter().filter(|(other, _)| std::ptr::eq(catalogue::find_cmdlet(other).unwrap().0, program));
        if real[0] != own && !matches!(&*real[0], "mkdir" | "help") {
            wrong.push(format!("{name} is {}", real[0]));
        }
        for spec in program.root.options {
            for spelling in super::super::binding::spellings(spec) {
                let wanted = format!("{spelling}/{}", spec.value != catalogue::Value::None).to_lowercase();
                let is_windows_only = ["-Stream", "-ComObject", "-AclObject"].contains(&spelling);
                if !is_windows_only && !kin.clone().any(|(_, real)| real.contains(&wanted)) {
                    wrong.push(format!("{own} has no {wanted}"));
                }
            }
        }
    }
    wrong.sort();
    wrong.dedup();
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

/// Each command of a tree, as its name if that is plain text, and its number of arguments.
#[derive(Default)]
struct Found(Vec<String>);

impl Found {
    fn block(&mut self, block: &Block) {
        block.parameters.iter().flat_map(|it| &it.default).for_each(|it| self.expression(it));
        block.statements.iter().for_each(|it| self.statement(it));
    }

    fn statement(&mut self, statement: &Statement) {
        let (statements, blocks): (Vec<&Statement>, Vec<&Block>) = match statement {
            Statement::Pipeline(stages) => {
                stages.iter().flat_map(|it| &it.redirects).for_each(|it| self.expression(&it.target));
                return stages.iter().for_each(|it| self.call(&it.call));
            }
            Statement::Chain { pipelines, .. } => (pipelines.iter().collect(), vec![]),
            Statement::Background(job) => (vec![job], vec![]),
            Statement::Assignment { target, value, .. } => {
                self.expression(target);
                (vec![value], vec![])
            }
            Statement::If { branches, otherwise } => {
                (branches.iter().map(|it| &it.0).collect(), branches.iter().map(|it| &it.1).chain(otherwise).collect())
            }
            Statement::ForEach { values, body, .. } => (vec![values], vec![body]),
            Statement::Loop { start, conditions, body } => {
                (start.as_deref().into_iter().chain(conditions).collect(), vec![body])
            }
            Statement::Switch { subject, clauses, .. } => {
                clauses.iter().map(|it| &it.0).chain([subject]).for_each(|it| self.expression(it));
                (vec![], clauses.iter().map(|it| &it.1).collect())
            }
            Statement::Try { body, handlers, finally } => {
                (vec![], handlers.iter().chain([body]).chain(finally).collect())
            }
            Statement::Function { body, .. } => (vec![], vec![body]),
            Statement::Jump { value, .. } => (value.as_deref().into_iter().collect(), vec![]),
            Statement::Part(block) => (vec![], vec![block]),
            Statement::Deferred(blocks) => (vec![], blocks.iter().collect()),
        };
        statements.into_iter().for_each(|it| self.statement(it));
        blocks.into_iter().for_each(|it| self.block(it));
    }

    fn call(&mut self, call: &Call) {
        let (Call::Expression(first) | Call::Command { name: first, .. }) = call;
        self.expression(first);
        let Call::Command { name, arguments, .. } = call else { return };
        let mut count = arguments.len();
        for argument in arguments {
            match argument {
                Argument::Parameter(_, Some(value)) | Argument::Value(value) => self.expression(value),
                Argument::Verbatim(line) => count += usize::from(!line.is_empty()),
                Argument::Parameter(_, None) | Argument::Splat(_) => {}
            }
        }
        self.0.push(format!("{}/{count}", if let Expression::Text(name) = name { name.as_str() } else { "" }));
    }

    fn expression(&mut self, expression: &Expression) {
        let inner: Vec<&Expression> = match expression {
            Expression::Text(_) | Expression::Number(_) | Expression::Variable(_) | Expression::Type(_) => return,
            Expression::Group(statements, _) => return statements.iter().for_each(|it| self.statement(it)),
            Expression::Block(block) => return self.block(block),
            Expression::Template(items) | Expression::List(items) => items.iter().collect(),
            Expression::Table(entries) => {
                entries.iter().for_each(|it| self.statement(&it.1));
                entries.iter().map(|it| &it.0).collect()
            }
            Expression::Cast(_, operand) | Expression::Unary(_, operand) => vec![operand],
            Expression::Binary(first, rest) => rest.iter().map(|it| &it.1).chain([&**first]).collect(),
            Expression::Choice(parts) => parts.iter().collect(),
            Expression::Access(base, steps) => {
                let mut inner = vec![&**base];
                for step in steps {
                    match step {
                        Step::Property(name) | Step::Index(name) => inner.push(name),
                        Step::Method(name, arguments) => inner.extend(arguments.iter().chain([name])),
                    }
                }
                inner
            }
        };
        inner.into_iter().for_each(|it| self.expression(it));
    }
}
