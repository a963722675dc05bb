//! The packages that a call installs or runs.

use tenter_catalogue::Role;

use super::Target;
use crate::{Facts, Invocation, Word};

pub fn packages(facts: &Facts) -> Vec<Target> {
    let mut all = Vec::new();
    for call in facts.launchers.iter().chain(&facts.invocations).filter(|call| !call.is_dry_run()) {
        let Some(registry) = call.parsed.program.and_then(|program| program.registry) else { continue };
        let command = Some(call.command).filter(|index| (*index as usize) < facts.commands.len());
        let named = named_by(call).into_iter().filter_map(|word| package(&word, registry));
        all.extend(named.map(|target| Target { detail: Some(registry.to_owned()), command, ..target }));
    }
    all
}

fn named_by(call: &Invocation) -> Vec<Word> {
    let mut words = call.role_values(Role::NamesPackage);
    if let Some(command) = call.parsed.command().filter(|command| command.takes_packages && words.is_empty()) {
        // A program that runs a package hands it the later words.
        let most = if command.options_end_after.is_some() { 1 } else { usize::MAX };
        words.extend(call.operands.iter().take(most).cloned());
    }
    words.extend(call.role_values(Role::AddsPackage));
    words
}

/// None for the project's own files.
fn package(word: &Word, registry: &str) -> Option<Target> {
    let text = word.text.trim();
    if text.is_empty() || text.starts_with(['.', '/', '~']) || (registry == "go" && text.ends_with(".go")) {
        return None;
    }
    // `alias@npm:other` installs the other.
    let text = text.split_once("@npm:").map_or(text, |(_, real)| real);
    let is_of_name = |it: char| it.is_alphanumeric() || "-_./+".contains(it);
    let version = text.strip_prefix('@').unwrap_or(text).trim_start_matches(is_of_name);
    let name = &text[..text.len() - version.len()];
    // What comes from a URL or a repository is not the registry's package of that name.
    if !word.literal || name.is_empty() || version.contains('/') || (registry == "npm" && version.contains(':')) {
        return Some(Target::unknown(text));
    }
    let name = name.to_lowercase();
    Some(Target::named(if registry == "pypi" { name.replace(['_', '.'], "-") } else { name }))
}
