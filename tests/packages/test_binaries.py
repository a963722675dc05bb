"""What each binary asks of its system, and that every package holds the same one."""

import hashlib
import re
import struct
import subprocess
import sys
import tarfile
import zipfile
from collections import defaultdict
from pathlib import Path

import pytest

from account import DIST, LINUX, binary_of, is_same, one

ARM_LINUX, MACOS, WINDOWS = "aarch64-unknown-linux-musl", "aarch64-apple-darwin", "x86_64-pc-windows-gnu"
LOAD_DYLIB, CODE_SIGNATURE, BUILD_VERSION = 0xC, 0x1D, 0x32
# Weak, re-exported and upward libraries, and a path on which to search for them.
OTHER_LIBRARY_COMMANDS = {0x80000018, 0x8000001F, 0x80000023, 0x8000001C}
WINDOWS_LIBRARY = re.compile(
    r"api-ms-win-.*|advapi32|bcrypt|bcryptprimitives|combase|crypt32|kernel32|msvcrt|ntdll|ole32|oleaut32|secur32"
    r"|shell32|user32|userenv|ws2_32"
)


def shown(tmp_path: Path, target: str, *command: str) -> str:
    (tmp_path / "binary").write_bytes(binary_of(target))
    return subprocess.run([*command, tmp_path / "binary"], check=True, capture_output=True, text=True).stdout


def load_commands(binary: bytes) -> dict[int, list[bytes]]:
    """The bodies of a Mach-O file's commands, by their kind."""
    magic, processor, _, _, count = struct.unpack_from("<5I", binary)
    assert (magic, processor) == (0xFEEDFACF, 0x0100000C)
    commands, at = defaultdict(list), 32
    for _ in range(count):
        kind, size = struct.unpack_from("<2I", binary, at)
        commands[kind].append(binary[at + 8 : at + size])
        at += size
    return commands


@pytest.mark.parametrize(("target", "processor"), [(LINUX, "X86-64"), (ARM_LINUX, "AArch64")])
def test_a_linux_binary_is_static(tmp_path: Path, target: str, processor: str):
    headers = shown(tmp_path, target, "readelf", "--file-header", "--program-headers", "--dynamic")
    assert processor in headers and "INTERP" not in headers and "NEEDED" not in headers


def test_the_windows_binary_needs_only_windows(tmp_path: Path):
    headers = shown(tmp_path, WINDOWS, "x86_64-w64-mingw32-objdump", "--private-headers")
    libraries = re.findall(r"dll name: (.*)\.dll", headers.lower())
    assert "kernel32" in libraries and [name for name in libraries if not WINDOWS_LIBRARY.fullmatch(name)] == []


def test_the_macos_binary_asks_for_macos_11_and_only_its_libraries():
    commands = load_commands(binary_of(MACOS))
    assert [struct.unpack_from("<2I", body) for body in commands[BUILD_VERSION]] == [(1, 11 << 16)]
    libraries = [body[16:].rstrip(b"\0").decode() for body in commands[LOAD_DYLIB]]
    assert "/usr/lib/libSystem.B.dylib" in libraries and not OTHER_LIBRARY_COMMANDS & commands.keys()
    assert [path for path in libraries if not path.startswith(("/usr/lib/", "/System/Library/Frameworks/"))] == []


def test_the_macos_binary_is_signed_ad_hoc_and_every_page_matches():
    binary = binary_of(MACOS)
    (body,) = load_commands(binary)[CODE_SIGNATURE]
    start, _ = struct.unpack("<2I", body)
    magic, _, _, first_kind, first_offset = struct.unpack_from(">5I", binary, start)
    assert (magic, first_kind) == (0xFADE0CC0, 0)
    directory = binary[start + first_offset :]
    magic, _, _, flags, hashes, _, _, count, end, _, algorithm, _, page_bits = struct.unpack_from(">9I4B", directory)
    is_ad_hoc, is_sha256 = flags & 2 == 2, algorithm == 2
    assert magic == 0xFADE0C02 and is_ad_hoc and is_sha256 and end == start
    pages = (binary[at : min(at + (1 << page_bits), end)] for at in range(0, end, 1 << page_bits))
    assert is_same(directory[hashes : hashes + 32 * count], b"".join(hashlib.sha256(it).digest() for it in pages))


@pytest.mark.parametrize(
    ("target", "platform", "npm_name", "notice"),
    [
        (LINUX, "manylinux_2_17_x86_64", "linux-x64", "glibc-source.txt"),
        (ARM_LINUX, "musllinux_1_1_aarch64", "linux-arm64", "musl.txt"),
        (MACOS, "macosx_14_0_arm64", "darwin-arm64", "zig.txt"),
        (WINDOWS, "win_amd64", "win32-x64", "mingw-w64.txt"),
    ],
)
def test_each_package_has_the_binary_and_its_notices(tmp_path: Path, target, platform, npm_name, notice):
    binary, program = binary_of(target), "tenter.exe" if target == WINDOWS else "tenter"
    options = ["--no-index", f"--find-links={DIST}", "--only-binary=:all:", f"--dest={tmp_path}"]
    subprocess.run(
        [sys.executable, "-m", "pip", "--isolated", "download", *options, f"--platform={platform}", "tenter"]
    )
    with zipfile.ZipFile(one("*.whl", tmp_path)) as wheel:
        (script,) = (name for name in wheel.namelist() if name.endswith(f".data/scripts/{program}"))
        assert is_same(wheel.read(script), binary) and any(name.endswith(notice) for name in wheel.namelist())
    with tarfile.open(one(f"tenter-{npm_name}-*.tgz")) as tar:
        assert is_same(tar.extractfile(f"package/{program}").read(), binary)
        assert f"package/licences/{notice}" in tar.getnames()
    # wasmtime names the target in a section of the code that it compiles.
    assert len(re.findall(rb"\.wasmtime\.engine\0", binary)) >= 13 and binary.count(target.encode()) >= 13
