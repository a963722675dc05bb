//! Builds paths from words, keeping track of what is a pattern and what is not known.

use crate::Word;
use tenter_core::paths::MAX_PATH_BYTES;

/// Stands for text that is known only at run time. In a script, too, it reads as a variable with no known value.
pub const UNKNOWN: &str = "${unknown}";
pub const WILDCARDS: [char; 3] = ['*', '?', '['];

/// A word made from part of another.
pub fn part(word: &Word, text: &str) -> Word {
    Word {
        text: text.to_owned(),
        literal: word.literal || !text.contains(['$', '`', '{', '(']),
        glob: word.glob && text.contains(WILDCARDS),
    }
}

/// A word whose wildcards the program expands itself, so that quotes do not matter.
pub fn as_pattern(word: &Word) -> Word {
    Word { glob: word.glob || word.text.contains(['*', '?']), ..word.clone() }
}

pub fn is_absolute(path: &str) -> bool {
    path.starts_with('~') || tenter_core::paths::is_rooted(path)
}

pub fn join(folder: &Word, name: &Word) -> Word {
    if is_absolute(&name.text) || folder.text.is_empty() {
        return name.clone();
    }
    // Or one long word would be copied for each operand.
    if folder.text.len() + name.text.len() > MAX_PATH_BYTES {
        return Word::unknown(UNKNOWN);
    }
    Word {
        text: format!("{}/{}", folder.text.trim_end_matches('/'), name.text),
        literal: folder.literal && name.literal,
        glob: folder.glob || name.glob,
    }
}

/// `path` within the folder that an option such as `-C` gave, if it gave one.
pub fn within(folder: Option<&Word>, path: &Word) -> Word {
    folder.map_or_else(|| path.clone(), |folder| join(folder, path))
}

/// The files of this name at any depth.
pub fn below(folder: &Word, name: &Word) -> Word {
    join(&join(folder, &Word::pattern("**")), name)
}

pub fn everything_below(folder: &Word) -> Word {
    below(folder, &Word::pattern("*"))
}

pub fn base_name(path: &Word) -> Word {
    part(path, path.text.trim_end_matches('/').rsplit('/').next().unwrap_or_default())
}

pub fn here() -> Word {
    Word::literal(".")
}

/// The paths, or the working directory if there are none.
pub fn or_here(paths: &[Word]) -> Vec<Word> {
    if paths.is_empty() { vec![here()] } else { paths.to_vec() }
}

/// Whether its name has an extension, unlike most folders and branches (`v1.2`, `3.x`, `conf.d`).
pub fn looks_like_file(path: &Word) -> bool {
    // The dots inside a closing substitution are no part of the name.
    if !path.literal && path.text.ends_with([')', '`', '}']) {
        return false;
    }
    let name = path.text.rsplit('/').next().unwrap_or_default();
    let has_extension = name.rsplit_once('.').is_some_and(|(stem, extension)| {
        !stem.is_empty() && extension.starts_with(|c: char| c.is_ascii_alphabetic()) && !matches!(extension, "x" | "d")
    });
    has_extension || name.starts_with(".env")
}
