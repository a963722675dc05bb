"""Tar and zip files that depend on their contents alone, and on no clock, account or umask."""

import gzip
import io
import stat
import tarfile
import zipfile
from pathlib import Path

Files = dict[str, bytes]

# A zip file can state no earlier time. Some programs take a time of 0 for a missing one.
DATE = (1980, 1, 1, 0, 0, 0)
SECONDS = 315532800


def under(folder: str, files: Files) -> Files:
    return {f"{folder}/{path}": content for path, content in files.items()}


def mode_of(path: str) -> int:
    return 0o755 if path.rpartition("/")[2] in ("tenter", "tenter.exe") else 0o644


def write_tar(file: Path, files: Files) -> None:
    with gzip.GzipFile(file, "wb", compresslevel=6, mtime=0) as stream, tarfile.open(fileobj=stream, mode="w") as tar:
        for path, content in files.items():
            entry = tarfile.TarInfo(path)
            entry.size, entry.mode, entry.mtime = len(content), mode_of(path), SECONDS
            tar.addfile(entry, io.BytesIO(content))


def write_zip(file: Path, files: Files) -> None:
    with zipfile.ZipFile(file, "w") as archive:
        for path, content in files.items():
            entry = zipfile.ZipInfo(path, DATE)
            entry.external_attr = (stat.S_IFREG | mode_of(path)) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
