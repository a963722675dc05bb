"""Runs last, and needs every other test to have run."""

import pytest

import table


def test_the_manual_says_what_was_seen(request: pytest.FixtureRequest) -> None:
    page = table.page_with(request.config.stash[table.SHOWN])
    if request.config.getoption("--write-table"):
        assert not request.session.testsfailed, "the tables are written only from a run with no failure"
        table.PAGE.write_text(page)

    assert table.PAGE.read_text() == page, "if the difference is right, run the whole suite with --write-table"
