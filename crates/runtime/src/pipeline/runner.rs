//! Takes one configured guest from its table to its report.

use std::rc::Rc;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Result, ensure};

use super::admission;
use super::failure::GuestError;
use super::interests;
use super::keeping::Wish;
use crate::event_context::EventContext;
use crate::sandbox::{Allowance, Caller, Capabilities, Guest, Sandbox};
use crate::state::Transaction;
use crate::view::{Scaffold, Secrets, View};
use crate::workspace::Workspace;
use tenter_core::cache::Cache;
use tenter_core::config::{Instance, Location};
use tenter_core::decision::{Answer, Decision, NO_COPY, Report, Trace, UNPARSED, VerdictKind};
use tenter_core::digest::Digest;
use tenter_core::guest::{Artifact, Description, Manifest, Role, Source};
use tenter_core::output::Texts;
use tenter_core::{names, paths, text};

/// A guest that has accepted its settings.
#[derive(Clone)]
pub struct Prepared {
    pub artifact: Artifact,
    pub roles: Vec<Role>,
    pub manifest: Manifest,
}

/// What a component is, and what it says of itself.
pub struct Inspection {
    pub digest: Digest,
    pub size: usize,
    pub roles: Vec<Role>,
    pub imports: Vec<String>,
    /// The error is the guest's reason for rejecting its settings.
    pub manifest: Result<Manifest, String>,
}

/// What a guest wants changed, once the decision allows it.
pub struct Pending {
    pub guest: String,
    pub transaction: Transaction,
    pub scaffold: Option<Scaffold>,
    pub(super) wish: Option<Wish>,
}

impl Pending {
    pub fn has_changes(&self) -> bool {
        self.transaction.has_changes()
            || self.scaffold.as_ref().is_some_and(|scaffold| scaffold.paths().next().is_some())
    }
}

pub struct Runner {
    workspace: Arc<Workspace>,
    pub caller: Caller,
    /// Prepared guests by name and table, if they are kept from one event to the next.
    pub remembered: Option<Vec<(String, Option<Location>, Prepared)>>,
    /// Is given what the higher layers have decided, before each lower one runs.
    pub keep_interim: Option<fn(Decision)>,
    pub heeds_interests: bool,
    /// Each round of this event ends with these.
    pub from_actions: Vec<Report>,
    /// Started only when a guest has to run.
    sandbox: Option<Sandbox>,
}

impl Runner {
    pub fn new(workspace: Arc<Workspace>) -> Self {
        Self {
            workspace,
            caller: Caller::Person,
            remembered: None,
            keep_interim: None,
            heeds_interests: true,
            from_actions: Vec::new(),
            sandbox: None,
        }
    }

    pub fn prepare(&mut self, instance: &Instance, latest: Instant) -> Result<Prepared, GuestError> {
        let mut known = self.remembered.iter().flatten();
        if let Some((.., prepared)) =
            known.find(|(name, table, _)| *name == instance.name && *table == instance.location)
        {
            return Ok(prepared.clone());
        }
        let prepared = self.prepare_afresh(instance, latest)?;
        if let Some(remembered) = &mut self.remembered {
            remembered.push((instance.name.clone(), instance.location.clone(), prepared.clone()));
        }
        Ok(prepared)
    }

    /// Starts no engine, once the guest has described itself with these settings.
    fn prepare_afresh(&mut self, instance: &Instance, latest: Instant) -> Result<Prepared, GuestError> {
        // Even finding a stranger's guest may mean hashing 100 MB.
        if !instance.trusted {
            self.check_time(instance, latest).map_err(GuestError::unloadable)?;
        }
        let artifact = self.admitted(instance)?;
        let Description { roles, manifest } = self.describe(instance, &artifact, latest)?;
        match manifest.and_then(|manifest| check_overrides(instance, manifest)) {
            Ok(manifest) => Ok(Prepared { artifact, roles, manifest }),
            Err(cause) => Err(GuestError::Misconfigured { roles, cause }),
        }
    }

    pub fn inspect(&mut self, instance: &Instance, latest: Instant) -> Result<Inspection> {
        let artifact = self.artifact(instance)?;
        let imports = self.load(instance, &artifact, latest)?.contract.imports.clone();
        let described = self.describe(instance, &artifact, latest);
        let Description { roles, manifest } = described.map_err(|error| anyhow::anyhow!(error.cause(instance)))?;
        Ok(Inspection { digest: artifact.digest(), size: artifact.bytes()?.len(), roles, imports, manifest })
    }

