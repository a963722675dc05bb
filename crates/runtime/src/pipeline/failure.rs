//! Failure polarity: what it means for an event when a guest or a configuration file is of no use.

use crate::managed::Setback;
use tenter_core::config::{Ceiling, Fault, Instance, Layer, OnError, Power};
use tenter_core::decision::{Answer, Failure, Report, Trace};
use tenter_core::event::{Event, EventName, ToolCall};
use tenter_core::guest::Role;
use tenter_core::text;

const CAUSE_LIMIT: usize = 1500;

pub enum GuestError {
    /// It never said which events it wants.
    Unloadable { roles: Option<Vec<Role>>, cause: String, output: String },
    /// Its table is wrong, which is a fault of the configuration.
    Misconfigured { roles: Vec<Role>, cause: String },
    /// The managed ceiling keeps it from running. The person did not choose that, so no call is refused for it.
    Forbidden { cause: String },
    /// It wanted this event, and gave no answer.
    Failed { roles: Vec<Role>, cause: String, only_warns: bool, filters: bool },
}

impl GuestError {
    pub fn unloadable(error: anyhow::Error) -> Self {
        Self::Unloadable { roles: None, cause: format!("{error:#}"), output: String::new() }
    }

    pub fn cause(&self, instance: &Instance) -> String {
        let location = instance.location.as_ref().map(|table| match self {
            Self::Misconfigured { cause, .. } => table.of_message(&instance.name, cause),
            _ => table.clone(),
        });
        let table = location.map(|location| format!("{location}: ")).unwrap_or_default();
        match self {
            Self::Unloadable { cause, .. } => format!("{table}this guest cannot be loaded: {cause}"),
            Self::Misconfigured { cause, .. } => format!("{table}this guest's configuration is wrong: {cause}"),
            Self::Forbidden { cause } => format!("{table}this guest does not run: {cause}"),
            Self::Failed { cause, .. } => format!("this guest failed: {cause}"),
        }
    }

    /// For a guest whose events are unknown: whether this is one that it would have judged, or a good time to say so.
    pub fn bears_on(&self, instance: &Instance, event: &Event) -> bool {
        if matches!(self, Self::Forbidden { .. }) {
            return matches!(event.name, EventName::SessionStart | EventName::Command);
        }
        let has = |role| self.roles(instance).contains(&role);
        instance.when.events.is_some()
            || match event.name {
                EventName::PreTool => has(Role::Guard),
                EventName::Stop | EventName::SubagentStop | EventName::TaskCompleted => has(Role::Validator),
                EventName::Prompt => has(Role::Injector),
                EventName::PostTool => instance.is_granted_redact(),
                EventName::SessionStart | EventName::Command => true,
                _ => false,
            }
    }

    pub fn report(&self, instance: &Instance, event: &Event, ceiling: &Ceiling) -> Report {
        let cause = match self {
            // The person asked this guest, and its error is the answer.
            Self::Failed { cause, .. } if event.name == EventName::Command => cause.clone(),
            _ => self.cause(instance),
        };
        let consequence = self.consequence(instance, event);
        let is_refusal = consequence != OnError::Pass && event.name != EventName::Command;
        let cause = if is_refusal { with_remedy(&cause, instance.layer, Some(&instance.name), ceiling) } else { cause };
        let failure = Failure { cause, consequence };
        let output = if let Self::Unloadable { output, .. } = self { output.clone() } else { String::new() };
        Report { trace: Trace { output, ..Trace::default() }, ..Report::new(instance, Err(failure)) }
    }

    /// A guest of which nothing is known is taken for a guard, the role whose absence costs most, and at the
    /// events that its table names, for a validator too.
    fn roles<'a>(&'a self, instance: &'a Instance) -> &'a [Role] {
        let assumed: &[Role] =
            if instance.when.events.is_some() { &[Role::Guard, Role::Validator] } else { &[Role::Guard] };
        match self {
            Self::Unloadable { roles, .. } => roles.as_deref().or(instance.roles.as_deref()).unwrap_or(assumed),
            Self::Misconfigured { roles, .. } | Self::Failed { roles, .. } => roles,
            Self::Forbidden { .. } => &[],
        }
    }

