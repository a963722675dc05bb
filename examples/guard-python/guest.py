from collections.abc import Iterator
from dataclasses import dataclass, field

from tenter import Event, Interest, Manifest, Project, Verdict, deny

manifest = Manifest(
    summary="Denies forced pushes",
    tool_kinds=["shell"],
    interests=[Interest(program=["git"], word=["push"])],
    rules={"force-push": "A push that overwrites the remote's history"},
)


@dataclass
class Settings:
    #: If any are given, only a forced push that names one of them is denied.
    branches: list[str] = field(default_factory=list)


def guard(event: Event, project: Project, settings: Settings) -> Iterator[Verdict]:
    for call in event.invocations():
        if not call.is_("git push") or not call.has("--force"):
            continue
        if not settings.branches or any(word in settings.branches for word in call.operand_texts()):
            yield deny("force-push", "A forced push can erase others' commits. Use --force-with-lease.")
