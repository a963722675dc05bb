from tenter import Event, Interest, Manifest, ToolKind, Verdict, deny

manifest = Manifest(
    version="0.1.0",
    summary="Denies forced pushes",
    tool_kinds=[ToolKind.SHELL],
    interests=[Interest(program=["git"], word=["push"])],
    rules={"force-push": "git push with --force"},
)


def guard(event: Event) -> Verdict | None:
    for call in event.invocations():
        if call.is_("git push") and call.has("--force"):
            return deny("force-push", "A forced push can erase others' commits. Use --force-with-lease.")
    return None
