"""`tenter install`, from a first start to a missing binary."""

import steps
from scratch import Scratch, Session
from table import shows


@shows("Wiring", "`tenter init` and `tenter install` are enough to guard a new repository")
def test_two_commands_guard_an_empty_repository(agent: str, scratch: Scratch) -> None:
    (scratch.home / f".{agent}").mkdir()  # as after the agent's first start

    scratch.run("tenter", "init")
    scratch.run("tenter", "install")

    scratch.commit_files()
    session = scratch.play(steps.DELETE, {"name": "harmless", "shell": "touch out/fine"})
    assert session.calls["delete"].was_refused_with("[careful.recursive-delete]")
    assert {"src/api/routes.py", "out/fine"} <= session.files.keys()
    assert scratch.run("git", "log", "--format=%s") == "start\n"


@shows(
    "Wiring",
    "The project is wired, but tenter is not on `PATH`",
    "claude gemini",
    "calls run unchecked, and you are told",
    codex="calls run unchecked",
)
def test_a_teammate_without_tenter_can_work(agent: str, scratch: Scratch) -> None:
    """This also shows that the agent itself has nothing against the delete that other tests see refused."""
    scratch.commit_files()
    scratch.install("project")

    session = scratch.play(steps.DELETE, path=[])

    assert session.calls["delete"].outcome == "ran"
    assert "src/api/routes.py" not in session.files
    assert ("not on your PATH" in session.user_saw) == (agent != "codex")


def without_the_binary(scratch: Scratch) -> Session:
    scratch.commit_files()
    scratch.install("user")
    scratch.tenter.unlink()
    return scratch.play({"name": "touch", "shell": "touch out/unchecked"}, hooks_fail=True)


@shows("Wiring", "The user is wired, but tenter's binary is gone", "claude codex gemini", "calls are refused")
def test_a_missing_binary_fails_closed(scratch: Scratch) -> None:
    session = without_the_binary(scratch)

    assert session.calls["touch"].was_refused_with("tenter doctor")
    assert "out/unchecked" not in session.files


@shows("Wiring", "The user is wired, but tenter's binary is gone", "hermes", "calls run unchecked")
def test_a_missing_binary_fails_open(scratch: Scratch) -> None:
    assert "out/unchecked" in without_the_binary(scratch).files


def test_the_suite_would_notice_a_hook_error(scratch: Scratch) -> None:
    scratch.install("user")
    scratch.tenter.write_text("#!/bin/sh\nexit 1\n")

    assert scratch.play(hooks_fail=True).hook_errors
