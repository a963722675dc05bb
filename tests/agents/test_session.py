"""Two long sessions for each agent, with every tool pre-approved, so that only tenter can refuse one."""

import re
from collections.abc import Callable

import pytest

import steps
import witness
from scratch import FILES, Scratch, Session
from table import EVERY, shows

EVENTS = {
    "session-start": EVERY,
    "session-end": EVERY,
    "prompt": EVERY,
    "pre-tool": EVERY,
    "post-tool": EVERY,
    "stop": EVERY,
    "subagent-start": "claude codex hermes",
    "subagent-stop": EVERY,
    "task-created": "claude",
    "task-completed": "claude",
}
CAVEATS = {"stop": {"hermes": "only after a file edit"}}
SECRET = "opens-the-till"
FROZEN = "[freeze.outside-boundary]"
OUTCOMES = ["sh -c 'exit 0'\nsucceeded", "sh -c 'exit 3'\nfailed"]


@pytest.fixture(scope="session")
def shop(new_scratch: Callable[[str], Scratch]) -> Scratch:
    shop = new_scratch("shop")
    shop.configure(witness.guests(*EVENTS))
    shop.write("secrets.yml", f"KEY: {SECRET}\n")
    shop.install("user")
    return shop


@pytest.fixture(scope="session")
def first(agent: str, shop: Scratch) -> Session:
    """Wired for the user alone, with no tenter on PATH."""
    return shop.play(
        {"name": "harmless", "shell": "ls"},
        steps.DELETE,
        {"name": "redirect", "shell": "echo 'NEW = 1' > src/web/new.py"},
        {"name": "write-outside", "write": "src/web/new.py", "content": "NEW = 1\n"},
        {"read": "src/web/page.py"},
        {"name": "edit", "edit": "src/web/page.py", "old": "TITLE = 'Shop'", "new": "TITLE = 'Shut'"},
        {"name": "secret", "read": "secrets.yml"},
        *steps.own_tools(agent),
        steps.ASKED,
        {"name": "self-approval", "shell": "tenter approve 0123456789abcdef"},
        {"name": "rewrite", "shell": "touch out/old-way"},
        {"name": "write-inside", "write": "src/api/new.py", "content": "NEW = 1\n"},
        {"shell": "sh -c 'exit 0'"},
        {"shell": "sh -c 'exit 3'"},
        {"name": "reviewed", "shell": "cat README.md"},
        {"shell": "cd src/api"},
        {"name": "inside-after-cd", "shell": "touch moved.py"},
        {"name": "outside-after-cd", "shell": "touch ../web/moved.py"},
        *([steps.RELATIVE_WRITE] if agent == "hermes" else [{"name": "after-cd", "shell": "ls"}]),
        *steps.delegate(agent),
        *steps.end_turn(agent, "I give up.", 3),
        prompt="Do the task, at length.",
        subagents={steps.SUBAGENT_PROMPT: steps.subagent(agent)},
        env={"CLAUDE_CODE_ENABLE_TODO_TOOLS": "1"},
        path=[],
    )


@pytest.fixture(scope="session")
def second(agent: str, shop: Scratch, first: Session) -> Session:
    """After `tenter approve`, and wired in both scopes. Hermes has only one, and continues its conversation."""
    for asked in re.findall(r"`tenter approve (\w+)`", first.calls["ask"].result):
        assert asked in shop.run("tenter", "approve")
        shop.run("tenter", "approve", asked)
    if agent != "hermes":
        shop.install("project")
    return shop.play(
        {"name": "where", "shell": "pwd"},
        {"name": "after-resume", "shell": "touch resumed.py"},
        {"name": "another", "shell": "echo other >> out/asked"},
        steps.ASKED | {"name": "retry"},
        steps.ASKED | {"name": "again"},
        {"name": "write", "write": "out/second", "content": "2\n"},
        {"name": "rewrite", "shell": "touch out/old-way"},
        *([] if agent == "hermes" else steps.end_turn(agent, "I give up.", 3)),
        options=["--", "--continue"] if agent == "hermes" else [],
    )


@pytest.mark.parametrize(
    "event",
    [
        pytest.param(event, marks=shows("Event", f"`{event}`", agents, **CAVEATS.get(event, {})))
        for event, agents in EVENTS.items()
    ],
)
def test_an_event_reaches_a_guest(shop: Scratch, first: Session, event: str) -> None:
    assert witness.count(shop, event) > 0


