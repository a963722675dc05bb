//! What PowerShell and `cmd` have in common: their paths, their variables, and scripts with unknown parts.

use tenter_core::paths;

use super::Result;
use super::syntax::{hole_index, hole_mark};
use super::text::{Kind, Piece, Text};
use super::walker::{Context, Walker};
use crate::drives;
use crate::programs::words::WILDCARDS;

/// A script that another command has built may have parts that are not known. A mark stands for each while the script
/// is parsed.
#[derive(Default)]
pub struct Holes(Vec<Text>);

impl Holes {
    pub fn mark(&mut self, script: &Text) -> Result<String> {
        let mut marked = String::new();
        for Piece { kind, text } in &script.pieces {
            if *kind == Kind::Unknown {
                marked.push(hole_mark(self.0.len())?);
                self.0.push(Text::new(*kind, text).fed_by(script));
            } else {
                marked.push_str(text);
            }
        }
        Ok(marked)
    }

    pub fn fill(&self, marked: &str) -> Text {
        let (mut text, mut start) = (Text::default(), 0);
        for (at, letter) in marked.char_indices().filter(|_| !self.0.is_empty()) {
            if let Some(hole) = hole_index(letter).and_then(|index| self.0.get(index)) {
                text.push(Kind::Literal, &marked[start..at]);
                text.append(hole);
                start = at + letter.len_utf8();
            }
        }
        text.push(Kind::Literal, &marked[start..]);
        text
    }
}

impl Walker<'_> {
    /// Letter case does not count in its name. An unknown value is written as bash would write it, which guards read.
    pub fn windows_variable(&self, name: &str, context: &Context) -> Text {
        let name = name.to_uppercase();
        let in_home = |folder: &str| Text::literal(paths::text(self.scene.home) + folder);
        match (self.shell.get(&name).and_then(|variable| variable.items.first()), name.as_str()) {
            (Some(value), _) if !value.pieces.is_empty() || !value.partial => value.clone(),
            (None, "HOME" | "USERPROFILE") if !context.remote => in_home(""),
            (None, "APPDATA") if !context.remote => in_home("/AppData/Roaming"),
            (None, "LOCALAPPDATA") if !context.remote => in_home("/AppData/Local"),
            (None, "TEMP" | "TMP" | "TMPDIR") if !context.remote => Text::literal(paths::text(self.scene.temp)),
            (value, _) => Text::new(Kind::Unknown, format!("${{{name}}}")).fed_by(value.unwrap_or(&Text::default())),
        }
    }

    pub fn set_windows_variable(&mut self, name: &str, value: Text) {
        let name = name.to_uppercase();
        self.shell.set(&name, vec![value]);
        self.shell.export(&name, true);
    }

    /// These shells leave wildcards to the command, so quotes make no difference to them.
    pub fn windows_path(&self, written: &Text, has_wildcards: bool) -> Text {
        let mut path = Text::default().fed_by(written);
        for (index, Piece { kind, text }) in written.pieces.iter().enumerate() {
            if *kind == Kind::Unknown {
                path.push(*kind, text);
                continue;
            }
            let mut text = if index == 0 { drives::portable(text) } else { text.replace('\\', "/") };
            if index == 0 && (text == "~" || text.starts_with("~/")) {
                text.replace_range(..1, &paths::text(self.scene.home));
            }
            let is_pattern = has_wildcards && text.contains(WILDCARDS);
            path.push(if is_pattern { Kind::Pattern } else { *kind }, &text);
        }
        path
    }

    /// A word for a program. Only the program knows which of its words are paths, so this goes by their look.
    pub fn windows_argument(&self, word: &Text) -> Text {
        let mut known = word.pieces.iter().filter(|piece| piece.kind != Kind::Unknown).map(|piece| piece.text.as_str());
        let is_plain = known.clone().all(|text| !text.contains(['|', '^', '$', '"', '\'', '\n', ';', '?', '+', '[']));
        let is_escape = word.head().starts_with('\\') && !word.head().starts_with(r"\\");
        let is_path = word.head().starts_with("~/")
            || known.any(|text| text.contains('\\') || (text.contains('*') && !text.contains(' ')));
        if is_plain && is_path && !is_escape { self.windows_path(word, true) } else { word.clone() }
    }
}
