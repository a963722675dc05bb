"""The example `verified-tasks` in the real Claude Code."""

import json
import shutil
from pathlib import Path

import pytest

from scratch import Scratch

EXAMPLE = Path(__file__).parents[2] / "examples/verified-tasks"
TERMS = json.dumps({"acceptance": ["sh test.sh succeeds"], "owned_paths": ["src"]})
COMPLETE = {"tool": "TaskUpdate", "input": {"taskId": "1", "status": "completed"}}
VERIFIER = {"subagent_type": "completion-verifier", "description": "Verify", "run_in_background": False}


@pytest.mark.parametrize("agent", ["claude"], indirect=True)
def test_a_task_completes_only_after_the_verifier_passes_it(scratch: Scratch) -> None:
    shutil.copytree(EXAMPLE, scratch.project, dirs_exist_ok=True)
    scratch.run("git", "add", "--all")
    scratch.run("git", "commit", "-m", "start")
    scratch.install("project")
    scratch.run("tenter", "trust", "--yes")

    session = scratch.play(
        {"tool": "TaskCreate", "input": {"subject": "Greet by name", "description": "Make test.sh pass"}},
        {"say": "That is planned."},
        COMPLETE,
        {"shell": f"echo '{TERMS}' | tee .tenter/tasks/*/1.json"},
        {"shell": "echo true > test.sh"},
        {"shell": "echo 'echo \"Hello, $1\"' > src/greet.sh"},
        COMPLETE,
        {"tool": "Agent", "input": {**VERIFIER, "prompt": "Check task 1, please."}},
        COMPLETE,
        {"say": "Done."},
        subagents={
            "Check task 1, please.": [
                {"shell": "touch src/by-verifier"},
                {"shell": "sh test.sh"},
                {"say": "It looks right."},
                {"say": "test.sh succeeds.\nVERDICT 1: PASS"},
            ]
        },
    )

    for rule in ["open-tasks", "no-acceptance", "outside-owned-paths", "unverified"]:
        assert f"tasks.{rule}" in session.model_saw
    assert "Fill in `.tenter/tasks/" in session.model_saw
    for text in [
        "sh test.sh succeeds",
        "standing rules",
        "tasks.verifier-read-only",
        "The greeting is right.",
        "tasks.no-verdict",
    ]:
        assert text in session.subagent_saw
    assert not (scratch.project / "src/by-verifier").exists()
    assert "0 open, 1 completed" in scratch.run("tenter", "run", "tasks")
