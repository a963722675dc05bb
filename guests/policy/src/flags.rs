//! A command's flags, in whichever spelling.

use tenter_sdk::prelude::*;

/// Commands, and their flags that mean the same. A trailing `=` marks those that take a value.
const SPELLINGS: &[(&str, &str)] = &[
    ("git push", "-f --force, -u --set-upstream, -d --delete, -n --dry-run, -o --push-option="),
    ("git commit", "-n --no-verify, -a --all, -s --signoff, -S --gpg-sign, -m --message=, -F --file="),
    ("git add", "-A --all, -f --force, -u --update, -p --patch, -n --dry-run"),
    ("git clean, git rm", "-f --force, -n --dry-run"),
    ("git branch", "-d --delete, -f --force, -m --move, -a --all, -r --remotes"),
    ("git tag", "-d --delete, -f --force, -a --annotate, -m --message="),
    ("git checkout, git switch, git worktree, git fetch", "-f --force"),
    ("git restore", "-S --staged, -W --worktree, -s --source="),
    ("git rebase", "-i --interactive"),
    ("git pull", "-r --rebase, -f --force"),
    ("git merge, git stash, git notes", "-m --message="),
    ("rm, cp", "-r -R --recursive, -f --force, -i --interactive"),
    ("mv, ln", "-f --force, -i --interactive"),
    ("chmod, chown, chgrp", "-R --recursive"),
    ("grep", "-r -R --recursive, -e --regexp="),
    ("sed", "-i --in-place, -e --expression="),
    ("curl", "-k --insecure, -L --location, -X --request=, -d --data=, -o --output=, -H --header="),
    ("npm, pnpm, yarn, bun", "-g --global, -D --save-dev --dev, -f --force, -y --yes"),
    ("pip, pip3, uv pip", "-U --upgrade, -e --editable=, -r --requirement=, -i --index-url="),
    ("cargo", "-r --release, -p --package=, -F --features="),
    ("docker, podman", "-f --force, -a --all"),
    ("docker run, podman run", "-v --volume=, -p --publish=, -e --env=, -u --user=, -d --detach"),
    ("docker compose, docker-compose", "-v --volumes, -d --detach"),
    ("kubectl, helm", "-n --namespace=, -A --all-namespaces"),
    ("gh", "-R --repo=, -t --title=, -b --body="),
    ("apt, apt-get, dnf, yum", "-y --yes --assume-yes"),
    ("terraform, tofu", "-auto-approve --auto-approve, -destroy --destroy"),
];
/// Their long flags have one dash, and they have no clusters.
const NO_CLUSTERS: [&str; 7] = ["find", "go", "java", "terraform", "tofu", "openssl", "ffmpeg"];

pub struct Flags<'a> {
    pub args: Args<'a>,
    command: &'a Command,
    groups: Vec<Vec<&'a str>>,
}

impl<'a> Flags<'a> {
    pub fn of(command: &'a Command, own: &'a [Vec<String>]) -> Self {
        let mut groups = Vec::from_iter(own.iter().map(|group| group.iter().map(String::as_str).collect()));
        let mut args = command.args();
        let known = SPELLINGS.iter().filter(|(names, _)| names.split(',').any(|name| command.matches(name).is_some()));
        for group in known.flat_map(|(_, groups)| groups.split(',')) {
            let spellings = Vec::from_iter(group.trim_end_matches('=').split_ascii_whitespace());
            if group.ends_with('=') {
                args = args.with_values(&spellings);
            }
            groups.push(spellings);
        }
        Self { args, command, groups }
    }

    pub fn spellings<'s>(&'s self, flag: &'s str) -> Vec<&'s str> {
        self.groups.iter().filter(|group| group.contains(&flag)).flatten().copied().chain([flag]).collect()
    }

    /// Takes `--force`, `--context=prod`, or a cluster such as `-rf`, which needs each of its letters.
    pub fn has(&self, flag: &str) -> bool {
        if let Some((name, value)) = flag.split_once('=') {
            return self.has_value(name, value);
        }
        let spellings = self.spellings(flag);
        let is_cluster =
            flag.chars().count() > 2 && !flag.starts_with("--") && !NO_CLUSTERS.contains(&self.command.program());
        self.args.has(&spellings)
            || (is_cluster && flag.chars().skip(1).all(|letter| self.has(&format!("-{letter}"))))
            || (spellings.contains(&"--force") && self.forces_by_refspec())
    }

    pub fn has_value(&self, flag: &str, wanted: &str) -> bool {
        self.args.values(&self.spellings(flag)).iter().any(|value| crate::pattern::is_like(wanted, value))
    }

    fn forces_by_refspec(&self) -> bool {
        self.command.matches("git push").is_some() && self.args.operands().iter().any(|word| word.text.starts_with('+'))
    }
}
