from tenter import Event, Finding, Manifest, Project, error

manifest = Manifest(
    version="0.1.0",
    summary="Keeps the agent working until there is a changelog",
    reads=["CHANGELOG.md"],
    rules={"no-changelog": "CHANGELOG.md is missing"},
)


def validator(event: Event, project: Project) -> Finding | None:
    if not project.exists("CHANGELOG.md"):
        return error("no-changelog", "Create CHANGELOG.md and say in it what you changed.")
    return None
