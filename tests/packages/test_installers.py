"""The shell installer, and the PowerShell one as far as PowerShell for Linux can run it."""

import os
from pathlib import Path

import pytest

from account import DIST, Account, binary_of, is_same, one
from registry import serving

pytest_plugins = ["setups"]
WINDOWS = "x86_64-pc-windows-gnu"


def by_shell(account: Account, status: int = 0) -> str:
    return account.run("sh", DIST / "install.sh", status=status)


def by_powershell(account: Account, status: int = 0) -> str:
    account.variables |= {"OS": "Windows_NT", "SCRIPT": str(DIST / "install.ps1")}
    account.variables |= {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}
    command = 'try { Get-Content -Raw $env:SCRIPT | Invoke-Expression } catch { "$_"; exit 1 }'
    return account.run(os.environ["TENTER_PWSH"], "-NoProfile", "-Command", command, status=status)


INSTALLERS = pytest.mark.parametrize(
    ("install", "target", "program"),
    [(by_shell, "x86_64-unknown-linux-gnu", "tenter"), (by_powershell, WINDOWS, "tenter.exe")],
    ids=["shell", "powershell"],
)


@INSTALLERS
def test_it_replaces_one_file_and_names_the_folder_for_path(account: Account, install, target: str, program: str):
    account.offer("curl")
    folder = account.project / "-my [$tools]"
    account.variables["TENTER_INSTALL_DIR"] = folder.name
    with serving(DIST) as address:
        account.variables["TENTER_DOWNLOAD_URL"] = f"{address}/"
        assert f"Put {folder} at the start of" in install(account)
        (folder / program).write_text("earlier")
        install(account)
    assert os.listdir(folder) == [program] and is_same((folder / program).read_bytes(), binary_of(target))


@INSTALLERS
def test_a_wrong_or_missing_download_changes_nothing(account: Account, install, target: str, program: str):
    account.offer("curl")
    account.bin.mkdir(parents=True)
    (account.bin / program).write_text("earlier")
    offered = account.home / "offered"
    offered.mkdir()
    archive = one(f"*-{target}.*.sha256").with_suffix("")
    with serving(offered) as account.variables["TENTER_DOWNLOAD_URL"]:
        assert "404" in install(account, status=1)
        (offered / archive.name).write_bytes(archive.read_bytes() + b"\0")
        assert "wrong checksum" in install(account, status=1)
    assert os.listdir(account.bin) == [program] and (account.bin / program).read_text() == "earlier"


def test_the_shell_installer_needs_an_address(account: Account, earlier: Path):
    assert "set TENTER_DOWNLOAD_URL" in account.run("sh", earlier / "install.sh", status=1)


@pytest.mark.parametrize(
    ("machine", "said"),
    [
        ("Darwin arm64", "-aarch64-apple-darwin.tar.gz"),
        ("Linux aarch64", "-aarch64-unknown-linux-musl.tar.gz"),
        ("Darwin x86_64", "no tenter for Darwin x86_64"),
        ("MINGW64_NT-10.0 x86_64", "use install.ps1"),
    ],
)
def test_the_shell_installer_chooses_by_the_machine(account: Account, earlier: Path, machine: str, said: str):
    (account.tools / "uname").unlink()
    (account.tools / "uname").write_text(f"#!/bin/sh\necho {machine}\n")
    (account.tools / "uname").chmod(0o755)
    # That release has only the archive for x86-64 Linux.
    account.variables["TENTER_DOWNLOAD_URL"] = earlier.as_uri()
    assert said in account.run("sh", earlier / "install.sh", status=1)
