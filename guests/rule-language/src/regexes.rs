//! A rule's regexes. The settings are read at every event, and most events get to none of their patterns.

#[cfg(feature = "regex")]
pub use with_engine::{LazyRegex, names_agent};
#[cfg(not(feature = "regex"))]
pub use without_engine::{LazyRegex, names_agent};

#[cfg(feature = "regex")]
mod with_engine {
    use std::cell::{Cell, OnceCell};

    use tenter_sdk::prelude::*;
    use tenter_sdk::{Agents, Regex, Subagent};

    #[settings]
    #[serde(from = "String")]
    pub struct LazyRegex {
        text: String,
        compiled: OnceCell<Result<Regex>>,
    }

    impl From<String> for LazyRegex {
        fn from(text: String) -> Self {
            Self { text, compiled: OnceCell::new() }
        }
    }

    impl Clone for LazyRegex {
        fn clone(&self) -> Self {
            self.text.clone().into()
        }
    }

    impl LazyRegex {
        pub fn text(&self) -> &str {
            &self.text
        }

        pub fn validate(&self) -> Result<()> {
            Regex::new(&self.text).map(drop)
        }

        /// None if it runs out of steps.
        pub fn is_match(&self, text: &str, steps: &Cell<u64>) -> Option<bool> {
            // The host runs no guest whose manifest has refused its settings, so the pattern is valid.
            let regex = self.compiled.get_or_init(|| Regex::new(&self.text)).as_ref().ok()?;
            let mut left = steps.get();
            let found = regex.is_match_within(text, &mut left);
            steps.set(left);
            found
        }
    }

    pub fn names_agent(pattern: &str, agent: Option<&Subagent>) -> bool {
        Agents::new([pattern]).is_ok_and(|agents| agents.include(agent))
    }
}

/// A rule with a regex is refused when the guest describes itself, so none is ever matched.
#[cfg(not(feature = "regex"))]
mod without_engine {
    use std::cell::Cell;

    use tenter_sdk::Subagent;
    use tenter_sdk::prelude::*;

    #[settings]
    #[derive(Clone)]
    #[serde(from = "String")]
    pub struct LazyRegex;

    impl From<String> for LazyRegex {
        fn from(_: String) -> Self {
            Self
        }
    }

    impl LazyRegex {
        pub fn text(&self) -> &str {
            ""
        }

        pub fn validate(&self) -> Result<()> {
            Err("this guest is built without regexes; use a glob".into())
        }

        pub fn is_match(&self, _: &str, _: &Cell<u64>) -> Option<bool> {
            None
        }
    }

    pub fn names_agent(_: &str, _: Option<&Subagent>) -> bool {
        false
    }
}
