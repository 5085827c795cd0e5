"""Opening files with errors that name them, and writing them whole or not at all."""

import gzip
import hashlib
import json
import os
import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from dpage.errors import DpageError


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn a failure to open or unpack `path` into one line that names it."""
    try:
        yield
    except IsADirectoryError:
        raise DpageError(f"{path}: is a folder, not a file") from None
    except FileNotFoundError:
        raise DpageError(f"{path}: no such file") from None
    except (EOFError, zlib.error, gzip.BadGzipFile, tarfile.TarError, zipfile.BadZipFile) as error:
        raise DpageError(f"{path}: cut-off or damaged archive ({error})") from None
    except OSError as error:
        raise DpageError(f"{path}: {error.strerror or error}") from None


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn a failure to write `path`, such as a full disk, into one line that names it."""
    try:
        yield
    except OSError as error:
        raise DpageError(f"{path}: {error.strerror or error}") from None
    except Exception as error:  # safetensors and tokenizers give the system's error only as text
        if code := re.search(r"\(os error (\d+)\)", str(error)):
            raise DpageError(f"{path}: {os.strerror(int(code[1]))}") from None
        raise


def checksum(path: Path) -> str:
    with reading(path), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a path to write to, which replaces `path` only if the block ends well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    try:
        yield partial
        with partial.open("r+b") as file:
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        error.filename = error.filename or str(path)  # a failed write does not name its file
        raise
    finally:
        partial.unlink(missing_ok=True)


def write_bytes(path: Path, content: bytes) -> None:
    with atomic(path) as partial:
        partial.write_bytes(content)


def write_json(path: Path, value: object) -> None:
    write_bytes(path, (json.dumps(value, ensure_ascii=False, indent=1) + "\n").encode())
