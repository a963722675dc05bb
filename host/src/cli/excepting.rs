//! Writing and removing exceptions, for `approve --always` and `override`.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};

use super::edit::{Edit, Scope};
use super::output::{one_line, say};
use tenter_core::config::{Except, Exception, Location};
use tenter_core::git::Git;
use tenter_core::project::Checkout;
use tenter_core::{disk, paths, text};
use tenter_runtime::pipeline::Pipeline;
use tenter_runtime::workspace::Workspace;

/// Each comes with its guest's name. Nothing is written unless all of them take effect.
pub fn write(exceptions: &[(String, Except)], scope: Scope, pipeline: &mut Pipeline) -> Result<()> {
    let workspace = pipeline.workspace.clone();
    let mut edit = Edit::open(scope, &workspace)?;
    let path = edit.path.clone();
    ensure!(edit.is_trusted(), "an exception needs trust, and {} has none; run `tenter trust` first", path.display());
    for (guest, except) in exceptions {
        let location = Location { file: path.clone(), line: None };
        let exception =
            Exception { guest: guest.clone(), layer: scope.layer(), location, index: 0, except: except.clone() };
        if let Some(flaw) = pipeline.flaw_of(&exception, &workspace.config.guests) {
            bail!("that exception would have no effect: {flaw}");
        }
        if position(&edit, guest, except)?.is_none() {
            edit.draft.append(guest, &["except"], except.as_toml())?;
            edit.keep_running(guest)?;
        }
    }
    edit.save(&text::distinct(exceptions.iter().map(|(guest, _)| guest.as_str())), pipeline)?;
    if scope == Scope::Local {
        keep_uncommitted(&workspace)?;
    }
    for (guest, except) in exceptions {
        say!("Excepted {guest}.{} in {}.", one_line(&except.to_string()), path.display());
        if except.command.as_ref().is_some_and(|command| command.ends_with(" --")) {
            say!("Because of the `--` at its end, it does not cover the same command with a further argument.");
        }
    }
    Ok(())
}

pub fn remove(guest: &str, except: &Except, scope: Scope, pipeline: &mut Pipeline) -> Result<()> {
    let mut edit = Edit::open(scope, &pipeline.workspace)?;
    let path = edit.path.clone();
    let index = position(&edit, guest, except)?;
    let index = index.with_context(|| format!("{} has no such exception; `tenter list` shows them", path.display()))?;
    edit.draft.remove_item(guest, "except", index)?;
    if edit.existing(guest).is_none() && edit.draft.is_blank(guest) {
        edit.draft.remove(guest);
    }
    edit.save(&[guest], pipeline)?;
    say!("Removed the exception {guest}.{} in {}.", one_line(&except.to_string()), path.display());
    Ok(())
}

fn position(edit: &Edit, guest: &str, except: &Except) -> Result<Option<usize>> {
    Ok(edit.parsed()?.exceptions.iter().find(|it| it.guest == guest && it.except == *except).map(|it| it.index))
}

/// A project may have a `.tenter/.gitignore` of its own, which `Edit` leaves alone.
fn keep_uncommitted(workspace: &Workspace) -> Result<()> {
    let file = Scope::Local.path(workspace);
    let Some((checkout, git)) = Checkout::holding(&file).zip(Git::outside(&workspace.project.repositories)) else {
        return Ok(());
    };
    let name = paths::text(file.strip_prefix(&checkout.top)?);
    let list = file.with_file_name(".gitignore");
    if git.ignores(&checkout.top, &name, Instant::now() + Duration::from_secs(10)) == Ok(false) && !list.is_symlink() {
        let old = disk::read_text(&list, disk::MEGABYTE)?.unwrap_or_default();
        let gap = if old.is_empty() || old.ends_with('\n') { "" } else { "\n" };
        let own = file.file_name().unwrap_or_default().display();
        disk::write_users(&list, format!("{old}{gap}{own}\n").as_bytes())?;
    }
    Ok(())
}
