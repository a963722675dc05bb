"""Packs a built tenter for release: `python3 .ci/archive.py BINARY FOLDER`, on the platform that it was built for."""

import hashlib
import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

CHECKOUT = Path(__file__).resolve().parent.parent
FROM_CHECKOUT = ["README.md", "SECURITY.md", "LICENSE-APACHE", "LICENSE-MIT"]
GENERATED = {
    "tenter.1": ["man"],
    "config.schema.json": ["schema"],
    "completions/tenter.bash": ["completions", "bash"],
    "completions/_tenter": ["completions", "zsh"],
    "completions/tenter.fish": ["completions", "fish"],
    "completions/tenter.elv": ["completions", "elvish"],
    "completions/tenter.ps1": ["completions", "powershell"],
}
NOTICE_NAME = re.compile(r"(un)?licen[cs]e|copying|copyright|notice", re.IGNORECASE)
PREAMBLE = """tenter and its standard guests are built from the crates below, unmodified. Some serve only the build.
Each one's source is the crate of that name and version in Cargo's default registry.
Where a crate ships no text of its licence, the standard terms apply, which are printed here for other crates, and the
copyright is its authors'.
"""


def output(*command: str | Path) -> str:
    return subprocess.run(command, cwd=CHECKOUT, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def dependencies(manifest: str, target: str) -> Iterator[dict[str, Any]]:
    options = ["--locked", "--format-version=1", f"--manifest-path={manifest}", f"--filter-platform={target}"]
    return (crate for crate in json.loads(output("cargo", "metadata", *options))["packages"] if crate["source"])


def notice_texts(crate: dict[str, Any]) -> set[str]:
    """At any depth, since a crate can bundle others' code, as ring does BoringSSL's."""
    folder = Path(crate["manifest_path"]).parent
    files = (file for file in folder.rglob("*") if file.is_file() and file.suffix != ".rs")
    return {
        file.read_text(encoding="utf-8", errors="replace").strip()
        for file in files
        if any(NOTICE_NAME.match(part.lstrip(".")) for part in file.relative_to(folder).parts)
    }


def crate_notices(target: str) -> str:
    """A list of the crates, then each distinct text once, under the crates that ship it."""
    found = [*dependencies("Cargo.toml", target), *dependencies("guests/Cargo.toml", "wasm32-unknown-unknown")]
    lines = [PREAMBLE]
    holders = defaultdict(list)
    for name, crate in sorted({f"{crate['name']} {crate['version']}": crate for crate in found}.items()):
        lines.append("; ".join(filter(None, [f"{name}: {crate['license']}", *crate["authors"], crate["repository"]])))
        for text in sorted(notice_texts(crate)):
            holders[text].append(name)
    lines += (f"\n{'=' * 80}\n{', '.join(names)}\n\n{text}" for text, names in holders.items())
    return "\n".join(lines) + "\n"


def write_licences(folder: Path, target: str) -> None:
    folder.mkdir()
    (folder / "crates.txt").write_bytes(crate_notices(target).encode())
    sysroot = Path(output("rustc", "--print", "sysroot").strip())
    shutil.copy(sysroot / "share/doc/rust/COPYRIGHT-library.html", folder / "rust-standard-library.html")
    if target.endswith("linux-gnu"):
        # glibc is linked statically. These are its notices on Debian and Ubuntu.
        shutil.copy("/usr/share/doc/libc6/copyright", folder / "glibc.txt")
        shutil.copy("/usr/share/common-licenses/LGPL-2.1", folder / "glibc-LGPL-2.1.txt")


def main(binary: Path, destination: Path) -> None:
    target = output("rustc", "--print", "host-tuple").strip()
    name = f"tenter-{output(binary, '--version').split()[-1]}-{target}"
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, name)
        (folder / "completions").mkdir(parents=True)
        shutil.copy(binary, folder / ("tenter.exe" if "windows" in target else "tenter"))
        for file in FROM_CHECKOUT:
            shutil.copy(CHECKOUT / file, folder)
        shutil.copytree(CHECKOUT / "docs", folder / "docs")
        for path, arguments in GENERATED.items():
            (folder / path).write_bytes(output(binary, *arguments).encode())
        write_licences(folder / "licences", target)
        kind = "zip" if "windows" in target else "gztar"
        archive = Path(shutil.make_archive(str(destination / name), kind, scratch, name))
    digest = hashlib.sha256(archive.read_bytes()).hexdigest()
    Path(f"{archive}.sha256").write_bytes(f"{digest}  {archive.name}\n".encode())


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve())
