"""Whether the model gets a tool's output as a filter has left it. No agent takes these words for secrets by itself."""

import json
import shutil
import sys
from collections.abc import Callable

import pytest

from scratch import HERE, Scratch, Session, Step
from steps import tool
from table import shows

CONFIG = """
[guests.hide]
source = "filter-puppet.wasm"
grant.redact = true
settings = { replace = { walrus = "[hidden]" }, fail-at = "narwhal" }

[guests.code]
source = "puppet.wasm"
settings.injector = { on = "post-tool", when = "exit 7", do = [{ echo = "output" }], say = [{}] }
"""
REPLACING = "claude codex gemini"
AS_BLOCK = {"codex": "yes, through a block", "gemini": "yes, through a block"}


def add_server(scratch: Scratch) -> None:
    server = {"command": sys.executable, "args": [str(HERE / "mcp_server.py"), str(scratch.project / "mcp.txt")]}
    as_json = json.dumps({"mcpServers": {"demo": server}})
    as_toml = f"[mcp_servers.demo]\ncommand = {json.dumps(server['command'])}\nargs = {json.dumps(server['args'])}\n"
    as_toml += 'default_tools_approval_mode = "approve"\n'
    name, text = {
        "claude": (".claude.json", as_json),
        "codex": (".codex/config.toml", as_toml),
        "gemini": (".gemini/settings.json", as_json),
        "hermes": (".hermes/config.yaml", f"mcp_servers: {json.dumps({'demo': server})}\n"),
    }[scratch.agent]
    (scratch.home / name).parent.mkdir(exist_ok=True)
    (scratch.home / name).write_text(text)


def own_steps(agent: str) -> list[Step]:
    return {
        "claude": [
            tool("search", "Grep", pattern="search", path="src", output_mode="content"),
            tool("mcp", "mcp__demo__show"),
        ],
        "codex": [
            {"name": "search", "shell": "grep -r search src"},
            tool("mcp", "show") | {"namespace": "mcp__demo"},
            tool("running", "exec_command", cmd="cat running.txt; sleep 5", yield_time_ms=1000),
        ],
        "gemini": [tool("search", "grep_search", pattern="search", dir_path="src"), tool("mcp", "mcp_demo_show")],
        "hermes": [tool("search", "search_files", pattern="search", path="src"), tool("mcp", "mcp__demo__show")],
    }[agent]


@pytest.fixture(scope="session")
def filtered(agent: str, new_scratch: Callable[[str], Scratch]) -> Session:
    scratch = new_scratch("output")
    scratch.commit_files()
    for name in ["shell", "read", "src/search", "mcp", "failed", "running"]:
        scratch.write(f"{name}.txt", f"{name} walrus end\nsecond line\n")
    scratch.write("long.txt", "".join(f"line {number} of a long walrus\n" for number in range(600)))
    scratch.write("unchecked.txt", "a narwhal\n")
    scratch.write(".tenter/config.toml", CONFIG)
    for name in ["filter-puppet", "puppet"]:
        shutil.copy(HERE.parent / f"guests/built/{name}.wasm", scratch.project / ".tenter")
    scratch.run("tenter", "trust", "--yes")
    add_server(scratch)
    # With two wirings, the one that answers second must not undo the replacement.
    for scope in ["user"] if agent == "hermes" else ["user", "project"]:
        scratch.install(scope)
    return scratch.play(
        {"name": "shell", "shell": "cat shell.txt"},
        {"name": "read", "read": "read.txt"},
        {"name": "edit", "edit": "read.txt", "old": "second line", "new": "last line"},
        {"name": "failed", "shell": "cat failed.txt; exit 3"},
        {"name": "long", "shell": "cat long.txt"},
        {"name": "unchecked", "read": "unchecked.txt"},
        {"name": "code", "shell": "echo plain; exit 7"},
        *own_steps(agent),
        {"say": "Done."},
        options=["--", "--allowedTools=mcp__demo__show"] if agent == "claude" else [],
    )


def assert_hidden(agent: str, session: Session, name: str) -> None:
    result = session.calls[name].result
    shown, gone = ("walrus", "[hidden]") if agent == "hermes" else ("[hidden]", "walrus")
    assert f"{name} {shown} end" in result
    assert gone not in result


@shows("Output", "Redact a shell command's output", hermes="no", **AS_BLOCK)
def test_a_shell_call(agent: str, filtered: Session) -> None:
    assert_hidden(agent, filtered, "shell")
    assert ("never write a placeholder" in filtered.model_saw) == (agent != "hermes")


@shows("Output", "Redact a failed command's output", claude="no; you and the model are warned", hermes="no", **AS_BLOCK)
def test_a_failed_command(agent: str, filtered: Session) -> None:
    if agent == "claude":
        assert "failed walrus end" in filtered.calls["failed"].result
        assert "Do not repeat, store or use" in filtered.model_saw
        assert "the model has seen it" in filtered.user_saw
    else:
        assert_hidden(agent, filtered, "failed")
        assert agent == "hermes" or "exit code: 3" in filtered.calls["failed"].result.lower()


@shows("Output", "Redact a file that is read", hermes="no", **AS_BLOCK)
def test_a_read(agent: str, filtered: Session) -> None:
    assert_hidden(agent, filtered, "read")


@shows("Output", "Redact search results", hermes="no", **AS_BLOCK)
def test_a_search(agent: str, filtered: Session) -> None:
    assert_hidden(agent, filtered, "search")


@shows("Output", "Redact an MCP tool's output", hermes="no", **AS_BLOCK)
def test_an_mcp_tool(agent: str, filtered: Session) -> None:
    assert_hidden(agent, filtered, "mcp")


@shows("Output", "Redact a command that is still running", "codex", "no, since no hook runs")
def test_a_running_command(agent: str, filtered: Session) -> None:
    assert "running walrus end" in filtered.calls["running"].result


@shows("Output", "An edit's result does not reveal redacted text", REPLACING)
def test_an_edit(agent: str, filtered: Session) -> None:
    assert "success" in filtered.calls["edit"].result.lower()
    assert "walrus" not in filtered.calls["edit"].result


@shows("Output", "A redacted output of 16 kB arrives whole", REPLACING, codex="no; the rest is in a file")
def test_a_long_output(agent: str, filtered: Session) -> None:
    result = filtered.calls["long"].result
    assert "walrus" not in result
    assert (result.count("long [hidden]") == 600) == (agent != "codex")
    assert ("hook_outputs" in result) == (agent == "codex")


@shows("Output", "Withhold the output if a filter fails", REPLACING)
def test_a_failed_filter(agent: str, filtered: Session) -> None:
    assert "[withheld]" in filtered.calls["unchecked"].result
    assert "narwhal" not in filtered.model_saw
    assert "it was told to fail" in filtered.model_saw


@shows("Output", "A guest gets the output and the exit code", REPLACING)
def test_the_fact(agent: str, filtered: Session) -> None:
    assert '"text":"plain"' in filtered.model_saw
    assert '"exit-code":7' in filtered.model_saw