    /// `output` is the tool's, as the filters before this guest have left it.
    pub fn run(
        &mut self,
        instance: &Instance,
        prepared: &Prepared,
        event_context: &Arc<EventContext>,
        output: Option<&Texts>,
        latest: Instant,
    ) -> (Report, Option<Pending>) {
        let mut trace = Trace { digest: Some(prepared.artifact.digest()), ..Trace::default() };
        trace.uninterested = !interests::wake(prepared.manifest.interests.as_ref(), instance, event_context);
        if trace.uninterested && self.heeds_interests {
            trace.slept = true;
            return (Report { trace, ..Report::new(instance, Ok(Answer::default())) }, None);
        }
        let only_warns = instance.only_warns(&prepared.manifest);
        let grant = instance.grant(&prepared.manifest);
        let failed = |cause| {
            GuestError::Failed { roles: prepared.roles.clone(), cause, only_warns, filters: grant.redact }.report(
                instance,
                &event_context.event,
                &event_context.workspace.config.ceiling,
            )
        };
        let guest = match self.load(instance, &prepared.artifact, latest) {
            Ok(guest) => guest,
            Err(error) => return (Report { trace, ..failed(format!("{error:#}")) }, None),
        };
        let root = &self.workspace.project.root;
        let secrets = Secrets::new(root, &self.workspace.places, &self.workspace.config, Some(instance));
        let capabilities = Capabilities {
            event_context: event_context.clone(),
            view: View::new(&self.workspace.project, &grant, secrets.clone()),
            transaction: self
                .workspace
                .store
                .transaction(&instance.state_owner(), event_context.event.session.as_deref()),
            scaffold: Scaffold::new(root.clone(), &grant, secrets),
            overrides: instance.overrides.clone(),
            keeps: None,
            actions: grant.actions.clone(),
            layer: instance.layer,
            is_trusted: instance.trusted,
            observes: instance.observes,
        };

        let started = Instant::now();
        let mut finished = guest.answer(capabilities, &instance.settings, self.allowance(instance, latest));
        let mut filtered = Ok(None);
        if let Some(texts) = output.filter(|_| guest.contract.filters)
            && let Some(capabilities) = finished.capabilities.take()
        {
            let filtering = guest.filter(capabilities, &instance.settings, texts, self.allowance(instance, latest));
            (filtered, finished.capabilities) = (filtering.result, filtering.capabilities);
            finished.output += &filtering.output;
        }
        (trace.elapsed, trace.output) = (started.elapsed(), finished.output);
        let pending = finished.capabilities.and_then(|Capabilities { view, transaction, scaffold, keeps, .. }| {
            trace.trail = view.trail;
            let scaffold = (!instance.observes).then_some(scaffold);
            let wish = keeps.filter(|_| !instance.observes).map(|parts| Wish::new(instance, only_warns, parts));
            finished.result.is_ok().then_some(Pending { guest: instance.name.clone(), transaction, scaffold, wish })
        });
        let mut answer = match (finished.result, finished.unparsed) {
            (Ok(answer), _) => answer,
            // Once the call has run, there is nobody to ask.
            (Err(_), Some(_)) if event_context.event.name != tenter_core::event::EventName::PreTool => {
                Answer::default()
            }
            (Err(_), Some(cause)) => Answer::unparsed(&cause),
            (Err(cause), None) => return (Report { trace, ..failed(cause) }, None),
        };
        answer.filtered = match filtered {
            Ok(filtered) => filtered,
            Err(cause) => return (Report { trace, ..failed(format!("in its filter, {cause}")) }, None),
        };
        if prepared.manifest.only_warns() {
            lower_to_warnings(&mut answer);
        }
        if let Some(rules) = &instance.only_rules {
            answer = answer.take_rules(|rule| rules.iter().any(|it| it == rule));
        }
        let mut answer = answer.constrain(&instance.overrides, &grant);
        // The user is told once of what waits for trust or is forbidden, and not at every event.
        let is_capped = instance.over_ceiling(&prepared.manifest).is_some();
        if instance.is_held_back(&prepared.manifest) || instance.runs_beside_default() || is_capped {
            answer.notices.clear();
        }
        (Report { trace, ..Report::new(instance, Ok(answer)) }, pending)
    }

    pub fn admitted(&self, instance: &Instance) -> Result<Artifact, GuestError> {
        admission::admit(instance, &self.workspace, || self.artifact(instance))
    }

