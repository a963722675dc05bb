//! Reporting the trust that a harness wants before it runs hooks. tenter reads its record, and never writes it.

use std::path::Path;

use serde_json::Value;

use super::{Findings, Origin, Setup, Wiring};

/// A harness's record of what the user has trusted. It is null if there is none, or it cannot be read.
pub fn record(setup: &Setup, path: &Path, findings: &mut Findings) -> Value {
    let parsed = setup.parse(path).inspect_err(|error| setup.report_unreadable(path, error, findings));
    parsed.ok().flatten().unwrap_or_default()
}

pub fn untrusted_folder(setup: &Setup, findings: &mut Findings) {
    let (title, root) = (setup.site.title(), setup.project.root.display());
    let message = format!("{title} does not trust {root}, so it skips the hooks there.");
    findings.problem("untrusted-folder", message, setup.site.consent.unwrap_or_default());
}

pub fn untrusted_hooks(setup: &Setup, findings: &mut Findings, is_untrusted: impl Fn(&Wiring) -> bool) {
    for (path, events) in by_file(setup, is_untrusted) {
        let (title, path) = (setup.site.title(), path.display());
        let message = format!("{title} skips these hooks in {path}, which are new or changed: {events}.");
        findings.problem("untrusted-hooks", message, setup.site.consent.unwrap_or_default());
    }
}

/// The events of the chosen hooks in each file. Managed hooks need no consent.
pub fn by_file<'a>(setup: &'a Setup, is_chosen: impl Fn(&Wiring) -> bool) -> Vec<(&'a Path, String)> {
    let chosen: Vec<_> =
        setup.wirings.iter().filter(|it| it.source.origin != Origin::Managed && is_chosen(it)).collect();
    let events = |file: &[&Wiring]| tenter_core::text::joined(file.iter().map(|wiring| &wiring.hook.event), ", ");
    let files = chosen.chunk_by(|a, b| a.source.path == b.source.path);
    files.map(|file| (file[0].source.path.as_path(), events(file))).collect()
}
