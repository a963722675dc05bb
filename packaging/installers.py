"""The two installers and the Homebrew formula. Each holds the checksums, so it trusts no server to state them."""

import hashlib
import re
from pathlib import Path

from release import CHECKOUT, LICENCE, SUMMARY, Release
from targets import Target

HOMEBREW_NAMES = {"linux": "linux", "darwin": "macos", "x64": "intel", "arm64": "arm"}


def checksum(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()


def write_all(release: Release, archives: dict[Target, Path]) -> list[Path]:
    values = {
        "VERSION": release.version,
        "ADDRESS": release.address,
        "SUMMARY": SUMMARY,
        "LICENCES": ", ".join(f'"{name}"' for name in LICENCE.split(" OR ")),
        "CHECKSUMS": "\n".join(f"{checksum(file)} {file.name}" for file in archives.values()),
        "DOWNLOADS": homebrew_downloads(release, archives),
    }
    files = [release.folder / name for name in ["install.sh", "install.ps1", "tenter.rb"]]
    for file in files:
        template = (CHECKOUT / "packaging" / file.name).read_text("utf-8")
        file.write_text(re.sub(r"@([A-Z]+)@", lambda found: values[found[1]], template), "utf-8")
    return files


def homebrew_downloads(release: Release, archives: dict[Target, Path]) -> str:
    """A formula can read no variable, so with no address it names the files where they lie."""
    address, lines = release.address or release.folder.as_uri(), []
    for system in ["darwin", "linux"]:
        lines.append(f"on_{HOMEBREW_NAMES[system]} do")
        for target in (target for target in archives if target.system == system):
            file = archives[target]
            lines.append(f"  on_{HOMEBREW_NAMES[target.processor]} do")
            lines += [f'    url "{address}/{file.name}"', f'    sha256 "{checksum(file)}"', "  end"]
        lines.append("end")
    return "\n  ".join(lines)
