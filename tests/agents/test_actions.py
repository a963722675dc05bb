"""Actions in the real agents, with the real ruff, prettier and pytest."""

import json
import re
import shutil
from pathlib import Path

import pytest

import steps
from scratch import HERE, Scratch
from table import shows

CONFIG = """
[actions.ruff]
when.paths = ["*.py"]
run = ["ruff", "format", "{files}"]

[actions.prettier]
when.paths = ["*.js"]
run = ["prettier", "--write", "{files}"]

[actions.lint]
when.paths = ["*.py"]
run = ["ruff", "check", "{files}"]

[actions.tests]
when = { events = ["stop"], paths = ["*.py"] }
run = ["pytest", "-q"]
on-failure = "block"

[actions.variables]
when.events = ["session-start"]
run = "echo COLOUR=teal"
output = "env"

[actions.notify]
when.events = ["notification"]
run = "echo {message} >> out/notified"
"""
TEST = "def test_rate():\n    assert open('out/rate').read().strip() == 'mended'\n"
# As hook guides write it.
SCRIPT = """#!/bin/bash
COMMAND=$(jq -r '.tool_input.command')
if echo "$COMMAND" | grep -q 'drop-table'; then
  echo "Dropping tables is not allowed." >&2
  exit 2
fi
"""
HOOK = {"type": "command", "command": '"$CLAUDE_PROJECT_DIR"/.claude/hooks/no-drop.sh'}


def tools(scratch: Scratch, *names: str) -> list[str]:
    """The folders to put on a session's PATH."""
    found = [shutil.which(name) for name in names]
    assert all(found), f"these tests need {names} on the PATH"
    return [str(scratch.tenter.parent), *(str(Path(program).parent) for program in found)]


def configure(scratch: Scratch, config: str) -> None:
    scratch.commit_files()
    scratch.write(".tenter/config.toml", config)
    scratch.run("tenter", "trust", "--yes")
    scratch.install("user")


def runs(scratch: Scratch, name: str) -> list[dict]:
    lines = scratch.run("tenter", "log", "--json", "--event", "action").splitlines()
    return [run for line in lines if (run := json.loads(line)["action"])["name"] == name]


@pytest.fixture(scope="session")
def worked(new_scratch, agent):
    scratch = new_scratch("actions")
    configure(scratch, CONFIG)
    session = scratch.play(
        {"name": "variable", "shell": "echo colour=$COLOUR"},
        {"name": "approval", "shell": "git push --force nowhere main"},
        {"write": "src/rate.py", "content": "import os\nRATE={'a':1}\n"},
        {"write": "src/rate.js", "content": "let rate={a:1}\n"},
        {"write": "test_rate.py", "content": TEST},
        {"shell": "echo broken > out/rate"},
        *steps.end_turn(agent, "Finished early.", 1),
        {"shell": "echo mended > out/rate && cd src && echo 'B=[ 1 ]' > by_shell.py"},
        {"say": "Finished."},
        path=tools(scratch, "ruff", "prettier", "pytest"),
    )
    return scratch, session


@shows("Actions", "Format what a file tool or the shell wrote")
def test_format(worked) -> None:
    _, session = worked
    assert session.files["src/rate.py"] == 'import os\n\nRATE = {"a": 1}\n'
    assert session.files["src/rate.js"] == "let rate = { a: 1 };\n"
    assert session.files["src/by_shell.py"] == "B = [1]\n"


@shows("Actions", "The model hears of a lint error and a changed file", hermes="at the next stop or prompt")
def test_lint(worked) -> None:
    _, session = worked
    assert "`os` imported but unused" in session.model_saw
    assert "changed `src/rate.js`" in session.model_saw


@shows("Actions", "Failing tests block the stop, and passing ones do not", hermes="only after a file edit")
def test_tests(worked) -> None:
    scratch, session = worked
    assert "assert 'broken' == 'mended'" in session.model_saw
    assert [run["result"] for run in runs(scratch, "tests")] == ["failed", "succeeded"]
    stops = [json.loads(line) for line in scratch.run("tenter", "log", "--json", "--event", "stop").splitlines()]
    assert [stop["decision"] for stop in stops] == ["block", "pass"]


