//! Whether a command that ran is the one that a check asks for.

use common::commands::without_wrapper;
use common::words::listed;
use tenter_sdk::prelude::*;

/// With one of these, a tool succeeds without doing its work.
const IDLE_OPTIONS: &str = "--help -h -help --version --no-run --list -list --list-tests --listTests --collect-only \
    --collectonly --co --fixtures --markers --setup-plan --dry-run --just-print --show-only --showConfig --if-present \
    -DskipTests -Dmaven.test.skip";
/// The same, for options that mean something else to other programs.
const IDLE_FOR: [(&str, &str); 7] = [
    ("make", "-n -i -t"),
    ("just", "-n"),
    ("go", "-c -n"),
    ("ctest", "-N"),
    ("tox", "-l --notest"),
    ("nox", "-l"),
    ("pytest", "-V"),
];
/// These point a tool at another folder.
const PLACE_OPTIONS: [&str; 7] = ["--manifest-path", "-C", "--prefix", "--cwd", "--dir", "--directory", "--rootdir"];
/// These change no file, but for what the host reports as touched.
const ONLOOKERS: &str = "echo,printf,true,:,exit,cd,popd,pwd,date,sleep,test,[,ls,cat,head,tail,tee,grep,rg,wc,sort,\
    diff,jq,mkdir,cp,mv,rm,touch,git status,git diff,git log,git show,git add,git commit,git push,cargo check,\
    cargo clippy,cargo build,cargo doc,go vet,ruff check,mypy,eslint";

/// A check's command, as words.
pub struct Wanted(Vec<String>);

impl Wanted {
    pub fn parse(text: &str) -> Result<Self> {
        let is_operator = |word: &String| ["&&", "||", "|", "&", ">", "2>&1"].contains(&&**word) || word.ends_with(';');
        match shlex::split(text) {
            Some(words) if words.first().is_some_and(|it| !it.contains('=')) && !words.iter().any(is_operator) => {
                Ok(Self(words))
            }
            _ => Err(format!("`command` is one program and its arguments, unlike `{text}`; give each a check").into()),
        }
    }

    pub fn is_run_by(&self, command: &Command, exact: bool) -> bool {
        let wanted = Vec::from_iter(self.0.iter().map(String::as_str));
        let wanted = without_wrapper(&wanted, command).to_vec();
        let mut ran = Vec::from_iter(command.argv.iter().map(|word| &*word.text));
        ran[0] = command.program();
        let (wanted, ran) = (plain(wanted), plain(ran));
        if wanted[0] != ran[0] || exact {
            return wanted == ran;
        }
        // `cargo build --features test` has every word of `cargo test`.
        let subcommand = wanted.get(1).filter(|word| !word.starts_with('-'));
        let takes_many = listed("make mvn mvnw gradle gradlew pytest", ran[0]);
        let leads = |word: &&str| ran.get(1) == Some(word) || command.subcommand().is_some_and(|it| it.0 == *word);
        let is_idle = |word: &&str| {
            let option = word.split('=').next().unwrap_or(word);
            listed(IDLE_OPTIONS, option) || IDLE_FOR.iter().any(|(name, idle)| *name == ran[0] && listed(idle, option))
        };
        wanted.iter().all(|word| ran.contains(word))
            && (takes_many || subcommand.is_none_or(leads))
            && !ran.iter().filter(|word| !wanted.contains(word)).any(is_idle)
    }
}

/// False if none of the commands can be this one, which is quicker to tell than to parse it.
pub fn may_be_among(wanted: &str, commands: &[Command]) -> bool {
    let is_interpreter = |program: &str| program.starts_with("python") || listed("sh bash", program);
    commands.iter().map(Command::program).any(|program| wanted.contains(program) || is_interpreter(program))
}

/// One spelling for `python -m pytest` and `pytest`, `npm run test` and `npm test`, `sh ./check.sh` and `./check.sh`.
fn plain(mut words: Vec<&str>) -> Vec<&str> {
    words[0] = path::file_name(words[0]);
    if words[0].starts_with("python") {
        words[0] = "python";
    }
    match words[..] {
        ["python", "-m", _, ..] => drop(words.drain(..2)),
        ["npm" | "pnpm" | "yarn", "run", _, ..] => drop(words.remove(1)),
        ["sh" | "bash" | "python", script, ..] if !script.starts_with('-') => {
            words.splice(..2, [path::file_name(script)]);
        }
        _ => {}
    }
    words
}

pub fn is_in(project: &Project, command: &Command) -> bool {
    let Some(cwd) = &command.cwd else { return false };
    let folder = path::join(cwd, command.args().value(&PLACE_OPTIONS).unwrap_or("."));
    project.resolve(&folder).is_ok_and(|folder| path::is_inside(&folder, &project.root()))
}

/// What a checked command writes is its own output, unless it is told to repair.
pub fn may_edit(command: &Command, is_checked: bool) -> bool {
    let args = command.args();
    let looks_on = ONLOOKERS.split(',').any(|words| command.matches(words).is_some());
    args.has(&["--fix", "--write"]) || !(is_checked || looks_on || args.has(&["--check", "--noEmit"]))
}
