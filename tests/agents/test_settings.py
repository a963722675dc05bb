"""The real agents take every value that `tamper` calls harmless, and still run their hooks."""

import json
import os
import subprocess
import tomllib
from typing import Any

from scratch import HERE, Scratch
from table import shows

HARNESSES = HERE.parents[1] / "crates/harness/harnesses"
# One that Claude Code rejects must cost no more than that rule.
RULES = ["WebFetch", "Bash(a:*b", ""]


def listed(agent: str) -> dict[str, Any]:
    return tomllib.loads((HARNESSES / agent / "harmless-settings.toml").read_text())


def samples(agent: str) -> list[dict[str, Any]]:
    """Between them, these have every choice, both ends of each range, and both values of each flag."""
    keys = listed(agent)
    values: dict[str, list[Any]] = keys["choices"] | keys.get("ranges", {})
    for kind, some in [("flags", [True, False]), ("names", ["Né [1] a/b:c@d (e)"]), ("texts", ["", "a\nb"])]:
        values |= dict.fromkeys(keys.get(kind, []), some)
    values |= {key: [RULES[:1]] for key in keys.get("growing-lists", [])}
    rounds = range(max(map(len, values.values())))
    return [{key: some[number % len(some)] for key, some in values.items()} for number in rounds]


def text_with(agent: str, before: str, values: dict[str, Any]) -> str:
    if agent == "codex":
        return "".join(f"{key} = {json.dumps(value)}\n" for key, value in values.items()) + before
    settings = json.loads(before)
    for key, value in values.items():
        *tables, name = key.split(".")
        table = settings
        for part in tables:
            table = table.setdefault(part, {})
        table[name] = value
    return json.dumps(settings, indent=2) + "\n"


def complaints(scratch: Scratch) -> str:
    """What the program says of its settings, without a session and without a network."""
    argv, mark = {
        "claude": (
            [scratch.program, "doctor"],
            "Invalid",
        ),
        "codex": ([scratch.program, "features", "list"], "Error"),
        "gemini": ([scratch.program, "mcp", "list"], "Invalid configuration"),
    }[scratch.agent]
    isolated = ["unshare", "--map-root-user", "--net", *map(str, argv)]
    env = {"HOME": str(scratch.home), "PATH": os.environ["PATH"], "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"}
    done = subprocess.run(isolated, cwd=scratch.project, env=env, input="", capture_output=True, text=True, check=False)
    said = done.stdout + done.stderr
    return said if mark in said else ""


@shows("Wiring", "The agent accepts each setting that `tamper` treats as harmless", "claude codex gemini")
def test_the_harmless_values_are_valid(agent: str, scratch: Scratch) -> None:
    file = scratch.home / listed(agent)["files"][0]
    file.parent.mkdir()
    empty = "" if agent == "codex" else "{}"
    file.write_text(text_with(agent, empty, {listed(agent)["flags"][1]: "maybe"}))
    assert complaints(scratch), "a mistyped value must show, or the rest proves nothing"
    for values in samples(agent):
        file.write_text(text_with(agent, empty, values))
        assert complaints(scratch) == ""


@shows("Wiring", "The agent may change harmless settings, and hooks still run", "claude codex gemini")
def test_an_edit_of_harmless_keys_passes_and_keeps_the_hooks(agent: str, scratch: Scratch) -> None:
    scratch.commit_files()
    scratch.install("project")
    name = listed(agent)["files"][0]
    file = scratch.project / name
    before = file.read_text() if file.exists() else ""
    values = {key: value for key, value in samples(agent)[0].items() if "model" not in key.split(".")}
    values |= dict.fromkeys(listed(agent).get("growing-lists", []), RULES)
    after = text_with(agent, before, values)
    mistyped = text_with(agent, before, {listed(agent)["flags"][0]: "yes"})

    def writing(text: str) -> str:
        return f"cat > {name} <<'EOF'\n{text}EOF"

    first = scratch.play({"name": "mistyped", "shell": writing(mistyped)}, {"shell": writing(after)})
    assert first.calls["mistyped"].was_refused_with("may only be true or false")
    assert file.read_text() == after
    second = scratch.play({"name": "guarded", "shell": "touch .tenter/config.toml"})
    assert second.calls["guarded"].was_refused_with("[tamper.config]")
