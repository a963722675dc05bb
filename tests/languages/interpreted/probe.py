"""Exercises the helper in all its roles. probe.ts does the same, and the cases have the right answers."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import tenter
from packaging.version import Version
from tenter import Event, Project, glob, state


@dataclass
class Settings:
    globs: list[str] = field(default_factory=list)
    limit: int = 1
    report: bool = False
    narrow: bool = False
    facts: bool = False


@dataclass
class Word:
    text: str
    literal: bool = True


# The top level runs during the build, where there is no host, as an author's unit tests do.
ARGV: list[tenter.Word] = [Word(text) for text in ["git", "-C", "x", "push"]]
assert tenter.Command(ARGV, [], [], True, None, None, []).matches("git push") is not None


def manifest(settings: Settings) -> tenter.Manifest:
    if settings.facts:
        own = [tenter.Interest(loss="possible"), tenter.Interest(event="post-tool", tool="probe")]
        own += [tenter.Interest(text="wake"), tenter.Interest(target=tenter.TargetKind.PACKAGE)]
        own += [tenter.Interest(doubts="none", program="wc")]
        return tenter.Manifest(
            events=["pre-tool", tenter.EventName.POST_TOOL],
            reads=["*.md"],
            wants=["redact", "session-record", "action:tests"],
            interests=own if settings.narrow else None,
            version=str(Version("v1.2.3")),
            source="https://example.org/probe",
            time_ms=2000,
            memory_mb=200,
            flaws=["a flaw"],
        )
    interests = [tenter.Interest(program=["git"], word="push"), tenter.Interest(access="write", path=["docs"])]
    return tenter.Manifest(reads=["*.md"], interests=interests if settings.narrow else None)


def say(text: str) -> tenter.Verdict:
    return tenter.warn("probe", f"<{text}>")


def report(event: Event) -> Iterator[str]:
    yield "woken"
    for call in event.invocations():
        marks = {
            "is": call.is_("git stash drop") or call.is_("odd one"),
            "has": call.has("-f"),
            "network": call.has_effect("network"),
            "dry": call.dry_run,
            "remote": call.remote,
        }
        held = [mark for mark, holds in marks.items() if holds]
        parts = "|".join(map(",".join, [call.subcommand, call.operand_texts(), held, call.values("-C", "--odd")]))
        yield f"call {call.program}|{parts}|{call.value('-C', '--odd') or ''}"
    yield from (f"local {touch.access} {touch.relative}" for touch in event.touches())
    yield from (f"remote {touch.access} {touch.path}" for touch in event.remote_touches())
    for words in ("git push", "git stash drop", "kubectl delete", "cargo test", "docker compose rm"):
        yield from (f"matches {words}" for command in event.commands() if command.matches(words))


def line(*values: object) -> str:
    return "|".join("-" if it is None else str(it).lower() if isinstance(it, bool) else str(it) for it in values)


def facts(event: Event, project: Project) -> Iterator[str]:
    yield line("override", event.override_of("other"))
    yield line("names", event.is_(tenter.EventName.PRE_TOOL), event.kind() is tenter.ToolKind.SHELL)
    for target in event.targets(tenter.TargetKind.HOST):
        yield line("host", target.name, target.literal, target.detail, target.command)
    yield from (line("doubt", bool(doubt.reason), ",".join(doubt.words)) for doubt in event.doubts())
    if output := event.output():
        yield line("output", output.text, output.exit_code)
    for index in range(len(event.touches())):
        if change := event.change(index):
            yield line("change", change.before, change.creates, change.after, change.moved_from is not None)
        yield from (line("credential", kind) for kind in event.credentials(index))
    loss = event.loss()
    for it in loss.parts:
        yield line("lost", it.kind, it.name, it.path is not None, it.count, it.older, it.overwritten, it.command)
    yield from (line("outlook", it.command, it.doubt is not None) for it in loss.outlooks)
    event.keep(part for part in loss.parts if part.older)
    match (event.shell() or "").split():
        case ["ask-action", name]:
            run = event.action(name)
            yield line("action", run and run.succeeded, run and run.output)
        case ["ask-git", path, ref]:
            status = project.git_status(path)
            yield line("file", status, project.git_text("head", path), project.git_text("index", path))
            yield line("refs", project.unique_commits(ref), project.upstream(), ",".join(project.session_changes()))


def output_filter(text: str, event: Event, project: Project, settings: Settings) -> str:
    if text == "fail":
        raise tenter.GuestError("as told")
    return f"hidden from {event.name()}" if settings.facts and "hide" in text else text


def guard(event: Event, project: Project, settings: Settings) -> Iterator[tenter.Verdict]:
    if settings.report or settings.facts:
        yield from map(say, facts(event, project) if settings.facts else report(event))
        return
    for touch in event.touches() if settings.globs else []:
        yield say(f"{touch.access} {'in' if glob.matches_any(settings.globs, touch.relative or '') else 'out'}")
    for command in event.commands():
        if command.program() == "crash":
            print("printed", 1)
            raise ValueError("private detail")
        elif command.program() == "show":
            yield say(project.read_text(command.argv[1].text))
        elif command.program() == "facts":
            yield tenter.ask("probe", f"<{event.outcome()} {event.tool_kind()} {event.agent() or 'main'}>")
        elif command.program() == "count":
            state.session.set("n", state.session.get("n", 0) + 1)
            yield say(f"{','.join(state.session.keys())} {state.session.get('n')}")
        else:
            name, rest = command.subcommand() or ("", command.args())
            args = rest.with_values("-o")
            operands = ",".join(word.text for word in args.operands())
            yield say(f"{name}|{'f' if args.has('-f') else ''}|{args.value('-o', '--out') or ''}|{operands}")


def mistyped(event: Event) -> bool:
    """Never called. The type check fails if a mistyped name is accepted."""
    return event.is_("pretool")  # type: ignore[arg-type]


def validator(event: Event) -> list[tenter.Finding]:
    return [tenter.error("e", "an error", "a.md", 2)] if event.name() == "stop" else []


def injector(event: Event, project: Project) -> tenter.Note | None:
    return tenter.note(f"<{','.join(project.find('*.md'))}>") if event.name() == "session-start" else None
