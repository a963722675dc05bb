//! The example `safety`.

use crate::support::Fixture;

#[test]
fn it_tightens_the_default_guards_with_or_without_trust() {
    let fixture = Fixture::of_example("safety");
    let play = || {
        fixture.write(".git/HEAD", "ref: refs/heads/main\n");
        fixture.shell("git push").is("ask").because("[policy.push-from-main]");
        fixture.write(".git/HEAD", "ref: refs/heads/work\n");
        for (command, decision) in [
            ("git -C app push -f", "deny"),
            ("git push origin :old", "deny"),
            ("git reflog expire --expire=now --all", "deny"),
            ("dropdb shop", "deny"),
            ("mkfs.ext4 /dev/sdb1", "deny"),
            ("git reset --hard", "ask"),
            ("git push --force-with-lease", "pass"),
            ("git commit --no-verify -m wip", "deny"),
            ("git commit -m wip", "pass"),
            ("cargo publish", "ask"),
            ("cargo publish --dry-run", "pass"),
            ("echo 'on: push' > .github/workflows/ci.yml", "ask"),
            ("cat .github/workflows/ci.yml", "pass"),
        ] {
            fixture.shell(command).is(decision);
        }
    };
    play();
    fixture.trust();
    play();
}
