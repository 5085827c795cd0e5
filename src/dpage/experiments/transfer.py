"""Copying one address to a file, going on from where an earlier try stopped."""

from pathlib import Path
from urllib.parse import urlsplit

import pooch
import requests
import urllib3
from tqdm import tqdm

TIMEOUT = 60  # seconds of silence


class TransferError(Exception):
    """The file is not complete. `lasting` says that asking again would not help."""

    def __init__(self, cause: str, lasting: bool = False) -> None:
        super().__init__(" ".join(cause.split()))
        self.lasting = lasting


def transfer(url: str, partial: Path) -> None:
    """Complete `partial`, or raise and leave in it what the next try can build on."""
    if urlsplit(url).scheme not in ("http", "https"):
        return _other_protocol(url, partial)
    try:
        _http(url, partial)
    except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
        raise TransferError(_first_cause(error)) from None


def _first_cause(error: BaseException) -> str:
    """Such as "Connection refused", which the libraries wrap in three layers of their own."""
    earlier = error.__cause__ or error.__context__
    return _first_cause(earlier) if earlier else str(error)


def discard(partial: Path) -> None:
    partial.unlink(missing_ok=True)
    _version_file(partial).unlink(missing_ok=True)


def _version_file(partial: Path) -> Path:
    """It says which version of the server's file `partial` is the start of."""
    return partial.with_suffix(".version")


def _http(url: str, partial: Path) -> None:
    note = _version_file(partial)
    have = partial.stat().st_size if partial.exists() and note.exists() else 0
    # A range counts the file's own bytes, so the server must not compress them on the way.
    headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={have}-"} if have else {})
    with requests.get(url, headers=headers, stream=True, timeout=TIMEOUT) as reply:
        status, said = reply.status_code, reply.headers
        if status == 200:  # the whole file, even if a range was asked for
            have, size = 0, said.get("Content-Length", "")
        elif status == 206 or (status == 416 and have):  # the rest; or there is no more
            size = said.get("Content-Range", "").rpartition("/")[2]
        else:
            lasting = status < 500 and status not in (408, 429)
            raise TransferError(f"the server answers {status} {reply.reason}", lasting)
        total = int(size) if size.isdecimal() else None
        version = f"{total} {said.get('ETag') or said.get('Last-Modified')}".encode()
        if status == 416 and total == have and note.read_bytes().startswith(b"%d " % have):
            return
        follows = said.get("Content-Range", "").startswith(f"bytes {have}-")
        if have and not (follows and note.read_bytes() == version):
            discard(partial)  # two versions of a file must not be joined
            return _http(url, partial)
        name = Path(urlsplit(url).path).name
        # Some servers compress all the same. Others only mean that the file itself is a gzip.
        packed = "gzip" in said.get("Content-Encoding", "") and not name.endswith("gz")
        if packed:
            total, version = None, b"cannot be resumed"
        progress = tqdm(
            desc=name, total=total, initial=have, unit="B", unit_scale=True, disable=None
        )
        with progress, partial.open("ab" if have else "wb") as file:
            note.write_bytes(version)
            for block in reply.raw.stream(2**16, decode_content=packed):
                progress.update(file.write(block))
            if total not in (None, file.tell()):
                raise TransferError(f"it ends after {file.tell():,} of {total:,} bytes")


def _other_protocol(url: str, partial: Path) -> None:
    """Such as FTP, which starts over at each try."""
    discard(partial)
    try:
        pooch.Pooch(partial.parent, "", {partial.name: None}, {partial.name: url}).fetch(
            partial.name, progressbar=True
        )
    except (OSError, EOFError, ValueError) as error:
        raise TransferError(str(error), lasting=isinstance(error, ValueError)) from None
