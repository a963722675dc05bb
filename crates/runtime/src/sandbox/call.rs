//! One call into a guest, in an instance of its own.

use std::collections::HashMap;
use std::fmt;
use std::time::Instant;

use wasmtime::component::{InstancePre, Resource};
use wasmtime::{Error, Result, Store, Trap, UpdateDeadline, WasmBacktrace, ensure};

use super::bindings::{about, context_injector, details, filter, guard, interests, interests_from, validator};
use super::budget::Budget;
use super::contract::Contract;
use super::host::{Capabilities, Host};
use tenter_core::config::Limits;
use tenter_core::decision::{Answer, VerdictKind};
use tenter_core::guest::{Manifest, Role};
use tenter_core::output::Texts;

/// For what one call copies out of a guest, so that a huge result cannot exhaust the host.
const TRANSFER_LIMIT: usize = 16 << 20;
/// How wasmtime words that overrun. Its type for it is private.
const TRANSFER_EXHAUSTED: &str = "fuel allocated for hostcalls has been exhausted";
const ANSWER_BYTES: usize = 4 << 20;
const ANSWER_ITEMS: usize = 20_000;
const MANIFEST_BYTES: usize = 256 << 10;

/// A guest that is compiled and linked.
pub struct Guest {
    pub contract: Contract,
    pub(super) linked: InstancePre<Host>,
}

#[derive(Clone, Copy)]
pub struct Allowance {
    pub limits: Limits,
    /// When the event's own time runs out.
    pub latest: Instant,
}

pub struct Finished<T> {
    /// The error is the cause of the failure, in words.
    pub result: Result<T, String>,
    /// Prints, and the backtrace of a trap.
    pub output: String,
    pub capabilities: Option<Capabilities>,
    /// The parse error, if the guest was given one.
    pub unparsed: Option<String>,
}

impl Guest {
    /// The inner error is the guest's reason for rejecting its settings.
    pub fn describe(&self, settings: &str, allowance: Allowance) -> Finished<Result<Manifest, String>> {
        self.call(None, allowance, |store| {
            let instance = self.linked.instantiate(&mut *store)?;
            let about = about::GuestIndices::new(&self.linked)?.load(&mut *store, &instance)?;
            let mut described = about.call_describe(&mut *store, settings)?.map(Manifest::from);
            if self.contract.declares_details
                && let Ok(manifest) = &mut described
            {
                let details = details::GuestIndices::new(&self.linked)?.load(&mut *store, &instance)?;
                match details.call_declare(&mut *store, settings)? {
                    Ok(declared) => manifest.details = declared.into(),
                    Err(cause) => described = Err(cause),
                }
            }
            ensure!(serde_json::to_vec(&described)?.len() <= MANIFEST_BYTES, "its manifest is too large");
            // A filter is of no use without its grant, so exporting one is asking for it.
            if self.contract.filters
                && let Ok(manifest) = &mut described
                && !manifest.wants.iter().any(|want| want == "redact")
            {
                manifest.wants.push("redact".to_owned());
            }
            if self.contract.declares_interests
                && let Ok(manifest) = &mut described
            {
                let interests = interests::GuestIndices::new(&self.linked)?.load(&mut *store, &instance)?;
                match interests.call_declare(store, settings)? {
                    Ok(declared) => manifest.interests = declared.map(interests_from),
                    Err(cause) => described = Err(cause),
                }
            }
            // Interests only save time, so too many are dropped, and the guest is woken for every call.
            if let Ok(manifest) = &mut described
                && serde_json::to_vec(&manifest.interests)?.len() > MANIFEST_BYTES
            {
                manifest.interests = None;
            }
            Ok(described)
        })
    }

    /// Calls each of its roles in turn.
    pub fn answer(&self, capabilities: Capabilities, settings: &str, allowance: Allowance) -> Finished<Answer> {
        self.call(Some(capabilities), allowance, |store| {
            let instance = self.linked.instantiate(&mut *store)?;
            let mut answer = Answer::default();
            for role in &self.contract.roles {
                let (event, project) = (Resource::new_own(0), Resource::new_own(0));
                match role {
                    Role::Guard => {
                        let guard = guard::GuestIndices::new(&self.linked)?.load(&mut *store, &instance)?;
                        answer.verdicts = converted(guard.call_check(&mut *store, event, project, settings)?)?;
                    }
                    Role::Validator => {
                        let validator = validator::GuestIndices::new(&self.linked)?.load(&mut *store, &instance)?;
                        answer.findings = converted(validator.call_validate(&mut *store, event, project, settings)?)?;
                    }
                    Role::Injector => {
                        let injector =
                            context_injector::GuestIndices::new(&self.linked)?.load(&mut *store, &instance)?;
                        answer.notes = converted(injector.call_inject(&mut *store, event, project, settings)?)?;
                    }
                }
            }
            ensure!(size(&answer) <= ANSWER_BYTES, "its result is too large: over {} MB", ANSWER_BYTES >> 20);
            Ok(answer)
        })
    }

