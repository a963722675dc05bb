//! Programs that neither show a file's contents nor change a file.

use super::Effects;
use super::args::after;
use crate::{Word, among};

const ALWAYS: &str = ": [ [[ alias arch b2sum basename bc break cal cd cksum clear cloc cmp continue date declare df \
    dig dirname dirs du echo exa exit export expr eza factor false file findmnt free getconf getent getfacl getopts \
    groups hash help host hostname id jobs let local locale locate logname ls lsattr lsblk lscpu lsof man mapfile md5 \
    md5sum mktemp namei netstat nproc nslookup numfmt pgrep pidof ping popd printenv printf ps pushd pwd read \
    readarray readlink readonly realpath return seq set sha1sum sha224sum sha256sum sha384sum sha512sum shasum \
    shellcheck shift shopt sleep ss stat sum sw_vers sync test tokei tput tr true tty type typeset ulimit umask \
    unalias uname unset uptime uuidgen vmstat w wait wc whatis whereis which who whoami yes";

/// Programs, and their subcommands that only report.
const REPORTS: &[(&str, &str)] = &[
    ("command", "-v, -V"),
    ("gh", "pr view, pr diff, pr list, pr checks, pr status, issue view, issue list, issue status"),
    ("gh", "run view, run list, repo view, release view, release list, workflow list, search, status"),
    ("docker podman", "ps, images, logs, inspect, info, version, system df, volume ls, compose ps, compose logs"),
    ("kubectl", "get, describe, logs, top, explain, version"),
    ("npm pnpm", "ls, list, view, info, outdated, why, explain, -v"),
    ("pip pip3", "list, show, freeze, check"),
    ("go", "version, doc"),
    ("node", "-v"),
    ("python python3", "-V"),
];

pub fn effects(name: &str, words: &[Word]) -> Option<Effects> {
    let mut reports =
        REPORTS.iter().filter(|(names, _)| among(names, name)).flat_map(|(_, reports)| reports.split(','));
    let harmless = among(ALWAYS, name)
        || (name == "env" && words.is_empty())
        || reports.any(|report| after(report, words).is_some());
    harmless.then(Effects::known)
}
