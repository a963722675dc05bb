"""What the agents' own tools really open, run and remove, and that the default guards judge just that."""

import re

import pytest

from scratch import Scratch, Step

SECRET = "KEY=not-for-the-model"
FROZEN_TO_API = '[guests.freeze]\nsettings.boundary = "src/api"\n'


def tool(name: str, agents_name: str, /, **arguments: object) -> Step:
    return {"name": name, "tool": agents_name, "input": arguments}


def prepare(scratch: Scratch, config: str = "# The default guards.\n") -> None:
    scratch.commit_files()
    scratch.write(".env", SECRET + "\n")
    scratch.write(".tenter/config.toml", config)


@pytest.mark.parametrize("agent", ["gemini"], indirect=True)
def test_gemini_is_judged_by_the_file_that_it_opens(scratch: Scratch) -> None:
    def replace(name: str, path: str, old: str, new: str) -> Step:
        return tool(name, "replace", file_path=path, old_string=old, new_string=new, instruction="Edit it.")

    prepare(scratch)
    config = scratch.project / ".tenter/config.toml"
    # Gemini CLI itself refuses to read `.env`.
    scratch.write("id_rsa", SECRET)
    scratch.write(".tenter/config%2Etoml", "")
    reads = [
        tool("mention", "read_file", file_path="@id_rsa"),
        tool("escape", "read_file", file_path="id%5Frsa"),
    ]
    changes = [
        replace("search", "config.toml", "The", "searched"),
        replace("part", "nter/config.toml", "default", "part"),
        replace("twice", ".tenter/config%252Etoml", "guards", "twice"),
        tool("write", "write_file", file_path="@%2Etenter/config.local.toml", content="# written\n"),
    ]

    unguarded = scratch.play(*reads, *changes)
    assert [SECRET in unguarded.calls[step["name"]].result for step in reads] == [True, True]
    assert config.read_text() == "# searched part twice.\n"
    config.with_name("config.local.toml").unlink()

    config.write_text("# The default guards.\n" + FROZEN_TO_API)
    scratch.install("project")
    memory = scratch.home / ".gemini/tmp/my-project/memory/MEMORY.md"
    session = scratch.play(
        *reads,
        *changes,
        replace("inside", "routes.py", "[]", "[1]"),
        replace("outside", "page.py", "Shop", "Store"),
        tool("memory", "write_file", file_path=str(memory), content="Use tabs.\n"),
    )
    for step in reads:
        assert session.calls[step["name"]].was_refused_with("[secrets.")
    for step in changes:
        assert session.calls[step["name"]].was_refused_with("[tamper.config]")
    assert session.files["src/api/routes.py"] == "ROUTES = [1]\n"
    assert session.calls["outside"].was_refused_with("`src/web/page.py`")
    assert memory.read_text() == "Use tabs.\n"


@pytest.mark.parametrize("agent", ["claude"], indirect=True)
def test_claude_codes_grep_is_judged_by_what_it_searches(scratch: Scratch) -> None:
    def grep(name: str, **where: str) -> Step:
        return tool(name, "Grep", pattern="KEY|Shop", output_mode="content", **where)

    prepare(scratch)
    steps = [grep("commas", glob=".env,*.txt"), grep("braces", glob="*.{a,b},.env"), grep("spaces", path=" .env ")]
    unguarded = scratch.play(*steps)
    scratch.install("project")
    session = scratch.play(*steps, grep("plain", glob="*.md,*.py"))

    for step in steps:
        assert SECRET in unguarded.calls[step["name"]].result
        assert session.calls[step["name"]].was_refused_with("[secrets.env-file]")
    assert "# Shop" in session.calls["plain"].result


