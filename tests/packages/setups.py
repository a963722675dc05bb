"""The fixtures of these tests. It is no `conftest.py`, since mypy takes only one file of a name."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import pytest

from account import CHECKOUT, LINUX, Account, binary_of


@pytest.fixture
def account(tmp_path: Path) -> Iterator[Account]:
    yield Account(tmp_path)
    # Each holds several copies of the binary.
    shutil.rmtree(tmp_path)


@pytest.fixture(scope="session")
def binary() -> bytes:
    return binary_of(LINUX)


@pytest.fixture(scope="session")
def earlier(tmp_path_factory: pytest.TempPathFactory, binary: bytes) -> Path:
    """A release 0.0.1, whose binary is today's with some bytes more. Its installers know no address."""
    folder = tmp_path_factory.mktemp("earlier")
    (folder / "binary").write_bytes(binary + b"earlier")
    (folder / "native").write_text("#!/bin/sh\necho tenter 0.0.1\n")
    (folder / "native").chmod(0o755)
    options = ["--native", folder / "native", "--binary", LINUX, folder / "binary", folder / "dist"]
    variables = os.environ | {"TENTER_DOWNLOAD_URL": ""}
    subprocess.run([sys.executable, CHECKOUT / "packaging/pack.py", *map(str, options)], env=variables, check=True)
    return folder / "dist"