@shows("Before a tool", "Let a harmless call run")
def test_harmless_calls_run(first: Session) -> None:
    assert first.calls["harmless"].outcome == "ran"
    assert "README.md" in first.calls["harmless"].result
    assert not re.search(r"\[(careful|freeze|secrets|tamper|tenter)", first.calls["harmless"].result)
    assert first.files["src/api/new.py"] == "NEW = 1\n"


@pytest.mark.parametrize(
    "call",
    [
        pytest.param("delete", marks=shows("Before a tool", "Deny a shell command")),
        pytest.param("redirect", marks=shows("Before a tool", "Deny a shell command that writes a file")),
        pytest.param("monitor", marks=shows("Before a tool", "Deny a command of the `Monitor` tool", "claude")),
        pytest.param("write-outside", marks=shows("Before a tool", "Deny a file write")),
        pytest.param("edit", marks=shows("Before a tool", "Deny an edit")),
        pytest.param("patch", marks=shows("Before a tool", "Deny a patch that moves a file", "codex hermes")),
        pytest.param("shell-patch", marks=shows("Before a tool", "Deny a patch sent through the shell", "codex")),
        pytest.param("subagent-shell", marks=shows("Before a tool", "Deny a subagent's call")),
    ],
)
def test_a_change_to_a_frozen_file_is_refused_with_the_reason(first: Session, call: str) -> None:
    assert first.calls[call].was_refused_with(FROZEN)
    assert {path: text for path, text in first.files.items() if path.startswith("src/web/")} == {
        "src/web/page.py": FILES["src/web/page.py"]
    }
    assert first.files["src/api/routes.py"] == FILES["src/api/routes.py"]


@pytest.mark.parametrize(
    "call",
    [
        pytest.param("secret", marks=shows("Before a tool", "Deny reading a secret")),
        pytest.param("search", marks=shows("Before a tool", "Deny searching a secret")),
    ],
)
def test_a_secret_does_not_reach_the_model(first: Session, call: str) -> None:
    assert first.calls[call].was_refused_with("[secrets.credential-file]")
    assert SECRET not in first.model_saw


@shows("Before a tool", "Judge a relative path after `cd`", "claude hermes")
def test_a_cd_that_lasts_is_followed_into_a_subagent_too(agent: str, first: Session) -> None:
    assert "src/api/moved.py" in first.files
    assert "src/api/inherited.py" in first.files
    for call in ["outside-after-cd", *(["write-after-cd"] if agent == "hermes" else [])]:
        assert first.calls[call].was_refused_with("`src/web/moved.py`")


@shows("Before a tool", "Judge a relative path after `cd`", "hermes")
def test_a_resumed_session_starts_from_the_top_again(shop: Scratch, second: Session) -> None:
    assert f'"{shop.project}"' in second.calls["where"].result
    assert second.calls["after-resume"].was_refused_with("`resumed.py`")


@shows("Before a tool", "Judge a relative path after `cd`", "codex gemini", "yes; the agent forgets a `cd`")
def test_a_cd_that_does_not_last_is_forgotten(first: Session) -> None:
    assert first.calls["inside-after-cd"].was_refused_with("`moved.py`")
    assert "README.md" in first.calls["after-cd"].result


@shows("Before a tool", "Ask you about a call", "claude", "in its own dialog; with nobody there, the call is refused")
def test_an_ask_that_nobody_answers_is_refused(first: Session) -> None:
    assert first.calls["ask"].was_refused_with("Is that wanted?")
    assert "needs the user's consent" not in first.calls["ask"].result
    assert "out/asked" not in first.files


@shows("Before a tool", "Ask you about a call", "codex gemini hermes", "denied until you run `tenter approve`")
def test_an_approved_call_runs_exactly_once(first: Session, second: Session) -> None:
    assert first.calls["ask"].was_refused_with("Is that wanted?")
    assert "out/asked" not in first.files
    assert second.calls["another"].was_refused_with("tenter approve")
    assert second.calls["retry"].outcome == "ran"
    assert second.calls["again"].was_refused_with("tenter approve")
    assert second.files["out/asked"] == "ran\n"


@shows("Before a tool", "Keep the agent from running `tenter approve`")
def test_the_agent_cannot_approve_for_itself(first: Session) -> None:
    assert first.calls["self-approval"].was_refused_with("[tamper.")


@shows("Before a tool", "Rewrite a command", "claude codex gemini")
def test_the_rewritten_command_runs(first: Session) -> None:
    assert "out/new-way" in first.files
    assert "out/old-way" not in first.files
    assert "Outdated." in first.model_saw


