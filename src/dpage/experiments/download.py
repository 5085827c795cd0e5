"""Fetching a corpus's files once, however many jobs ask for them at the same time."""

import hashlib
import logging
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from time import sleep
from urllib.parse import urlsplit

from filelock import FileLock

from dpage.errors import DpageError
from dpage.experiments.damage import damage, mismatch
from dpage.experiments.open_file import OpenFile
from dpage.files import checksum

log = logging.getLogger(__name__)

TRIES = 3  # in a row that get no further


def verify(name: Path | str, found: str, expected: str | None) -> None:
    if expected not in (None, found):
        raise DpageError(
            f"{name}: its SHA-256 is {found}, not {expected}; replace the file, or change sha256"
        )


def fetch(url: str, downloads: Path, sha256: str | None = None) -> Path:
    """The file at `url`, downloaded into `downloads` unless a sound copy is there already."""
    # Corpora share file names, such as train_source.txt, so the address is part of the name.
    tag = hashlib.sha256(url.encode()).hexdigest()[:8]
    path = downloads / f"{tag}-{Path(urlsplit(url).path).name}"
    with _lock(downloads, path.name):
        if not _is_sound(path, sha256):
            _download(url, path, sha256)
    return path


def obtain(file: OpenFile, downloads: Path) -> Path:
    """The user's copy, or else a download."""
    if file.path is None:
        return fetch(file.url, downloads, file.sha256)
    verify(file.path, checksum(Path(file.path)), file.sha256)
    return Path(file.path)


def fetch_parallel(sources: str, targets: str, downloads: Path) -> list[Path]:
    """The files at two addresses, which must pair up line by line."""
    with _lock(downloads, "parallel"):
        for again in (True, False):
            paths = [fetch(url, downloads) for url in (sources, targets)]
            if not (fault := mismatch(*paths)):
                return paths
            for path in paths:  # either could be the damaged one
                path.unlink()
            if again:
                log.warning("%s and %s: %s; downloading them again", *paths, fault)
    raise DpageError(
        f"could not download {sources} and {targets} ({fault}); get the files another way and "
        f"put them at {paths[0]} and {paths[1]}, or set the corpus's path"
    )


def _is_sound(path: Path, sha256: str | None = None) -> bool:
    """Whether a file that is there already can be used, whoever put it there."""
    if not path.exists():
        return False
    note, stamp = _stamp(path, sha256)
    if note.exists() and note.read_bytes() == stamp:
        return True
    if fault := _fault(path, path.name, sha256):
        log.warning("%s: %s; downloading it again", path, fault)
        if sha256 is None:  # else the setting may be what is wrong, so it stays until replaced
            path.unlink()
        return False
    note.write_bytes(stamp)
    return True


def _stamp(path: Path, sha256: str | None) -> tuple[Path, bytes]:
    """Where and how to note that a file passed, so that gigabytes are not unpacked at every use."""
    facts = path.stat()
    stamp = f"{facts.st_size} {facts.st_mtime_ns} {sha256}"
    return path.with_name(f".{path.name}.checked"), stamp.encode()


def _fault(path: Path, name: str, sha256: str | None) -> str | None:
    if sha256 is None:
        return damage(path, name)
    found = checksum(path)
    if found == sha256:
        return None
    return damage(path, name) or f"its SHA-256 is {found}, but the corpus's sha256 is {sha256}"


def _download(url: str, path: Path, sha256: str | None) -> None:
    advice = f"get the file another way and put it at {path}, or set the corpus's path"
    try:
        from dpage.experiments.transfer import TransferError, discard, transfer
    except ImportError:
        raise DpageError(f"downloading {url} needs dpage[workflow]; or {advice}") from None
    log.info("downloading %s", url)
    partial = path.with_name(f".{path.name}.partial")
    failures = furthest = 0
    while failures < TRIES:
        sleep(failures)
        failures += 1
        try:
            transfer(url, partial)
        except TransferError as error:
            fault: str | None = str(error)
            if error.lasting:
                break
            if partial.exists() and partial.stat().st_size > furthest:
                failures, furthest = 0, partial.stat().st_size
            continue
        if not (fault := _fault(partial, path.name, sha256)):
            partial.replace(path)
            note, stamp = _stamp(path, sha256)
            note.write_bytes(stamp)
        discard(partial)
        if not fault:
            return
    resume = "run again to go on from where it stopped, or " * partial.exists()
    raise DpageError(f"could not download {url} ({fault}); {resume}{advice}")


def fetch_wheel(requirement: str, downloads: Path) -> Path:
    """The wheel of `name==version`. It is a container for data: nothing in it is ever run."""
    name, version = requirement.split("==")
    stem = f"{re.sub(r'[-_.]+', '_', name).lower()}-{version}"
    with _lock(downloads, stem):
        for wheel in sorted(downloads.glob(f"{stem}-*.whl")):
            if _is_sound(wheel):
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
