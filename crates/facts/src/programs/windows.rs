//! Windows' own programs, whose options start with a slash.

use super::Effects;
use super::words::{as_pattern, base_name, below, here, join, looks_like_file, part};
use crate::Access::{Delete, Read, Write};
use crate::{Invocation, Word, drives};

/// The words after one of these are its values.
const LISTING_SWITCHES: [&str; 3] = ["xd", "xf", "if"];

/// Arguments, taken apart.
#[derive(Default)]
pub struct Switches {
    /// In lower case and without the slash, each with what follows its colon.
    switches: Vec<(String, Word)>,
    pub operands: Vec<Word>,
}

impl Switches {
    pub fn of(words: &[Word]) -> Self {
        let mut found = Self::default();
        for word in words {
            // Git Bash needs the slash doubled.
            let after = word.text.strip_prefix("//").or(word.text.strip_prefix('/')).unwrap_or_default();
            let (names, value) = after.split_once(':').unwrap_or((after, ""));
            // `/s/q` is two options, and `/c/Users` is a path.
            let is_switch = !names.is_empty() && (!names.contains('/') || names.split('/').all(|name| name.len() == 1));
            if is_switch {
                found.switches.extend(names.split('/').map(|name| (name.to_ascii_lowercase(), part(word, value))));
            } else if !found.switches.last().is_some_and(|(name, _)| LISTING_SWITCHES.contains(&name.as_str())) {
                found.operands.push(word.clone());
            }
        }
        found
    }

    pub fn has(&self, name: &str) -> bool {
        self.value(name).is_some()
    }

    fn value(&self, name: &str) -> Option<&Word> {
        self.switches.iter().find(|(own, _)| own == name).map(|(_, value)| value)
    }

    pub fn paths(&self) -> Vec<Word> {
        self.operands.iter().map(path).collect()
    }
}

fn path(word: &Word) -> Word {
    as_pattern(&Word { text: drives::portable(&word.text), ..*word })
}

/// The files of the same name in the path's folder and in every folder below it, which is what `/s` means.
pub fn at_any_depth(path: &Word) -> Word {
    below(&part(path, path.text.rsplit_once('/').map_or("", |(folder, _)| folder)), &base_name(path))
}

/// `robocopy` and `xcopy`.
pub fn robocopy(call: &Invocation) -> Effects {
    let given = Switches::of(&call.operands);
    let mut effects = Effects::none().with(Write, given.value("log").or(given.value("log+")).map(path));
    let paths = given.paths();
    let [source, rest @ ..] = &paths[..] else { return effects };
    if given.has("l") {
        return effects;
    }
    let (destination, names) = rest.split_first().map_or((here(), rest), |(first, names)| (first.clone(), names));
    let descends = ["s", "e", "mir"].iter().any(|name| given.has(name));
    let is_whole = names.is_empty() || names.iter().any(|name| matches!(&*name.text, "*" | "*.*"));
    let within = |folder: &Word| match is_whole {
        true => vec![folder.clone()],
        false => names.iter().map(|name| if descends { below(folder, name) } else { join(folder, name) }).collect(),
    };
    let is_tree = is_whole && !looks_like_file(source);
    effects = effects.with_trees(Read, within(source), is_tree).with_trees(Write, within(&destination), is_tree);
    if given.has("mir") || given.has("purge") {
        effects = effects.with_trees(Delete, within(&destination), is_tree);
    }
    if given.has("mov") || given.has("move") {
        effects = effects.and(Effects::none().with_trees(Delete, within(source), is_tree).surviving());
    }
    effects
}

pub fn findstr(call: &Invocation) -> Effects {
    let given = Switches::of(&call.operands);
    if given.has("m") {
        return Effects::none();
    }
    let files = given.paths().into_iter().skip(usize::from(!given.has("c") && !given.has("g")));
    Effects::none().with(Read, files.map(|file| if given.has("s") { at_any_depth(&file) } else { file }))
}
