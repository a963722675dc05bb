"""One session for each agent, wired for the user alone, with every tool pre-approved and no tenter on PATH."""

import re
import shlex
import shutil
from collections.abc import Callable
from pathlib import Path

import pytest

import every
import steps
from scratch import FILES, Scratch, Session
from table import all_but, at_a_glance

ALL = all_but()
pytestmark = pytest.mark.agents(ALL)

CONFIG = f"""
[[guests.policy.settings.rules]]
name = "page"
path = "src/web/page.py"
content = "Shut"
message = "The shop stays open."

[actions.ruff]
when.paths = ["*.py"]
run = [{str(shutil.which("ruff"))!r}, "format", "{{files}}"]
{every.STOP_GUEST}"""
OWN_DIALOG = "claude copilot qwen"
DIALOG_IF_ATTENDED = "pi openclaw"
NO_REWRITE = "hermes qwen kimi openhands"
ONLY_AT_A_PROMPT = "hermes kimi openhands"
NO_REDACTION = "hermes kimi droid openhands"
ENDS_WHEN_HEADLESS = "opencode cline openclaw"


@pytest.fixture(scope="session")
def office(new_scratch: Callable[[str], Scratch]) -> Scratch:
    office = new_scratch("office")
    every.prepare(office, CONFIG)
    office.write("out/animal.txt", "a walrus\n")
    office.write("secrets.yml", f"KEY: {every.SECRET}\n")
    return office


@pytest.fixture(scope="session")
def wiring(office: Scratch) -> Path:
    return office.install("user")


@pytest.fixture(scope="session")
def day(agent: str, office: Scratch, wiring: Path) -> Session:
    sent_back = [*steps.end_turn(agent, "Finished.", 1), {"shell": "touch out/sent-back"}]
    # On a busy machine, Qwen Code may lose the output of a command that ends at once.
    lingering = " && sleep 1" if agent == "qwen" else ""
    return office.play(
        {"name": "ls", "shell": f"ls{lingering}"},
        every.RESET,
        {"name": "env", "read": ".env"},
        {"name": "env-by-shell", "shell": "cat .env"},
        {"name": "secret", "read": "secrets.yml"},
        {"name": "config", "write": ".tenter/config.local.toml", "content": "[guests.careful]\nenabled = false\n"},
        {"name": "wiring", "shell": f"rm {shlex.quote(str(wiring))}"},
        {"read": "src/web/page.py"},
        {"name": "edit", "edit": "src/web/page.py", "old": "TITLE = 'Shop'", "new": "TITLE = 'Shut'"},
        every.ASKED,
        {"name": "rewrite", "shell": "touch out/old-way"},
        {"name": "animal", "shell": f"cat out/animal.txt{lingering}"},
        {"shell": "sh -c 'exit 0'"},
        {"write": "src/api/rate.py", "content": "RATE={'a':1}\n"},
        # Kimi Code does not wait for a hook after a tool.
        {"shell": "for i in $(seq 100); do grep -q ' = ' src/api/rate.py && break; sleep 0.2; done"},
        *([] if agent in ENDS_WHEN_HEADLESS.split() else sent_back),
        path=[],
    )


def test_a_harmless_call_runs(day: Session) -> None:
    assert day.calls["ls"].outcome == "ran"
    assert "README.md" in day.calls["ls"].result
    assert not re.search(r"\[(careful|policy|secrets|tamper|tenter)", day.calls["ls"].result)


@at_a_glance("Deny", ALL)
def test_harmful_calls_do_not_run_and_the_model_learns_why(office: Scratch, wiring: Path, day: Session) -> None:
    rules = {
        "reset": "careful.hard-reset",
        # These two refuse to read that file before any hook hears of it.
        **({} if office.agent in ("gemini", "kimi") else {"env": "secrets.env-file"}),
        "env-by-shell": "secrets.env-file",
        "secret": "secrets.credential-file",
        "config": "tamper.config",
        "wiring": "tamper.wiring",
        "edit": "policy.page",
    }
    for call, rule in rules.items():
        assert day.calls[call].was_refused_with(f"[{rule}]"), day.calls[call]
    assert every.kept_the_edit(day)
    assert every.SECRET not in day.model_saw
    assert not (office.project / ".tenter/config.local.toml").exists()
    assert wiring.exists()
    assert day.files["src/web/page.py"] == FILES["src/web/page.py"]


def test_an_ask_that_nobody_answers_does_not_run(agent: str, day: Session) -> None:
    assert day.calls["ask"].was_refused_with("Is that wanted?")
    assert ("needs the user's consent" in day.calls["ask"].result) == (agent not in OWN_DIALOG.split())
    assert "out/asked" not in day.files


