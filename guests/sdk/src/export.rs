//! From an author's plain functions to the component's exports.

use serde::de::DeserializeOwned;

use crate::{Event, Finding, Manifest, Note, Project, Result, Verdict, settings};

/// Makes the crate a guest. Use it once, with any of these keys; the component exports only the roles given.
///
/// | Key | Function |
/// |---|---|
/// | `guard` | `fn(&Event, &Project, &Settings) -> Result<Vec<Verdict>>` |
/// | `validator` | `fn(&Event, &Project, &Settings) -> Result<Vec<Finding>>` |
/// | `injector` | `fn(&Event, &Project, &Settings) -> Result<Vec<Note>>` |
/// | `filter` | `fn(&str) -> Result<String>`, or `fn(&str, &Event, &Project, &Settings) -> Result<String>`: a text of a tool's output, as the model may see it. Needs the `redact` grant and the event `post-tool` |
/// | `manifest` | `fn() -> Manifest`, or `fn(&Settings) -> Result<Manifest>`, which can also refuse settings |
///
/// A role may leave out its last parameter or its last two, and may return an `Option` in place of the `Vec`.
/// Every role is called for every event in the [`Manifest`], so a guest with several looks at [`Event::name`].
///
/// ```
/// use tenter_sdk::prelude::*;
///
/// fn manifest() -> Manifest {
///     Manifest::new().reads(["NOTES.md"])
/// }
///
/// fn inject(event: &Event, project: &Project) -> Result<Option<Note>> {
///     if event.name() != "session-start" {
///         return Ok(None);
///     }
///     Ok(project.read_optional("NOTES.md")?.map(Note::new))
/// }
///
/// fn validate(event: &Event) -> Result<Option<Finding>> {
///     let silent = event.name() == "stop" && event.text().is_none();
///     Ok(silent.then(|| Finding::error("no-summary", "Say what you did.")))
/// }
///
/// export!(injector = inject, validator = validate, manifest = manifest);
/// ```
#[macro_export]
macro_rules! export {
    ($($key:ident = $function:expr),+ $(,)?) => {
        const _: () = {
            fn __tenter_describe(settings: &str) -> $crate::Result<$crate::Manifest> {
                $crate::__private::Description::new(settings)
                    $(.$key($function)?)+
                    .package(::std::env!("CARGO_PKG_VERSION"), ::std::env!("CARGO_PKG_REPOSITORY"))
                    .finish(::std::env!("CARGO_PKG_DESCRIPTION"))
            }
            $crate::__export!(about, __tenter_describe);
            $($crate::__export!($key, $function);)+
        };
    };
}

/// Outside WebAssembly there is nothing to export, but the functions still count as used.
#[cfg(not(target_family = "wasm"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __export {
    (about, $function:expr) => {
        let _ = $function;
    };
    ($key:ident, $function:expr) => {};
}

/// A function that can serve as a role. `Shape` only keeps the implementations apart.
#[diagnostic::on_unimplemented(
    message = "this function cannot be exported in that role",
    note = "write `fn(&Event, &Project, &Settings) -> Result<Vec<{Answer}>>`, with `#[settings]` on `Settings`"
)]
pub trait Role<Shape, Answer> {
    fn run(&self, event: &Event, project: &Project, settings: &str) -> Result<Vec<Answer>>;

    /// Whether it takes settings; an error if it does and these are wrong.
    fn accepts(_settings: &str) -> Result<bool> {
        Ok(false)
    }
}

impl<F: Fn(&Event) -> Result<R>, R: IntoIterator> Role<(R,), R::Item> for F {
    fn run(&self, event: &Event, _: &Project, _: &str) -> Result<Vec<R::Item>> {
        self(event).map(Vec::from_iter)
    }
}

impl<F: Fn(&Event, &Project) -> Result<R>, R: IntoIterator> Role<(R, Project), R::Item> for F {
    fn run(&self, event: &Event, project: &Project, _: &str) -> Result<Vec<R::Item>> {
        self(event, project).map(Vec::from_iter)
    }
}

impl<F: Fn(&Event, &Project, &S) -> Result<R>, R: IntoIterator, S: DeserializeOwned> Role<(R, Project, S), R::Item>
    for F
{
    fn run(&self, event: &Event, project: &Project, settings: &str) -> Result<Vec<R::Item>> {
        self(event, project, &settings::parse(settings)?).map(Vec::from_iter)
    }

    fn accepts(settings: &str) -> Result<bool> {
        settings::parse::<S>(settings).map(|_| true)
    }
}

/// A function that can filter a tool's output.
#[diagnostic::on_unimplemented(
    note = "write `fn(&str) -> Result<String>` or `fn(&str, &Event, &Project, &Settings) -> Result<String>`"
)]
pub trait Filter<Shape> {
    fn run(&self, text: &str, event: &Event, project: &Project, settings: &str) -> Result<String>;

    /// As for a [`Role`].
    fn accepts(_settings: &str) -> Result<bool> {
        Ok(false)
    }
}

