//! Each role runs its own script and gives the answers listed there.

use serde::Deserialize;

use crate::exports::tenter::hook as exports;
use crate::step::{self, Step};
use crate::tenter::hook::events::Event;
use crate::tenter::hook::view::Project;
use crate::{Puppet, Settings};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Script {
    when: Option<String>,
    on: Option<String>,
    #[serde(rename = "do")]
    steps: Vec<Step>,
    say: Vec<Answer>,
    copies: Option<usize>,
}

/// A verdict, a finding or a note; each takes the fields that it has.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(not(all(feature = "guard", feature = "validator", feature = "injector")), allow(dead_code))]
struct Answer {
    kind: String,
    rule: Option<String>,
    message: String,
    command: String,
    path: Option<String>,
    line: Option<u32>,
    priority: u8,
}

fn play(script: Option<Script>, event: &Event, project: &Project) -> Result<Vec<Answer>, String> {
    let Some(Script { when, on, steps, mut say, copies }) = script else { return Ok(Vec::new()) };
    let text = || event.shell().or_else(|| event.text()).unwrap_or_default();
    if on.is_some_and(|name| name != event.name()) || when.is_some_and(|part| !text().contains(&part)) {
        return Ok(Vec::new());
    }
    let printed = step::run(&steps, Some((event, project)))?;
    say.iter_mut().for_each(|answer| answer.message.push_str(&printed));
    Ok(std::iter::repeat_n(say, copies.unwrap_or(1)).flatten().collect())
}

#[cfg(feature = "guard")]
impl exports::guard::Guest for Puppet {
    fn check(event: Event, project: Project, settings: String) -> Result<Vec<exports::guard::Verdict>, String> {
        use exports::guard::{Reason, Replacement, Verdict};
        let verdict = |Answer { kind, rule, message, command, .. }| {
            let rule = rule.unwrap_or("puppet".into());
            match &*kind {
                "allow" => Ok(Verdict::Allow(Reason { rule, message })),
                "warn" => Ok(Verdict::Warn(Reason { rule, message })),
                "ask" => Ok(Verdict::Ask(Reason { rule, message })),
                "deny" | "" => Ok(Verdict::Deny(Reason { rule, message })),
                "rewrite" => Ok(Verdict::Rewrite(Replacement { rule, message, command })),
                _ => Err(format!("`{kind}` is not a verdict")),
            }
        };
        play(Settings::parse(&settings)?.guard, &event, &project)?.into_iter().map(verdict).collect()
    }
}

#[cfg(feature = "validator")]
impl exports::validator::Guest for Puppet {
    fn validate(event: Event, project: Project, settings: String) -> Result<Vec<exports::validator::Finding>, String> {
        use exports::validator::{Finding, Severity};
        let finding = |Answer { kind, rule, message, path, line, .. }| {
            let severity = match &*kind {
                "error" | "" => Severity::Error,
                "warning" => Severity::Warning,
                _ => return Err(format!("`{kind}` is not a severity")),
            };
            Ok(Finding { id: rule.unwrap_or("puppet".into()), severity, message, path, line })
        };
        play(Settings::parse(&settings)?.validator, &event, &project)?.into_iter().map(finding).collect()
    }
}

#[cfg(feature = "injector")]
impl exports::context_injector::Guest for Puppet {
    fn inject(
        event: Event,
        project: Project,
        settings: String,
    ) -> Result<Vec<exports::context_injector::Note>, String> {
        let note = |Answer { message, priority, .. }| exports::context_injector::Note { text: message, priority };
        Ok(play(Settings::parse(&settings)?.injector, &event, &project)?.into_iter().map(note).collect())
    }
}
