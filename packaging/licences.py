"""The notices for everything that is linked into a binary."""

import json
import os
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from containers import Files
from release import Release, from_checkout, output
from targets import Target

NOTICE_NAME = re.compile(r"(un)?licen[cs]e|copying|copyright|notice", re.IGNORECASE)
PREAMBLE = """tenter and its standard guests are built from the crates below, unmodified. Some serve only the build.
Each one's source is the crate of that name and version in Cargo's default registry.
Where a crate ships no text of its licence, the standard terms apply, which are printed here for other crates, and the
copyright is its authors'.
"""
GLIBC_SOURCE = """This binary is linked statically with glibc {version}, under the LGPL.
glibc's source is the file glibc-source.tar {where}.
To link tenter with another glibc, build it from the source of tenter {tenter}, which is offered there too.
"""
# As Debian and Ubuntu install them.
SYSTEM_NOTICES = {
    "x86_64-unknown-linux-gnu": {
        "glibc.txt": "/usr/share/doc/libc6/copyright",
        "glibc-LGPL-2.1.txt": "/usr/share/common-licenses/LGPL-2.1",
    },
    "x86_64-pc-windows-gnu": {
        "mingw-w64.txt": "/usr/share/doc/mingw-w64-common/copyright",
        "gcc-runtime.txt": "/usr/share/doc/gcc-mingw-w64-base/copyright",
    },
}
# Zig supplies its own run-time routines, and for Linux the C library and the unwinder.
ZIG_NOTICES = {
    "aarch64-unknown-linux-musl": {
        "zig.txt": "LICENSE",
        "musl.txt": "lib/libc/musl/COPYRIGHT",
        "libunwind.txt": "lib/libunwind/LICENSE.TXT",
    },
    "aarch64-apple-darwin": {"zig.txt": "LICENSE"},
}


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


def rust_folder(is_native: bool) -> Path:
    cross = None if is_native else os.environ.get("TENTER_CROSS_RUST")
    return Path(cross or output("rustc", "--print", "sysroot").strip())


def glibc_version() -> str:
    return output("dpkg-query", "--show", "--showformat=${source:Version}", "libc6-dev")


def glibc_source(release: Release) -> str:
    where = f"at {release.address}" if release.address else "among the files of this release"
    return GLIBC_SOURCE.format(version=glibc_version(), where=where, tenter=release.version)


def notices(release: Release, target: Target) -> Files:
    is_glibc = target.triple.endswith("linux-gnu")
    paths = {"rust-standard-library.html": rust_folder(is_native=is_glibc) / "share/doc/rust/COPYRIGHT-library.html"}
    paths |= {name: Path(path) for name, path in SYSTEM_NOTICES.get(target.triple, {}).items()}
    for name, path in ZIG_NOTICES.get(target.triple, {}).items():
        paths[name] = Path(output("python3", "-c", "import ziglang; print(ziglang.__path__[0])").strip(), path)
    files = from_checkout("LICENSE-APACHE", "LICENSE-MIT")
    files["licences/crates.txt"] = crate_notices(target.triple).encode()
    files |= {f"licences/{name}": path.read_bytes() for name, path in paths.items()}
    if is_glibc:
        files["licences/glibc-source.txt"] = glibc_source(release).encode()
    return files
