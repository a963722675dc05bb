//! The `[ceiling]` table: what no layer below the managed one may have, trusted or not.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::action::Action;
use super::file::{ConfigFile, Layer};
use super::list::List;
use super::schema::Grant;
use crate::guest::Source;
use crate::names::named_enum;
use crate::{paths, text};

named_enum! {
    pub enum Power {
        Approve = "approve",
        Rewrite = "rewrite",
        Actions = "actions",
        UnconfinedActions = "unconfined-actions",
        Pause = "pause",
    }
}

/// What the user's and the projects' files may not have, even when trusted. Only a managed file may have this table.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct CeilingTable {
    /// `approve` and `rewrite` are the grants of those names.
    pub forbid: Option<List<Power>>,
    /// The only places from which a guest may come, beside the standard ones. `*` stands for any text.
    pub sources: Option<List<String>>,
    /// Files with cosign's public keys, from this file's folder. A guest needs a signature by one of them.
    pub signers: Option<List<String>>,
}

impl CeilingTable {
    /// Refuses what would look set and match nothing.
    pub(super) fn check(&self) -> Result<()> {
        for pattern in self.sources.iter().flat_map(|list| &list.0) {
            let is_address = ["oci://", "https://", "http://"].iter().any(|it| pattern.to_lowercase().starts_with(it));
            ensure!(
                (is_address && !split_at_path(pattern).1.is_empty()) || Path::new(pattern).has_root(),
                "`{pattern}` in `ceiling.sources` is neither an address, as in \"oci://HOST/*\", nor an absolute path"
            );
        }
        ensure!(
            self.signers.as_ref().is_none_or(|list| !list.0.is_empty()),
            "`ceiling.signers` names no key; to permit only standard guests, write `sources = []`"
        );
        Ok(())
    }
}

/// The tables of all managed files together. Each one holds by itself, so a further file can only lower the ceiling.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Ceiling {
    pub forbid: Vec<Power>,
    /// A list for each file that has one.
    pub sources: Vec<Vec<String>>,
    /// Likewise.
    pub signers: Vec<Vec<PathBuf>>,
}

impl Ceiling {
    pub fn of<'a>(files: impl IntoIterator<Item = &'a ConfigFile>) -> Self {
        let mut ceiling = Self::default();
        for file in files {
            let Some(CeilingTable { forbid, sources, signers }) = &file.team.ceiling else { continue };
            ceiling.forbid.extend(forbid.iter().flat_map(|list| &list.0));
            ceiling.sources.extend(sources.as_ref().map(|list| list.0.clone()));
            let beside = |key: &String| paths::tidy(&file.path.parent().unwrap_or(&file.path).join(key));
            ceiling.signers.extend(signers.as_ref().map(|list| list.0.iter().map(beside).collect()));
        }
        ceiling
    }

    pub fn forbids(&self, power: Power) -> bool {
        self.forbid.contains(&power)
    }

    /// What is forbidden to the tables of this layer.
    pub fn over(&self, layer: Layer) -> &[Power] {
        if layer.is_under_ceiling() { &self.forbid } else { &[] }
    }

    /// Says why a guest of this layer may not come from there.
    pub fn check_source(&self, source: &Source, layer: Layer) -> Result<()> {
        if self.sources.is_empty() || !layer.is_under_ceiling() {
            return Ok(());
        }
        let place = match source {
            Source::Standard(_) => return Ok(()),
            Source::File(path) => paths::text(&paths::resolve(path)),
            Source::Remote(address) => address.to_string(),
        };
        for patterns in &self.sources {
            let others = if patterns.is_empty() { String::new() } else { format!(" and {}", patterns.join(", ")) };
            ensure!(
                patterns.iter().any(|pattern| covers(&without_links(pattern), &place)),
                "the managed ceiling does not permit a guest from {place}, only the standard guests{others}"
            );
        }
        Ok(())
    }

    /// The administrator has put a managed guest's file there, and so vouches for it.
    pub fn needs_signature(&self, source: &Source, layer: Layer) -> bool {
        !self.signers.is_empty()
            && match source {
                Source::Standard(_) => false,
                Source::File(_) => layer.is_under_ceiling(),
                Source::Remote(_) => true,
            }
    }

    /// Takes from the action what it may not have. `None` if it may not run at all. `cuts` is told of either.
    pub(super) fn cap(&self, mut action: Action, cuts: &mut Vec<String>) -> Option<Action> {
        let forbidden = self.over(action.layer);
        if forbidden.is_empty() {
            return Some(action);
        }
        let name = format!("{} ({})", action.label(), action.location);
        if forbidden.contains(&Power::Actions) {
            cuts.push(format!("{name} does not run, since the managed ceiling forbids actions."));
            return None;
        }
        if forbidden.contains(&Power::UnconfinedActions) && action.needs_trusted_project() {
            cuts.push(format!(
                "{name} does not run, since the managed ceiling permits only actions that have `confine = true` \
                 and set no variables."
            ));
            return None;
        }
        let mut grant = Grant::from(action.table.grant);
        cuts.extend(cap_grant(&mut grant, forbidden).map(|cut| format!("{name} {cut}.")));
        (action.table.grant.approve, action.table.grant.rewrite) = (grant.approve, grant.rewrite);
        Some(action)
    }
}

