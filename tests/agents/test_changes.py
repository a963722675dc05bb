"""The text that tenter foretells for a file is the text that the agent's own tool then writes."""

import json
import shutil

from scratch import HERE, Scratch, Step
from steps import tool
from table import shows

TEXT = "one\n  two $&\nthree\nfour\nthree\n"
BEFORE = {"plain": TEXT, "crlf": TEXT.replace("\n", "\r\n"), "bom": "\ufeff" + TEXT, "open": TEXT.rstrip()}
EDITS = {"line": ("four", "4 $& é"), "lines": ("one\n  two $&", "1\n\n2"), "spaces": ("four", "4  \n5")}
HUNKS = {"hunks": "@@\n-one\n+1\n@@ two $&\n three\n-four", "end": "@@\n four\n-three\n+3\n*** End of File"}
CONFIG = """
[guests.change]
source = "puppet.wasm"
grant.read = ["src/**"]
when.kinds = ["write"]
settings.injector = { on = "pre-tool", do = [{ echo = "changes" }], say = [{}] }
"""


def patch(agent: str, name: str, body: str) -> Step:
    text = f"*** Begin Patch\n{body}\n*** End Patch\n"
    if agent == "hermes":
        return tool(name, "patch", mode="patch", patch=text)
    return {"name": name, "tool": "apply_patch", "input": text}


def writes(scratch: Scratch) -> dict[str, Step]:
    """By the name of the file in `src` that each one writes."""
    agent, steps = scratch.agent, dict[str, Step]()
    for kind in BEFORE:
        steps[f"{kind}-whole"] = {"write": f"src/{kind}-whole", "content": "new  \né\n"}
        for edit, (old, new) in EDITS.items():
            steps[f"{kind}-{edit}"] = {"edit": f"src/{kind}-{edit}", "old": old, "new": new}
        for edit, hunks in HUNKS.items() if agent in ["codex", "hermes"] else []:
            steps[f"{kind}-{edit}"] = patch(agent, edit, f"*** Update File: src/{kind}-{edit}\n{hunks}")
    path, both = str(scratch.project / "src/plain-all"), {"old_string": "three", "new_string": "3"}
    steps["plain-all"] = {
        "claude": tool("all", "Edit", file_path=path, replace_all=True, **both),
        "codex": patch(agent, "all", "*** Update File: src/plain-all\n one\n+1"),
        "gemini": tool("all", "replace", file_path=path, allow_multiple=True, instruction="Edit it.", **both),
        "hermes": tool("all", "patch", mode="replace", path=path, replace_all=True, **both),
    }[agent]
    return steps


@shows("Before a tool", "A guest sees what a file will hold after a write or an edit")
def test_the_text_after_a_write(agent: str, scratch: Scratch) -> None:
    scratch.commit_files()
    steps = writes(scratch)
    for name in steps:
        (scratch.project / "src" / name).write_bytes(BEFORE[name.split("-")[0]].encode())
    # The real hook is replaced by one that asks `tenter check` and records the answer.
    scratch.write(".tenter/config.toml", CONFIG)
    shutil.copy(HERE.parent / "guests/built/puppet.wasm", scratch.project / ".tenter")
    scratch.install("user")
    real, record = scratch.tenter.rename(scratch.tenter.with_name("real")), scratch.folder / "changes.jsonl"
    scratch.tenter.write_text(f'#!/bin/sh\n"{real}" check --json --payload - >> "{record}"\necho {{}}\n')
    scratch.tenter.chmod(0o755)
    reads: list[Step] = [{"read": f"src/{name}"} for name in steps if agent == "claude"]
    scratch.play(*reads, *steps.values(), {"say": "Done."})
    real.unlink()

    foretold, rest = {}, record.read_text()
    while rest:
        answer, end = json.JSONDecoder().raw_decode(rest)
        rest = rest[end:].lstrip()
        if answer["event"] == "pre-tool" and answer["context"]:
            foretold[answer["facts"]["touches"][0]["relative"]] = json.loads(answer["context"])[0]["after"]
    known = {path: text for path, text in foretold.items() if text is not None}
    assert known == {path: (scratch.project / path).read_bytes().decode() for path in known}
    expected = ["plain-line", "plain-lines", "plain-all", "bom-line"]
    expected += {"codex": ["plain-hunks", "plain-end"], "hermes": ["plain-hunks"]}.get(agent, [])
    expected += [] if agent == "codex" else ["crlf-lines", "open-line"]
    assert {f"src/{name}" for name in [*expected, "plain-whole"]} <= known.keys()
