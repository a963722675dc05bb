from tenter import Event, Manifest, Verdict, deny

manifest = Manifest(
    summary="Denies forced pushes",
    tool_kinds=["shell"],
    rules={"force-push": "git push with --force"},
)


def guard(event: Event) -> Verdict | None:
    for command in event.commands():
        push = command.matches("git push")
        if push and push.has("--force", "-f"):
            return deny("force-push", "A forced push can erase others' commits. Use --force-with-lease.")
    return None
