"""What all the packages of one release share."""

import subprocess
import tomllib
from dataclasses import dataclass
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
SUMMARY: str = tomllib.loads((CHECKOUT / "host/Cargo.toml").read_text("utf-8"))["package"]["description"]
LICENCE: str = tomllib.loads((CHECKOUT / "Cargo.toml").read_text("utf-8"))["workspace"]["package"]["license"]


@dataclass(frozen=True)
class Release:
    version: str
    # Where the packages are written.
    folder: Path
    # Where they will be downloaded from, or "" if that is not known.
    address: str


def output(*command: str | Path) -> str:
    return subprocess.run(command, cwd=CHECKOUT, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def from_checkout(*paths: str) -> dict[str, bytes]:
    return {path: (CHECKOUT / path).read_bytes() for path in paths}
