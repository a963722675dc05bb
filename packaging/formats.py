"""The archive, the wheel and the npm packages."""

import base64
import hashlib
import json
from pathlib import Path

from containers import Files, under, write_tar, write_zip
from release import CHECKOUT, LICENCE, SUMMARY, Release, from_checkout, output
from targets import Target

GENERATED = {
    "tenter.1": ["man"],
    "config.schema.json": ["schema"],
    "completions/tenter.bash": ["completions", "bash"],
    "completions/_tenter": ["completions", "zsh"],
    "completions/tenter.fish": ["completions", "fish"],
    "completions/tenter.elv": ["completions", "elvish"],
    "completions/tenter.ps1": ["completions", "powershell"],
}


def manual(native: Path) -> Files:
    pages = sorted(file.relative_to(CHECKOUT).as_posix() for file in (CHECKOUT / "docs").rglob("*") if file.is_file())
    generated = {path: output(native, *arguments).encode() for path, arguments in GENERATED.items()}
    return from_checkout("README.md", "SECURITY.md", *pages) | generated


def archive(release: Release, target: Target, binary: bytes, others: Files) -> Path:
    name = f"tenter-{release.version}-{target.triple}"
    extension, write = ("zip", write_zip) if target.system == "win32" else ("tar.gz", write_tar)
    file = release.folder / f"{name}.{extension}"
    write(file, under(name, {target.program: binary} | others))
    return file


def wheel(release: Release, target: Target, binary: bytes, notices: Files) -> Path:
    """The binary is one of the wheel's scripts, which an installer puts on PATH as they are."""
    # Python writes 1.0.0-rc.1 as 1.0.0rc.1.
    version = release.version.replace("-", "")
    name, about = f"tenter-{version}", f"tenter-{version}.dist-info"
    metadata = ["Metadata-Version: 2.4", "Name: tenter", f"Version: {version}", f"Summary: {SUMMARY}"]
    metadata += [f"License-Expression: {LICENCE}", *(f"License-File: {path}" for path in notices)]
    metadata += ["Description-Content-Type: text/markdown", "", (CHECKOUT / "README.md").read_text("utf-8")]
    layout = ["Wheel-Version: 1.0", "Generator: tenter", "Root-Is-Purelib: false"]
    layout += [*(f"Tag: py3-none-{tag}" for tag in target.wheel_tags), ""]

    files = {f"{name}.data/scripts/{target.program}": binary} | under(f"{about}/licenses", notices)
    files |= under(about, {"METADATA": "\n".join(metadata).encode(), "WHEEL": "\n".join(layout).encode()})
    record = "".join(record_line(path, content) for path, content in files.items()) + f"{about}/RECORD,,\n"
    file = release.folder / f"{name}-py3-none-{'.'.join(target.wheel_tags)}.whl"
    write_zip(file, files | {f"{about}/RECORD": record.encode()})
    return file


def record_line(path: str, content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
    return f"{path},sha256={digest},{len(content)}\n"


def npm_binary(release: Release, target: Target, binary: bytes, notices: Files) -> Path:
    fields = {"os": [target.system], "cpu": [target.processor], "preferUnplugged": True}
    return npm_package(release, target.npm_name, fields, {target.program: binary} | notices)


def npm_launcher(release: Release, targets: list[Target]) -> Path:
    """The launcher's file ends in `.exe` on every system, since Windows needs that of the binary that replaces it."""
    fields: dict[str, object] = {
        "type": "commonjs",
        "bin": {"tenter": "bin/tenter.exe"},
        # npm runs this before it writes its scripts for Windows, so that they start the binary and not Node.
        "scripts": {"preinstall": "node preinstall.js"},
        "optionalDependencies": {target.npm_name: release.version for target in targets},
    }
    sources = {"bin/tenter.exe": "launcher.js", "binary.js": "binary.js", "preinstall.js": "preinstall.js"}
    files = {path: (CHECKOUT / "packaging/npm" / source).read_bytes() for path, source in sources.items()}
    return npm_package(release, "tenter", fields, files | from_checkout("README.md", "LICENSE-APACHE", "LICENSE-MIT"))


def npm_package(release: Release, name: str, fields: dict[str, object], files: Files) -> Path:
    manifest = {"name": name, "version": release.version, "description": SUMMARY, "license": LICENCE} | fields
    file = release.folder / f"{name}-{release.version}.tgz"
    write_tar(file, under("package", {"package.json": json.dumps(manifest, indent=2).encode()} | files))
    return file
