from tenter import Event, Manifest, Note, Project, note

manifest = Manifest(version="0.1.0", summary="Starts each session with NOTES.md", reads=["NOTES.md"])


def injector(event: Event, project: Project) -> Note | None:
    text = project.read_optional("NOTES.md")
    return note(text) if text else None
