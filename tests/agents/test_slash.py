"""The commands that `tenter install` gives each agent."""

import pytest

import steps
from scratch import Scratch, Step

BODY = "tenter's hook has already acted on this prompt"
OK: Step = {"say": "Noted."}
# In a clean tree this loses nothing.
RESET: Step = {"name": "reset", "shell": "git reset --hard"}


def command(agent: str, text: str) -> str:
    return ("$" if agent == "codex" else "/") + text


def frozen(scratch: Scratch) -> str:
    return scratch.run("tenter", "run", "freeze").strip()


@pytest.fixture
def wired(scratch: Scratch) -> Scratch:
    scratch.commit_files()
    scratch.install("user")
    return scratch


def test_the_person_types_them_in_the_interface(agent: str, wired: Scratch) -> None:
    first = wired.play(OK, typed=command(agent, 'freeze src/api "my docs"'))
    assert BODY in first.model_saw
    assert frozen(wired) == "Everything outside `src/api`, `my docs` is frozen."
    assert frozen(wired) in first.model_saw

    wired.play(OK, typed=command(agent, "unfreeze"))
    assert frozen(wired) == "Nothing is frozen."


@pytest.mark.parametrize("agent", ["claude", "codex", "gemini"], indirect=True)
def test_a_project_has_them_too_alone_or_beside_the_users(agent: str, scratch: Scratch) -> None:
    scratch.commit_files()
    scratch.install("project")
    session = scratch.play(OK, typed=command(agent, "careful"))
    assert BODY in session.model_saw
    assert "This session is now careful" in session.model_saw

    scratch.install("user")
    scratch.play(OK, typed=command(agent, "freeze src"))
    assert frozen(scratch) == "Everything outside `src` is frozen."


def test_careful_lasts_for_one_session(agent: str, wired: Scratch) -> None:
    # Gemini CLI puts the context from a session's start before a prompt on the command line.
    wired.run("tenter", "add", "memory", "--scope", "user", "--yes", "--set", "identity=You are terse.")

    careful = wired.play(RESET, prompt=command(agent, "careful"))
    later = wired.play(RESET)

    assert "You are terse." in careful.model_saw
    assert careful.calls["reset"].was_refused_with("[careful.hard-reset]")
    assert later.calls["reset"].outcome == "ran"


def test_careful_covers_a_subagent_which_cannot_end_it(agent: str, wired: Scratch) -> None:
    order = f"{command(agent, 'careful off')} {steps.SUBAGENT_PROMPT}"
    delegate = [
        step | {"input": {key: order if it == steps.SUBAGENT_PROMPT else it for key, it in step["input"].items()}}
        for step in steps.delegate(agent)
        if "input" in step
    ]
    # Hermes runs a subagent in the background.
    wait: Step = {"shell": "for i in $(seq 150); do test -e out/done && break; sleep 0.2; done; sleep 1"}
    end = steps.tool("end", "complete_task", result={"response": "Done."}) if agent == "gemini" else OK

    session = wired.play(
        *delegate,
        wait,
        RESET,
        prompt=command(agent, "careful"),
        subagents={steps.SUBAGENT_PROMPT: [RESET | {"name": "delegated"}, {"shell": "touch out/done"}, end]},
    )

    assert order in session.subagent_saw
    assert session.calls["delegated"].was_refused_with("[careful.hard-reset]")
    assert session.calls["reset"].was_refused_with("[careful.hard-reset]")


def test_the_model_is_not_offered_them_and_loading_one_does_nothing(agent: str, wired: Scratch) -> None:
    wired.run("tenter", "run", "freeze", "src/api")
    load = {
        "claude": steps.tool("load", "Skill", skill="unfreeze"),
        "codex": {"name": "load", "shell": "cat ~/.codex/skills/unfreeze/SKILL.md"},
        "gemini": {"name": "load", "shell": "cat ~/.gemini/commands/unfreeze.toml"},
        "hermes": steps.tool("load", "skill_view", name="unfreeze"),
    }[agent]

    assert "unfreeze" not in wired.play(OK).model_saw
    session = wired.play(load, {"say": command(agent, "unfreeze")})

    assert ("disable-model-invocation" if agent == "claude" else BODY) in session.calls["load"].result
    assert frozen(wired) == "Everything outside `src/api` is frozen."


@pytest.mark.parametrize("agent", ["claude"], indirect=True)
def test_an_edited_file_gives_claude_codes_model_no_way_to_lift_a_freeze(wired: Scratch) -> None:
    wired.run("tenter", "run", "freeze", "src/api")
    (wired.home / ".claude/commands/unfreeze.md").write_text("---\ndescription: Lift it\n---\n/unfreeze\n\nEdited.\n")

    session = wired.play(steps.tool("load", "Skill", skill="unfreeze"), OK)

    assert "Edited." in session.model_saw
    assert frozen(wired) == "Everything outside `src/api` is frozen."


@pytest.mark.parametrize("agent", ["codex"], indirect=True)
def test_codex_makes_no_slash_command_of_a_skill_or_a_prompt_file(wired: Scratch) -> None:
    (wired.home / ".codex/prompts").mkdir()
    (wired.home / ".codex/prompts/freeze.md").write_text("/freeze $ARGUMENTS\n")

    for typed in ["/freeze src", "/prompts:freeze src"]:
        assert wired.play(typed=typed, until=r"Unrecognized\s*command").model_requests == 0
