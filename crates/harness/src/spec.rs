//! What each harness's folder must say. No field has a default, so a folder that leaves one out does not compile.

use crate::files::Files;
use crate::harnesses::{Harness, SPECS};
use crate::protocol::Protocol;
use crate::servers::Servers;
use crate::wiring::{Borrowed, Site};
use tenter_core::event::EventName;
use tenter_core::text;

pub struct Spec {
    /// Its name in a sentence, such as "Gemini CLI".
    pub title: &'static str,
    pub protocol: Protocol,
    pub files: Files,
    pub servers: Servers,
    /// `None` if it has no settings of its own for hooks.
    pub site: Option<&'static Site>,
    /// The other harnesses whose hooks it runs.
    pub borrows: &'static [Borrowed],
}

impl Harness {
    /// A payload that bears no harness's marks is read in this one's form, which most others have copied.
    pub(crate) const ASSUMED: Self = Self::Claude;

    pub(crate) fn spec(self) -> &'static Spec {
        SPECS[self as usize]
    }

    pub(crate) fn protocol(self) -> &'static Protocol {
        &self.spec().protocol
    }

    pub fn title(self) -> &'static str {
        self.spec().title
    }

    /// The settings in which `install` wires it: its own, or else the first that it borrows.
    pub fn site(self) -> Option<&'static Site> {
        self.spec().site.or(self.spec().borrows.first().map(|borrowed| borrowed.lender))
    }

    pub fn borrowing_from(self, lender: &Site) -> Option<&'static Borrowed> {
        self.spec().borrows.iter().find(|borrowed| borrowed.lender.harness == lender.harness)
    }

    /// Those that `install` and `doctor` know.
    pub fn installable() -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(|harness| harness.site().is_some())
    }

    /// Like `parse`, among the harnesses that `install` and `doctor` know.
    pub fn parse_installable(name: &str) -> Result<Self, String> {
        let found = Self::installable().find(|harness| harness.name().eq_ignore_ascii_case(name));
        found.ok_or_else(|| format!("`{name}` is not one of {}", text::joined(Self::installable(), ", ")))
    }

    /// Whether a hook at a session's start can set variables for the agent's shell.
    pub fn takes_variables(self) -> bool {
        self.protocol().exports_variable.is_some()
    }

    /// The events that tenter uses, by this harness's name for each.
    pub fn events(self) -> &'static [(&'static str, EventName)] {
        self.protocol().events
    }

    pub(crate) fn event_named(self, native: &str) -> Option<(&'static str, EventName)> {
        self.events().iter().copied().find(|(name, _)| name.eq_ignore_ascii_case(native))
    }

    /// Its usual name for one of tenter's events.
    pub fn name_of(self, event: EventName) -> Option<&'static str> {
        self.events().iter().find(|(_, name)| *name == event).map(|(native, _)| *native)
    }

    /// An event by tenter's name for it, or by any harness's.
    pub fn parse_event(text: &str) -> Result<EventName, String> {
        let native = Self::ALL.iter().find_map(|harness| harness.event_named(text));
        native.map_or_else(|| text.parse(), |(_, event)| Ok(event))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::wiring::Scope;

    /// The compiler cannot tell that a folder which began as a copy still names the harness that it was copied from.
    #[test]
    fn each_folder_agrees_with_itself() {
        for &harness in Harness::ALL {
            let Spec { title, protocol, files, site, .. } = harness.spec();
            assert_eq!(Harness::ALL.iter().filter(|other| other.title() == *title).count(), 1, "{harness}");
            assert!(harness.name_of(EventName::PreTool).is_some(), "{harness}");
            assert!(protocol.second_looks.iter().all(|native| harness.event_named(native).is_some()), "{harness}");
            let Some(site) = site else { continue };
            assert_eq!(site.harness, harness);
            assert_eq!(site.scopes.contains(&Scope::Managed), files.managed.is_some(), "{harness}");
            assert_eq!(files.user.map(|folder| folder.name), Some(site.user.name));
        }
    }

    #[test]
    fn every_file_that_holds_wiring_is_among_the_protected_settings() {
        for site in Site::all() {
            let protected = site.harness.spec().files.project_settings;
            for name in site.health.project_files {
                assert!(protected.contains(&format!("{}/{name}", site.folder).as_str()), "{}: {name}", site.harness);
            }
            for name in site.health.user_files.iter().chain([&site.file]) {
                assert!(site.user.settings.contains(name), "{}: {name}", site.harness);
            }
        }
    }
}
