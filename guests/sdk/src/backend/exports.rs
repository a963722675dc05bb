//! The component's exports: each calls an author's function and turns its answer into the host's records.

pub use super::bindings::base::exports::tenter::hook::{about, details, interests};
pub use super::bindings::filter::exports::tenter::hook::filter;
pub use super::bindings::guard::exports::tenter::hook::guard;
pub use super::bindings::injector::exports::tenter::hook::context_injector as injector;
pub use super::bindings::validator::exports::tenter::hook::validator;
pub use super::imports::{Event, Project};
use crate::export::{Filter, Role};
use crate::{Finding, Interest, Manifest, Note, Result, Rule, Severity, Verdict, VerdictKind};

#[doc(hidden)]
#[macro_export]
macro_rules! __export {
    (manifest, $function:expr) => {};
    (about, $function:expr) => {
        struct __TenterGuest;
        impl $crate::__private::exports::about::Guest for __TenterGuest {
            fn describe(
                settings: ::std::string::String,
            ) -> $crate::Result<$crate::__private::exports::about::Manifest, ::std::string::String> {
                $crate::__private::exports::describe($function, &settings)
            }
        }
        impl $crate::__private::exports::interests::Guest for __TenterGuest {
            fn declare(
                settings: ::std::string::String,
            ) -> $crate::Result<$crate::__private::exports::Interests, ::std::string::String> {
                $crate::__private::exports::declare($function, &settings)
            }
        }
        impl $crate::__private::exports::details::Guest for __TenterGuest {
            fn declare(
                settings: ::std::string::String,
            ) -> $crate::Result<$crate::__private::exports::details::Declared, ::std::string::String> {
                $crate::__private::exports::detail($function, &settings)
            }
        }
        $crate::__private::bindings::base::export_about!(__TenterGuest with_types_in $crate::__private::bindings::base);
    };
    (guard, $function:expr) => {
        $crate::__export!(guard, check, Verdict, export_guard, $function);
    };
    (validator, $function:expr) => {
        $crate::__export!(validator, validate, Finding, export_validator, $function);
    };
    (injector, $function:expr) => {
        $crate::__export!(injector, inject, Note, export_injector, $function);
    };
    (filter, $function:expr) => {
        impl $crate::__private::exports::filter::Guest for __TenterGuest {
            fn redact(
                event: $crate::__private::exports::Event,
                project: $crate::__private::exports::Project,
                settings: ::std::string::String,
                text: ::std::string::String,
            ) -> $crate::Result<::std::string::String, ::std::string::String> {
                $crate::__private::exports::redact($function, event, project, &settings, &text)
            }
        }
        $crate::__private::bindings::filter::export_filter!(__TenterGuest with_types_in $crate::__private::bindings::filter);
    };
    ($role:ident, $method:ident, $answer:ident, $export:ident, $function:expr) => {
        impl $crate::__private::exports::$role::Guest for __TenterGuest {
            fn $method(
                event: $crate::__private::exports::Event,
                project: $crate::__private::exports::Project,
                settings: ::std::string::String,
            ) -> $crate::Result<::std::vec::Vec<$crate::__private::exports::$role::$answer>, ::std::string::String> {
                $crate::__private::exports::run::<_, $crate::$answer, _>($function, event, project, &settings)
            }
        }
        $crate::__private::bindings::$role::$export!(__TenterGuest with_types_in $crate::__private::bindings::$role);
    };
}

pub fn describe(function: fn(&str) -> Result<Manifest>, settings: &str) -> Result<about::Manifest, String> {
    print_panics();
    let Manifest { summary, events, tool_kinds, reads, creates, wants, rules, agents, .. } =
        function(settings).map_err(|error| error.0)?;
    let rules = rules.into_iter().map(|Rule { name, summary }| about::Rule { name, summary }).collect();
    let (summary, events) = (summary.unwrap_or_default(), events.unwrap_or_default());
    Ok(about::Manifest { summary, events, tool_kinds, reads, creates, wants, rules, agents })
}

pub fn detail(function: fn(&str) -> Result<Manifest>, settings: &str) -> Result<details::Declared, String> {
    let Manifest { version, source, time_ms, memory_mb, settings_schema, flaws, .. } =
        function(settings).map_err(|error| error.0)?;
    Ok(details::Declared { version, source, time_ms, memory_mb, settings_schema, flaws })
}

pub type Interests = Option<Vec<Vec<interests::Condition>>>;

pub fn declare(function: fn(&str) -> Result<Manifest>, settings: &str) -> Result<Interests, String> {
    let condition = |(kind, any_of)| interests::Condition { kind, any_of };
    let interest = |interest: Interest| interest.conditions.into_iter().map(condition).collect();
    let manifest = function(settings).map_err(|error| error.0)?;
    Ok(manifest.interests.map(|all| all.into_iter().map(interest).collect()))
}

pub fn run<Shape, Answer, Record: From<Answer>>(
    role: impl Role<Shape, Answer>,
    event: Event,
    project: Project,
    settings: &str,
) -> Result<Vec<Record>, String> {
    print_panics();
    let (event, project) = wrap(event, project);
    let answers = role.run(&event, &project, settings).map_err(|error| error.0)?;
    Ok(answers.into_iter().map(Record::from).collect())
}

pub fn redact<Shape>(
    filter: impl Filter<Shape>,
    event: Event,
    project: Project,
    settings: &str,
    text: &str,
) -> Result<String, String> {
    print_panics();
    let (event, project) = wrap(event, project);
    filter.run(text, &event, &project, settings).map_err(|error| error.0)
}

fn wrap(event: Event, project: Project) -> (crate::Event, crate::Project) {
    let (mut event, project) = (crate::Event::new(event), crate::Project(project));
    event.ignores_case = !project.place("any-case").is_empty();
    (event, project)
}

/// Without this, all that the author would see of a panic is a trap.
fn print_panics() {
    std::panic::set_hook(Box::new(|panic| super::print(&panic.to_string())));
}

#[doc(hidden)]
impl From<Verdict> for guard::Verdict {
    fn from(Verdict { kind, rule, message }: Verdict) -> Self {
        match kind {
            VerdictKind::Allow => Self::Allow(guard::Reason { rule, message }),
            VerdictKind::Warn => Self::Warn(guard::Reason { rule, message }),
            VerdictKind::Ask => Self::Ask(guard::Reason { rule, message }),
            VerdictKind::Deny => Self::Deny(guard::Reason { rule, message }),
            VerdictKind::Rewrite(command) => Self::Rewrite(guard::Replacement { rule, message, command }),
        }
    }
}

#[doc(hidden)]
impl From<Finding> for validator::Finding {
    fn from(Finding { id, severity, message, path, line }: Finding) -> Self {
        let severity = match severity {
            Severity::Error => validator::Severity::Error,
            Severity::Warning => validator::Severity::Warning,
        };
        Self { id, severity, message, path, line }
    }
}

#[doc(hidden)]
impl From<Note> for injector::Note {
    fn from(Note { text, priority }: Note) -> Self {
        Self { text, priority }
    }
}
