"""Converting a model for CTranslate2 once, and finding it again."""

import hashlib
import logging
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import ctranslate2
import platformdirs
from filelock import FileLock

from dpage.errors import DpageError

log = logging.getLogger(__name__)

REVISION = 1  # raise it when a change to the conversion outdates what users have cached
TOKENIZER = "tokenizer.json"


def converted(base: str, revision: str, adapter: bytes, save_plain: Callable[[Path], None]) -> Path:
    """The folder of the int8 model. If there is none yet, `save_plain` is asked for its origin."""
    facts = f"{REVISION} {ctranslate2.__version__.split('.')[0]} {revision}"
    digest = hashlib.sha256(facts.encode() + adapter).hexdigest()[:16]
    cache = Path(os.environ.get("DPAGE_CACHE") or platformdirs.user_cache_path("dpage"))
    folder = cache / f"{Path(base).name}-{digest}"
    if folder.is_dir():
        return folder
    cache.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        if not folder.is_dir():  # another process may have been at it
            for leftover in cache.glob(f".{folder.name}-*"):  # of a killed conversion
                shutil.rmtree(leftover)
            with tempfile.TemporaryDirectory(prefix=f".{folder.name}-", dir=cache) as scratch:
                plain, ready = Path(scratch, "plain"), Path(scratch, "ready")
                save_plain(plain)
                log.info("converting %s to int8, once, into %s", base, folder)
                converter = ctranslate2.converters.TransformersConverter(str(plain))
                converter.convert(str(ready), quantization="int8")
                (plain / TOKENIZER).rename(ready / TOKENIZER)
                ready.rename(folder)
    return folder


def start(kind: Any, folder: Path, device: str | None) -> Any:
    """One of CTranslate2's engines, on a device named as in torch.

    A GPU is used only if asked for: CTranslate2 needs CUDA libraries that torch may not bring.
    """
    name, _, index = (device or "cpu").partition(":")
    try:
        return kind(str(folder), name, device_index=int(index or 0), compute_type="int8_float32")
    except (RuntimeError, ValueError) as error:
        raise DpageError(
            f"{folder}: cannot run on {device or 'cpu'} ({error}); "
            "if that folder is damaged, delete it and it is made again"
        ) from None


def batches(lengths: Sequence[int], tokens: int) -> Iterator[list[int]]:
    """Rows of nearly one length, shortest first, with at most so many tokens once padded."""
    batch: list[int] = []
    for row in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[row] > tokens:
            yield batch
            batch = []
        batch.append(row)
    if batch:
        yield batch
