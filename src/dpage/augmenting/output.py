"""Writing the augmented file, without replacing anything of the user's."""

import hashlib
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from dpage.cache import cache_folder
from dpage.errors import DpageError
from dpage.files import atomic, checksum, write_bytes


def check_replaceable(out: Path) -> None:
    """A file may be replaced unasked only if it is just as `augment` last wrote it."""
    with suppress(OSError):
        if _receipt(out).read_bytes() == checksum(out).encode():
            return
    if out.exists():
        raise DpageError(
            f"{out}: dpage augment did not write this file, or it has been edited since; "
            "give --out another name, or add --overwrite to replace it"
        )


@contextmanager
def replacing(out: Path, overwrite: bool) -> Iterator[Path]:
    """Yield a path to write to, which then takes the place and the permissions of `out`."""
    mode = stat.S_IMODE(out.stat().st_mode) if out.exists() else None
    with atomic(out) as partial:
        if mode is not None:
            partial.touch()
            partial.chmod(0o600)  # no one else may read it while it lacks the old file's mode
        yield partial
        if not overwrite:
            check_replaceable(out)  # again, as the run may have taken hours
    if mode is not None:
        out.chmod(mode)
    with suppress(OSError):  # without a receipt, the next run merely asks for --overwrite
        write_bytes(_receipt(out), checksum(out).encode())


def _receipt(out: Path) -> Path:
    """Where the checksum of what was written is kept: in the cache, not among the user's files."""
    return cache_folder() / "augmented" / hashlib.sha256(os.fsencode(out)).hexdigest()