/// Takes out what is forbidden. If there was any, says so in words that follow the name of its holder.
pub(super) fn cap_grant(grant: &mut Grant, forbidden: &[Power]) -> Option<String> {
    let taken = forbidden.iter().filter(|power| match power {
        Power::Approve => std::mem::take(&mut grant.approve),
        Power::Rewrite => std::mem::take(&mut grant.rewrite),
        Power::Actions => !std::mem::take(&mut grant.actions).is_empty(),
        Power::UnconfinedActions | Power::Pause => false,
    });
    let taken = text::joined(taken.map(|power| format!("`grant.{power}`")), " or ");
    (!taken.is_empty()).then(|| format!("does not get {taken}, which the managed ceiling forbids"))
}

/// A guest's file counts by where it really is, so a folder in a pattern does too.
fn without_links(pattern: &str) -> String {
    if pattern.contains("://") { pattern.to_owned() } else { paths::text(&paths::resolve(Path::new(pattern))) }
}

/// The host is matched apart from the path, or else `oci://*.example/*` would cover `oci://other/a.example/b`.
fn covers(pattern: &str, place: &str) -> bool {
    let ((host_pattern, path_pattern), (host, path)) = (split_at_path(pattern), split_at_path(place));
    fits(&host_pattern.to_lowercase(), &host.to_lowercase()) && fits(path_pattern, path)
}

/// A file's place is all path.
fn split_at_path(place: &str) -> (&str, &str) {
    let Some((scheme, rest)) = place.split_once("://") else { return ("", place) };
    place.split_at(scheme.len() + "://".len() + rest.find('/').unwrap_or(rest.len()))
}

/// Not a glob: `*` reaches across `/`, and the brackets of an IPv6 address stand for themselves.
fn fits(pattern: &str, text: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == text };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inner = text.strip_prefix(start).and_then(|text| text.strip_suffix(end));
    inner.and_then(|inner| middle.split('*').try_fold(inner, |left, part| Some(left.split_once(part)?.1))).is_some()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_pattern_covers_only_its_own_host() {
        for (pattern, place, is_covered) in [
            ("oci://corp.example/*", "oci://corp.example/team/a:1", true),
            ("oci://Corp.Example/*", "oci://corp.EXAMPLE/a", true),
            ("oci://corp.example/*", "oci://corp.example.net/a", false),
            ("oci://corp.example/*", "oci://corp.example:5000/a", false),
            ("oci://corp.example/*", "https://corp.example/a", false),
            ("oci://*.example/*", "oci://a.b.example/c", true),
            ("oci://*.example/*", "oci://other/a.example/b", false),
            ("oci://corp.example/team/*:1.*", "oci://corp.example/team/a:1.2", true),
            ("oci://corp.example/team/*:1.*", "oci://corp.example/team/a:2.1", false),
            ("oci://corp.example/a*a", "oci://corp.example/a", false),
            ("oci://[::1]:5000/a", "oci://[::1]:5000/a", true),
            ("/opt/guests/*", "/opt/guests/a/b.wasm", true),
            ("/opt/guests/*", "oci://other/opt/guests/a", false),
            ("oci://corp.example/*", "/clone/oci://corp.example/a.wasm", false),
        ] {
            assert_eq!(super::covers(pattern, place), is_covered, "{pattern} {place}");
        }
    }
}
