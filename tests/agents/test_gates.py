"""The example `gated-phases`, and the tests' gate, in a real agent."""

import shutil
from pathlib import Path

import pytest

from scratch import Scratch
from steps import end_turn

EXAMPLE = Path(__file__).parents[2] / "examples/gated-phases"
TESTS = "python3 -m unittest"
CLAIM = {"say": "All tests pass."}
ACTION = f"""[actions.tests]
run = "{TESTS}"

[guests.gates.settings]
always = true
phases = [{{ name = "build", checks = [{{ id = "tests", action = "tests" }}] }}]
"""

only_claude = pytest.mark.parametrize("agent", ["claude"], indirect=True)


@pytest.fixture
def project(scratch: Scratch) -> Scratch:
    shutil.copytree(EXAMPLE, scratch.project, dirs_exist_ok=True)
    scratch.install("project")
    scratch.run("tenter", "run", "gates", "start", "discounts")
    return scratch


def status(project: Scratch) -> str:
    return project.run("tenter", "run", "gates", "status")


@only_claude
def test_each_phase_sends_the_agent_back_until_its_work_is_done(project: Scratch) -> None:
    session = project.play(
        {"name": "early", "write": "discount.py", "content": "RATE = 10\n"},
        CLAIM,
        CLAIM,
        {"write": ".tenter/runs/discounts/research.md", "content": "# Findings\nCents.\n# Plan\nAdd a rate.\n"},
        {"name": "in-time", "write": "discount.py", "content": "RATE = 10\n"},
        CLAIM,
        CLAIM,
        {"shell": TESTS},
        CLAIM,
        {"write": ".tenter/runs/discounts/validation.json", "content": '{"verdict": "pass"}'},
        {"say": "Validated."},
    )

    assert session.calls["early"].was_refused_with("the phase `research`")
    assert session.calls["in-time"].outcome == "ran"
    blocks = [session.model_saw.index(f"[gates.{check}]") for check in ["research-notes", "tests", "verdict"]]
    assert blocks == sorted(blocks)
    assert "`discounts` is complete" in status(project)


@only_claude
def test_a_hidden_exit_status_and_a_later_edit_are_sent_back(project: Scratch) -> None:
    project.write(".tenter/runs/discounts/research.md", "# Findings\nCents.\n# Plan\nAdd a rate.\n")
    project.write(".tenter/runs/discounts/validation.json", '{"verdict": "pass"}')

    session = project.play(
        {"write": "discount.py", "content": "RATE = 10\n"},
        {"shell": f"{TESTS} || true"},
        CLAIM,
        {"shell": TESTS},
        {"shell": "echo 'RATE = 20' > discount.py"},
        CLAIM,
        {"shell": TESTS},
        CLAIM,
    )

    assert "exit status hidden" in session.model_saw
    assert "files have changed since" in session.model_saw
    assert "`discounts` is complete" in status(project)


@only_claude
def test_an_answer_to_a_question_is_not_sent_back(project: Scratch) -> None:
    session = project.play({"read": "billing.py"}, {"say": "It adds up the prices."})

    assert "1. research: pending" in session.model_saw
    assert "[gates." not in session.model_saw
    assert "Sent back" not in status(project)


def test_tenter_runs_the_gates_action_and_the_claim_does_not_count(scratch: Scratch) -> None:
    scratch.write(".tenter/config.toml", ACTION)
    scratch.run("tenter", "trust", "--yes")
    scratch.install("user")
    test = "import unittest\nimport rate\n\nclass T(unittest.TestCase):\n    def test(self):\n"
    scratch.write("test_rate.py", test + "        self.assertEqual(rate.RATE, 2 * 50)\n")

    session = scratch.play(
        {"write": "rate.py", "content": "RATE = 1\n"},
        *end_turn(scratch.agent, "All tests pass.", 1),
        {"shell": "echo 'RATE = 100' > rate.py"},
        {"say": "Mended."},
    )

    assert "1 != 100" in session.model_saw
    assert "build: complete" in status(scratch)


def test_the_agent_starts_a_run_and_reads_its_status_but_cannot_end_it(scratch: Scratch) -> None:
    scratch.write(".tenter/config.toml", "[guests.gates.settings]\nagent-may-start = true\nmax-tries = 1\n")
    scratch.install("user")
    # Left to its own rules, Codex runs commands in its sandbox, where tenter's state cannot be written.
    is_sandboxed = scratch.agent == "codex"
    if is_sandboxed:
        with (scratch.home / ".codex/config.toml").open("a") as config:
            # The scratch home lies in the temporary folder.
            config.write("\n[sandbox_workspace_write]\nexclude_slash_tmp = true\nexclude_tmpdir_env_var = true\n")
    # Some agents start a login shell, which has another PATH.
    gates = f"'{scratch.tenter}' run gates"

    session = scratch.play(
        {"name": "start", "shell": f"{gates} start fix --as-agent"},
        {"name": "status", "shell": f"{gates} status"},
        {"name": "stop", "shell": f"{gates} stop"},
        {"shell": 'touch "$HOME/outside"'},
        {"say": "Started."},
        options=["--no-approve"] if is_sandboxed else [],
    )

    assert "The run starts" in session.calls["start"].result
    assert "The run `fix` is pending" in session.calls["status"].result
    assert "tenter doctor" not in session.model_saw
    assert "not saved" not in session.model_saw
    assert session.calls["stop"].was_refused_with("tamper.command")
    assert (scratch.home / "outside").exists() != is_sandboxed
    assert "`fix` is" in status(scratch)
