"""Guests that count the events which reach them."""

from scratch import Scratch


def guests(*events: str) -> str:
    return "".join(
        f"""
[guests.saw-{event}]
source = "puppet.wasm"
when.events = ["{event}"]
settings.guard = {{ on = "{event}", do = [{{ count = "project:seen" }}] }}
settings.injector = {{ on = "command", do = [{{ get = "project:seen" }}], say = [{{}}] }}
"""
        for event in events
    )


def count(scratch: Scratch, event: str) -> int:
    printed = scratch.run("tenter", "run", f"saw-{event}").strip()
    return 0 if printed == "null" else int(printed)
