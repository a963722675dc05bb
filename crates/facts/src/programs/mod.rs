//! What a program does to files: by the catalogue's data, or by a handler here for the hard ones.
//!
//! A read is of contents that the program prints, copies or sends. Counting lines, hashing, and using a key to log in
//! are not reads. A path that starts with `~/` counts from the home folder.

mod applescript;
mod archives;
mod awk;
mod cmdlets;
mod copying;
mod databases;
mod declared;
mod delimited;
mod diffs;
mod editing;
mod effects;
mod fd;
mod find;
mod generators;
mod git;
mod git_settings;
mod handlers;
mod inline;
mod macos;
mod network;
mod search;
mod sed;
mod terminals;
#[cfg(test)]
mod tests;
pub mod windows;
pub mod words;

pub use effects::{Duplicate, Effects, Run, effect_of, is_stream};
pub use inline::python;
use tenter_catalogue::{Effect, Role};

use crate::{Invocation, Word};

/// One command, once its wrappers are taken off.
pub struct Understood {
    /// Its own, then that of a tool that it starts by name.
    pub invocations: Vec<Invocation>,
    pub effects: Effects,
}

/// `argv` is not empty. `stdin` is the text that the command is known to get.
pub fn understand(argv: &[Word], env: &[(String, Word)], stdin: Option<&str>) -> Understood {
    let mut own = Invocation::new(&argv[0], &argv[1..]);
    git_settings::apply_settings(&mut own);
    git::mark_checkout_paths(&mut own);
    let mut effects = effects_of(&own, stdin).and(declared::of_variables(&own, env));
    let mut tool = tool_of(&own);
    if let Some(tool) = &mut tool {
        let package = own.parsed.command().and_then(|command| command.starts_tool);
        let is_module = own.has_role(Role::Module);
        let is_installed = tool.parsed.program.is_some_and(|program| program.package == package);
        // With no path of its own, `yarn eslint` more likely runs a script of the same name.
        if is_installed && (is_module || tool.words.iter().any(|word| !word.text.starts_with('-'))) {
            let of_tool = effects_of(tool, stdin);
            tool.effects = of_tool.all();
            effects = if is_module { of_tool } else { effects.and(of_tool) };
        } else {
            tool.effects = tool.effects.with(Effect::Execute);
        }
    }
    own.effects = effects.all();
    Understood { invocations: [own].into_iter().chain(tool).collect(), effects }
}

/// The paths that a program prints, as patterns, if it is one that lists paths.
pub fn listed_paths(call: &Invocation) -> Option<Vec<Word>> {
    if is_own_script(call) {
        return None;
    }
    match call.parsed.command()?.handler? {
        "find" => find::listed(&call.words),
        "fd" => fd::listed(call),
        "git-ls-files" | "git-grep" => git::listed(call),
        "ls" => listed_by_ls(call),
        "search" => search::listed(call),
        _ => None,
    }
}

fn effects_of(call: &Invocation, stdin: Option<&str>) -> Effects {
    let command = match call.parsed.command() {
        Some(command) if !is_own_script(call) => command,
        _ => return Effects::of(Effect::Execute),
    };
    // The project's own `bin/test` may be anything.
    let is_local = call.named.text.contains('/') && !words::is_absolute(&call.named.text);
    let mut effects = Effects::none().also_if(is_local, Effect::Execute);
    let own_words = &call.words[call.parsed.subcommands.last().map_or(0, |(_, word)| word + 1)..];
    if matches!(own_words, [only] if only.text == "--help" || (only.text == "--version" && call.words.len() == 1)) {
        return effects;
    }
    effects = effects.and(declared::effects(call, command, stdin));
    if let Some(name) = command.handler
        && !call.has_role(Role::DryRun)
        && !call.has_role(Role::Inert)
    {
        effects = effects.and(handlers::named(name)(call, stdin));
    }
    if call.parsed.program.is_some_and(|program| program.is_cmdlet) {
        effects = cmdlets::without_other_drives(effects);
    }
    Effects { chdir: declared::folder(call), ..effects.and(git_settings::configured_programs(call)) }
        .with_rewrites_as_edits()
}

/// A script such as `./install` only shares its name with a program.
fn is_own_script(call: &Invocation) -> bool {
    let named = &call.named.text;
    named.rsplit_once(['/', '\\']).is_some_and(|(folder, _)| !words::is_absolute(named) && !folder.ends_with("bin"))
}

/// The tool in `python -m pytest` or `pnpm prisma migrate`.
fn tool_of(call: &Invocation) -> Option<Invocation> {
    let command = call.parsed.command()?;
    command.starts_tool?;
    let rest = &call.words[call.parsed.rest..];
    if command.interprets {
        return Some(Invocation::new(call.role_values(Role::Module).first()?, rest));
    }
    let (name, words) = rest.split_first()?;
    Some(Invocation::new(name, words))
}

fn listed_by_ls(call: &Invocation) -> Option<Vec<Word>> {
    if call.has_any(&["-l", "-g", "-o", "--numeric-uid-gid", "--recursive"]) {
        return None;
    }
    if call.operands.is_empty() {
        return Some(vec![Word::pattern("*")]);
    }
    // The names within a folder are printed without it, so they are not paths from here.
    let printed_whole = |path: &Word| call.has("--directory") || path.glob || words::looks_like_file(path);
    call.operands.iter().all(printed_whole).then(|| call.operands.clone())
}