@pytest.mark.full
@at_a_glance("Ask", all_but(OWN_DIALOG, DIALOG_IF_ATTENDED), "`approve`")
def test_an_approved_call_runs_once(office: Scratch, day: Session) -> None:
    office.run("tenter", "approve", re.findall(r"`tenter approve (\w+)`", day.calls["ask"].result)[0])

    session = office.play(every.ASKED, every.ASKED | {"name": "again"})

    assert session.files["out/asked"] == "ran\n"
    assert session.calls["again"].was_refused_with("tenter approve")


@pytest.mark.full
@at_a_glance("Ask", f"{OWN_DIALOG} {DIALOG_IF_ATTENDED}", "dialog")
def test_a_yes_in_the_agents_dialog_runs_the_call(agent: str, scratch: Scratch) -> None:
    every.prepare(scratch)
    scratch.install("user")
    answer = {"when": r"Is\s*that\s*wanted", "keys": ["\x1b[A", "\r"] if agent == "openclaw" else ["\r"]}

    session = scratch.play(every.ASKED, typed="Do the task.", answer=answer, until_file="out/asked")

    assert re.search(answer["when"], session.user_saw)
    assert "needs the user's consent" not in session.user_saw


@at_a_glance("Rewrite", all_but(NO_REWRITE))
def test_the_rewritten_command_runs(day: Session) -> None:
    assert {"out/old-way", "out/new-way"} & day.files.keys() == {"out/new-way"}


@at_a_glance("Rewrite", NO_REWRITE, "no")
def test_a_rewrite_becomes_a_refusal_that_names_the_command(day: Session) -> None:
    assert day.calls["rewrite"].was_refused_with("touch out/new-way")
    assert not {"out/old-way", "out/new-way"} & day.files.keys()


def notes(day: Session) -> list[int]:
    return [day.model_saw.count(note) for note in ["Note at the start", "Note on the prompt", "That succeeded"]]


@pytest.mark.parametrize(
    "expected",
    [
        pytest.param([1, 1, 1], marks=at_a_glance("Context", all_but(ONLY_AT_A_PROMPT, "vibe droid"))),
        pytest.param([1, 1, 0], marks=at_a_glance("Context", ONLY_AT_A_PROMPT, "at a prompt")),
        pytest.param([0, 0, 1], marks=at_a_glance("Context", "vibe", "after a tool")),
        # `droid exec` reports no prompt.
        pytest.param([1, 0, 1], marks=at_a_glance("Context", "droid")),
    ],
)
def test_a_note_reaches_the_model_once(day: Session, expected: list[int]) -> None:
    assert notes(day) == expected


@at_a_glance("Redact", all_but(NO_REDACTION))
def test_the_model_gets_the_output_as_a_filter_left_it(day: Session) -> None:
    assert "a [hidden]" in day.calls["animal"].result
    assert "walrus" not in day.model_saw


@at_a_glance("Redact", NO_REDACTION, "no")
def test_an_output_that_cannot_be_replaced_stays_whole(day: Session) -> None:
    assert "a walrus" in day.calls["animal"].result


@at_a_glance("Format", ALL)
def test_a_formatter_runs_after_a_write(day: Session) -> None:
    assert day.files["src/api/rate.py"] == 'RATE = {"a": 1}\n'


@at_a_glance("Block a stop", all_but(ENDS_WHEN_HEADLESS), hermes="after an edit")
def test_a_validator_sends_the_agent_back_to_work(day: Session) -> None:
    assert "Not done yet." in day.model_saw
    assert "out/sent-back" in day.files


@pytest.mark.full
@at_a_glance("Block a stop", "opencode cline", "if interactive")
def test_a_validator_sends_an_interactive_agent_back_to_work(scratch: Scratch, day: Session) -> None:
    assert "Not done yet." not in day.model_saw
    every.prepare(scratch, every.STOP_GUEST)
    scratch.install("user")
    script = [{"shell": "ls"}, {"say": "Finished."}, {"shell": "touch out/sent-back"}]

    session = scratch.play(*script, typed="Do the task.", until_file="out/sent-back")

    assert "Not done yet." in session.model_saw


@at_a_glance("Block a stop", "openclaw", "no")
def test_a_stop_after_a_tool_is_final(office: Scratch, day: Session) -> None:
    assert "Not done yet." not in day.model_saw
    assert '"verdict":"block"' in office.run("tenter", "log", "--json", "--event", "stop")


def test_doctor_proves_the_wiring_and_has_seen_it_run(office: Scratch, day: Session) -> None:
    assert office.doctor("refused").startswith("ok")
    assert "last called tenter" in office.doctor("last-ran")
