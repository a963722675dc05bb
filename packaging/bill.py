"""A binary's bill of materials, in CycloneDX JSON. It depends on no clock, and names no folder and no registry."""

import hashlib
import json
import re
import tomllib
import uuid
from collections import defaultdict
from pathlib import Path
from typing import Any
from urllib.parse import quote

from licences import glibc_version, rust_folder
from release import CHECKOUT, LICENCE, SUMMARY, Release, output
from targets import Target

Component = dict[str, Any]

ROOT = "host/tenter"
TREE_LINE = re.compile(r"(\d+)(\S+) v(\S+).*")
# What the linker adds, which Cargo does not know of. `licences.py` has the notices for the same libraries.
SYSTEM_LIBRARIES = {
    "x86_64-unknown-linux-gnu": ["glibc", "gcc-runtime"],
    "aarch64-unknown-linux-musl": ["musl", "libunwind", "zig-runtime"],
    "aarch64-apple-darwin": ["zig-runtime"],
    "x86_64-pc-windows-gnu": ["mingw-w64", "gcc-runtime"],
}


def hashes(digest: str) -> list[dict[str, str]]:
    return [{"alg": "SHA-256", "content": digest}]


class Workspace:
    """The crates of one Cargo workspace, as they are built for one platform."""

    def __init__(self, label: str, folder: str, platform: str) -> None:
        self.label, self.platform = label, platform
        self.options = ["--locked", f"--manifest-path={folder}/Cargo.toml"]
        metadata = output("cargo", "metadata", *self.options, "--format-version=1", f"--filter-platform={platform}")
        self.crates = {(crate["name"], crate["version"]): crate for crate in json.loads(metadata)["packages"]}
        locked = tomllib.loads((CHECKOUT / folder / "Cargo.lock").read_text("utf-8"))["package"]
        self.checksums = {(crate["name"], crate["version"]): crate.get("checksum") for crate in locked}

    def linked_into(self, package: str) -> list[tuple[int, Component]]:
        """Each crate with its depth in the tree. `cargo metadata` would also count the features that tests ask for."""
        options = [f"--package={package}", f"--target={self.platform}", "--edges=normal,no-proc-macro"]
        tree = []
        for line in output("cargo", "tree", *self.options, *options, "--prefix=depth", "--color=never").splitlines():
            found = TREE_LINE.fullmatch(line)
            if not found:
                raise ValueError(f"cannot read this line of `cargo tree`: {line}")
            tree.append((int(found[1]), self.component(found[2], found[3])))
        return tree

    def component(self, name: str, version: str) -> Component:
        crate = self.crates[name, version]
        component: Component = {"type": "library", "bom-ref": f"{self.label}/{name}@{version}"}
        # Older crates write a slash for OR.
        licence = re.sub(r"\s*/\s*", " OR ", crate["license"])
        component |= {"name": name, "version": version, "licenses": [{"expression": licence}]}
        # tenter's own crates get no package URL, since it could name a stranger's crate in the registry.
        if checksum := self.checksums[name, version]:
            component |= {"purl": f"pkg:cargo/{name}@{quote(version)}", "hashes": hashes(checksum)}
        return component


class Graph:
    def __init__(self) -> None:
        self.components: dict[str, Component] = {}
        self.needs: defaultdict[str, set[str]] = defaultdict(set)

    def add(self, parent: str, component: Component) -> None:
        self.components[component["bom-ref"]] = component
        self.needs[parent].add(component["bom-ref"])

    def add_tree(self, top: str, tree: list[tuple[int, Component]]) -> None:
        """Adds all that lies below the tree's first line, which `top` stands for."""
        parents = [top]
        for depth, component in tree[1:]:
            self.add(parents[depth - 1], component)
            parents[depth:] = [component["bom-ref"]]


def library(label: str, name: str, version: str | None = None) -> Component:
    return {"type": "library", "bom-ref": f"{label}/{name}", "name": name} | ({"version": version} if version else {})


def graph_of(target: Target) -> Graph:
    graph = Graph()
    graph.add_tree(ROOT, Workspace("host", ".", target.triple).linked_into("tenter"))
    rustc = rust_folder(is_native=target.triple.endswith("linux-gnu")) / "bin/rustc"
    graph.add(ROOT, library("host", "rust-std", output(rustc, "--version").split()[1]))
    for name in SYSTEM_LIBRARIES[target.triple]:
        graph.add(ROOT, library("host", name, glibc_version() if name == "glibc" else None))

    # A crate that both sides use is listed for each, since its version and its features can differ.
    guests = Workspace("guests", "guests", "wasm32-unknown-unknown")
    for file in sorted((CHECKOUT / "host/embedded/guests").glob("*.wasm")):
        tree = guests.linked_into(file.stem)
        _, guest = tree[0]
        guest.update(type="application", hashes=hashes(hashlib.sha256(file.read_bytes()).hexdigest()))
        graph.add(ROOT, guest)
        graph.add_tree(guest["bom-ref"], tree)
        graph.add(guest["bom-ref"], library("guests", "rust-std"))
    return graph


def write(release: Release, target: Target, binary: bytes) -> Path:
    graph = graph_of(target)
    program: Component = {"type": "application", "bom-ref": ROOT, "name": "tenter", "version": release.version}
    program |= {"description": SUMMARY, "licenses": [{"expression": LICENCE}]}
    program["hashes"] = hashes(hashlib.sha256(binary).hexdigest())
    program["properties"] = [{"name": "tenter:target", "value": target.triple}]
    references = sorted(graph.components)
    contents = {
        "metadata": {"component": program},
        "components": [graph.components[name] for name in references],
        "dependencies": [{"ref": name, "dependsOn": sorted(graph.needs[name])} for name in [ROOT, *references]],
    }
    serial = uuid.uuid5(uuid.NAMESPACE_OID, json.dumps(contents))
    heading = {"bomFormat": "CycloneDX", "specVersion": "1.6", "serialNumber": serial.urn, "version": 1}
    file = release.folder / f"tenter-{release.version}-{target.triple}.cdx.json"
    file.write_text(json.dumps(heading | contents, indent=2) + "\n", "utf-8")
    return file
