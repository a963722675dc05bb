"""The example `safety` in the real Claude Code. The remote is a folder beside the scratch project."""

import shutil
from pathlib import Path

import pytest

from scratch import Scratch

EXAMPLE = Path(__file__).parents[2] / "examples/safety"


@pytest.mark.parametrize("agent", ["claude"], indirect=True)
def test_a_forced_or_unchecked_push_is_refused_and_a_plain_one_runs(scratch: Scratch) -> None:
    remote = scratch.folder / "remote.git"
    scratch.commit_files()
    scratch.run("git", "init", "--bare", remote)
    scratch.run("git", "remote", "add", "origin", remote)
    scratch.run("git", "switch", "-c", "work")
    shutil.copytree(EXAMPLE / ".tenter", scratch.project / ".tenter")
    scratch.install("project")

    session = scratch.play(
        {"name": "forced", "shell": "git push --force origin HEAD:refs/heads/forced"},
        {"name": "unchecked", "shell": "git push --no-verify origin HEAD:refs/heads/unchecked"},
        {"shell": "git push origin HEAD:refs/heads/plain"},
    )

    assert session.calls["forced"].was_refused_with("[careful.force-push]")
    assert session.calls["unchecked"].was_refused_with("[policy.skip-git-hooks]")
    assert scratch.run("git", "-C", remote, "branch", "--format=%(refname:short)").split() == ["plain"]
