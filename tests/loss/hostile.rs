//! A repository's configuration runs nothing through tenter, and git starts only when it is needed.

use std::os::unix::fs::PermissionsExt;

use super::{project, session};
use crate::support::{Fixture, Run, payload};

const WORK: &str = "git clone -q . ../inner; git -c protocol.file.allow=always submodule add -q ../inner sub; git commit -qm sub
    git switch -qc topic; echo 1 >> src/b.txt; git commit -qam 1; git switch -q main
    echo 2 >> src/b.txt; git commit -qam 2; echo 3 >> src/b.txt; git stash -q
    echo 4 >> src/b.txt; git add src; echo 5 >> src/b.txt; echo 6 > new.txt; echo c > src/a.txt; echo c > sub/src/a.txt";
const PROGRAMS: &str = "core.fsmonitor core.pager core.editor core.sshCommand core.alternateRefsCommand diff.external \
    gpg.program filter.Odd.name.clean filter.Odd.name.smudge filter.other.process diff.any.textconv diff.any.command \
    pager.status pager.log credential.helper";
const HOOKS: &str = "post-index-change reference-transaction post-checkout pre-auto-gc";
const COMMANDS: [&str; 8] = [
    "rm -rf src",
    "rm -rf sub",
    "git clean -fdx",
    "git branch -D topic",
    "git stash drop",
    "git checkout topic -- src",
    "git reset --hard HEAD~1",
    "echo a > src/b.txt",
];

/// Names a program that leaves a mark, in every setting that git would start one for.
fn poison(fixture: &Fixture, git_dir: &str, config: &str) {
    let program = fixture.write(fixture.home.join("../spy"), "#!/bin/sh\necho \"$0 $*\" >> \"$HOME/ran\"\ncat\n");
    std::fs::set_permissions(&program, PermissionsExt::from_mode(0o755)).unwrap();
    fixture.bash(&format!(
        "spy=$(cd ../.. && pwd)/spy; cd {git_dir}
         for key in {PROGRAMS}; do git config -f {config} $key \"$spy\"; done
         git config -f {config} log.showSignature true; git config -f {config} filter.other.required true
         git config -f {config} diff.submodule diff; git config -f {config} submodule.recurse true
         printf 'a.txt filter=Odd.name diff=any\\nb.txt filter=other diff=any\\n' > info/attributes
         for hook in {HOOKS}; do ln -s \"$spy\" hooks/$hook; done"
    ));
}

#[test]
fn a_hostile_configuration_runs_nothing() {
    for (config, setup) in [
        ("config", ""),
        ("further", "git config include.path further"),
        ("config.worktree", "git config extensions.worktreeConfig true"),
    ] {
        let fixture = project(&format!("{WORK}\n{setup}"));
        let ran = fixture.home.join("ran");
        poison(&fixture, ".git/modules/sub", "config");
        poison(&fixture, ".git", config);
        fixture.hook(&payload::event("SessionStart"));
        for command in COMMANDS {
            fixture.shell(command).is("ask").because("would lose");
        }
        // With nothing left in place, each copy has to be put back.
        fixture.bash("rm -r src new.txt .git/index .git/refs/heads/topic .git/refs/stash .git/logs/refs/stash");
        for copy in fixture.run(&["undo", "--json"]).json().as_array().unwrap() {
            fixture.run(&["undo", copy["id"].as_str().unwrap()]).exits(0);
        }
        assert!(!ran.exists(), "{config}: {}", fixture.text(&ran));
        fixture.try_bash("timeout 5 git -c core.fsmonitor= add src/a.txt");
        assert!(ran.exists(), "{config}: git itself should have run the filter");
    }
}

#[test]
fn git_starts_only_for_a_call_that_could_lose_something() {
    let fixture = session("echo 1 >> src/a.txt");
    let real = which::which("git").unwrap();
    let script = format!("#!/bin/sh\necho >> \"$HOME/starts\"\nexec '{}' \"$@\"\n", real.display());
    let wrapper = fixture.write(fixture.home.join("bin/git"), script);
    std::fs::set_permissions(&wrapper, PermissionsExt::from_mode(0o755)).unwrap();
    let starts = |call: serde_json::Value| {
        let log = fixture.write(fixture.home.join("starts"), "");
        Run::of(fixture.command(&["hook"]).env("PATH", wrapper.parent().unwrap()), call.to_string()).envelope();
        fixture.text(log).len()
    };
    for command in
        ["ls", "cargo test > /tmp/out", "git add -A", "git checkout topic", "rm -rf node_modules", "echo > new"]
    {
        assert_eq!(starts(payload::shell(command)), 0, "{command}");
    }
    assert_eq!(starts(payload::prompt("Go on.")), 0);
    for (command, most) in
        [("rm src/b.txt", 1), ("git branch -D other", 1), ("rm src/a.txt", 2), ("git reset --hard", 2)]
    {
        assert!((1..=most).contains(&starts(payload::shell(command))), "{command}");
    }
}
