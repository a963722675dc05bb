"""A scratch project and a real agent to work in it. A missing binary or agent is an error, never a skip."""

import os
from pathlib import Path

import pytest

from scratch import WIRING, Scratch


def required_path(variable: str, meaning: str) -> Path:
    value = os.environ.get(variable)
    if not value or not Path(value).exists():
        pytest.fail(f"set {variable} to {meaning} (it is {value!r}); see tests/agents/README.md", pytrace=False)
    return Path(value).absolute()


@pytest.fixture(scope="session")
def tenter() -> Path:
    return required_path("TENTER", "the tenter binary")


@pytest.fixture(scope="session")
def clients() -> Path:
    return required_path("RIG_CLIENTS", "the folder given to `rig.py install`")


@pytest.fixture(scope="session")
def cache(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """Shared, so that the guests are compiled once."""
    return tmp_path_factory.mktemp("cache")


@pytest.fixture(params=WIRING)
def agent(request: pytest.FixtureRequest) -> str:
    """Each agent that can be wired. A test narrows this with `parametrize("agent", [...])`."""
    return str(request.param)


@pytest.fixture
def unguarded(agent: str, tenter: Path, clients: Path, cache: Path, tmp_path: Path) -> Scratch:
    return Scratch.create(agent, tenter, clients, cache, tmp_path)


@pytest.fixture
def guarded(unguarded: Scratch) -> Scratch:
    unguarded.wire()
    return unguarded
