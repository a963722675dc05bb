"""Scratch projects and real agents to work in them. A missing binary or agent is an error, never a skip."""

import os
from collections.abc import Callable, Generator, Iterator
from pathlib import Path

import pytest

import table
from scratch import Scratch

CLAIM = pytest.StashKey[table.Claim]()


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--write-table", action="store_true", help="write the results into docs/harnesses.md")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "shows: see table.shows")
    config.stash[table.SHOWN] = []


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    """Keeps a test for the agents that its `shows` names, and puts the check of the tables last."""
    kept = []
    for position, item in enumerate(items):
        if mark := item.get_closest_marker("shows"):
            assert isinstance(item, pytest.Function)
            section, row, cells = mark.args
            agent = str(item.callspec.params["agent"])
            if agent not in cells:
                continue
            place = (item.path.name, item.location[1] or 0, position)
            item.stash[CLAIM] = table.Claim(place, section, row, agent, cells[agent])
        kept.append(item)
    items[:] = sorted(kept, key=lambda item: item.path.name == "test_table.py")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    if report.when == "call" and report.passed and CLAIM in item.stash:
        item.config.stash[table.SHOWN].append(item.stash[CLAIM])
    return report


def required_path(variable: str, meaning: str) -> Path:
    value = os.environ.get(variable)
    if not value or not Path(value).exists():
        pytest.fail(f"set {variable} to {meaning} (it is {value!r}); see tests/agents/README.md", pytrace=False)
    return Path(value).absolute()


@pytest.fixture(scope="session", params=table.AGENTS)
def agent(request: pytest.FixtureRequest) -> str:
    return str(request.param)


@pytest.fixture(scope="session")
def new_scratch(agent: str, tmp_path_factory: pytest.TempPathFactory) -> Iterator[Callable[[str], Scratch]]:
    """All scratch projects share one cache, so that the guests are compiled once."""
    tenter = required_path("TENTER", "the tenter binary")
    clients = required_path("RIG_CLIENTS", "the folder given to `rig.py install`")
    cache = tmp_path_factory.getbasetemp() / "cache"
    made: list[Scratch] = []

    def create(name: str) -> Scratch:
        made.append(Scratch(agent, clients, cache, tmp_path_factory.mktemp(f"{agent}-{name}")).create(tenter))
        return made[-1]

    yield create
    for scratch in made:
        scratch.tenter.unlink(missing_ok=True)  # pytest keeps the folders, and the binary is large


@pytest.fixture
def scratch(new_scratch: Callable[[str], Scratch], request: pytest.FixtureRequest) -> Scratch:
    return new_scratch(request.function.__name__[5:35])
