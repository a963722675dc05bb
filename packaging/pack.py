"""Packs built binaries for release. `cargo xtask dist` builds them and runs this."""

import argparse
import os
import re
import subprocess
import sys
from pathlib import Path

import bill
import formats
import installers
from licences import notices
from release import Release, output
from targets import TARGETS, Target

# Nothing in it needs quoting in a shell, in PowerShell or in Ruby.
ADDRESS = re.compile(r"(https?|file)://[A-Za-z0-9._~:/%+-]+")


def checksum_line(file: Path) -> str:
    return f"{installers.checksum(file)}  {file.name}\n"


def pack(release: Release, native: Path, binaries: dict[Target, Path]) -> None:
    release.folder.mkdir(parents=True, exist_ok=True)
    manual, archives, files = formats.manual(native), {}, []
    for target, path in binaries.items():
        binary, licences = path.read_bytes(), notices(release, target)
        archives[target] = formats.archive(release, target, binary, manual | licences)
        files += [archives[target], formats.wheel(release, target, binary, licences)]
        files += [formats.npm_binary(release, target, binary, licences), bill.write(release, target, binary)]
    files += [formats.npm_launcher(release, list(binaries)), *installers.write_all(release, archives)]

    for archive in archives.values():
        files.append(Path(f"{archive}.sha256"))
        files[-1].write_text(checksum_line(archive))
    (release.folder / "SHA256SUMS").write_text("".join(map(checksum_line, sorted(files))))
    print(*sorted(files), sep="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--native", required=True, type=Path, help="a tenter that runs here, and prints the man page")
    parser.add_argument("--binary", required=True, action="append", nargs=2, metavar=("TARGET", "FILE"))
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    address = os.environ.get("TENTER_DOWNLOAD_URL", "").rstrip("/")
    if address and not ADDRESS.fullmatch(address):
        parser.error("TENTER_DOWNLOAD_URL must be a folder's URL, with no query and with special characters escaped")
    native = arguments.native.resolve()
    release = Release(output(native, "--version").split()[-1], arguments.folder.resolve(), address)
    pack(release, native, {TARGETS[triple]: Path(file) for triple, file in arguments.binary})


if __name__ == "__main__":
    try:
        main()
    except (OSError, ValueError, subprocess.CalledProcessError) as error:
        sys.exit(f"error: {error}")
