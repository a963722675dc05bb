"""Keeps the agent from finishing while a test that the session began with is gone."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from tenter import Event, EventName, Finding, Interest, Manifest, Project, error, glob, state

#: Each finds the name of a test. One that is commented out does not match, and nor does `it.skip`.
TESTS = {
    ("py",): re.compile(r"^[ \t]*(?:async )?def (test\w*)\(", re.M),
    ("go",): re.compile(r"^func (Test\w+)\(", re.M),
    ("rs",): re.compile(r"^[ \t]*#\[(?:\w+::)?test\b.*\]\s*(?:#\[.*\]\s*)*(?:async )?fn (\w+)", re.M),
    ("js", "jsx", "ts", "tsx"): re.compile(r"""^[ \t]*(?:it|test)\(\s*["'`](.+?)["'`]\s*,""", re.M),
}
USUAL_FILES = ["**/test_*.py", "**/*_test.{py,go}", "**/*.rs", "**/*.{test,spec}.{js,jsx,ts,tsx}"]


@dataclass
class Settings:
    files: list[str] = field(default_factory=USUAL_FILES.copy, metadata={"description": "Globs of the test files."})


def manifest(settings: Settings) -> Manifest:
    return Manifest(
        version="0.1.0",
        summary="Sends the agent back if the session has removed a test",
        events=[EventName.PRE_TOOL, EventName.STOP],
        interests=[Interest(program="git", word="commit")],
        reads=settings.files,
        wants=["session-record"],
        rules={"test-removed": "A test is gone, and the last message does not name it"},
        flaws=[] if settings.files else ["setting `files`: it is empty, so no test is kept"],
        time_ms=5000,
    )


def tests_in(path: str, text: str | None) -> list[str]:
    extension = path.rpartition(".")[2]
    return [name for kinds, pattern in TESTS.items() if extension in kinds for name in pattern.findall(text or "")]


def earlier_tests(project: Project, path: str) -> list[str]:
    remembered: list[str] | None = state.session.get(path)
    return tests_in(path, project.git_text("head", path)) if remembered is None else remembered


def validator(event: Event, project: Project, settings: Settings) -> Iterator[Finding]:
    changed = [path for path in project.session_changes() if glob.matches_any(settings.files, path)]
    if event.is_(EventName.PRE_TOOL):
        # After this commit, HEAD no longer shows what the session began with.
        for path in changed:
            state.session.set(path, earlier_tests(project, path))
        return

    now = {path: Counter(tests_in(path, project.read_optional(path))) for path in changed}
    earlier = {path: Counter(earlier_tests(project, path)) for path in changed}
    # A test that has moved to another file is still there.
    gone = sum(earlier.values(), Counter[str]()) - sum(now.values(), Counter[str]())
    for path in changed:
        for name in (earlier[path] - now[path]) & gone:
            if not re.search(rf"(?<!\w){re.escape(name)}(?!\w)", event.text() or ""):
                message = f"The test `{name}` is gone. Put it back, or name it in your last message and say why."
                yield error("test-removed", message, path)
