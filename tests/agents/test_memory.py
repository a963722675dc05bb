"""The example `memory`, as the model meets it."""

import shutil

import pytest

import steps
from scratch import HERE, Scratch, Step

IDENTITY, FACT, STACK = "You maintain this project.", "Lasting decisions are kept", "python -m unittest"
STANDING, FOR_TESTS = "Run the project's tests before", "Never weaken or delete an assertion"
FLAKY, DEPENDENCIES, SHARED = "A retry or a longer sleep", "Check the licence", "what you could not check"
LEARNED = "Refunds are rounded down to whole cents."


@pytest.mark.parametrize("agent", ["claude", "codex", "hermes"], indirect=True)
def test_what_one_session_learns_is_recalled_in_the_next(agent: str, scratch: Scratch) -> None:
    scratch.commit_files()
    shutil.copytree(HERE.parents[1] / "examples/memory", scratch.project, dirs_exist_ok=True)
    scratch.install("user")
    scratch.run("tenter", "trust", "--yes")
    prompt = "How are refunds rounded?"

    # Codex and Hermes start a login shell, which sets its own PATH.
    first = scratch.play({"shell": f"'{scratch.tenter}' run memory add '{LEARNED}'"}, prompt=prompt)

    assert [text for text in [IDENTITY, FACT, STACK, STANDING] if text not in first.model_saw] == []
    assert [text for text in ["Recalled from", FOR_TESTS, SHARED] if text in first.model_saw] == []

    # Hermes runs a subagent in the background.
    wait: Step = {"shell": "for i in $(seq 150); do test -e out/done && break; sleep 0.2; done; sleep 1"}
    delegate = [*steps.delegate(agent)[:1], wait] if agent == "hermes" else steps.delegate(agent)
    second = scratch.play(
        {"shell": "echo '# refunds' >> test_shop.py"},
        *delegate,
        prompt=f"{prompt} That test is flaky.",
        subagents={steps.SUBAGENT_PROMPT: [{"shell": "touch out/done"}, {"say": "Done."}]},
    )

    [fact] = (scratch.project / ".tenter/memory/facts").iterdir()
    assert f"Recalled from .tenter/memory/facts/{fact.name}:\n- {LEARNED}" in second.model_saw
    assert FLAKY in second.model_saw
    assert DEPENDENCIES not in second.model_saw
    assert SHARED in second.subagent_saw
    assert STANDING in second.subagent_saw
    # Hermes takes context only with a prompt, so there the rule waits for the next one.
    assert agent == "hermes" or FOR_TESTS in second.model_saw
