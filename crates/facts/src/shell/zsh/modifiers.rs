//! Zsh's modifiers, such as `:h` for a path's folder and `:r` for its name without the extension.

use super::super::Result;
use super::super::printf;
use super::super::syntax::zsh::Modifier;
use super::super::text::Text;
use super::super::walker::Walker;
use crate::place;

impl Walker<'_> {
    /// Editing a pattern's own text gives the right pattern in the usual cases, such as `${f:r}` for `*.js`.
    pub fn modified(&mut self, mut value: Text, modifiers: &[Modifier]) -> Result<Text> {
        for modifier in modifiers {
            let word = value.word();
            if !word.literal {
                return Ok(Text::opaque().fed_by(&value));
            }
            let growth = if let Modifier::Replace { new, .. } = modifier { new.len() + 1 } else { 1 };
            self.budget.spend(value.size().saturating_mul(growth))?;
            let text = match modifier {
                Modifier::Replace { old, new, everywhere: true } => word.text.replace(old, new),
                Modifier::Replace { old, new, .. } => word.text.replacen(old, new, 1),
                Modifier::Letter('a' | 'A' | 'P', _) => {
                    let whole = place::enter(&self.shell.cwd, &word);
                    value = Text::from(&whole).fed_by(&value);
                    continue;
                }
                Modifier::Letter('q', _) => printf::quoted(value.clone()).written(),
                Modifier::Letter(letter, count) => match edit(&word.text, *letter, *count) {
                    Some(text) => text,
                    None => return Ok(Text::opaque().fed_by(&value)),
                },
            };
            value = Text::edited(&text, word.glob).fed_by(&value);
        }
        Ok(value)
    }
}

fn edit(path: &str, letter: char, count: usize) -> Option<String> {
    let trimmed = path.trim_end_matches('/');
    let extension = path.rsplit_once('.').filter(|(_, extension)| !extension.contains('/'));
    let slashes = || trimmed.match_indices('/').map(|(at, _)| at);
    let edited = match (letter, count) {
        ('h', 0) => match trimmed.rsplit_once('/').map(|(folder, _)| folder.trim_end_matches('/')) {
            Some("") => "/",
            Some(folder) => folder,
            None if path.starts_with('/') => "/",
            None => ".",
        },
        ('h', _) => slashes().nth(count - 1).map_or(path, |at| &path[..at.max(1)]),
        ('t', _) => slashes().nth_back(count.max(1) - 1).map_or(trimmed, |at| &trimmed[at + 1..]),
        ('r', _) => extension.map_or(path, |(stem, _)| stem),
        ('e', _) => extension.map_or("", |(_, extension)| extension),
        ('l', _) => return Some(path.to_lowercase()),
        ('u', _) => return Some(path.to_uppercase()),
        // The name runs the same program as its path would.
        ('c', _) => path,
        _ => return None,
    };
    Some(edited.to_owned())
}
