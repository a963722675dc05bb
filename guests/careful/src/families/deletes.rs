//! Removing trees of files.

use common::words::listed;
use tenter_sdk::{Access, Touch};

use crate::call::{Call, operands};
use crate::findings::{Findings, quote};
use crate::forms::{self, Forms};
use crate::places::{Places, has_file_extension, is_remote_temp};
use crate::rules::{CRONTAB_REMOVE, RECURSIVE_DELETE, SYNC_DELETE, UNKNOWN_DELETE};

/// What these delete lives on elsewhere, is empty, or is judged by another rule.
const JUDGED_APART: &str = "mv git rename rmdir trash* gio tar zip rsync";

const RSYNC_VALUED: &str = "-e -f -B -T -M --rsh --filter --exclude --include --exclude-from --include-from \
    --files-from --rsync-path --chmod --chown --port --timeout --bwlimit --log-file --link-dest --backup-dir \
    --max-size --min-size --max-delete --password-file --temp-dir --partial-dir --info --suffix";

const RSYNC_DELETES: &str =
    "--delete --del --delete-before --delete-during --delete-delay --delete-after --delete-excluded";

const FORMS: &Forms = &[(CRONTAB_REMOVE, &["crontab -r"])];

pub fn check_touches(calls: &[Call], touches: &[Touch], places: &Places, found: &mut Findings) {
    // Once for each call, not for each of its paths.
    let loses_nothing = |call: &Call| call.is(JUDGED_APART) || call.only_rehearses || finds_only_empty(call);
    let exempt: Vec<bool> = calls.iter().map(loses_nothing).collect();
    for (index, touch) in touches.iter().enumerate() {
        let reaches_a_tree = touch.recursive && !is_one_file(touch) || touch.glob && touch.path.contains("**");
        if touch.access == Access::Delete
            && reaches_a_tree
            && !touch.command.is_some_and(|index| exempt[index])
            && !is_move(touch, touches.get(index + 1))
            && !places.touch_is_disposable(touch)
        {
            report(touch.shown(), touch.literal, found);
        }
    }
}

/// `rm -rf a.py` is `rm a.py`. Outside the project, `next.js` may well be another project.
fn is_one_file(touch: &Touch) -> bool {
    touch.literal && !touch.glob && touch.relative.as_deref().is_some_and(has_file_extension)
}

/// Inline code that moves a folder shows as a delete and then a write of a tree somewhere else.
fn is_move(delete: &Touch, next: Option<&Touch>) -> bool {
    next.is_some_and(|next| {
        next.access == Access::Write && next.recursive && next.command == delete.command && next.path != delete.path
    })
}

fn finds_only_empty(call: &Call) -> bool {
    call.is("find") && call.has_word("-empty") && !call.has_word("-o -or ! -not")
}

pub fn check(call: &Call, places: &Places, found: &mut Findings) {
    forms::check(FORMS, call, found);
    if call.is("rsync") {
        rsync(call, places, found);
    } else if call.is_remote() {
        for path in remote_trees(call).iter().filter(|path| !places.argument_is_disposable(call, path)) {
            report(path, !path.contains('$'), found);
        }
    }
}

fn report(path: &str, is_known: bool, found: &mut Findings) {
    found.add(if is_known { RECURSIVE_DELETE } else { UNKNOWN_DELETE }, format!("Deleting {}", quote(path)));
}

/// The trees that `rm` or `find` deletes on another machine.
fn remote_trees(call: &Call) -> Vec<String> {
    if call.is("rm") {
        let args = call.args("");
        let is_tree = |path: &&str| args.has(&["-r", "-R", "--recursive"]) || path.contains("**");
        operands(&args).into_iter().filter(is_tree).map(String::from).collect()
    } else if call.is("find") && call.words.contains(&"-delete") && !finds_only_empty(call) {
        let name = call.words.windows(2).find(|pair| listed("-name -iname", pair[0])).map_or("*", |pair| pair[1]);
        let roots = call.words.iter().take_while(|arg| !arg.starts_with(['-', '(', '!']));
        roots.map(|root| format!("{root}/**/{name}")).collect()
    } else {
        Vec::new()
    }
}

fn rsync(call: &Call, places: &Places, found: &mut Findings) {
    let args = call.args(RSYNC_VALUED);
    let [_, .., destination] = operands(&args)[..] else { return };
    if !call.has_word(RSYNC_DELETES) || args.has(&["-n", "--list-only", "-b", "--backup"]) {
        return;
    }
    // A `dist` folder on a server is a live site, not a build artefact.
    let is_disposable = match destination.split_once(':').filter(|(host, _)| !host.contains('/')) {
        Some((_, path)) => is_remote_temp(path),
        None => places.argument_is_disposable(call, destination),
    };
    if !is_disposable {
        found.add(SYNC_DELETE, format!("`rsync --delete` to {}", quote(destination)));
    }
}
