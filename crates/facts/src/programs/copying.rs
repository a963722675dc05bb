//! Programs that copy, move and link.

use tenter_catalogue::{Effect, Role};

use super::Effects;
use super::effects::Duplicate;
use super::words::{base_name, here, is_absolute, join, part};
use crate::Access::{Delete, Read, Write};
use crate::{Invocation, Source, Word, Writing};

/// `cp`, `mv`, `ln` and `install`; also `git mv`.
pub fn local(call: &Invocation) -> Effects {
    let name = if call.program == "git" { "mv" } else { &call.program };
    if call.has("--directory") {
        return Effects::none().with(Write, &call.operands);
    }
    let is_exact = call.has("--no-target-directory");
    let (sources, written) = match (call.value("--target-directory"), call.operands.as_slice()) {
        (Some(folder), sources) => (sources, inside(&folder, sources)),
        (None, sources @ [_]) if name == "ln" => (sources, inside(&here(), sources)),
        (None, [] | [_]) => return Effects::of(Effect::Write),
        (None, [sources @ .., target]) if is_exact => (sources, vec![target.clone()]),
        (None, [sources @ .., target]) => (sources, destinations(sources, target)),
    };
    let recursive = name == "mv" || call.has_role(Role::Recursive);
    let mut targets = Effects::none().with_trees(Write, written, recursive);
    if let ([source, target], [file]) = (call.operands.as_slice(), &mut targets.files[..])
        && file.path == *target
        && !is_exact
        && !(name == "ln" && call.has("--no-dereference"))
    {
        file.if_folder = inside(target, std::slice::from_ref(source)).pop();
    }
    let is_symbolic = call.has("--symbolic");
    let needs_force = name == "ln" || call.program == "git";
    if !call.has_role(Role::Spares) && (!needs_force || call.has("--force")) {
        targets = targets.by(Writing::Replaces);
    }
    if name != "ln" && !is_symbolic {
        note_sources(&mut targets, sources, name == "mv");
    }
    for (source, target) in sources.iter().zip(&targets.files) {
        // A symbolic link's text counts from the folder that holds the link.
        let source = match target.path.text.rsplit_once('/') {
            Some((folder, _)) if is_symbolic && !call.has("--relative") => join(&part(&target.path, folder), source),
            _ => source.clone(),
        };
        let is_link = name == "ln" || is_symbolic || call.has("--link");
        targets.copies.push(Duplicate { source, target: target.clone(), is_link });
    }
    match name {
        "mv" => Effects::none().with_trees(Delete, sources, true).surviving().and(targets),
        "ln" => targets,
        _ => Effects::none().with_trees(Read, sources, recursive).and(targets),
    }
}

/// `targets` has one write for each of the sources.
fn note_sources(targets: &mut Effects, sources: &[Word], is_moved: bool) {
    if targets.files.len() == sources.len() {
        for (target, source) in targets.files.iter_mut().zip(sources) {
            target.source = Some(Source { path: source.clone(), is_moved });
        }
    }
}

/// Where the sources end up. A target that may be a file or a folder stays as it was named.
fn destinations(sources: &[Word], target: &Word) -> Vec<Word> {
    let is_folder = target.text.ends_with('/') || matches!(&*base_name(target).text, "." | ".." | "~");
    // A pattern on both sides comes from a loop, in which each source has a target of its own.
    if is_folder || sources.len() > 1 || (sources.iter().any(|source| source.glob) && !target.glob) {
        inside(target, sources)
    } else {
        vec![target.clone()]
    }
}

fn inside(folder: &Word, sources: &[Word]) -> Vec<Word> {
    let place =
        |name: Word| if matches!(&*name.text, "" | "." | ".." | "~") { folder.clone() } else { join(folder, &name) };
    sources.iter().map(base_name).map(place).collect()
}

/// The path within `host:path`, `container:path` or a URL.
fn remote_path(word: &Word) -> Option<Word> {
    let (host, path) = word.text.split_once(':')?;
    (!host.contains('/') && !is_absolute(&word.text)).then(|| part(word, path))
}

/// The files on this machine that a copy between machines reads, and those that it writes.
fn local_ends(operands: &[Word], slash_means_contents: bool) -> (Vec<Word>, Vec<Word>) {
    let Some((target, sources)) = operands.split_last().filter(|(_, sources)| !sources.is_empty()) else {
        return (Vec::new(), Vec::new());
    };
    let name = |source: &Word| match remote_path(source) {
        _ if slash_means_contents && source.text.ends_with('/') => here(),
        path => path.unwrap_or_else(|| source.clone()),
    };
    let written = match remote_path(target) {
        Some(_) => Vec::new(),
        None => destinations(&sources.iter().map(name).collect::<Vec<_>>(), target),
    };
    (sources.iter().filter(|source| remote_path(source).is_none()).cloned().collect(), written)
}

pub fn rsync(call: &Invocation) -> Effects {
    let (read, written) = local_ends(&call.operands, true);
    let recursive = call.has_role(Role::Recursive);
    let mut effects = transfer(call, &read, &written, recursive);
    if call.parsed.options.iter().any(|option| option.name.starts_with("--del") && option.name != "--delay-updates") {
        let extra = Effects::none().with_trees(Delete, &written, true);
        effects = effects.and(if call.has("--backup") { extra.surviving() } else { extra });
    }
    if call.has("--remove-source-files") {
        effects = effects.and(Effects::none().with_trees(Delete, &read, recursive).surviving());
    }
    effects
}

pub fn scp(call: &Invocation) -> Effects {
    let (read, written) = local_ends(&call.operands, false);
    transfer(call, &read, &written, call.has_role(Role::Recursive))
}

/// Copies to and from containers and buckets.
pub fn cloud(call: &Invocation) -> Effects {
    let (read, written) = local_ends(&call.operands, false);
    let effects = transfer(call, &read, &written, true);
    let moved = if call.subcommand() == "mv" { &read[..] } else { &[] };
    effects.with_trees(Delete, moved, call.has_role(Role::Recursive)).surviving()
}

fn transfer(call: &Invocation, read: &[Word], written: &[Word], recursive: bool) -> Effects {
    let mut targets = Effects::none().with_trees(Write, written, recursive);
    if !call.has_role(Role::Spares) {
        targets = targets.by(Writing::Replaces);
    }
    note_sources(&mut targets, read, call.has("--remove-source-files"));
    Effects::none()
        .also_if(call.operands.iter().any(|operand| remote_path(operand).is_some()), Effect::Network)
        .also_if(call.operands.last().and_then(remote_path).is_some(), Effect::Change)
        .with_trees(Read, read, recursive)
        .and(targets)
}

pub fn dd(call: &Invocation) -> Effects {
    let values = |key| call.operands.iter().filter_map(move |word| Some(part(word, word.text.strip_prefix(key)?)));
    let patches = values("conv=").any(|conversions| conversions.text.contains("notrunc"));
    let writing = if patches { Writing::Edits } else { Writing::Replaces };
    Effects::none().with(Read, values("if=")).with(Write, values("of=")).by(writing)
}