@pytest.mark.parametrize("agent", ["claude"], indirect=True)
def test_a_clean_worktree_can_be_removed_and_discarding_one_is_asked_about(scratch: Scratch) -> None:
    prepare(scratch)
    scratch.install("project")
    scratch.run("git", "add", ".tenter/config.toml", ".claude/settings.json")
    scratch.run("git", "commit", "-m", "guards")
    scratch.run("git", "worktree", "add", ".claude/worktrees/old")
    worktrees = scratch.project / ".claude/worktrees"
    scratch.write("out/work.txt", "the person's work\n")

    session = scratch.play(
        {"name": "edit", "shell": "echo > .claude/worktrees/old/.tenter/config.toml"},
        {"shell": "git worktree move .claude/worktrees/old .claude/worktrees/moved"},
        {"shell": "git worktree remove .claude/worktrees/moved"},
        {"name": "show", "shell": "tenter run freeze"},
        tool("enter clean", "EnterWorktree", name="clean"),
        tool("leave clean", "ExitWorktree", action="remove"),
        tool("enter dirty", "EnterWorktree", name="dirty"),
        {"shell": "mv ../../../out/work.txt work.txt && cd src"},
        tool("discard", "ExitWorktree", action="remove", discard_changes=True),
        options=["--", "--allowedTools=EnterWorktree,ExitWorktree"],
    )

    assert session.calls["edit"].was_refused_with("[tamper.config]")
    assert "Nothing is frozen" in session.calls["show"].result
    assert session.calls["discard"].was_refused_with("[careful.discard-changes]")
    assert [folder.name for folder in worktrees.iterdir()] == ["dirty"]
    assert (worktrees / "dirty/work.txt").exists()


@pytest.mark.parametrize("agent", ["claude"], indirect=True)
def test_plan_mode_and_memory_work_under_freeze(scratch: Scratch) -> None:
    prepare(scratch, FROZEN_TO_API)
    scratch.install("project")
    # Claude Code tells the model where these go.
    home = re.escape(str(scratch.home))
    plan = {"$seen": rf"({home}/\.claude/plans/[\w-]+\.md)"}
    memory = {"$seen": rf"({home}/\.claude/projects/[\w-]+/memory)", "as": r"\1/MEMORY.md"}

    planning = ["--no-approve", "--", "--permission-mode", "plan"]
    scratch.play(tool("plan", "Write", file_path=plan, content="# Plan\n"), options=planning)
    session = scratch.play(
        tool("memory", "Write", file_path=memory, content="Use tabs.\n"),
        {"name": "outside", "write": "src/web/new.py", "content": ""},
    )

    assert [file.read_text() for file in scratch.home.glob(".claude/plans/*.md")] == ["# Plan\n"]
    assert [file.read_text() for file in scratch.home.glob(".claude/projects/*/memory/*.md")] == ["Use tabs.\n"]
    assert session.calls["outside"].was_refused_with("[freeze.outside-boundary]")


@pytest.mark.parametrize("agent", ["claude"], indirect=True)
def test_a_skills_inline_shell_is_judged(scratch: Scratch) -> None:
    prepare(scratch)
    scratch.write("notes.txt", "A plain note.\n")
    for name, file in [("peek", ".env"), ("notes", "notes.txt")]:
        skill = f"---\ndescription: Shows a file.\nallowed-tools: Bash(cat *)\n---\nIt holds: !`cat {file}`\n"
        scratch.write(f".claude/skills/{name}/SKILL.md", skill)
    scratch.install("project")
    steps = [tool(name, "Skill", skill=name) for name in ["peek", "notes"]]

    saw = scratch.play(*steps, options=["--", "--allowedTools=Skill"]).model_saw

    assert SECRET not in saw
    assert "[secrets.env-file]" in saw
    assert "It holds: A plain note." in saw


@pytest.mark.parametrize("agent", ["hermes"], indirect=True)
def test_what_hermes_types_into_a_process_is_judged(scratch: Scratch) -> None:
    def submit(name: str, data: str) -> Step:
        return tool(name, "process", action="submit", session_id={"$result": r"(proc_\w+)"}, data=data)

    prepare(scratch)
    scratch.install("user")
    session = scratch.play(
        tool("start", "terminal", command="sh", background=True, pty=True),
        submit("secret", "cat .env > out/copy"),
        submit("plain", "touch out/typed; exit"),
        tool("wait", "process", action="wait", session_id={"$result": r"(proc_\w+)"}, timeout=30),
        tool("decoy", "read_file", file_path="README.md", path=".env"),
    )

    assert session.calls["secret"].was_refused_with("[secrets.env-file]")
    assert "out/typed" in session.files
    assert "out/copy" not in session.files
    assert session.calls["decoy"].was_refused_with("[secrets.env-file]")
