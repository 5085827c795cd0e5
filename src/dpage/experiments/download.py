"""Fetching a corpus's files once, however many jobs ask for them at the same time."""

import hashlib
import logging
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from filelock import FileLock

from dpage.errors import DpageError
from dpage.experiments.download_checks import check_download, check_parallel
from dpage.experiments.open_file import OpenFile
from dpage.files import checksum

log = logging.getLogger(__name__)

DOWNLOADS = Path("downloads")
# Together these make an address that is dead or silent fail within a minute.
TRIES = 2
TIMEOUT = 20  # seconds without an answer


def verify(name: Path | str, found: str, expected: str | None) -> None:
    if expected not in (None, found):
        raise DpageError(
            f"{name}: its SHA-256 is {found}, not {expected}; replace the file, or change sha256"
        )


def fetch(url: str, downloads: Path, sha256: str | None = None) -> Path:
    """The file at `url`, downloaded into `downloads` unless a usable copy is there already."""
    import pooch

    # Corpora share file names, such as train_source.txt, so the address is part of the name.
    tag = hashlib.sha256(url.encode()).hexdigest()[:8]
    path = downloads / f"{tag}-{Path(urlsplit(url).path).name}"
    with _lock(downloads, path.name):
        if _is_usable(path, sha256):
            return path
        log.info("downloading %s", url)
        pooch.get_logger().setLevel(logging.ERROR)
        with tempfile.TemporaryDirectory(dir=downloads) as scratch:
            names = {path.name: None}, {path.name: url}
            store = pooch.Pooch(scratch, "", *names, retry_if_failed=TRIES - 1)
            try:
                arrived = Path(store.fetch(path.name, downloader=_downloader(url)))
                fault = _fault(arrived, sha256)
            except (OSError, EOFError, ValueError) as error:
                fault = _first_cause(error)
            if fault:
                raise DpageError(
                    f"could not download {url} ({fault}); "
                    f"get the file another way and put it at {path}, or set the corpus's path"
                )
            return arrived.replace(path)


def _downloader(url: str) -> Any:
    import pooch

    def keep_packed(response: Any, **options: Any) -> None:
        """Some servers call a .gz file an encoding, which would have it unpacked on the way."""
        if url.endswith("gz"):
            response.raw.headers.discard("Content-Encoding")

    if urlsplit(url).scheme not in ("http", "https"):
        return None  # pooch's own for the protocol
    options = {"timeout": TIMEOUT, "hooks": {"response": keep_packed}}
    return pooch.HTTPDownloader(sys.stderr.isatty(), chunk_size=2**16, **options)


def obtain(file: OpenFile, downloads: Path) -> Path:
    """The user's copy, or else a download."""
    if file.path is None:
        return fetch(file.url, downloads, file.sha256)
    verify(file.path, checksum(Path(file.path)), file.sha256)
    return Path(file.path)


def fetch_parallel(sources: str, targets: str, downloads: Path) -> list[Path]:
    """The files at two addresses, which must pair up line by line."""
    paths = [fetch(url, downloads) for url in (sources, targets)]
    if fault := check_parallel(*paths):
        raise DpageError(
            f"{paths[0]} and {paths[1]} are not a corpus ({fault}); "
            "delete them to download them again, or set the corpus's path"
        )
    return paths


def _is_usable(path: Path, sha256: str | None) -> bool:
    """A file that is not stays where it is until a better one has arrived."""
    fault = path.exists() and _fault(path, sha256)
    if fault:
        log.warning("%s: %s; downloading it again", path, fault)
    return path.exists() and not fault


def _fault(path: Path, sha256: str | None) -> str | None:
    if sha256 is None:
        return check_download(path)
    if (found := checksum(path)) == sha256:
        return None
    return check_download(path) or f"its SHA-256 is {found}, but the corpus's sha256 is {sha256}"


def _first_cause(error: BaseException) -> str:
    """Such as "Connection refused", which the libraries wrap in three layers of their own."""
    earlier = error.__cause__ or error.__context__
    return _first_cause(earlier) if earlier else " ".join(str(error).split())


def fetch_wheel(requirement: str, downloads: Path) -> Path:
    """The wheel of `name==version`. It is a container for data: nothing in it is ever run."""
    name, version = requirement.split("==")
    stem = f"{re.sub(r'[-_.]+', '_', name).lower()}-{version}"
    with _lock(downloads, stem):
        for wheel in sorted(downloads.glob(f"{stem}-*.whl")):
            if _is_usable(wheel, None):
                return wheel
        print(f"Downloading {requirement}", file=sys.stderr)
        # pip copies straight to the final name, where a kill would leave half a wheel.
        with tempfile.TemporaryDirectory(dir=downloads) as scratch:
            _pip_download(requirement, Path(scratch), downloads)
            (wheel,) = Path(scratch).glob("*.whl")
            return wheel.replace(downloads / wheel.name)


def _pip_download(requirement: str, folder: Path, downloads: Path) -> None:
    command = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary", ":all:"]
    command += ["--disable-pip-version-check", "--dest", str(folder), requirement]
    # pip's progress goes to descriptor 2, since standard output is for results.
    done = subprocess.run(command, stdout=2, stderr=subprocess.PIPE, text=True)
    if done.returncode:
        cause = done.stderr.strip().rpartition("\n")[2]
        raise DpageError(
            f"could not download {requirement} ({cause}); "
            f"get its wheel another way and put it in {downloads}"
        )


def _lock(downloads: Path, name: str) -> FileLock:
    downloads.mkdir(parents=True, exist_ok=True)
    return FileLock(downloads / f".{name}.lock")
