"""The tables in docs/harnesses.md, which hold what passing tests have shown."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import pytest

AGENTS = {"claude": "Claude Code", "codex": "Codex", "gemini": "Gemini CLI", "hermes": "Hermes"}
EVERY = " ".join(AGENTS)
PAGE = Path(__file__).parents[2] / "docs/harnesses.md"
START, END = "<!-- Written by `pytest tests/agents --write-table`. -->\n", "<!-- End of what the tests write. -->\n"
SECTIONS = ["Event", "Before a tool", "Output", "Context", "Blocking", "Actions", "Wiring"]


def shows(section: str, row: str, agents: str = EVERY, cell: str = "yes", **own_cells: str) -> pytest.MarkDecorator:
    """Runs the test for each of these agents, and fills that agent's cell of the row if it passes."""
    return pytest.mark.shows(section, row, dict.fromkeys(agents.split(), cell) | own_cells)


@dataclass(frozen=True, order=True)
class Claim:
    place: tuple[str, int, int]  # rows come in the order of their tests
    section: str
    row: str
    agent: str
    cell: str


def render(claims: list[Claim]) -> str:
    tables = []
    for section in SECTIONS:
        rows: dict[str, dict[str, str]] = {}
        for claim in sorted(claim for claim in claims if claim.section == section):
            rows.setdefault(claim.row, {})[claim.agent] = claim.cell
        lines = [[section, *AGENTS.values()], ["---"] * (len(AGENTS) + 1)]
        lines += [[row, *(cells.get(agent, "-") for agent in AGENTS)] for row, cells in rows.items()]
        tables.append("".join(f"| {' | '.join(line)} |\n" for line in lines))
    return "\n".join(tables)


def page_with(claims: list[Claim]) -> str:
    before, rest = PAGE.read_text().split(START)
    return f"{before}{START}\n{render(claims)}\n{END}{rest.split(END)[1]}"


SHOWN = pytest.StashKey[list[Claim]]()
