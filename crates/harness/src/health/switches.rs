//! Reporting the settings and variables that switch hooks off, and leave their wiring as it is.

use super::{Findings, Setup, Source};

/// A setting that switches hooks off when it has one value.
pub struct Switch {
    /// With a dot between the names of nested keys.
    pub key: &'static str,
    pub off_when: bool,
}

impl Switch {
    pub fn check(&self, setup: &Setup, findings: &mut Findings) {
        self.check_where(setup, |_| true, findings);
    }

    /// For a switch that has its effect only from some files.
    pub fn check_where(&self, setup: &Setup, counts_in: impl Fn(&Source) -> bool, findings: &mut Findings) {
        let Self { key, off_when } = self;
        if let Some((value, source)) = setup.setting(&format!("/{}", key.replace('.', "/")))
            && value == off_when
            && counts_in(source)
        {
            let message = format!("`{key}` is {off_when} in {}, so tenter never runs.", source.path.display());
            findings.problem("hooks-disabled", message, "Remove that setting.");
        }
    }
}

pub fn report_variable(name: &str, findings: &mut Findings) {
    findings.problem("hooks-disabled", format!("{name} is set, so tenter never runs."), "Unset it.");
}
