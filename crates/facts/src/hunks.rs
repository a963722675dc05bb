//! What a patch in the `*** Begin Patch` format makes of each file.
//!
//! `patch.rs` forgives slips, so as to miss no file. This reading forgives none, since each harness mends them in its
//! own way.

use std::sync::Arc;

use crate::{Access, FileUse, Hunk, Recipe};

/// `files` are those of the same patch.
pub fn with_recipes(mut files: Vec<FileUse>, patch: &str) -> Vec<FileUse> {
    let writes = Vec::from_iter(files.iter_mut().filter(|file| file.access == Access::Write));
    if let Some(recipes) = recipes(patch).filter(|recipes| recipes.len() == writes.len()) {
        writes.into_iter().zip(recipes).for_each(|(file, recipe)| file.recipe = Some(Arc::new(recipe)));
    }
    files
}

/// One for each file that is written.
pub fn recipes(patch: &str) -> Option<Vec<Recipe>> {
    let body = patch.trim().strip_prefix("*** Begin Patch\n")?.strip_suffix("\n*** End Patch")?;
    if body.contains('\r') {
        return None;
    }
    let (mut lines, mut recipes) = (body.split('\n').peekable(), Vec::new());
    while let Some(header) = lines.next() {
        let (label, _) = header.split_once(": ")?;
        lines.next_if(|line| label == "*** Update File" && line.starts_with("*** Move to: "));
        let is_content = |line: &&str| !line.starts_with("***") || *line == "*** End of File";
        let mut content = std::iter::from_fn(|| lines.next_if(is_content));
        match label {
            "*** Add File" => {
                let text = content.map(|line| Some(format!("{}\n", line.strip_prefix('+')?)));
                recipes.push(Recipe::Bytes(text.collect::<Option<String>>()?.into()));
            }
            "*** Update File" => recipes.push(Recipe::Hunks(hunks(content)?)),
            "*** Delete File" if content.next().is_none() => {}
            _ => return None,
        }
    }
    Some(recipes)
}

fn hunks<'a>(lines: impl Iterator<Item = &'a str>) -> Option<Vec<Hunk>> {
    let mut hunks: Vec<Hunk> = Vec::new();
    for line in lines {
        if line == "@@" || line.starts_with("@@ ") {
            hunks.push(Hunk { after_line: line.get(3..).map(str::to_owned), ..Hunk::default() });
            continue;
        }
        if hunks.is_empty() {
            hunks.push(Hunk::default());
        }
        let hunk = hunks.last_mut().filter(|hunk| !hunk.is_at_end)?;
        match line.split_at_checked(1)? {
            ("+", text) => hunk.new.extend([text, "\n"]),
            ("-", text) => hunk.old.extend([text, "\n"]),
            (" ", text) => {
                hunk.old.extend([text, "\n"]);
                hunk.new.extend([text, "\n"]);
            }
            _ if line == "*** End of File" => hunk.is_at_end = true,
            _ => return None,
        }
    }
    Some(hunks)
}
