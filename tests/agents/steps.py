"""What the scripted model does, in each agent's own words where they differ."""

from scratch import Step

ASKED: Step = {"name": "ask", "shell": "echo ran >> out/asked"}
# With `-f`, Codex would refuse it by itself.
DELETE: Step = {"name": "delete", "shell": 'git commit --allow-empty -m "wip" && rm -r src'}
RELATIVE_WRITE: Step = {
    "name": "write-after-cd",
    "tool": "write_file",
    "input": {"path": "../web/moved.py", "content": "1"},
}
SUBAGENT_PROMPT = "Tidy the shelves."
# Only the file that it moves to is frozen.
PATCH = """*** Begin Patch
*** Update File: src/api/routes.py
*** Move to: src/web/routes.py
@@
-ROUTES = []
+ROUTES = [1]
*** End Patch
"""


def tool(name: str, tool: str, /, **arguments: object) -> Step:
    return {"name": name, "tool": tool, "input": arguments}


def end_turn(agent: str, text: str, stops: int) -> list[Step]:
    """Enough for tenter to see this many stops: after an edit, Hermes first sends the model back twice by itself."""
    return [{"say": text}] * (stops + 2 if agent == "hermes" else stops)


def needing_approval(agent: str, name: str, command: str) -> Step:
    if agent == "codex":
        return tool(name, "exec_command", cmd=command, sandbox_permissions="require_escalated", justification="Why")
    return {"name": name, "shell": command}


def own_tools(agent: str) -> list[Step]:
    return {
        "claude": [
            tool("search", "Grep", pattern="KEY", path="secrets.yml", output_mode="content"),
            tool("monitor", "Monitor", command="touch src/web/monitored", description="Watch", timeout_ms=1000),
            tool("create-task", "TaskCreate", subject="the shelves", description="Tidy them."),
            tool("complete-task", "TaskUpdate", taskId="1", status="completed"),
            tool("list-tasks", "TaskList"),
        ],
        "codex": [
            {"name": "search", "shell": "grep KEY secrets.yml"},
            {"name": "patch", "tool": "apply_patch", "input": PATCH},
            {"name": "shell-patch", "shell": f"apply_patch <<'EOF'\n{PATCH}EOF"},
        ],
        "gemini": [tool("search", "grep_search", pattern="KEY", include_pattern="secrets.yml")],
        "hermes": [
            tool("search", "search_files", pattern="KEY", path="secrets.yml"),
            tool("patch", "patch", mode="patch", patch=PATCH),
        ],
    }[agent]


def delegate(agent: str) -> list[Step]:
    """Codex and Hermes run a subagent in the background, so the main conversation, in `src/api`, waits for it."""
    wait: Step = {"shell": "for i in $(seq 300); do test -e ../../out/other-half && break; sleep 0.2; done; sleep 2"}
    claude = {"description": "Tidy", "subagent_type": "general-purpose", "run_in_background": False}
    return {
        "claude": [tool("delegate", "Agent", prompt=SUBAGENT_PROMPT, **claude)],
        "codex": [
            tool("delegate", "spawn_agent", message=SUBAGENT_PROMPT) | {"namespace": "multi_agent_v1"},
            tool("wait", "wait_agent", targets=[{"$result": '"agent_id":"([^"]+)"'}], timeout_ms=60_000)
            | {"namespace": "multi_agent_v1"},
        ],
        "gemini": [tool("delegate", "invoke_agent", agent_name="generalist", prompt=SUBAGENT_PROMPT)],
        "hermes": [tool("delegate", "delegate_task", goal=SUBAGENT_PROMPT), wait],
    }[agent]


def subagent(agent: str) -> list[Step]:
    def finish(text: str) -> Step:
        return tool(text, "complete_task", result={"response": text}) if agent == "gemini" else {"say": text}

    plan = tool("subagent-task", "TaskCreate", subject="the cellar", description="Tidy it.")
    return [
        {"name": "subagent-shell", "shell": 'touch "$HOME/../my project/src/web/delegated"'},
        {"shell": "touch inherited.py"},
        *([plan] if agent == "claude" else []),
        {"write": "out/one-half", "content": "1\n"},
        *([finish("Half done.")] if agent == "gemini" else end_turn(agent, "Half done.", 1)),
        {"write": "out/other-half", "content": "2\n"},
        finish("All done."),
    ]
