"""The real Claude Code and Codex, running their commands in the real PowerShell."""

import os
from pathlib import Path

import pytest

import steps
from scratch import Scratch

pytestmark = pytest.mark.parametrize("agent", ["claude", "codex"], indirect=True)


def test_powershell_is_judged_as_powershell(scratch: Scratch, agent: str) -> None:
    pwsh = Path(os.environ["TENTER_PWSH"])
    scratch.commit_files()
    scratch.install("user")
    scratch.write("src/web/notes.md", "the person's notes\n")

    def call(name, script):
        if agent == "claude":
            return steps.tool(name, "PowerShell", command=script)
        return steps.tool(name, "exec_command", cmd=script, shell=str(pwsh))

    session = scratch.play(
        call("harmless", "if (Test-Path src) { 'made' | Set-Content made.txt }"),
        call("delete", r"Remove-Item -Recurse .\src\web"),
        call("secret", "gc .env"),
        env={"CLAUDE_CODE_USE_POWERSHELL_TOOL": "1", "POWERSHELL_TELEMETRY_OPTOUT": "1"},
        path=[str(scratch.tenter.parent), str(pwsh.parent)],
    )

    assert (scratch.project / "made.txt").read_text() == "made\n"
    assert session.calls["delete"].was_refused_with("1 untracked file: `src/web/notes.md`")
    assert session.calls["secret"].was_refused_with("secrets.env-file")
    assert (scratch.project / "src/web/notes.md").exists()