    fn consequence(&self, instance: &Instance, event: &Event) -> OnError {
        let has = |role| self.roles(instance).contains(&role);
        let is_known_to_listen = matches!(self, Self::Failed { .. }) || instance.when.events.is_some();
        let usual = match event.name {
            EventName::Command => return OnError::Deny,
            _ if matches!(self, Self::Forbidden { .. }) => return OnError::Pass,
            EventName::PreTool if matches!(self, Self::Misconfigured { .. }) => of_broken_layer(instance.layer, event),
            _ if matches!(self, Self::Misconfigured { .. }) => return OnError::Pass,
            EventName::PostTool if matches!(self, Self::Failed { filters: true, .. }) => OnError::Deny,
            _ if matches!(self, Self::Failed { only_warns: true, .. }) => OnError::Pass,
            EventName::PostTool if instance.is_granted_redact() => OnError::Deny,
            EventName::Prompt if !is_known_to_listen => return OnError::Pass,
            EventName::PreTool if instance.source.standard().is_some_and(|guest| guest.asks_on_failure) => OnError::Ask,
            EventName::PreTool if has(Role::Guard) || has(Role::Validator) => OnError::Deny,
            // Any other guest most likely listens to prompts for context or bookkeeping, and must not swallow one.
            EventName::Prompt if has(Role::Guard) && !has(Role::Injector) => OnError::Deny,
            EventName::PreTool | EventName::Prompt => OnError::Pass,
            _ if has(Role::Validator) => OnError::Deny,
            _ => OnError::Pass,
        };
        instance.on_error.unwrap_or(usual)
    }
}

/// `None` at events where a broken file changes nothing and saying so again would be noise.
pub fn of_broken_file(fault: &Fault, event: &Event, ceiling: &Ceiling) -> Option<Report> {
    let consequence = match event.name {
        EventName::PreTool => of_broken_layer(fault.layer, event),
        EventName::SessionStart | EventName::Prompt | EventName::Stop | EventName::Command => OnError::Pass,
        _ => return None,
    };
    let cause = format!("The {} configuration is broken, so its guests are not running. {fault}", fault.layer);
    let cause = if consequence == OnError::Pass { cause } else { with_remedy(&cause, fault.layer, None, ceiling) };
    Some(of_tenter(fault.layer, Err(Failure { cause, consequence })))
}

/// Says that the last good managed policy stands in for a broken one.
pub fn of_setback(setback: &Setback, event: &Event) -> Option<Report> {
    let cause = format!("{setback} Tell whoever administers this machine.");
    let result = match event.name {
        // A failure would cancel the allows of the policy that is in force.
        EventName::PreTool => Ok(Answer { notices: vec![cause], ..Answer::default() }),
        EventName::SessionStart | EventName::Prompt | EventName::Stop | EventName::Command => {
            Err(Failure { cause, consequence: OnError::Pass })
        }
        _ => return None,
    };
    Some(of_tenter(Layer::Managed, result))
}

fn of_tenter(layer: Layer, result: Result<Answer, Failure>) -> Report {
    let (guest, trace) = ("tenter".into(), Trace::default());
    Report { is_action: false, guest, layer, observes: false, max_blocks: 0, result, trace }
}

/// The cause is cut, so that a long one leaves room for the way forward.
fn with_remedy(cause: &str, layer: Layer, guest: Option<&str>, ceiling: &Ceiling) -> String {
    let until_then = match (layer, guest) {
        (Layer::Managed, _) => "and tell whoever administers this machine".to_owned(),
        _ if ceiling.forbids(Power::Pause) => "and to correct what it reports".to_owned(),
        (_, Some(guest)) => format!("or `tenter pause --guest {guest}` to go on without this guest for ten minutes"),
        (_, None) => "or `tenter pause` to go on unguarded for ten minutes".to_owned(),
    };
    let cause = text::clip(cause, CAUSE_LIMIT);
    format!("{}. Ask the user to run `tenter doctor`, {until_then}.", cause.trim_end().trim_end_matches('.'))
}

/// Reads pass, so that the agent can show the user what is wrong.
fn of_broken_layer(layer: Layer, event: &Event) -> OnError {
    match layer {
        Layer::Managed => OnError::Deny,
        _ if event.tool.as_ref().is_some_and(ToolCall::only_reads) => OnError::Pass,
        _ => OnError::Ask,
    }
}
