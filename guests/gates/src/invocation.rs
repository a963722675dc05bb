//! Whether a command that ran is the one that a check asks for.

use common::commands;
use common::words::listed;
use tenter_sdk::prelude::*;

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
        commands::runs(command, &Vec::from_iter(self.0.iter().map(String::as_str)), exact)
    }
}

/// False if none of the commands can be this one, which is quicker to tell than to parse it.
pub fn may_be_among(wanted: &str, commands: &[Command]) -> bool {
    let is_interpreter = |program: &str| program.starts_with("python") || listed("sh bash", program);
    commands.iter().map(Command::program).any(|program| wanted.contains(program) || is_interpreter(program))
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
