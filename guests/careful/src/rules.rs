//! Every rule, with what is at stake and what to do instead. Users override rules by name, so names never change.

pub struct Rule {
    pub name: &'static str,
    /// Completes a sentence that starts with the thing found.
    pub loss: &'static str,
    pub instead: &'static str,
}

macro_rules! rules {
    ($($constant:ident $name:literal $loss:literal $instead:literal)*) => {
        $(pub const $constant: &Rule = &Rule { name: $name, loss: $loss, instead: $instead };)*
        pub const ALL: &[&Rule] = &[$($constant),*];
    };
}

rules! {
    RECURSIVE_DELETE "recursive-delete"
        "removes files that no build brings back, uncommitted work included"
        "Use `git rm -r` for committed files, name the files one by one, or move them to a temp folder"
    UNKNOWN_DELETE "unknown-delete"
        "removes a whole tree whose path is known only when the command runs"
        "Print the path first, then write it out in the command"
    SYNC_DELETE "sync-delete"
        "removes every file at the destination that the source lacks"
        "Do a dry run first, or copy without deleting"
    HARD_RESET "hard-reset"
        "throws away all uncommitted changes"
        "Run `git stash` first, or use `git reset --keep`"
    DISCARD_CHANGES "discard-changes"
        "throws away uncommitted changes, of which there is no other copy"
        "Stash or commit them first, or undo only your own edits"
    GIT_CLEAN "git-clean"
        "deletes untracked files, which version control cannot bring back"
        "List them with `git clean -n` and remove only yours, or use `git stash -u`"
    FORCE_PUSH "force-push"
        "overwrites the remote's history, other people's commits included"
        "Use `--force-with-lease`, or push to a new branch"
    REMOTE_DELETE "remote-delete"
        "deletes branches or tags on the remote, for everyone"
        "Leave them, and tell the user which ones can go"
    BRANCH_DELETE "branch-delete"
        "deletes a branch even if its commits are nowhere else"
        "Use `git branch -d`, which refuses in that case"
    STASH_DROP "stash-drop"
        "deletes stashed changes, of which there may be no other copy"
        "Use `git stash pop`, or leave the stash in place"
    HISTORY_PURGE "history-purge"
        "erases the history from which lost commits are recovered"
        "Work in a fresh clone, or let a plain `git gc` expire things in its own time"
    SQL_DROP "sql-drop"
        "removes a database object with all that it holds"
        "Take a dump first, rename it instead, or put the change in a migration for review"
    SQL_ALL_ROWS "sql-all-rows"
        "deletes or overwrites every row of a table"
        "Use a WHERE clause that picks only the rows you mean"
    DATABASE_WIPE "database-wipe"
        "erases stored data wholesale"
        "Take a dump first, or remove only the records you mean"
    DISK_WIPE "disk-wipe"
        "overwrites or removes a disk or volume, with the files on it"
        "Use an image file, or have the user confirm the device and run it"
    RECURSIVE_PERMISSIONS "recursive-permissions"
        "replaces owners or modes throughout a system or home folder, and the old ones are recorded nowhere"
        "Change only the files that need it"
    CRONTAB_REMOVE "crontab-remove"
        "deletes all of a user's scheduled jobs"
        "Save `crontab -l` to a file, edit that, and install it"
    CLUSTER_DELETE "cluster-delete"
        "removes live resources from a cluster, and perhaps their data"
        "Do a dry run and show the user what would go"
    CONTAINER_DATA "container-data"
        "deletes volumes or stopped containers, with the data in them"
        "Stop or remove containers by name, and keep the volumes"
    INFRA_DESTROY "infra-destroy"
        "tears down deployed infrastructure, or the record of it"
        "Show the user a plan or preview, and let them apply it"
    CLOUD_DELETE "cloud-delete"
        "deletes hosted resources or data that others may rely on"
        "List what would go, and show the user"
    RUN_DOWNLOAD "run-download"
        "runs downloaded code that nobody has read, with all of the user's rights"
        "Save it to a file and read it before running it, or use a package manager"
}
