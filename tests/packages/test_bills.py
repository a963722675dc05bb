"""Each archive's bill of materials, against CycloneDX's schema and against the binary that it describes."""

import hashlib
import json
import re
from typing import Any

import pytest
from cyclonedx.schema import SchemaVersion
from cyclonedx.validation.json import JsonStrictValidator
from license_expression import get_spdx_licensing

from account import CHECKOUT, DIST, LINUX, binary_of, one

Bill = dict[str, Any]

# The library carries the schema, so this needs no network.
VALIDATOR = JsonStrictValidator(SchemaVersion.V1_6)
ARCHIVE = re.compile(r"tenter-.*-((?:x86_64|aarch64)-.*)\.(?:tar\.gz|zip)")
TARGETS = sorted({LINUX} | {found[1] for file in DIST.iterdir() if (found := ARCHIVE.fullmatch(file.name))})


@pytest.fixture(params=TARGETS)
def target(request: pytest.FixtureRequest) -> str:
    return str(request.param)


@pytest.fixture
def bill(target: str) -> Bill:
    return bill_of(target)


def bill_of(target: str) -> Bill:
    return dict(json.loads(one(f"tenter-*-{target}.cdx.json").read_text("utf-8")))


def below(bill: Bill, top: str) -> set[str]:
    needs = {entry["ref"]: entry["dependsOn"] for entry in bill["dependencies"]}
    found, waiting = set(), [top]
    while waiting:
        new = set(needs[waiting.pop()]) - found
        found |= new
        waiting += new
    return found


def crates_named_in(code: bytes) -> set[str]:
    """Panic messages name their source files. Those under `/rust/deps` are parts of the standard library."""
    paths = re.findall(rb"/(?<!/rust/deps/)([a-z][\w-]*?)-(\d+\.\d+\.\d+[\w.+-]*)/src/", code)
    return {f"{name.decode()}@{version.decode()}" for name, version in paths}


def test_it_fits_the_schema(bill: Bill) -> None:
    assert VALIDATOR.validate_str(json.dumps(bill)) is None
    bill["components"][0]["type"] = "crate"
    assert VALIDATOR.validate_str(json.dumps(bill)) is not None


def test_its_licences_are_spdx_expressions(bill: Bill) -> None:
    spdx = get_spdx_licensing()
    for expression in {licence["expression"] for part in bill["components"] for licence in part.get("licenses", [])}:
        assert spdx.validate(expression).errors == []


def test_it_holds_the_digest_of_the_binary(bill: Bill, target: str) -> None:
    assert bill["metadata"]["component"]["hashes"][0]["content"] == hashlib.sha256(binary_of(target)).hexdigest()


def test_every_part_is_listed_once_and_reached_from_the_binary(bill: Bill) -> None:
    assert sorted(below(bill, "host/tenter")) == [part["bom-ref"] for part in bill["components"]]


def test_it_holds_every_guest_and_the_crates_that_its_code_names(bill: Bill) -> None:
    guests = {part["name"]: part for part in bill["components"] if part["type"] == "application"}
    files = {file.stem: file.read_bytes() for file in (CHECKOUT / "host/embedded/guests").glob("*.wasm")}
    assert guests.keys() == files.keys()
    assert crates_named_in(files["careful"])
    for name, code in files.items():
        assert guests[name]["hashes"][0]["content"] == hashlib.sha256(code).hexdigest()
        assert {f"guests/{crate}" for crate in crates_named_in(code)} <= below(bill, guests[name]["bom-ref"])


def test_it_holds_the_crates_that_the_linux_binary_names() -> None:
    named = crates_named_in(binary_of(LINUX))
    assert any(crate.startswith("wasmtime@") for crate in named)
    assert named - {part["bom-ref"].partition("/")[2] for part in bill_of(LINUX)["components"]} == set()


def test_it_holds_nothing_that_serves_only_tests_the_build_or_another_system(bill: Bill, target: str) -> None:
    names = {part["name"] for part in bill["components"]}
    locked = "".join((CHECKOUT / folder / "Cargo.lock").read_text("utf-8") for folder in [".", "guests"])
    for name in ["expect-test", "xtask", "cc", "serde_derive", "rule-files"]:
        assert f'name = "{name}"' in locked
        assert name not in names
    assert ("windows-sys" in names) == ("windows" in target)
    assert ("glibc" in names) == (target == LINUX)


def test_it_names_no_folder_and_no_host(bill: Bill) -> None:
    text = json.dumps(bill)
    assert re.findall(r'://|[" (=]/\w|repository_url', text) == []
