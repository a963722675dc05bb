//! A file's text before and after a touch, as far as a guest's grant lets it know.

use std::path::Path;

use super::{View, ViewError};
use crate::event_context::EventContext;
use tenter_core::disk;
use tenter_core::event::EventName;
use tenter_facts::{Access, Recipe, recipe};

/// `wit/hook.wit` documents the fields.
#[derive(Debug)]
pub struct Change {
    pub before: Option<String>,
    pub creates: bool,
    pub after: Option<String>,
    pub moved_from: Option<String>,
}

/// `None` inside if there is no such file, and outside if its text is not to be had.
type Found = Option<Option<String>>;

impl Change {
    /// With no grant in the way, for the person.
    pub fn of(event_context: &EventContext, index: usize) -> Option<Self> {
        Self::within(event_context, index, &mut |_| true)
    }

    fn within(event_context: &EventContext, index: usize, is_granted: &mut dyn FnMut(&str) -> bool) -> Option<Self> {
        let tool = event_context.event.tool.as_ref().filter(|_| event_context.event.name == EventName::PreTool)?;
        let facts = event_context.facts().as_ref().ok()?;
        let touch = facts.touches.get(index).filter(|touch| touch.access != Access::Read)?;
        let moved_from = touch.source.as_ref().filter(|source| source.is_moved).map(|source| source.path.text.clone());
        let is_plain = touch.literal && !touch.glob && Path::new(&touch.path).has_root();
        let found = if is_plain { read(&touch.path) } else { None };
        let is_shown = is_plain && is_granted(&touch.path);

        let recipe = recipe::undisturbed(facts, index).filter(|_| !tool.may_alter_text);
        let after = recipe.and_then(|recipe| match (recipe, &moved_from) {
            // The call itself carries these whole, so they need no grant.
            (Recipe::Bytes(_), _) => recipe::apply(recipe, None),
            (Recipe::Text(_), _) => recipe::apply(recipe, found.as_ref()?.as_deref()),
            (_, Some(source)) if is_granted(source) => recipe::apply(recipe, read(source)?.as_deref()),
            (_, None) if is_shown => recipe::apply(recipe, found.as_ref()?.as_deref()),
            _ => None,
        });
        let found = found.filter(|_| is_shown);
        let creates = touch.access == Access::Write && found == Some(None);
        Some(Self { before: found.flatten(), creates, after, moved_from })
    }
}

impl View {
    pub fn change(&mut self, event_context: &EventContext, index: usize) -> Option<Change> {
        Change::within(event_context, index, &mut |path| {
            let is_wiring = || event_context.workspace.place("wiring").iter().any(|file| file == Path::new(path));
            let is_granted = (self.sees_wiring && is_wiring()) || self.grants_file(path);
            self.note(
                &super::from_root(&self.root, path).unwrap_or_else(|| path.to_owned()),
                if is_granted { Ok(()) } else { Err(ViewError::NotGranted) },
            );
            is_granted
        })
    }

    /// A delete's path may still be a link, so what it leads to must be granted as well.
    fn grants_file(&self, path: &str) -> bool {
        let named = super::from_root(&self.root, path);
        named.is_some_and(|named| self.shows_file(&named)) && self.stat(path).err() != Some(ViewError::NotGranted)
    }
}

fn read(path: &str) -> Found {
    match disk::read_stated_size(Path::new(path), recipe::TEXT_LIMIT as u64) {
        Ok(bytes) => String::from_utf8(bytes).ok().map(Some),
        Err(error) => (error.kind() == std::io::ErrorKind::NotFound).then_some(None),
    }
}
