//! The change to one settings file, worked out in full before anything is written.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::command::Launch;
use super::{Locations, Scope, Site, document};
use tenter_core::config::Action;
use tenter_core::digest::Digest;
use tenter_core::disk::{self, MEGABYTE};
use tenter_core::paths;
use tenter_core::stored::{self, Unusable};

const FORMAT: u32 = 1;

/// What `install` found. The wired text cannot tell whether there was an empty list, an empty file or no file.
#[derive(Serialize, Deserialize)]
struct Receipt {
    format: u32,
    original: Option<String>,
    made_folder: bool,
    /// How many further folders it made, above that one.
    #[serde(default)]
    made_above: usize,
    written: Digest,
}

impl Receipt {
    fn made_folders(&self) -> usize {
        usize::from(self.made_folder) + self.made_above
    }

    /// Without one the hooks still come out, and only the layout may differ.
    fn read(path: &Path) -> Result<Option<Self>, Unusable> {
        let Ok(Some(bytes)) = disk::read(path, 16 * MEGABYTE) else { return Ok(None) };
        match stored::parse(&bytes, FORMAT) {
            Err(Unusable::Damaged) => Ok(None),
            parsed => parsed.map(Some),
        }
    }
}

pub struct Change {
    pub path: PathBuf,
    /// `None` is no file.
    pub before: Option<String>,
    pub after: Option<String>,
}

pub struct Plan {
    pub site: &'static Site,
    pub scope: Scope,
    pub path: PathBuf,
    /// `None` is no file.
    pub before: Option<String>,
    pub after: Option<String>,
    receipt_path: PathBuf,
    receipt: Option<Receipt>,
    installs: bool,
}

impl Plan {
    pub fn install(
        site: &'static Site,
        scope: Scope,
        path: PathBuf,
        locations: Locations,
        actions: &[Action],
    ) -> Result<Self> {
        let mut plan = Self::uninstall(site, scope, path, locations)?;
        let is_users = paths::resolve(&plan.path) == paths::resolve(&site.settings(Scope::User, locations));
        ensure!(
            scope != Scope::Project || !is_users,
            "{} holds your user settings; run this in a project, or pass --scope user",
            plan.path.display()
        );
        let hooks = site.hooks(&Launch::new(scope, locations)?, actions);
        let wired = site.format_at(scope).rewire(plan.before.as_deref().unwrap_or_default(), &hooks);
        let wired = wired.with_context(|| refusal(&plan.path))?;
        let missing = plan.path.ancestors().skip(1).take_while(|folder| !folder.exists()).count();
        let made = missing.max(plan.receipt.as_ref().map_or(0, Receipt::made_folders));
        let (made_folder, made_above, written) = (made > 0, made.saturating_sub(1), Digest::of(&wired));
        plan.receipt = Some(Receipt { format: FORMAT, original: plan.after, made_folder, made_above, written });
        (plan.after, plan.installs) = (Some(wired), true);
        Ok(plan)
    }

    pub fn uninstall(site: &'static Site, scope: Scope, path: PathBuf, locations: Locations) -> Result<Self> {
        let name = format!("{}.json", Digest::of(paths::text(&path)).short());
        let receipt_path = locations.places.state.join("installs").join(name);
        let receipt = Receipt::read(&receipt_path).with_context(|| refusal(&receipt_path))?;
        let before = document::read(&path).with_context(|| refusal(&path))?;
        let after = match (&before, &receipt) {
            (None, _) => None,
            (Some(text), Some(receipt)) if receipt.written == Digest::of(text) => receipt.original.clone(),
            (Some(text), _) => {
                let rest = site.format_at(scope).rewire(text, &[]).with_context(|| refusal(&path))?;
                let is_emptied = rest != *text && rest.chars().all(|it| it.is_whitespace() || "{}".contains(it));
                let was_there = path.is_symlink() || receipt.as_ref().is_some_and(|it| it.original.is_some());
                if is_emptied && !was_there { None } else { Some(rest) }
            }
        };
        Ok(Self { site, scope, path, before, after, receipt_path, receipt, installs: false })
    }

    pub fn changes(&self) -> bool {
        !self.all_changes().is_empty()
    }

    pub fn serves_both_shells(&self) -> bool {
        self.after.as_deref().is_some_and(super::powershell::has_line_for_both)
    }

    /// A plugin's manifest comes and goes with it.
    pub fn all_changes(&self) -> Vec<Change> {
        let mut changes =
            vec![Change { path: self.path.clone(), before: self.before.clone(), after: self.after.clone() }];
        if let Some((path, text)) = self.site.manifest_beside(&self.path)
            && (self.installs || self.before != self.after)
        {
            let before = document::read(&path).ok().flatten();
            changes.push(Change { path, before, after: self.installs.then(|| text.to_owned()) });
        }
        changes.retain(|change| change.before != change.after);
        changes
    }

    pub fn apply(&self) -> Result<()> {
        if !self.changes() {
            return Ok(());
        }
        if self.installs {
            disk::write_private(&self.receipt_path, &serde_json::to_vec(&self.receipt)?)
                .with_context(|| format!("cannot write {}", self.receipt_path.display()))?;
        }
        for Change { path, after, .. } in self.all_changes() {
            match after {
                Some(text) => disk::write_users(&path, text.as_bytes()),
                None => fs::remove_file(paths::resolve(&path)),
            }
            .with_context(|| format!("cannot write {}", path.display()))?;
        }
        if !self.installs
            && let Some(receipt) = &self.receipt
        {
            // Neither matters if it fails, and a folder that is not empty must stay.
            let _ = fs::remove_file(&self.receipt_path);
            let _ = self.path.ancestors().skip(1).take(receipt.made_folders()).try_for_each(fs::remove_dir);
        }
        Ok(())
    }
}

fn refusal(path: &Path) -> String {
    format!("nothing was changed, because of {}", path.display())
}