impl<F: Fn(&str) -> Result<String>> Filter<()> for F {
    fn run(&self, text: &str, _: &Event, _: &Project, _: &str) -> Result<String> {
        self(text)
    }
}

impl<F: Fn(&str, &Event, &Project, &S) -> Result<String>, S: DeserializeOwned> Filter<(S,)> for F {
    fn run(&self, text: &str, event: &Event, project: &Project, settings: &str) -> Result<String> {
        self(text, event, project, &settings::parse(settings)?)
    }

    fn accepts(settings: &str) -> Result<bool> {
        settings::parse::<S>(settings).map(|_| true)
    }
}

/// A function that can give the manifest.
#[diagnostic::on_unimplemented(note = "write `fn() -> Manifest` or `fn(&Settings) -> Result<Manifest>`")]
pub trait Describe<Shape> {
    const TAKES_SETTINGS: bool;

    fn describe(&self, settings: &str) -> Result<Manifest>;
}

impl<F: Fn() -> Manifest> Describe<()> for F {
    const TAKES_SETTINGS: bool = false;

    fn describe(&self, _: &str) -> Result<Manifest> {
        Ok(self())
    }
}

impl<F: Fn(&S) -> Result<Manifest>, S: DeserializeOwned> Describe<(S,)> for F {
    const TAKES_SETTINGS: bool = true;

    fn describe(&self, settings: &str) -> Result<Manifest> {
        self(&settings::parse(settings)?)
    }
}

/// Checks the settings against each exported function, and fills in the manifest. One method for each key of `export!`.
#[derive(Default)]
pub struct Description<'a> {
    settings: &'a str,
    takes_settings: bool,
    default_events: Vec<String>,
    manifest: Manifest,
}

#[doc(hidden)]
impl<'a> Description<'a> {
    pub fn new(settings: &'a str) -> Self {
        Self { settings, ..Self::default() }
    }

    pub fn guard<Shape, F: Role<Shape, Verdict>>(self, _: F) -> Result<Self> {
        self.role("pre-tool", F::accepts)
    }

    pub fn validator<Shape, F: Role<Shape, Finding>>(self, _: F) -> Result<Self> {
        self.role("stop", F::accepts)
    }

    pub fn injector<Shape, F: Role<Shape, Note>>(self, _: F) -> Result<Self> {
        self.role("session-start", F::accepts)
    }

    pub fn filter<Shape, F: Filter<Shape>>(self, _: F) -> Result<Self> {
        self.role("post-tool", F::accepts)
    }

    pub fn manifest<Shape, F: Describe<Shape>>(mut self, function: F) -> Result<Self> {
        self.takes_settings |= F::TAKES_SETTINGS;
        self.manifest = function.describe(self.settings)?;
        Ok(self)
    }

    pub fn package(mut self, version: &str, repository: &str) -> Self {
        self.manifest.version.get_or_insert_with(|| version.into());
        if !repository.is_empty() {
            self.manifest.source.get_or_insert_with(|| repository.into());
        }
        self
    }

    pub fn finish(mut self, default_summary: &str) -> Result<Manifest> {
        if !self.takes_settings {
            settings::expect_none(self.settings)?;
        }
        self.manifest.summary.get_or_insert_with(|| default_summary.into());
        self.manifest.events.get_or_insert(self.default_events);
        Ok(self.manifest)
    }

    fn role(mut self, default_event: &str, accepts: fn(&str) -> Result<bool>) -> Result<Self> {
        self.takes_settings |= accepts(self.settings)?;
        self.default_events.push(default_event.into());
        Ok(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(serde::Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Settings {
        on: crate::Strings,
    }

    fn plain(_: &Event) -> Result<Option<Verdict>> {
        Ok(None)
    }

    fn configured(_: &Event, _: &Project, settings: &Settings) -> Result<Vec<Note>> {
        Ok(settings.on.iter().map(Note::new).collect())
    }

    fn manifest(settings: &Settings) -> Result<Manifest> {
        Ok(Manifest::new().events(&settings.on))
    }

    #[test]
    fn the_manifest_follows_the_roles_and_the_settings() {
        let guard = |settings| Description::new(settings).guard(plain);
        let both = |settings| guard(settings)?.injector(configured);
        let described = |settings| both(settings)?.manifest(manifest);
        for (description, expected) in [
            (guard("{}"), Ok("pre-tool")),
            (guard(r#" { "on": 1 }"#), Err("setting `on`: this guest takes no settings")),
            (both(r#"{"on":"stop"}"#), Ok("pre-tool session-start")),
            (both("{}"), Err("settings: missing field `on`")),
            (both(r#"{"of":1}"#), Err("setting `of`: unknown field `of`, expected `on`")),
            (both(r#"{"on":["a",1]}"#), Err("setting `on[1]`: invalid type: integer `1`, expected a string")),
            (described(r#"{"on":["stop","prompt"]}"#), Ok("stop prompt")),
            (described(r#"{"on":[]}"#), Ok("")),
        ] {
            let events = description.and_then(|it| it.finish("")).map(|it| it.events.unwrap().join(" "));
            assert_eq!(events.as_deref().map_err(|error| &*error.0), expected);
        }
    }
}
