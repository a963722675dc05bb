//! A rule's conditions on branches and on a commit's message.

use tenter_sdk::prelude::*;

use crate::lists;
use crate::rule::{Answer, Rule, Subject};

const NEW_BRANCH: [&str; 5] = ["-b", "-B", "-c", "-C", "--orphan"];

enum Pushed {
    Branch(String),
    /// Every branch, as with `--all`.
    All,
}

impl Rule {
    pub(crate) fn fits_repository(&self, call: &Invocation, subject: Subject<'_>) -> bool {
        let is_listed = |pushed: &Pushed| match pushed {
            Pushed::Branch(name) => lists::any(&self.push_to, |entry| glob::matches(entry, name)),
            Pushed::All => self.answer() != Answer::Allow,
        };
        (self.push_to.is_empty() || self.holds_for(&pushed(call, subject), is_listed))
            && (self.branch.is_empty() || self.is_on(branch_at(call, subject)))
    }

    pub(crate) fn has_commit_message(&self, call: &Invocation, command: &Command) -> bool {
        self.commit_message.is_empty()
            || commit_message(call, command).is_some_and(|text| self.finds_all(&self.commit_message, &text))
    }
}

/// None unless the call itself holds it.
fn commit_message(call: &Invocation, command: &Command) -> Option<String> {
    if !call.is("git commit") {
        return None;
    }
    if matches!(call.value("--file"), Some("-" | "/dev/stdin")) {
        return command.stdin.as_ref().map(|text| text.trim().to_owned());
    }
    let given = call.options.iter().filter(|option| option.is("--message")).filter_map(|option| option.value.as_ref());
    let paragraphs = Vec::from_iter(given);
    // What is known only when it runs may be all that a regex asks for.
    paragraphs.first().filter(|first| first.literal || !first.text.starts_with(['$', '`']))?;
    Some(Vec::from_iter(paragraphs.iter().map(|word| word.text.trim())).join("\n\n"))
}

/// The branch that is checked out once the earlier commands of the call have run.
fn branch_at(call: &Invocation, Subject { event, project, .. }: Subject<'_>) -> Option<String> {
    let (all, commands) = (event.invocations().unwrap_or_default(), event.commands().unwrap_or_default());
    let is_before = |it: &&Invocation| it.command < call.command && it.program == "git" && !it.dry_run;
    let is_in_same_place =
        |it: &&Invocation| it.value("-C") == call.value("-C") && commands[it.command].cwd == commands[call.command].cwd;
    // Few calls change branch twice, so this also keeps a long call cheap.
    let mut earlier = all.iter().rev().filter(is_before).filter(is_in_same_place);
    earlier.find_map(switched_to).unwrap_or_else(|| project.branch())
}

/// None if it stays on its branch or may go to any, and none inside if it leaves them all.
fn switched_to(call: &Invocation) -> Option<Option<String>> {
    if !call.is("git switch") && !call.is("git checkout") {
        return None;
    }
    let mut created = call.options.iter().filter(|it| !it.global && NEW_BRANCH.iter().any(|name| it.is(name)));
    let name = match created.next() {
        Some(option) => option.value.as_ref()?,
        None if call.has("--detach") => return Some(None),
        None if call.separator.is_some_and(|before| before < call.operands.len()) || call.has("--patch") => {
            return None;
        }
        None => &call.operands.first().filter(|operand| operand.word.literal)?.word,
    };
    let text = if call.has("--track") { name.text.trim_start_matches("origin/") } else { &name.text };
    (!matches!(text, "-" | "HEAD" | "@")).then(|| Some(text.to_owned()))
}

fn pushed(call: &Invocation, subject: Subject<'_>) -> Vec<Pushed> {
    if !call.is("git push") {
        return Vec::new();
    }
    if ["--all", "--mirror", "--branches"].iter().any(|flag| call.has(flag)) {
        return vec![Pushed::All];
    }
    let current = || branch_at(call, subject).map(Pushed::Branch);
    let refspecs = call.operands.get(1..).unwrap_or_default();
    if refspecs.is_empty() {
        return Vec::from_iter(if call.has("--tags") { None } else { current() });
    }
    let destination = |word: &Word| {
        let refspec = word.text.trim_start_matches('+');
        let name = refspec.rsplit_once(':').map_or(refspec, |(_, name)| name);
        match name {
            // As with `$(git branch --show-current)`, which is nearly always what such a word stands for.
            _ if name.contains(['$', '`']) => current(),
            "HEAD" | "@" => current(),
            _ if name.starts_with("refs/tags/") => None,
            _ if name.is_empty() || name.contains('*') => Some(Pushed::All),
            _ => Some(Pushed::Branch(name.trim_start_matches("refs/").trim_start_matches("heads/").to_owned())),
        }
    };
    refspecs.iter().filter_map(|operand| destination(&operand.word)).collect()
}
