//! What a guest asks for beyond its table, put to the person.

use std::io::IsTerminal;

use anyhow::Result;
use toml_edit::Array;

use crate::cli::describe;
use crate::cli::edit::Edit;
use crate::cli::output::{self, say};
use tenter_core::config::{Grant, Instance};
use tenter_core::guest::Manifest;
use tenter_core::text;

pub struct Offer<'a> {
    pub instance: &'a Instance,
    pub manifest: &'a Manifest,
    pub yes: bool,
}

impl Offer<'_> {
    /// A new guest's reads are granted as asked, unless the person sets them. Anything stronger takes a yes, and so do
    /// the further reads of a new version.
    pub fn grants(&self, reads_are_set: bool, edit: &mut Edit) -> Result<()> {
        let (name, mut asked) = (&self.instance.name, Grant::asked_by(self.manifest));
        if let Some(cut) = self.instance.cap(&mut asked) {
            say!("  It {cut}.");
        }
        let mut given = self.instance.asked_grant(self.manifest);
        if edit.existing(name).is_none() && !reads_are_set && given.read.is_empty() && !asked.read.is_empty() {
            edit.draft.set(name, &["grant", "read"], Array::from_iter(&asked.read))?;
            given.read.clone_from(&asked.read);
        }
        let missing =
            |asked: Vec<String>, given: &[String]| asked.into_iter().filter(|it| !given.contains(it)).collect();
        let further = Grant {
            read: if reads_are_set { Vec::new() } else { missing(asked.read, &given.read) },
            create: if given.create.is_empty() { asked.create } else { Vec::new() },
            secrets: asked.secrets && !given.secrets,
            approve: asked.approve && !given.approve,
            rewrite: asked.rewrite && !given.rewrite,
            redact: asked.redact && !given.redact,
            wiring: asked.wiring && !given.wiring,
            actions: missing(asked.actions, &given.actions),
        };
        if further == Grant::default() || !self.is_accepted(&text::joined(describe::grant(&further), "; "))? {
            return Ok(());
        }
        let lists = [
            ("read", &given.read, &further.read),
            ("create", &given.create, &further.create),
            ("actions", &given.actions, &further.actions),
        ];
        for (key, given, further) in lists.into_iter().filter(|(.., further)| !further.is_empty()) {
            edit.draft.set(name, &["grant", key], Array::from_iter(given.iter().chain(further)))?;
        }
        let switches = [
            ("secrets", further.secrets),
            ("approve", further.approve),
            ("rewrite", further.rewrite),
            ("redact", further.redact),
            ("wiring", further.wiring),
        ];
        switches.into_iter().filter(|(_, on)| *on).try_for_each(|(key, _)| edit.draft.set(name, &["grant", key], true))
    }

    pub fn limits(&self, edit: &mut Edit) -> Result<()> {
        let (given, needed) = (self.instance.limits(), &self.manifest.details);
        for (key, given, needed) in
            [("time-ms", given.time_ms, needed.time_ms), ("memory-mb", given.memory_mb, needed.memory_mb)]
        {
            if let Some(needed) = needed.filter(|needed| *needed > given)
                && self.is_accepted(&format!("gets limits.{key} = {needed}"))?
            {
                edit.draft.set(&self.instance.name, &["limits", key], i64::from(needed))?;
            }
        }
        Ok(())
    }

    fn is_accepted(&self, what: &str) -> Result<bool> {
        let question = format!("It asks that it {what}. Grant that?");
        let is_accepted = self.yes || (std::io::stdin().is_terminal() && output::confirm(&question)?);
        if !is_accepted {
            say!("  NOT granted, though it asks: {what}. Add it again with --yes to grant that.");
        }
        Ok(is_accepted)
    }
}
