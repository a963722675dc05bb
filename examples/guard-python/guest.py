from collections.abc import Iterator
from dataclasses import dataclass, field

from tenter import Event, Manifest, Project, Verdict, deny

manifest = Manifest(
    summary="Denies forced pushes",
    tool_kinds=["shell"],
    rules={"force-push": "A push that overwrites the remote's history"},
)


@dataclass
class Settings:
    #: If any are given, only a forced push that names one of them is denied.
    branches: list[str] = field(default_factory=list)


def guard(event: Event, project: Project, settings: Settings) -> Iterator[Verdict]:
    for command in event.commands():
        push = command.matches("git push")
        if not push or not push.has("-f", "--force"):
            continue
        if not settings.branches or any(word.text in settings.branches for word in push.operands()):
            yield deny("force-push", "A forced push can erase others' commits. Use --force-with-lease.")
