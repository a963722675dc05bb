"""How to start each agent against the mock model, and what its tools are called."""

from __future__ import annotations

import contextlib
import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from mock_model import Json

NPM_PACKAGES = ["@anthropic-ai/claude-code@2.1.358", "@openai/codex@0.177.3", "@google/gemini-cli@0.72.0"]
PIP_PACKAGES = ["hermes-agent[mcp]==0.19.0"]
DUMMY_KEY = "dummy-key-for-the-mock-model"

Launch = tuple[list[str], dict[str, str]]  # argv, extra environment
ToolUse = tuple[str, Json | str]


@dataclass(frozen=True)
class Setup:
    clients: Path
    home: Path
    project: Path
    url: str
    prompt: str | None  # None starts the interactive interface
    approve: bool  # pre-approve tools, so that only a hook can refuse one
    trust: bool  # grant the trust that the agent wants before it runs hooks


@dataclass(frozen=True)
class Agent:
    launch: Callable[[Setup], Launch]
    refusal: str  # regex: how the agent words a refused call to the model
    invalid: str  # regex: how it words a call to a tool that it lacks, or with bad arguments
    hook_error: str  # regex: a line of its output or log which says that a hook failed
    shell: Callable[[str], ToolUse]
    read: Callable[[str], ToolUse]
    write: Callable[[str, str], ToolUse]
    edit: Callable[[str, str, str], ToolUse]
    denied: Callable[[str], set[str]] = lambda stdout: set()  # ids of the calls that it says it refused
    log: Callable[[Path], str] = lambda home: ""


def read_text(path: Path) -> str:
    return path.read_text() if path.exists() else ""


