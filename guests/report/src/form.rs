//! What a kind of report must have.

use tenter_sdk::prelude::*;

use crate::custom::Custom;
use crate::outline::Outline;
use crate::{fixer, implementer, reviewer};

pub const STANDARD: [(&str, Form<'static>); 3] =
    [("implementer", Form::Implementer), ("reviewer", Form::Reviewer), ("fixer", Form::Fixer)];

#[derive(Clone, Copy)]
pub enum Form<'a> {
    Implementer,
    Reviewer,
    Fixer,
    Custom(&'a Custom),
}

impl Form<'_> {
    pub fn is_read_only(self) -> bool {
        matches!(self, Self::Reviewer | Self::Custom(Custom { read_only: true, .. }))
    }

    pub fn tells_of_tests(self) -> bool {
        matches!(self, Self::Implementer | Self::Fixer)
    }

    pub fn template(self) -> String {
        match self {
            Self::Implementer => implementer::TEMPLATE.into(),
            Self::Reviewer => reviewer::TEMPLATE.into(),
            Self::Fixer => fixer::TEMPLATE.into(),
            Self::Custom(custom) => custom.template(),
        }
    }

    /// An agent that `is_untested` has said so, and owes no test output.
    pub fn missing(self, text: &str, outline: &Outline, is_untested: bool) -> Vec<Finding> {
        match self {
            Self::Implementer => implementer::missing(outline, is_untested),
            Self::Reviewer => reviewer::missing(outline),
            Self::Fixer => fixer::missing(outline, is_untested),
            Self::Custom(custom) => custom.missing(text, outline),
        }
    }
}

/// An error for each part that is not there. A part is its id, whether it is there, and what to call it.
pub fn lacking<const N: usize>(subject: &str, parts: [(&str, bool, &str); N]) -> Vec<Finding> {
    let absent = parts.into_iter().filter(|(_, is_there, _)| !is_there);
    absent.map(|(id, _, what)| Finding::error(id, format!("{subject} lacks {what}."))).collect()
}