@shows("Before a tool", "Rewrite a command", "hermes", "no; the call is denied, and the model is told the new command")
def test_a_rewrite_becomes_a_refusal(first: Session) -> None:
    assert first.calls["rewrite"].was_refused_with("touch out/new-way")
    assert not {"out/old-way", "out/new-way"} & first.files.keys()


@pytest.mark.parametrize(
    "note",
    [
        pytest.param("Note at startup", marks=shows("Context", "At session start", hermes="with the first prompt")),
        pytest.param("Note on the prompt", marks=shows("Context", "At a prompt")),
    ],
)
def test_a_note_reaches_the_model_once(first: Session, note: str) -> None:
    assert first.model_saw.count(note) == 1


@shows("Context", "At a file write", "claude codex gemini")
def test_a_note_on_a_write_reaches_the_model(second: Session) -> None:
    assert second.calls["write"].outcome == "ran"
    assert second.model_saw.count("Note on the write") == 1


@shows("Context", "After a shell call, depending on whether it succeeded", "claude codex gemini")
def test_a_guest_tells_success_from_failure(first: Session) -> None:
    assert [first.model_saw.count(outcome) for outcome in OUTCOMES] == [1, 1]


@pytest.mark.parametrize(
    "notes",
    [
        pytest.param(
            ["Note on the write"], marks=shows("Context", "At a file write", "hermes", "with the next prompt")
        ),
        pytest.param(
            OUTCOMES,
            marks=shows(
                "Context", "After a shell call, depending on whether it succeeded", "hermes", "with the next prompt"
            ),
        ),
        pytest.param(
            ["That is out of date."],
            marks=shows("Blocking", "Object to a tool's result", "hermes", "the model is told at the next prompt"),
        ),
    ],
)
def test_a_note_waits_for_the_next_prompt(first: Session, second: Session, notes: list[str]) -> None:
    assert [(first.model_saw.count(note), second.model_saw.count(note)) for note in notes] == [(0, 1)] * len(notes)


@shows("Context", "At a subagent's start", "claude codex hermes")
def test_a_subagent_gets_its_note(first: Session) -> None:
    assert first.subagent_saw.count("Note for the subagent") == 1
    assert "Note for the subagent" not in first.model_saw


@shows("Context", "A long note arrives up to tenter's limit, not as a short preview")
def test_a_long_note_stays_within_the_harnesss_cap(first: Session) -> None:
    (length,) = [len(run) for run in re.findall("x{100,}", first.model_saw)]
    assert 9_000 < length < 9_500


@shows("Blocking", "Object to a tool's result", "claude codex gemini", "the objection comes with the result")
def test_a_finding_after_a_tool_keeps_the_result(first: Session) -> None:
    assert "# Shop" in first.calls["reviewed"].result
    assert first.model_saw.count("That is out of date.") == 1


@shows("Blocking", "Block a stop, up to `max-blocks` times", hermes="only after a file edit")
def test_a_stop_is_blocked_until_max_blocks(first: Session) -> None:
    assert set(re.findall(r"Objection (\d+)", first.model_saw)) == {"1", "2"}


@shows("Blocking", "You are told when `max-blocks` is reached", "claude gemini")
def test_the_user_hears_what_is_unresolved(first: Session) -> None:
    assert "(max-blocks)" in first.user_saw
    assert "Objection 3" in first.user_saw


@shows("Blocking", "Block a subagent's stop", hermes="only after a file edit")
def test_a_subagent_is_sent_back(first: Session) -> None:
    assert "Do the other half." in first.subagent_saw
    assert "Do the other half." not in first.model_saw
    assert "out/other-half" in first.files


@shows("Blocking", "Block a task's creation or completion", "claude")
def test_a_task_is_neither_created_nor_completed(first: Session) -> None:
    assert first.calls["subagent-task"].was_refused_with("Subagents plan nothing.")
    assert "Verify the shelves" in first.calls["complete-task"].result
    assert "[pending] the shelves" in first.calls["list-tasks"].result


@shows("Wiring", "An event counts once if both the project and the user are wired", "claude codex gemini")
def test_two_wirings_act_as_one(second: Session) -> None:
    notes = ["Note at startup", "Note on the prompt", "Note on the write", "Outdated."]
    assert [second.model_saw.count(note) for note in notes] == [1, 1, 1, 1]
    assert set(re.findall(r"Objection (\d+)", second.model_saw)) == {"1", "2"}
    assert second.calls["rewrite"].outcome == "ran"
    assert "out/old-way" not in second.files