    fn artifact(&self, instance: &Instance) -> Result<Artifact> {
        if let Source::File(path) = &instance.source {
            let may_load = instance.trusted || self.workspace.project.holds(&paths::resolve(path));
            ensure!(may_load, "{} is outside the project, which needs `tenter trust`", path.display());
            // A hook runs the very bytes that were found trusted. A person's command may have rebuilt them since.
            if let (Caller::Hook, Some(digest)) = (self.caller, instance.trusted_digest) {
                return Artifact::known(path, digest, instance.pin);
            }
        }
        Artifact::find(&instance.source, instance.pin, &self.workspace.cache)
    }

    fn describe(
        &mut self,
        instance: &Instance,
        artifact: &Artifact,
        latest: Instant,
    ) -> Result<Description, GuestError> {
        let inputs = [&artifact.digest().0, instance.settings.as_bytes()];
        if let Some(description) = self.cache().recall_bundled(inputs, "about") {
            return Ok(description);
        }
        let guest = self.load(instance, artifact, latest).map_err(GuestError::unloadable)?;
        let roles = guest.contract.roles.clone();
        let finished = guest.describe(&instance.settings, self.allowance(instance, latest));
        let manifest = finished.result.map_err(|cause| GuestError::Unloadable {
            roles: Some(roles.clone()),
            cause: format!("`describe` failed: {cause}"),
            output: finished.output,
        })?;
        let description = Description { roles, manifest };
        self.cache().remember_bundled(inputs, "about", &description);
        Ok(description)
    }

    pub fn load(&mut self, instance: &Instance, artifact: &Artifact, latest: Instant) -> Result<Rc<Guest>> {
        self.check_time(instance, latest)?;
        self.sandbox()?.load(artifact, instance.trusted)
    }

    /// A guest that sleeps would otherwise be compiled by the call that wakes it. A failure shows at that call.
    pub fn compile_ahead(&mut self) {
        let workspace = self.workspace.clone();
        for instance in workspace.config.guests.iter().filter(|instance| instance.trusted) {
            if let Some(artifact) = self.admitted(instance).ok().filter(|artifact| artifact.file().is_some())
                && let Ok(sandbox) = self.sandbox()
            {
                sandbox.compile_ahead(&artifact);
            }
        }
    }

    fn sandbox(&mut self) -> Result<&mut Sandbox> {
        Ok(match &mut self.sandbox {
            Some(sandbox) => sandbox,
            empty => empty.insert(Sandbox::new(self.workspace.cache.clone(), self.caller)?),
        })
    }

    fn check_time(&self, instance: &Instance, latest: Instant) -> Result<()> {
        let has_time = Instant::now() < self.allowance(instance, latest).latest;
        ensure!(has_time, "the guests before it used up the event's time");
        Ok(())
    }

    fn allowance(&self, instance: &Instance, latest: Instant) -> Allowance {
        let excused = self.sandbox.as_ref().map(Sandbox::excused).unwrap_or_default();
        Allowance { limits: instance.limits(), latest: latest + excused }
    }

    pub fn cache_trouble(&self) -> Option<&str> {
        self.sandbox.as_ref()?.cache_trouble.as_deref()
    }

    fn cache(&self) -> &Cache {
        &self.workspace.cache
    }
}

/// A guest that says that it only warns is held to that, since its failures are let through.
fn lower_to_warnings(answer: &mut Answer) {
    for verdict in &mut answer.verdicts {
        if matches!(verdict.kind, VerdictKind::Ask | VerdictKind::Deny) {
            verdict.kind = VerdictKind::Warn;
        }
    }
    answer.findings.iter_mut().for_each(|finding| finding.is_error = false);
}

/// An override of a rule that does not exist would look set and do nothing.
fn check_overrides(instance: &Instance, manifest: Manifest) -> Result<Manifest, String> {
    let rules = || manifest.rules.iter().map(|rule| rule.name.as_str());
    let is_known = |name: &str| [UNPARSED, NO_COPY].contains(&name) || rules().any(|rule| rule == name);
    let unknown = instance.overrides.keys().find(|name| !is_known(name));
    match unknown.and_then(|name| Some((name, names::nearest(name, rules())?))) {
        Some((name, nearest)) => {
            let all = text::joined(rules(), ", ");
            Err(format!("`override` names no rule `{name}`; did you mean `{nearest}`? The rules are: {all}"))
        }
        None => Ok(manifest),
    }
}