def write_text(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def add_text_defaults(path: Path, top: str, bottom: str = "") -> None:
    if top not in read_text(path):
        write_text(path, top + read_text(path) + bottom)


def merged(defaults: Json, given: Json) -> Json:
    both = (k for k in defaults.keys() & given.keys() if isinstance(defaults[k], dict) and isinstance(given[k], dict))
    return defaults | given | {k: merged(defaults[k], given[k]) for k in both}


def add_json_defaults(path: Path, defaults: Json) -> None:
    write_text(path, json.dumps(merged(defaults, json.loads(read_text(path) or "{}"))))


def claude_denials(stdout: str) -> set[str]:
    """An unanswered ask reaches the model as the bare reason, so only the client's own list shows it."""
    ids: set[str] = set()
    for line in stdout.split("\n"):
        with contextlib.suppress(ValueError):
            ids |= {denial["tool_use_id"] for denial in json.loads(line).get("permission_denials", [])}
    return ids


def launch_claude(s: Setup) -> Launch:
    add_json_defaults(
        s.home / ".claude.json",
        {
            "hasCompletedOnboarding": True,
            "customApiKeyResponses": {"approved": [DUMMY_KEY[-20:]]},
            "projects": {str(s.project): {"hasTrustDialogAccepted": s.trust}},
        },
    )
    # The native binary ships in a per-platform package; using it directly needs no install script.
    binary = next(s.clients.glob("node_modules/@anthropic-ai/claude-code-*/claude"), None)
    if binary is None:
        raise SystemExit(f"Claude Code is not in {s.clients}; run `rig.py install` on that folder")
    argv = [str(binary)]
    if s.prompt is not None:
        argv += ["-p", s.prompt, "--output-format", "stream-json", "--verbose", "--include-hook-events"]
    argv += ["--permission-mode", "default"]
    if s.approve:
        argv += ["--allowedTools=Bash,PowerShell,Read,Write,Edit,Monitor,NotebookEdit,Glob,Grep,Agent"]
    return argv, {
        "ANTHROPIC_BASE_URL": s.url,
        "ANTHROPIC_API_KEY": DUMMY_KEY,
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "DISABLE_AUTOUPDATER": "1",
        "DISABLE_TELEMETRY": "1",
    }


def launch_codex(s: Setup) -> Launch:
    config = s.home / ".codex/config.toml"
    top = 'model = "gpt-5.5"\nmodel_provider = "mock"\ncheck_for_update_on_startup = false\n'
    tables = (
        f'\n[model_providers.mock]\nname = "mock"\nbase_url = "{s.url}/v1"\nenv_key = "MOCK_KEY"\n'
        "[analytics]\nenabled = false\n"
        '[notice.model_migrations]\n"gpt-5.5" = "gpt-6-sol"\n'  # skips a dialog at start
    )
    if s.trust:
        tables += f'[projects.{json.dumps(str(s.project))}]\ntrust_level = "trusted"\n'
    add_text_defaults(config, top, tables)
    argv = [str(s.clients / "node_modules/.bin/codex")]
    if s.prompt is not None:
        argv += ["exec", s.prompt, "--skip-git-repo-check"]
    else:
        argv += ["--no-daemon"]  # or its server outlives the run
    if s.approve:
        argv += ["--sandbox", "danger-full-access"]
    if s.trust:
        argv += ["--dangerously-bypass-hook-trust"]
    return argv, {"MOCK_KEY": DUMMY_KEY}


def launch_gemini(s: Setup) -> Launch:
    add_json_defaults(
        s.home / ".gemini/settings.json",
        {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "privacy": {"usageStatisticsEnabled": False},
            "telemetry": {"enabled": False},
        },
    )
    if s.trust:
        add_json_defaults(s.home / ".gemini/trustedFolders.json", {str(s.project): "TRUST_FOLDER"})
    argv = [str(s.clients / "node_modules/.bin/gemini"), "--model", "gemini-2.5-pro"]
    if s.prompt is not None:
        argv += ["--prompt", s.prompt]
    if s.approve:
        argv += ["--approval-mode", "yolo"]
    return argv, {"GEMINI_API_KEY": DUMMY_KEY, "GOOGLE_GEMINI_BASE_URL": s.url, "GEMINI_CLI_NO_RELAUNCH": "true"}


def launch_hermes(s: Setup) -> Launch:
    config = s.home / ".hermes/config.yaml"
    model = {
        "provider": "custom",
        "default": "mock",
        "base_url": f"{s.url}/v1",
        "api_key": DUMMY_KEY,
        "context_length": 200_000,
    }
    parts = [
        f"model: {json.dumps(model)}",
        "security: {tirith_enabled: false, allow_lazy_installs: false}",
        # Its periodic self-review is a second conversation that would use up the script's steps.
        "skills: {creation_nudge_interval: 0}",
        "memory: {nudge_interval: 0}",
    ]
    add_text_defaults(config, "\n".join(parts) + "\n")
    argv = [str(s.clients / "venv/bin/hermes"), "chat"]
    if s.prompt is not None:
        argv += ["--query", s.prompt]
    if s.approve:
        argv += ["--yolo"]
    if s.trust:
        argv += ["--accept-hooks"]
    return argv, {}


def codex_patch(header: str, old: str, new: str) -> ToolUse:
    lines = [f"-{line}" for line in old.splitlines()] + [f"+{line}" for line in new.splitlines()]
    return "apply_patch", "\n".join(["*** Begin Patch", header, *lines, "*** End Patch", ""])


AGENTS = {
    "claude": Agent(
        launch_claude,
        refusal=r"^PreToolUse:\S+ hook error|^Task(Created|Completed) hook feedback",
        invalid=r"^<tool_use_error>",
        hook_error=r'"subtype":"hook_response".*"outcome":"(?!success)',
        denied=claude_denials,
        shell=lambda command: ("Bash", {"command": command}),
        read=lambda path: ("Read", {"file_path": path}),
        write=lambda path, content: ("Write", {"file_path": path, "content": content}),
        edit=lambda path, old, new: ("Edit", {"file_path": path, "old_string": old, "new_string": new}),
    ),
    "codex": Agent(
        launch_codex,
        refusal=r"\A.*(blocked by PreToolUse hook|[Rr]ejected)",
        invalid=r"^unsupported (custom tool )?call|^failed to parse function arguments",
        hook_error=r"^hook: \w+ Failed|^warning: .*hooks\.json",
        shell=lambda command: ("exec_command", {"cmd": command}),
        read=lambda path: ("exec_command", {"cmd": f"cat {json.dumps(path)}"}),
        write=lambda path, content: codex_patch(f"*** Add File: {path}", "", content),
        edit=lambda path, old, new: codex_patch(f"*** Update File: {path}\n@@", old, new),
    ),
    "gemini": Agent(
        launch_gemini,
        refusal=r"\A.*(Tool execution blocked|denied by policy|requires user confirmation)",
        invalid=r'^Tool "\S+" not found|^params\b',
        hook_error=r"Hook\(s\) .* failed|Hook execution error|Invalid hook",
        shell=lambda command: ("run_shell_command", {"command": command}),
        read=lambda path: ("read_file", {"file_path": path}),
        write=lambda path, content: ("write_file", {"file_path": path, "content": content}),
        edit=lambda path, old, new: (
            "replace",
            {"file_path": path, "old_string": old, "new_string": new, "instruction": "Edit the file."},
        ),
    ),
    "hermes": Agent(
        launch_hermes,
        refusal=r'^\{"error": ',
        invalid=r"^Tool '\S+' does not exist",
        hook_error=r"(WARNING|ERROR) .*shell_hooks",
        log=lambda home: read_text(home / ".hermes/logs/errors.log"),
        shell=lambda command: ("terminal", {"command": command}),
        read=lambda path: ("read_file", {"path": path}),
        write=lambda path, content: ("write_file", {"path": path, "content": content}),
        edit=lambda path, old, new: ("patch", {"mode": "replace", "path": path, "old_string": old, "new_string": new}),
    ),
}
