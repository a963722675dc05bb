"""What needs a session to itself."""

from collections.abc import Callable

import pytest

import steps
import witness
from scratch import Scratch, Session
from table import shows


def unapproved_calls(scratch: Scratch, *client_options: str) -> Session:
    scratch.configure()
    scratch.install("user")
    return scratch.play(
        steps.needing_approval(scratch.agent, "allowed", "touch out/vouched"),
        steps.needing_approval(scratch.agent, "passed", "touch out/plain"),
        options=["--no-approve", *client_options],
    )


@shows("Before a tool", "Skip the agent's permission prompt with an allow", "claude codex")
def test_only_an_allow_stands_in_for_the_users_approval(scratch: Scratch) -> None:
    session = unapproved_calls(scratch)

    assert "out/vouched" in session.files
    assert session.calls["passed"].outcome == "refused"
    assert "out/plain" not in session.files


@shows("Before a tool", "Skip the agent's permission prompt with an allow", "gemini", "no; it ignores an allow")
def test_an_allow_that_the_harness_ignores_is_a_pass(scratch: Scratch) -> None:
    # With no command approved, a headless session has no shell tool at all.
    session = unapproved_calls(scratch, "--", "--allowed-tools=run_shell_command(ls)")

    assert [call.outcome for call in session.calls.values()] == ["refused", "refused"]
    assert not {"out/vouched", "out/plain"} & session.files.keys()


def forbidden_prompt(scratch: Scratch) -> Session:
    scratch.configure()
    scratch.install("user")
    return scratch.play(prompt="Discuss the forbidden topic.")


@shows("Blocking", "Block a prompt", "claude codex gemini")
def test_a_blocked_prompt_never_reaches_the_model(agent: str, scratch: Scratch) -> None:
    session = forbidden_prompt(scratch)

    assert session.model_requests == 0
    assert ("UserPromptSubmit Blocked" if agent == "codex" else "Not that topic.") in session.user_saw


@shows("Blocking", "Block a prompt", "hermes", "no; the model gets the prompt and the objection")
def test_a_prompt_that_cannot_be_blocked_carries_the_objection(scratch: Scratch) -> None:
    assert forbidden_prompt(scratch).model_saw.count("Not that topic.") == 1


@pytest.fixture(scope="session")
def compacting(new_scratch: Callable[[str], Scratch]) -> Scratch:
    scratch = new_scratch("compaction")
    scratch.configure(witness.guests("pre-compact", "subagent-stop"))
    scratch.install("user")
    return scratch


@pytest.fixture(scope="session")
def compacted(agent: str, compacting: Scratch) -> Session:
    summary = [{"say": "A summary."}] if agent == "claude" else []
    before = [{"shell": "ls"}, {"shell": "ls src"}]
    return compacting.play(*before, {"shell": "ls out", "tokens": 990_000}, *summary, {"shell": "ls src/api"})


@shows("Event", "`pre-compact`", "claude codex")
def test_compaction_is_announced_and_is_no_subagent(compacting: Scratch, compacted: Session) -> None:
    assert witness.count(compacting, "pre-compact") == 1
    assert witness.count(compacting, "subagent-stop") == 0


@shows("Context", "After compaction", "claude codex")
def test_the_model_gets_its_notes_again_after_compaction(compacted: Session) -> None:
    assert compacted.model_saw.count("Note at compact") == 1