    /// The texts as its filter leaves them, if it changes any.
    pub fn filter(
        &self,
        capabilities: Capabilities,
        settings: &str,
        texts: &Texts,
        allowance: Allowance,
    ) -> Finished<Option<Texts>> {
        self.call(Some(capabilities), allowance, |store| {
            let instance = self.linked.instantiate(&mut *store)?;
            let filter = filter::GuestIndices::new(&self.linked)?.load(&mut *store, &instance)?;
            let (mut filtered, mut growth) = (HashMap::from([("", String::new())]), 0);
            for text in &texts.all {
                if !filtered.contains_key(text.as_str()) {
                    let (event, project) = (Resource::new_own(0), Resource::new_own(0));
                    let returned = filter.call_redact(&mut *store, event, project, settings, text)?;
                    filtered.insert(text, returned.map_err(|message| Error::new(Declined(message)))?);
                }
                growth += filtered[text.as_str()].len().saturating_sub(text.len());
                ensure!(growth <= ANSWER_BYTES, "it adds over {} MB to the output", ANSWER_BYTES >> 20);
            }
            let all = Vec::from_iter(texts.all.iter().map(|text| filtered[text.as_str()].clone()));
            Ok((all != texts.all).then(|| Texts { all, body: texts.body.clone() }))
        })
    }

    fn call<T>(
        &self,
        capabilities: Option<Capabilities>,
        allowance: Allowance,
        work: impl FnOnce(&mut Store<Host>) -> Result<T>,
    ) -> Finished<T> {
        let budget = Budget::new(allowance.limits, allowance.latest);
        let host = Host { budget, capabilities, wasi: None, printed: String::new(), unparsed: None };
        let mut store = Store::new(self.linked.engine(), host);
        store.limiter(|host| &mut host.budget);
        store.set_hostcall_fuel(TRANSFER_LIMIT);
        store.set_epoch_deadline(1);
        store.epoch_deadline_callback(|store| store.data().budget.check().map(|()| UpdateDeadline::Continue(1)));

        let result = work(&mut store);
        let Host { capabilities, wasi, printed: mut output, unparsed, .. } = store.into_data();
        if let Some(wasi) = wasi {
            output += &String::from_utf8_lossy(&wasi.output.contents());
        }
        if let Some(backtrace) = result.as_ref().err().and_then(Error::downcast_ref::<WasmBacktrace>) {
            output += &format!("{backtrace}\n");
        }
        Finished { result: result.map_err(|error| cause(&error)), output, capabilities, unparsed }
    }
}

/// The error that a guest returned, in its own words.
#[derive(Debug)]
struct Declined(String);

impl fmt::Display for Declined {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for Declined {}

fn converted<T, U: From<T>>(returned: Result<Vec<T>, String>) -> Result<Vec<U>> {
    let items = returned.map_err(|message| Error::new(Declined(message)))?;
    ensure!(items.len() <= ANSWER_ITEMS, "its result is too large: over {ANSWER_ITEMS} items");
    Ok(items.into_iter().map(U::from).collect())
}

fn size(answer: &Answer) -> usize {
    let verdicts = answer.verdicts.iter().map(|verdict| {
        let command = if let VerdictKind::Rewrite(command) = &verdict.kind { command.len() } else { 0 };
        verdict.rule.len() + verdict.message.len() + command
    });
    let findings =
        answer.findings.iter().map(|it| it.id.len() + it.message.len() + it.path.as_ref().map_or(0, String::len));
    verdicts.chain(findings).chain(answer.notes.iter().map(|note| note.text.len())).sum()
}

fn cause(error: &Error) -> String {
    let root = error.root_cause().to_string();
    match error.downcast_ref::<Trap>() {
        Some(Trap::StackOverflow) => "it trapped: it ran out of stack".to_owned(),
        Some(Trap::UnreachableCodeReached) => "it trapped, as on a panic or an uncaught exception".to_owned(),
        Some(trap) => format!("it trapped: {trap}"),
        None if root.ends_with(TRANSFER_EXHAUSTED) && !error.is::<Declined>() => {
            format!("its result is too large: over {} MB", TRANSFER_LIMIT >> 20)
        }
        None => root,
    }
}
