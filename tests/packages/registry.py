"""A server on the loopback address that offers a folder's files, and is a registry of the npm packages among them."""

import base64
import hashlib
import json
import tarfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any


def describe(name: str, folders: list[Path], address: str) -> dict[str, Any] | None:
    """What a registry says of a package. The last folder holds the latest version."""
    versions = {}
    for file in (file for folder in folders for file in folder.glob(f"{name}-[0-9]*.tgz")):
        with tarfile.open(file) as tar:
            first = tar.extractfile(next(iter(tar)))
            assert first is not None
            manifest = json.load(first)
        integrity = "sha512-" + base64.b64encode(hashlib.sha512(file.read_bytes()).digest()).decode()
        download = {"tarball": f"{address}/{file.name}", "integrity": integrity}
        versions[manifest["version"]] = manifest | {"dist": download}
    if not versions:
        return None
    # Some managers hold back a version that is only hours old.
    published = dict.fromkeys(versions, "2020-01-01T00:00:00.000Z")
    return {"name": name, "versions": versions, "dist-tags": {"latest": list(versions)[-1]}, "time": published}


@contextmanager
def serving(*folders: Path) -> Iterator[str]:
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            name = self.path.rpartition("/")[2]
            if files := [folder / name for folder in reversed(folders) if (folder / name).is_file()]:
                body, kind = files[0].read_bytes(), "application/octet-stream"
            elif package := describe(name, list(folders), address):
                body, kind = json.dumps(package).encode(), "application/json"
            else:
                self.send_error(404)
                return
            self.send_response(200)
            self.send_header("Content-Type", kind)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        address = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield address
        finally:
            server.shutdown()
