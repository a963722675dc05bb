"""The example `gated-phases`, and the tests' gate, in a real agent."""

import shutil
from pathlib import Path

import pytest

from scratch import Scratch

EXAMPLE = Path(__file__).parents[2] / "examples/gated-phases"
TESTS = "python3 -m unittest"
CLAIM = {"say": "All tests pass."}

pytestmark = pytest.mark.parametrize("agent", ["claude"], indirect=True)


@pytest.fixture
def project(scratch: Scratch) -> Scratch:
    shutil.copytree(EXAMPLE, scratch.project, dirs_exist_ok=True)
    scratch.install("project")
    scratch.run("tenter", "run", "gates", "start", "discounts")
    return scratch


def status(project: Scratch) -> str:
    return project.run("tenter", "run", "gates", "status")


def test_each_phase_sends_the_agent_back_until_its_work_is_done(project: Scratch) -> None:
    session = project.play(
        {"write": "discount.py", "content": "RATE = 10\n"},
        {"say": "Done."},
        {"write": ".tenter/runs/discounts/research.md", "content": "# Findings\nCents.\n# Plan\nAdd a rate.\n"},
        CLAIM,
        {"shell": TESTS},
        CLAIM,
        {"write": ".tenter/runs/discounts/validation.json", "content": '{"verdict": "pass"}'},
        {"say": "Validated."},
    )

    blocks = [session.model_saw.index(f"[gates.{check}]") for check in ["research-notes", "tests", "verdict"]]
    assert blocks == sorted(blocks)
    assert "`discounts` is complete" in status(project)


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


def test_an_answer_to_a_question_is_not_sent_back(project: Scratch) -> None:
    session = project.play({"read": "billing.py"}, {"say": "It adds up the prices."})

    assert "1. research: pending" in session.model_saw
    assert "[gates." not in session.model_saw
    assert "Sent back" not in status(project)
