"""What the default guards make of a loss in the real Claude Code and Codex, and `tenter undo` afterwards."""

import json
import re
import sys

import pytest

import steps
from scratch import HERE, Scratch

EDITED = "src/api/routes.py"
WORK = "ROUTES = ['the person wrote this']\n"
RESET = {"name": "reset", "shell": "git reset --hard"}
YES = {"behavior": "allow", "updatedInput": {"command": RESET["shell"]}}

pytestmark = pytest.mark.parametrize("agent", ["claude", "codex"], indirect=True)


def prepare(scratch: Scratch) -> None:
    scratch.commit_files()
    scratch.install("user")
    scratch.write(EDITED, WORK)


def answer_yes(scratch: Scratch) -> list[str]:
    """The options with which Claude Code puts its questions to an MCP tool, in the person's place."""
    (scratch.folder / "yes.json").write_text(json.dumps(YES))
    server = {"command": sys.executable, "args": [str(HERE / "mcp_server.py"), str(scratch.folder / "yes.json")]}
    servers = json.dumps({"mcpServers": {"person": server}})
    return ["--", f"--mcp-config={servers}", "--permission-prompt-tool=mcp__person__show"]


def test_own_scratch_folder_goes_without_a_question(scratch: Scratch, agent: str) -> None:
    prepare(scratch)
    scratch.write("src/web/scratch/notes.md", "the person's notes\n")
    elsewhere = {"shell": "cd src/web && rm -r scratch", "name": "namesake"}
    if agent == "codex":
        elsewhere = steps.tool("namesake", "exec_command", cmd="rm -r scratch", workdir="src/web")

    session = scratch.play(
        {"shell": "mkdir scratch && echo 1 > scratch/a.py"},
        {"write": "scratch/b.py", "content": "2\n"},
        {"name": "own", "shell": "rm -r scratch"},
        elsewhere,
    )

    assert session.calls["own"].outcome == "ran"
    assert not (scratch.project / "scratch").exists()
    assert session.calls["namesake"].was_refused_with("1 untracked file: `src/web/scratch/notes.md`")
    assert json.loads(scratch.run("tenter", "undo", "--json"))[0]["names"] == ["scratch/a.py", "scratch/b.py"]


def test_reset_asks_and_is_undone_after_a_yes(scratch: Scratch, agent: str) -> None:
    prepare(scratch)

    asked = scratch.play(RESET)
    assert asked.calls["reset"].was_refused_with(f"1 file with uncommitted edits: `{EDITED}`")
    assert asked.files[EDITED] == WORK

    options = answer_yes(scratch) if agent == "claude" else []
    if agent == "codex":
        scratch.run("tenter", "approve", re.findall(r"`tenter approve (\w+)`", asked.calls["reset"].result)[0])
    assert scratch.play(RESET, options=options).files[EDITED] == "ROUTES = []\n"

    scratch.run("tenter", "undo", "--last")
    assert (scratch.project / EDITED).read_text() == WORK
