"""The example `review-team` in the real Claude Code."""

import shutil
from pathlib import Path

import pytest

from scratch import Scratch, Step

EXAMPLE = Path(__file__).parents[2] / "examples/review-team"
TESTS = {"shell": "python3 -m unittest"}
IMPLEMENTED = "Before: `FAILED (failures=1)`\nAfter: `OK`\nDeviations: none\nStatus: complete"
REVIEWED = "F1 [low] greet.py:2\nEvidence: the name is not trimmed\nImpact: stray spaces"
FIXED = "F1\nStatus: fixed\nRoot cause: no strip\nFiles changed: greet.py\nTest results: OK"


def start(kind: str) -> Step:
    call = {"subagent_type": kind, "description": kind, "prompt": f"Your turn, {kind}.", "run_in_background": False}
    return {"tool": "Agent", "input": call}


@pytest.mark.parametrize("agent", ["claude"], indirect=True)
def test_each_agent_keeps_to_its_role_and_is_sent_back_until_it_reports(scratch: Scratch) -> None:
    shutil.copytree(EXAMPLE, scratch.project, dirs_exist_ok=True)
    scratch.install("project")

    session = scratch.play(
        start("implementer"),
        start("reviewer"),
        start("fixer"),
        {"name": "commit", "shell": "git add greet.py && git commit -m Greet"},
        {"say": "Done."},
        subagents={
            "Your turn, implementer.": [
                {"say": IMPLEMENTED},
                TESTS,
                {"shell": 'sed -i \'s/"Hello"/"Hello, " + name/\' greet.py'},
                TESTS,
                {"shell": "echo done > TASKS.md"},
                {"say": "Tests pass."},
                {"say": IMPLEMENTED},
            ],
            "Your turn, reviewer.": [{"shell": "rm greet.py"}, TESTS, {"say": "Hm."}, {"say": REVIEWED}],
            "Your turn, fixer.": [
                {"shell": "sed -i 's/+ name/+ name.strip()/' greet.py"},
                TESTS,
                {"shell": "git add greet.py"},
                {"say": "Fixed."},
                {"shell": "echo '# Trimmed.' >> greet.py"},
                {"say": FIXED},
                TESTS,
                {"say": FIXED},
            ],
        },
    )

    for rule in ["sole-writer", "read-only", "no-commit"]:
        assert f"[roles.{rule}]" in session.subagent_saw
    for text in ["checked against the reviewer form", "report.tests-failing", "report.findings", "report.root-cause"]:
        assert text in session.subagent_saw
    for rule in ["tests-not-run", "tests-outdated"]:
        assert f"[report.{rule}]" in session.subagent_saw
    assert session.calls["commit"].was_refused_with("roles.no-commit")
    for text in ["Deviations: none", "stray spaces", "no strip"]:
        assert text in session.model_saw
    assert "name.strip()" in (scratch.project / "greet.py").read_text()
    assert (scratch.project / "TASKS.md").read_text() == (EXAMPLE / "TASKS.md").read_text()
    assert scratch.run("git", "ls-files") == ""
    scratch.run("python3", "-m", "unittest")
