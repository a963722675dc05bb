//! The files that earlier commands of the same call wrote, copied or linked.

use std::collections::BTreeMap;
use std::path::Path;
use std::rc::Rc;

use tenter_core::paths;

use super::text::{Kind, Text};
use super::walker::{Context, Walker};
use crate::programs::{Duplicate, Effects};
use crate::{Access, Touch, Word, place};
use tenter_core::paths::MAX_PATH_BYTES;

/// Of a file that is written more often, only the latest writes count as its text.
const MAX_WRITES: usize = 256;
/// How many copies of copies are followed back.
const MAX_CHAIN: usize = 8;

/// All paths are as they were named.
#[derive(Default)]
pub struct Written {
    /// The indexes of the touches that wrote each file.
    writes: BTreeMap<String, Vec<usize>>,
    /// The source of each copy or link, and whether it is a link.
    sources: BTreeMap<String, (Word, bool)>,
}

impl Written {
    pub fn note(&mut self, touch: &Touch, index: usize) {
        if touch.access == Access::Write && !touch.as_named.starts_with("/dev/") {
            self.writes.entry(touch.as_named.clone()).or_default().push(index);
        }
    }

    /// The other files that an access to this path reaches, nearest first.
    pub fn originals(&self, path: &str, access: Access) -> Vec<Word> {
        let mut originals: Vec<Word> = Vec::new();
        while originals.len() < MAX_CHAIN && access != Access::Delete && !self.sources.is_empty() {
            let path = originals.last().map_or(path, |original| &original.text);
            let Some(original) = self.source_of(path, access) else { break };
            originals.push(original);
        }
        originals
    }

    fn source_of(&self, path: &str, access: Access) -> Option<Word> {
        if path.len() > MAX_PATH_BYTES {
            return None;
        }
        let mut folders = Path::new(path).ancestors().map(paths::text);
        let (folder, (source, is_link)) = folders.find_map(|folder| self.sources.get_key_value(&folder))?;
        let text = format!("{}{}", source.text, path.get(folder.len()..)?);
        (*is_link || access == Access::Read).then_some(Word { text, ..*source })
    }
}

impl Walker<'_> {
    pub fn note_duplicate(&mut self, Duplicate { source, target, is_link }: &Duplicate, context: &Context) {
        if !context.remote
            && let Some(target) = place::touch(target, &self.shell.cwd, self.scene)
        {
            self.written.sources.insert(target.as_named, (place::enter(&self.shell.cwd, source), *is_link));
        }
    }

    /// What reading a file gives, as far as that is known.
    pub fn contents(&self, file: &Text, context: &Context) -> Text {
        self.written_text(&file.word(), context).unwrap_or_else(|| self.read(file, context))
    }

    /// All that this call is known to have written to the file. There may be more, and some may be overwritten.
    pub fn written_text(&self, file: &Word, context: &Context) -> Option<Text> {
        if context.remote {
            return None;
        }
        let mut text = Text::opaque();
        for touch in self.writes_to(file) {
            text.push(Kind::Literal, touch.new_text.as_deref().unwrap_or_default());
            Rc::make_mut(&mut text.from).extend(touch.command);
        }
        (!text.from.is_empty()).then_some(text)
    }

    /// Empty text that comes from the commands that wrote what a program reads.
    pub fn writers_of_read_files(&self, effects: &Effects) -> Text {
        let read = effects.files.iter().filter(|file| file.access == Access::Read);
        let writers = read.flat_map(|file| self.writes_to(&file.path)).filter_map(|touch| touch.command);
        Text { from: Rc::new(writers.collect()), ..Text::default() }
    }

    fn writes_to(&self, file: &Word) -> Vec<&Touch> {
        if self.written.writes.is_empty() {
            return Vec::new();
        }
        let path = place::enter(&self.shell.cwd, file).text;
        let originals = self.written.originals(&path, Access::Read).into_iter().map(|original| original.text);
        let all = originals.rev().chain([path]).filter_map(|path| self.written.writes.get(&path));
        let latest = all.flat_map(|indexes| &indexes[indexes.len().saturating_sub(MAX_WRITES)..]);
        latest.map(|index| &self.facts.touches[*index]).collect()
    }
}
