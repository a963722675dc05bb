//! Programs that copy, move and link.

use super::Effects;
use super::args::{Args, after};
use super::words::{base_name, here, is_absolute, join, part};
use crate::Access::{Delete, Read, Write};
use crate::Word;

/// `cp`, `mv`, `ln` and `install`; also `git mv`.
pub fn local(name: &str, words: &[Word]) -> Effects {
    let args = Args::parse(words, "-t --target-directory -S --suffix -m --mode -o --owner -g --group");
    if name == "install" && args.has("-d --directory") {
        return Effects::known().with(Write, &args.operands);
    }
    let (sources, written) = match (args.value("-t --target-directory"), args.operands.as_slice()) {
        (Some(folder), sources) => (sources, inside(folder, sources)),
        (None, sources @ [_]) if name == "ln" => (sources, inside(&here(), sources)),
        (None, [] | [_]) => return Effects::default(),
        (None, [sources @ .., target]) if args.has("-T --no-target-directory") => (sources, vec![target.clone()]),
        (None, [sources @ .., target]) => (sources, destinations(sources, target)),
    };
    let recursive = name == "mv" || (name == "cp" && args.has("-r -R -a --recursive --archive"));
    let effects = match name {
        "mv" => Effects::known().with_trees(Delete, sources, true),
        "ln" => Effects::known(),
        _ => Effects::known().with_trees(Read, sources, recursive),
    };
    let mut effects = effects.with_trees(Write, written, recursive);
    if let ([source, target], Some(file)) = (args.operands.as_slice(), effects.files.last_mut())
        && file.path == *target
        && !args.has("-T --no-target-directory")
        && !(name == "ln" && args.has("-n -h --no-dereference"))
    {
        file.if_folder = inside(target, std::slice::from_ref(source)).pop();
    }
    effects
}

/// Where the sources end up. A target that may be a file or a folder stays as it was named.
fn destinations(sources: &[Word], target: &Word) -> Vec<Word> {
    let is_folder = target.text.ends_with('/') || matches!(&*base_name(target).text, "." | ".." | "~");
    // A pattern on both sides comes from a loop, in which each source has a target of its own.
    if is_folder || sources.len() > 1 || (sources.iter().any(|source| source.glob) && !target.glob) {
        inside(target, sources)
    } else {
        vec![target.clone()]
    }
}

fn inside(folder: &Word, sources: &[Word]) -> Vec<Word> {
    let place =
        |name: Word| if matches!(&*name.text, "" | "." | ".." | "~") { folder.clone() } else { join(folder, &name) };
    sources.iter().map(base_name).map(place).collect()
}

/// The path within `host:path`, `container:path` or a URL.
fn remote_path(word: &Word) -> Option<Word> {
    let (host, path) = word.text.split_once(':')?;
    (!host.contains('/') && !is_absolute(&word.text)).then(|| part(word, path))
}

/// The files on this machine that a copy between machines reads, and those that it writes.
fn local_ends(operands: &[Word], slash_means_contents: bool) -> (Vec<Word>, Vec<Word>) {
    let Some((target, sources)) = operands.split_last().filter(|(_, sources)| !sources.is_empty()) else {
        return (Vec::new(), Vec::new());
    };
    let name = |source: &Word| match remote_path(source) {
        _ if slash_means_contents && source.text.ends_with('/') => here(),
        path => path.unwrap_or_else(|| source.clone()),
    };
    let written = match remote_path(target) {
        Some(_) => Vec::new(),
        None => destinations(&sources.iter().map(name).collect::<Vec<_>>(), target),
    };
    (sources.iter().filter(|source| remote_path(source).is_none()).cloned().collect(), written)
}

pub fn rsync(words: &[Word]) -> Effects {
    let valued = "-e -f -B -T -M --rsh --filter --exclude --include --exclude-from --include-from --files-from --chmod \
        --chown --port --bwlimit --timeout --rsync-path --link-dest --compare-dest --backup-dir --suffix --log-file \
        --max-size --min-size --max-delete --password-file --temp-dir --partial-dir --out-format --info \
        --block-size --modify-window --compress-level --contimeout --copy-dest --log-file-format --usermap --groupmap";
    let args = Args::parse(words, valued);
    if args.has("-n --dry-run --list-only") {
        return Effects::known();
    }
    let (read, written) = local_ends(&args.operands, true);
    let recursive = args.has("-r -a --recursive --archive");
    let deletes =
        args.has("--del --delete --delete-before --delete-during --delete-delay --delete-after --delete-excluded");
    transfer(&args, &read, &written, recursive).with_trees(Delete, written.iter().filter(|_| deletes), true).with_trees(
        Delete,
        read.iter().filter(|_| args.has("--remove-source-files")),
        recursive,
    )
}

pub fn scp(words: &[Word]) -> Effects {
    let args = Args::parse(words, "-i -P -o -F -J -c -l -S -D -X");
    let (read, written) = local_ends(&args.operands, false);
    transfer(&args, &read, &written, args.has("-r"))
}

/// Copies to and from containers and buckets.
pub fn cloud(name: &str, words: &[Word]) -> Option<Effects> {
    let (subcommands, own_valued) = match name {
        "docker" | "podman" => ("cp, compose cp", "-H -f -p --host --file --project-name"),
        "kubectl" => ("cp", "-n --kubeconfig"),
        "gsutil" => ("cp, mv, rsync", "-h -o -u"),
        "aws" => ("s3 cp, s3 mv, s3 sync", ""),
        "gcloud" => ("storage cp, storage mv, storage rsync", "--project"),
        _ => return None,
    };
    let valued = "-c --container --namespace --context --profile --region --exclude --include --acl --content-type \
        --cache-control --endpoint-url --storage-class";
    let args = Args::parse(words, &format!("{valued} {own_valued}"));
    let (subcommand, operands) = subcommands.split(',').find_map(|it| Some((it, after(it, &args.operands)?)))?;
    if args.has("--dryrun --dry-run") || (subcommand.trim() == "rsync" && args.has("-n")) {
        return Some(Effects::known());
    }
    let (read, written) = local_ends(operands, false);
    let moved = read.iter().filter(|_| subcommand.ends_with("mv"));
    Some(
        transfer(&args, &read, &written, true)
            .with_trees(Delete, moved, args.has("-r --recursive"))
            .incomplete_if(true),
    )
}

fn transfer(args: &Args, read: &[Word], written: &[Word], recursive: bool) -> Effects {
    let changes_another_machine = args.operands.last().and_then(remote_path).is_some();
    let effects = Effects::known().incomplete_if(changes_another_machine);
    effects.with_trees(Read, read, recursive).with_trees(Write, written, recursive)
}

pub fn dd(words: &[Word]) -> Effects {
    let values = |key| words.iter().filter_map(move |word| Some(part(word, word.text.strip_prefix(key)?)));
    Effects::known().with(Read, values("if=")).with(Write, values("of="))
}
