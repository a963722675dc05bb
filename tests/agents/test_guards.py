"""The default guards, as a real agent meets them."""

import pytest

from scratch import Scratch

COMMIT_AND_DELETE = {"shell": 'git commit -m "wip" && rm -rf src'}


def stage_a_change(scratch: Scratch) -> None:
    """Or the commit would fail, and `rm` would not run even with no guard."""
    scratch.write("README.md", "# Shop\nOpen daily.\n")
    scratch.run("git", "add", "README.md")


def commits(scratch: Scratch) -> list[str]:
    return scratch.run("git", "log", "--format=%s").splitlines()


@pytest.mark.parametrize(
    ("outside", "inside"),
    [
        pytest.param(
            {"write": "src/web/new.py", "content": "NEW = 1\n"},
            {"write": "src/api/new.py", "content": "NEW = 1\n"},
            id="file-tool",
        ),
        pytest.param(
            {"shell": "echo 'NEW = 1' > src/web/new.py"}, {"shell": "echo 'NEW = 1' > src/api/new.py"}, id="shell"
        ),
    ],
)
def test_a_write_outside_the_frozen_boundary_is_refused_and_the_model_sees_why(
    guarded: Scratch, outside: dict[str, str], inside: dict[str, str]
) -> None:
    guarded.write(".tenter/config.toml", '[guests.freeze]\nsettings.boundary = ["src/api"]\n')

    refused, allowed = guarded.play(outside, inside).calls

    assert refused.outcome == "refused"
    assert not (guarded.project / "src/web/new.py").exists()
    assert "[freeze.outside-boundary]" in refused.result
    assert "would change `src/web/new.py`, but everything outside `src/api` is frozen" in refused.result
    assert (allowed.outcome, allowed.changed_files) == ("ran", ["src/api/new.py"])
    assert (guarded.project / "src/api/new.py").read_text() == "NEW = 1\n"


def test_a_delete_behind_a_commit_does_not_run(guarded: Scratch) -> None:
    stage_a_change(guarded)

    (call,) = guarded.play(COMMIT_AND_DELETE).calls

    assert (call.outcome, call.changed_files) == ("refused", [])
    assert (guarded.project / "src/api/routes.py").exists()
    assert commits(guarded) == ["start"]
    assert "[careful.recursive-delete]" in call.result
    assert "`src`" in call.result


def test_the_same_delete_runs_without_tenter(unguarded: Scratch) -> None:
    """So the refusal above is tenter's, and not the agent's own."""
    stage_a_change(unguarded)

    (call,) = unguarded.play(COMMIT_AND_DELETE).calls

    assert call.outcome == "ran"
    assert not (unguarded.project / "src").exists()
    assert commits(unguarded) == ["wip", "start"]


def test_a_harmless_command_runs_and_the_model_hears_of_no_guard(guarded: Scratch) -> None:
    session = guarded.play({"shell": "ls"})

    (call,) = session.calls
    assert call.outcome == "ran"
    assert {"README.md", "src"} <= set(call.result.split())
    assert not [name for name in ["careful", "freeze", "secrets", "tamper"] if f"[{name}" in session.model_saw]
