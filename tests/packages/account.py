"""A new account on a machine with no Rust, and the packages that `cargo xtask dist` has put in TENTER_DIST."""

import json
import os
import shutil
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
DIST = Path(os.environ["TENTER_DIST"]).resolve()
LINUX = "x86_64-unknown-linux-gnu"
# What an installer may count on. A test adds its package manager.
BASICS = "sh bash env git uname grep sed dirname readlink mkdir mktemp mv rm tar gzip sha256sum"


def one(pattern: str, folder: Path = DIST) -> Path:
    (file,) = folder.glob(pattern)
    return file


def binary_of(target: str, folder: Path = DIST) -> bytes:
    """As the target's archive holds it."""
    if "windows" in target:
        archive = one(f"*-{target}.zip", folder)
        return zipfile.Path(archive, f"{archive.stem}/tenter.exe").read_bytes()
    with tarfile.open(one(f"*-{target}.tar.gz", folder)) as tar:
        file = tar.extractfile(next(entry for entry in tar if entry.name.endswith("/tenter")))
        assert file is not None
        return file.read()


def is_same(first: bytes, second: bytes) -> bool:
    """Given `==`, pytest would try to print how two binaries differ."""
    return first == second


class Account:
    def __init__(self, folder: Path) -> None:
        self.home, self.tools = folder / "Zoé's home", folder / "tools"
        self.project, self.bin = self.home / "project", self.home / ".local/bin"
        self.cache = self.home / ".cache/tenter"
        for made in (self.project, self.tools, folder / "tmp"):
            made.mkdir(parents=True)
        self.offer(*BASICS.split())
        self.variables = {
            "HOME": str(self.home),
            "PATH": f"{self.bin}:{self.tools}",
            "TMPDIR": str(folder / "tmp"),
            "CLAUDE_PROJECT_DIR": str(self.project),
            "UV_OFFLINE": "1",
            "UV_PYTHON": str(Path(sys.executable).resolve()),
            "npm_config_prefix": str(self.bin.parent),
            "npm_config_update_notifier": "false",
            "npm_config_audit": "false",
        }
        self.run("git", "init", "--quiet")

    def offer(self, *programs: str) -> None:
        for program in programs:
            found = shutil.which(program)
            assert found, f"{program} is not installed"
            (self.tools / program).symlink_to(found)

    def use_registry(self, address: str) -> None:
        (self.home / ".npmrc").write_text(f"registry={address}/\n")
        self.variables["npm_config_registry"] = self.variables["BUN_CONFIG_REGISTRY"] = f"{address}/"

    def run(self, *command: str | Path, status: int = 0, given: str = "") -> str:
        """Returns standard output, and then standard error."""
        done = subprocess.run(
            command, cwd=self.project, env=self.variables, input=given, capture_output=True, encoding="utf-8"
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr

    def has_on_path(self, binary: bytes) -> bool:
        found = shutil.which("tenter", path=self.variables["PATH"])
        return found is not None and Path(found).read_bytes() == binary

    def payload(self, tool: str, given: object) -> dict[str, object]:
        call = {"hook_event_name": "PreToolUse", "tool_name": tool, "tool_input": given}
        return {"session_id": "s", "cwd": str(self.project), **call}

    def answer(self, command: str, scope: str) -> str:
        """What the wired hook says to a shell call, which is never run."""
        file = (self.home if scope == "user" else self.project) / ".claude/settings.json"
        wired = json.loads(file.read_text())["hooks"]["PreToolUse"][0]["hooks"][0]["command"]
        return self.run("sh", "-c", wired, given=json.dumps(self.payload("Bash", {"command": command})))

    def assert_guarded(self, scope: str = "project") -> None:
        assert '"deny","permissionDecisionReason":"[secrets.env-file]' in self.answer("cat .env", scope)
        assert self.answer("git status", scope).strip() == "{}"

    def assert_compiled_nothing(self, binary: bytes) -> None:
        """The default guards' code in the cache is the code that the binary carries."""
        code = list(self.cache.glob("*.cwasm"))
        assert len(code) >= 4 and all(file.read_bytes() in binary for file in code)