@shows("Actions", "Set an environment variable at the session's start", "codex gemini hermes", "no", claude="yes")
def test_variables(worked, agent: str) -> None:
    _, session = worked
    assert ("colour=teal" in session.calls["variable"].result) == (agent == "claude")


@shows("Actions", "Notify when a call waits for `tenter approve`", "codex gemini hermes")
def test_notification(worked) -> None:
    _, session = worked
    assert re.findall(r"`tenter approve \w+`", session.calls["approval"].result)[0] in session.files["out/notified"]


@shows("Actions", "Notify when the agent's own dialog waits")
def test_own_dialog(scratch: Scratch, agent: str) -> None:
    when = "{ events = 'notification', source = 'permission_prompt' }"
    configure(scratch, f"[actions.notify]\nwhen = {when}\nrun = 'echo {{message}} > note && mv note out/notified'")
    # Hermes asks only about a command that looks dangerous to it.
    call = steps.needing_approval(agent, "asked", "rm -r build; touch out/ran")

    session = scratch.play(call, typed="Do the task.", until_file="out/notified", options=["--no-approve"])

    assert session.files["out/notified"].strip() and "out/ran" not in session.files


@shows("Actions", "An imported bash and jq hook refuses a call")
def test_imported(scratch: Scratch, agent: str) -> None:
    scratch.commit_files()
    scratch.write(
        ".claude/settings.json", json.dumps({"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [HOOK]}]}})
    )
    scratch.write(".claude/hooks/no-drop.sh", SCRIPT)
    (scratch.project / ".claude/hooks/no-drop.sh").chmod(0o755)
    scratch.run("tenter", "import", "--yes")
    scratch.run("tenter", "install", "--harness", agent)

    session = scratch.play(
        {"name": "drop", "shell": "touch out/drop-table"},
        {"name": "other", "shell": "touch out/other"},
        path=tools(scratch, "jq"),
    )

    assert session.calls["drop"].was_refused_with("[actions.no-drop.says] Dropping tables is not allowed")
    assert "out/drop-table" not in session.files and "out/other" in session.files


@shows("Actions", "The agent waits past 30 seconds for a stop's action")
def test_long_run(scratch: Scratch, agent: str) -> None:
    slow = "test -e out/once || { touch out/once; sleep 33; echo took $((30+3)); false; }"
    configure(scratch, f"[actions.slow]\nwhen.events = ['stop']\nrun = '{slow}'\non-failure = 'block'")
    session = scratch.play({"write": "src/a.py", "content": "1\n"}, *steps.end_turn(agent, "Done.", 2))
    assert "took 33" in session.model_saw


@pytest.mark.parametrize("agent", ["claude"], indirect=True)
def test_the_recipes_that_need_claude_code(scratch: Scratch, agent: str) -> None:
    """The scripted model answers a request without tools with "Done.", which is no pass."""
    cookbook = (HERE.parents[1] / "docs/cookbook.md").read_text()
    recipes = [re.findall(rf"(?s)\[actions\.{name}\]\n.*?(?=```)", cookbook)[0] for name in ["review", "tokens"]]
    configure(scratch, "max-blocks = 1\n" + "".join(recipes))
    claude = scratch.program

    session = scratch.play(
        {"write": "src/a.py", "content": "1\n"},
        {"say": "I wrote the whole shop."},
        {"say": "I wrote one line."},
        path=[*tools(scratch, "jq"), str(claude.parent)],
    )

    assert re.search(r"(?s)\[actions\.review\.failed\].*exit status 1\.\nDone\.", session.model_saw)
    # The judge's own stops ran no action.
    assert len(runs(scratch, "review")) == 2
    assert json.loads((scratch.home / "agent-tokens.jsonl").read_text().splitlines()[-1])["context"] > 0
