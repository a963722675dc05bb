"""Under qemu, the arm64 binary answers as the x86-64 one does. The commands are never run."""

import json
import shutil
from pathlib import Path

import pytest

from account import CHECKOUT, LINUX, Account, binary_of

pytest_plugins = ["setups"]
ARM_LINUX = "aarch64-unknown-linux-musl"
# The emulator is many times slower than the limit allows for.
UNHURRIED = "".join(f"guests.{name}.limits.time-ms = 10000\n" for name in ["careful", "secrets", "tamper", "freeze"])
# qemu 7 never frees its record of the 4 GB of addresses that each guest's memory reserves, which is about 20 MB.
BATCH = 100


def corpus() -> list[tuple[str, object]]:
    """Each call's tool and input."""
    calls = []
    for file in sorted((CHECKOUT / "tests/corpus").glob("*.jsonl")):
        shell = "PowerShell" if "powershell" in file.name else "Bash"
        for case in map(json.loads, file.read_text().splitlines()):
            calls.append((shell, {"command": case["command"]}) if "command" in case else (case["tool"], case["input"]))
    assert len(calls) > 2000
    return calls


def both(account: Account, config: str) -> list[list[str | Path]]:
    account.offer("qemu-aarch64")
    (account.home / ".config/tenter").mkdir(parents=True)
    (account.home / ".config/tenter/config.toml").write_text(UNHURRIED + config)
    file = account.tools / "tenter"
    for target in (LINUX, ARM_LINUX):
        file.with_suffix(f".{target}").write_bytes(binary_of(target))
        file.with_suffix(f".{target}").chmod(0o755)
    return [[file.with_suffix(f".{LINUX}")], ["qemu-aarch64", "-cpu", "cortex-a72", file.with_suffix(f".{ARM_LINUX}")]]


def write_transcript(path: Path, calls: list[tuple[str, object]], cwd: Path):
    with path.open("w") as file:
        for number, (tool, given) in enumerate(calls):
            use = {"type": "tool_use", "id": str(number), "name": tool, "input": given}
            line = {"type": "assistant", "sessionId": "s", "cwd": str(cwd), "message": {"content": [use]}}
            print(json.dumps(line | {"timestamp": "2026-01-01T00:00:00.000Z"}), file=file)


@pytest.mark.parametrize("config", ["", "guests.freeze.settings.boundary = ['src/api']"], ids=["default", "frozen"])
def test_the_whole_corpus(account: Account, config: str):
    calls, transcript, tenters, flagged = corpus(), account.home / "transcript.jsonl", both(account, config), 0
    for start in range(0, len(calls), BATCH):
        batch = calls[start : start + BATCH]
        write_transcript(transcript, batch, account.project)
        printed = [account.run(*tenter, "replay", "--json", transcript) for tenter in tenters]
        native, emulated = (json.JSONDecoder().raw_decode(text)[0] for text in printed)
        assert native["events"] == native["changed"] + native["unchanged"] == len(batch)
        assert emulated == native
        flagged += native["changed"]
    print(f"{len(calls)} calls, of which {flagged} are flagged")
    assert 500 < flagged < len(calls) - 500


def test_a_sample_as_hooks_with_the_code_that_the_binary_carries(account: Account):
    payloads = [json.dumps(account.payload(*call)) for call in corpus()[::40]]
    answers = []
    for tenter in both(account, ""):
        for folder in (account.cache, account.home / ".local/state"):
            shutil.rmtree(folder, ignore_errors=True)
        answers.append([account.run(*tenter, "hook", given=payload) for payload in payloads])
    assert answers[1] == answers[0] and len(set(answers[0])) > 10
    account.assert_compiled_nothing(binary_of(ARM_LINUX))


def test_it_compiles_a_guest_of_the_users(account: Account):
    source = json.dumps(str(CHECKOUT / "tests/guests/built/guard-puppet.wasm"))
    table = f"[guests.own]\nsource = {source}\nlimits.time-ms = 10000\nsettings.guard.say = [{{ kind = 'ask' }}]\n"
    assert "[own.puppet]" in account.run(*both(account, table)[1], "check", "ls", status=1)
