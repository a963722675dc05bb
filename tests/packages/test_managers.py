"""Installing, running once and upgrading, with the real package managers."""

import shutil
from collections.abc import Callable
from pathlib import Path

import pytest

from account import DIST, LINUX, Account, binary_of, one
from registry import serving

pytest_plugins = ["setups"]
WHEEL = "*manylinux*x86_64.whl"
WIRE = ["install", "--harness", "claude"]


def by_uv(account: Account, folder: Path) -> None:
    account.run("uv", "tool", "install", "--upgrade", "--no-index", "--find-links", folder, "tenter")


def by_npm(account: Account, folder: Path) -> None:
    tarballs = [one("tenter-[0-9]*.tgz", folder), one("tenter-linux-x64-*.tgz", folder)]
    account.run("npm", "install", "--global", "--offline", *tarballs)


def by_script(account: Account, folder: Path) -> None:
    with serving(folder) as account.variables["TENTER_DOWNLOAD_URL"]:
        account.run("sh", given=(folder / "install.sh").read_text())


def like_homebrew(account: Account, folder: Path) -> None:
    """Each version has a folder of its own, the link moves, and the older folder goes."""
    cellar = account.bin.parent / "Cellar"
    shutil.rmtree(cellar, ignore_errors=True)
    file = cellar / "tenter" / one(WHEEL, folder).name.split("-")[1] / "bin/tenter"
    file.parent.mkdir(parents=True)
    file.write_bytes(binary_of(LINUX, folder))
    file.chmod(0o755)
    account.bin.mkdir(exist_ok=True)
    (account.bin / "tenter").unlink(missing_ok=True)
    (account.bin / "tenter").symlink_to(file)


WAYS = [(by_uv, ["uv"]), (by_npm, ["npm", "node"]), (by_script, ["curl"]), (by_script, ["wget"])]
Install = Callable[[Account, Path], None]


@pytest.mark.parametrize(("install", "tools"), WAYS)
def test_the_binary_itself_is_on_path_and_guards(account: Account, binary: bytes, install: Install, tools: list[str]):
    account.offer(*tools)
    install(account, DIST)
    assert account.has_on_path(binary)
    for tool in tools:
        (account.tools / tool).unlink()
    account.run("tenter", "init")
    assert "will not last" not in account.run("tenter", *WIRE)
    account.assert_guarded()
    account.run("tenter", "doctor")


@pytest.mark.parametrize(("install", "tools"), [*WAYS[:3], (like_homebrew, [])])
def test_an_upgrade_keeps_wiring_trust_and_state_and_compiles_nothing(
    account: Account, binary: bytes, earlier: Path, install: Install, tools: list[str]
):
    account.offer(*tools)
    install(account, earlier)
    assert not account.has_on_path(binary)
    account.run("tenter", "init")
    (account.project / ".tenter/config.toml").write_text("[guests.careful]\noverride.force-push = 'pass'\n")
    assert "force-push" in account.run("tenter", "check", "git push --force origin main", status=1)
    for command in (["trust", "--yes"], WIRE, [*WIRE, "--scope", "user"], ["run", "freeze", "src"]):
        account.run("tenter", *command)

    install(account, DIST)
    assert account.has_on_path(binary)
    # Other guests or another wasmtime would find nothing of use there.
    shutil.rmtree(account.cache)
    for scope in ("user", "project"):
        account.assert_guarded(scope)
        assert account.answer("git push --force origin main", scope).strip() == "{}"
        assert "[freeze.outside-boundary]" in account.answer("touch elsewhere", scope)
    account.assert_compiled_nothing(binary)
    assert "already wired" in account.run("tenter", *WIRE, "--scope", "user")


@pytest.mark.parametrize("runner", ["npx --yes", "pnpm dlx", "bun x", "uvx"])
def test_run_once_it_leaves_a_binary_that_lasts(account: Account, binary: bytes, runner: str):
    account.offer("npx", "node", "pnpm", "bun", "uvx", "uv")
    # Otherwise npx would take the copy for one of npm's own, and run that.
    account.variables["npm_config_prefix"] = str(account.home / "npm")
    (account.home / "npm/lib").mkdir(parents=True)
    with serving(DIST) as address:
        account.use_registry(address)
        once = ["uvx", "--from", one(WHEEL), "tenter"] if runner == "uvx" else [*runner.split(), "tenter"]
        assert f"{account.bin}/tenter is now a copy" in account.run(*once, *WIRE, "--scope", "user")
        assert "start of PATH" not in account.run(*once, *WIRE)
        usual, account.variables["PATH"] = account.variables["PATH"], str(account.tools)
        assert f"Put {account.bin} at the start of PATH" in account.run(*once, *WIRE)
    for cache in [
        *(account.home / it for it in (".npm", ".cache", ".bun", ".local/share")),
        account.variables["TMPDIR"],
    ]:
        shutil.rmtree(cache, ignore_errors=True)
    account.assert_guarded("user")
    account.variables["PATH"] = usual
    account.assert_guarded("project")
    assert account.has_on_path(binary)


@pytest.mark.parametrize("command", ["npm install", "npm install --ignore-scripts", "bun add"])
def test_a_link_leads_to_the_binary_from_the_second_call_at_the_latest(account: Account, binary: bytes, command: str):
    account.offer("npm", "node", "bun")
    account.variables["BUN_INSTALL"] = str(account.bin.parent)
    with serving(DIST) as address:
        account.use_registry(address)
        account.run(*command.split(), "--global", "tenter")
    assert account.has_on_path(binary) == (command == "npm install")
    assert "will not last" not in account.run("tenter", *WIRE, "--scope", "user")
    assert account.has_on_path(binary)
    (account.tools / "node").unlink()
    account.assert_guarded("user")


def test_a_script_that_starts_node_is_named_and_user_wiring_goes_round_it(account: Account):
    account.offer("pnpm", "node")
    own = account.home / "pnpm"
    usual = account.variables["PATH"]
    account.variables |= {"PNPM_HOME": str(own), "PATH": f"{own}:{own}/bin:{usual}"}
    with serving(DIST) as address:
        account.use_registry(address)
        account.run("pnpm", "add", "--global", "tenter")
    account.run("tenter", *WIRE, "--scope", "user")
    assert "starts Node" in account.run("tenter", *WIRE)
    assert "starts Node" in account.run("tenter", "doctor", status=1)
    (account.tools / "node").unlink()
    account.assert_guarded("user")
    account.variables["PATH"] = usual
    account.run("tenter", "doctor")


def test_without_its_binary_the_launcher_says_what_is_missing(account: Account):
    account.offer("npm", "node")
    account.run("npm", "install", "--global", "--offline", one("tenter-[0-9]*.tgz"))
    assert "tenter-linux-x64 is missing" in account.run("tenter", "--version", status=2)
