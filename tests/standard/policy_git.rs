//! `policy`'s conditions on branches, pushes and commit messages, by way of their presets.

use super::policy_targets::assert_denies_only;
use crate::support::Fixture;

fn with_preset(name: &str) -> Fixture {
    let fixture = Fixture::with_git();
    fixture.run(&["init", "--preset", name]).exits(0);
    fixture
}

#[test]
fn main_is_protected_from_whichever_branch_a_call_starts_on() {
    let fixture = with_preset("protect-main");
    let denied = ["git commit -m a", "git push", "git push -u origin HEAD", "git checkout -- a && git commit -m a"];
    let passed = [
        "git checkout -b feat && git commit -m a && git push -u origin HEAD",
        "git switch -c feat && git commit -m a",
        "git push origin feat",
        "git push --tags",
        "git merge --ff-only origin/main",
    ];
    assert_denies_only(&fixture, &denied, &passed);

    fixture.git(".", &["switch", "-c", "work"]);
    let denied = [
        "git push origin HEAD:main",
        "git push origin work:refs/heads/master",
        "git push origin feat main",
        "git push --all",
        "git switch main && git merge work",
        "git commit -m a && git checkout main && git push",
    ];
    let passed =
        ["git commit -m main", "git push", "git push origin main:work", "git push main", "git push origin domain"];
    assert_denies_only(&fixture, &denied, &passed);
}

#[test]
fn a_commit_message_is_read_however_the_call_gives_it() {
    let denied = [
        "git commit -am stuff",
        "git commit -m stuff -m 'fix: a'",
        "git commit --message='Fix: a'",
        "git commit -m \"$(cat <<'EOF'\nstuff\n\nfix: a\nEOF\n)\"",
        "git commit -F - <<EOF\nstuff\nEOF",
        "git commit -m \"stuff $NAME\"",
    ];
    let passed = [
        "git commit -m 'fix(api)!: a' -m more",
        "git commit -m \"$(cat <<'EOF'\nfeat: a\n\nMore.\nEOF\n)\"",
        "git commit -m \"Merge branch 'a'\"",
        "git commit --amend --no-edit",
        "git commit -m \"$MESSAGE\"",
        "git tag -m stuff v1",
    ];
    assert_denies_only(&with_preset("conventional-commits"), &denied, &passed);
}
