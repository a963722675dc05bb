"""A git repository and a home folder that a test may ruin, and the sessions that an agent has there."""

from __future__ import annotations

import json
import os
import shlex
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

RIG = Path(__file__).parent / "rig/rig.py"
FILES = {"README.md": "# Shop\n", "src/api/routes.py": "ROUTES = []\n", "src/web/page.py": "TITLE = 'Shop'\n"}


@dataclass(frozen=True)
class Call:
    outcome: str  # ran, refused, invalid or no_result
    result: str  # what the model was told
    changed_files: list[str]


@dataclass(frozen=True)
class Session:
    calls: list[Call]
    model_saw: str


@dataclass(frozen=True)
class Scratch:
    agent: str
    tenter: Path
    clients: Path
    cache: Path
    project: Path
    home: Path

    @classmethod
    def create(cls, agent: str, tenter: Path, clients: Path, cache: Path, folder: Path) -> Scratch:
        """The project has `FILES` in one commit."""
        scratch = cls(agent, tenter, clients, cache, folder / "project", folder / "home")
        scratch.home.mkdir()
        (scratch.home / ".gitconfig").write_text("[user]\nname = Test\nemail = test@example.invalid\n")
        for path, text in FILES.items():
            scratch.write(path, text)
        scratch.run("git", "init")
        scratch.run("git", "add", ".")
        scratch.run("git", "commit", "-m", "start")
        return scratch

    def write(self, path: str, text: str) -> None:
        file = self.project / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)

    def run(self, *argv: str | Path) -> str:
        """Run a program in the project as the person would, and return what it prints."""
        env = {"HOME": str(self.home), "PATH": os.environ["PATH"], "XDG_CACHE_HOME": str(self.cache)}
        done = subprocess.run(argv, cwd=self.project, env=env, capture_output=True, text=True, check=False)
        assert done.returncode == 0, f"{argv} failed:\n{done.stdout}\n{done.stderr}"
        return done.stdout

    def wire(self) -> None:
        WIRING[self.agent](self)

    def play(self, *steps: dict[str, Any], **script: Any) -> Session:
        """Run one session, which must play every step and end well. README.md lists the steps."""
        file = self.project.with_name("script.json")
        env = {"XDG_CACHE_HOME": str(self.cache), **script.pop("env", {})}
        file.write_text(json.dumps({"steps": steps, "env": env, **script}))
        options = {"agent": self.agent, "clients": self.clients, "project": self.project, "home": self.home}
        arguments = [f"--{name}={value}" for name, value in options.items()]
        report = json.loads(self.run(sys.executable, RIG, "run", f"--script={file}", *arguments))
        assert not report["unplayed"], f"the session ended early:\n{json.dumps(report, indent=1)}"
        calls = [Call(call["outcome"], call["result"] or "", call["changed_files"]) for call in report["calls"]]
        return Session(calls, "\n".join(seen["text"] for seen in report["model_saw"]))


def wire_claude(scratch: Scratch) -> None:
    events = ["SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop", "SessionEnd"]
    hook = {"type": "command", "command": shlex.join([str(scratch.tenter), "hook"])}
    scratch.write(".claude/settings.json", json.dumps({"hooks": {event: [{"hooks": [hook]}] for event in events}}))


# Every test runs once for each agent named here.
WIRING: dict[str, Callable[[Scratch], None]] = {"claude": wire_claude}
