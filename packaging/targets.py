"""The systems that tenter is released for, and what each package manager calls them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Target:
    triple: str
    wheel_tags: tuple[str, ...]
    # These two are Node's `process.platform` and `process.arch`.
    system: str
    processor: str

    @property
    def program(self) -> str:
        return "tenter.exe" if self.system == "win32" else "tenter"

    @property
    def npm_name(self) -> str:
        return f"tenter-{self.system}-{self.processor}"


# The Linux binaries are static, so they serve any C library.
TARGETS = {
    target.triple: target
    for target in [
        Target("x86_64-unknown-linux-gnu", ("manylinux_2_17_x86_64", "musllinux_1_1_x86_64"), "linux", "x64"),
        Target("aarch64-unknown-linux-musl", ("manylinux_2_17_aarch64", "musllinux_1_1_aarch64"), "linux", "arm64"),
        Target("aarch64-apple-darwin", ("macosx_11_0_arm64",), "darwin", "arm64"),
        Target("x86_64-pc-windows-gnu", ("win_amd64",), "win32", "x64"),
    ]
}
