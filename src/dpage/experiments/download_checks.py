"""Telling a sound download from an error page or a part of one, where no checksum is known."""

import gzip
import re
import tarfile
import zipfile
import zlib
from pathlib import Path

BLOCK = 2**20

_PAGE = re.compile(rb"(\xef\xbb\xbf)?\s*<(!doctype|\?xml|!--|(html|head|body|title|h1)\b)", re.I)
_LFS_POINTER = b"version https://git-lfs"


def check_download(path: Path) -> str | None:
    """What is wrong with `path`, if anything. Its name tells the format that it should have."""
    with path.open("rb") as file:
        start = file.read(4096)
    if not start:
        return "it is empty"
    if _PAGE.match(start):
        return "it is a web page, not the data"
    if start.startswith(_LFS_POINTER):
        return "it is a Git LFS pointer, not the data"
    try:
        _unpack(path, path.suffix.lower())
    except (EOFError, zlib.error, gzip.BadGzipFile, tarfile.TarError, zipfile.BadZipFile) as error:
        return f"it is a cut-off or damaged archive: {' '.join(str(error).split())}"
    return None


def _unpack(path: Path, extension: str) -> None:
    """Read an archive to its end, so that its own checks run."""
    if extension in (".gz", ".tgz"):
        with gzip.open(path) as stream:
            while stream.read(BLOCK):
                pass
    elif extension in (".zip", ".whl"):
        with zipfile.ZipFile(path) as archive:
            if member := archive.testzip():
                raise zipfile.BadZipFile(member)
    elif extension == ".tar":
        with tarfile.open(path) as tar:
            tar.getmembers()


def check_parallel(sources: Path, targets: Path) -> str | None:
    """Why two files are not parallel. Plain text has no other way to show that it is cut short."""
    (count, start), (other_count, other_start) = _outline(sources), _outline(targets)
    if count != other_count:
        return f"they have {count:,} and {other_count:,} lines"
    return (
        "they are the same text, as two error messages would be" if start == other_start else None
    )


def _outline(path: Path) -> tuple[int, bytes]:
    with path.open("rb") as file:
        start = file.read(BLOCK)
        file.seek(0)
        return sum(1 for _ in file), start
