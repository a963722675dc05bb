//! The paths that may change.

use tenter_sdk::Scratch;
use tenter_sdk::prelude::*;

use crate::paths::from_root;

pub struct Boundary {
    root: String,
    /// Resolved. One inside the project counts from the root, so that it holds in every worktree.
    entries: Vec<String>,
    scratch: Scratch,
    /// Plan mode and memory need these, wherever the work is.
    notes: Vec<String>,
}

impl Boundary {
    pub fn resolve(entries: &[String], project: &Project) -> Result<Self> {
        let entries = entries.iter().map(|entry| from_root(entry, project)).collect::<Result<_>>()?;
        Ok(Self { root: project.root(), entries, scratch: Scratch::of(project), notes: project.place("agent-notes") })
    }

    /// Scratch files and the agent's own notes pass too, and so does a path whose start is unknown.
    pub fn admits(&self, touch: &Touch, event: &Event) -> bool {
        let makes_folder = || touch.command.and_then(|index| event.invocation(index)).is_some_and(|it| it.is("mkdir"));
        !path::is_absolute(&touch.path)
            || self.holds(touch)
            || self.scratch.holds(touch)
            || self.notes.iter().any(|place| path::is_inside(&touch.path, place))
            || (makes_folder() && self.needs(touch))
    }

    /// A pattern or a partly unknown path is compared as it is written, so it is inside only if its fixed start is.
    fn holds(&self, touch: &Touch) -> bool {
        self.any(touch, glob::covers)
    }

    /// Whether it is a folder on the way to the boundary.
    fn needs(&self, touch: &Touch) -> bool {
        self.any(touch, glob::passes_through)
    }

    fn any(&self, touch: &Touch, test: fn(&str, &str) -> bool) -> bool {
        // They differ for a worktree that lies inside this one.
        let relatives = [touch.relative.as_deref(), path::relative_to(&touch.path, &self.root)];
        self.entries.iter().any(|entry| match path::is_absolute(entry) {
            true => test(entry, &touch.path),
            false => relatives.into_iter().flatten().any(|relative| test(entry, relative)),
        })
    }
}
