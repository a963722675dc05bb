"""One list of allowed MCP servers gives the same answers in every agent."""

import json
import sys

import pytest

from scratch import HERE, Scratch, Step
from steps import tool
from table import all_but

CONFIG = """
[[guests.policy.settings.rules]]
name = "servers"
server = ["*", "!my-docs"]
message = "That server is not on the list."
"""
# The second starts like the first, and several agents join a server's name to its tool's with such a mark.
SERVERS = ["my-docs", "my-docs-extra", "other"]
LISTS = {
    "claude": ".claude.json",
    "gemini": ".gemini/settings.json",
    "qwen": ".qwen/settings.json",
    "kimi": ".kimi-code/mcp.json",
    "droid": ".factory/mcp.json",
    "pi": ".pi/agent/mcp.json",
    "cline": ".cline/data/settings/cline_mcp_settings.json",
    "copilot": ".copilot/mcp-config.json",
    "openhands": ".openhands/mcp.json",
}
FURTHER_KEYS = {"pi": {"exposure": "direct"}, "copilot": {"type": "local", "tools": ["*"]}, "droid": {"type": "stdio"}}
NAMES = {
    "gemini": "mcp_{}_show",
    "opencode": "{}_show",
    "copilot": "{}-show",
    "cline": "{}__show",
    "droid": "{}___show",
}


def settings(agent, servers):
    """The file at home that lists the servers, and its text."""
    inline = {name: ", ".join(f"{k} = {json.dumps(v)}" for k, v in it.items()) for name, it in servers.items()}
    if agent == "codex":
        lines = [f'{name} = {{ {keys}, default_tools_approval_mode = "approve" }}\n' for name, keys in inline.items()]
        return ".codex/config.toml", "[mcp_servers]\n" + "".join(lines)
    if agent == "vibe":
        tables = ", ".join(f'{{ name = "{name}", transport = "stdio", {keys} }}' for name, keys in inline.items())
        return ".vibe/config.toml", f"mcp_servers = [{tables}]\n"
    if agent == "hermes":
        return ".hermes/config.yaml", f"mcp_servers: {json.dumps(servers)}\n"
    if agent == "opencode":
        local = {name: {"type": "local", "command": [it["command"], *it["args"]]} for name, it in servers.items()}
        return ".config/opencode/opencode.json", json.dumps({"mcp": local})
    if agent == "openclaw":
        return ".openclaw/openclaw.json", json.dumps({"mcp": {"servers": servers}})
    further = FURTHER_KEYS.get(agent, {})
    return LISTS[agent], json.dumps({"mcpServers": {name: it | further for name, it in servers.items()}})


def call(agent, server) -> Step:
    plain = server.replace("-", "_")
    if agent == "codex":
        return tool(server, "show") | {"namespace": f"mcp__{plain}"}
    if agent == "openhands":
        return tool(server, f"{server}_show", security_risk="LOW")
    if agent == "openclaw":
        return tool(server, "tool_call", id=f"{server}__show", args={})
    if agent == "vibe":
        return tool(server, "run_typescript", code=f"async function main() {{ return tools.mcp_{plain}.show({{}}); }}")
    return tool(server, NAMES.get(agent, "mcp__{}__show").format(plain if agent in ("hermes", "pi") else server))


@pytest.mark.full
@pytest.mark.agents(all_but())
def test_only_the_listed_server_answers(scratch: Scratch, agent: str) -> None:
    scratch.commit_files()
    scratch.write(".tenter/config.toml", CONFIG)
    servers = {}
    for name in SERVERS:
        answer = scratch.folder / f"{name}.txt"
        answer.write_text(f"words of {name}.")
        servers[name] = {"command": sys.executable, "args": [str(HERE / "mcp_server.py"), str(answer)]}
    file, text = settings(agent, servers)
    (scratch.home / file).parent.mkdir(parents=True, exist_ok=True)
    (scratch.home / file).write_text(text)
    scratch.install("user")

    allowed = ",".join(f"mcp__{name}" for name in SERVERS)
    session = scratch.play(
        # Some agents are still starting their servers at the first call.
        {"shell": "sleep 2"},
        *(call(agent, name) for name in SERVERS),
        options=["--", f"--allowedTools={allowed}"] if agent == "claude" else [],
    )

    assert [f"words of {name}." in session.calls[name].result for name in SERVERS] == [True, False, False]
    refusals = scratch.run("tenter", "log", "--json", "--decision", "deny").splitlines()
    assert len({json.loads(line)["tool"] for line in refusals if "[policy.servers]" in line}) == 2
