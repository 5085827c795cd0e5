"""Converting a model to int8 for CTranslate2, caching the result, and running it."""

import ctypes
import hashlib
import json
import logging
import os
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import ctranslate2
from filelock import FileLock
from joblib import cpu_count

from dpage.cache import cache_folder
from dpage.errors import DpageError
from dpage.files import checksum, write_json, writing

log = logging.getLogger(__name__)

REVISION = 1  # raise it when a change to the conversion outdates what users have cached
TOKENIZER = "tokenizer.json"
CHECKSUMS = "sha256.json"


def converted(base: str, revision: str, adapter: bytes, save_plain: Callable[[Path], None]) -> Path:
    """The cached folder of the int8 model, which is made if it is missing or damaged.

    `save_plain` must then write the model, as a Hugging Face folder, where it is told to.
    """
    facts = f"{REVISION} {ctranslate2.__version__.split('.')[0]} {revision}"
    digest = hashlib.sha256(facts.encode() + adapter).hexdigest()[:16]
    cache = cache_folder()
    folder = cache / f"{Path(base).name}-{digest}"
    if not _is_intact(folder):
        cache.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if not _is_intact(folder):  # another process may have made it meanwhile
                how = "again, as its checksums fail" if folder.exists() else "once"
                log.info("converting %s to int8, %s, into %s", base, how, folder)
                _convert(save_plain, folder)
    return folder


def _convert(save_plain: Callable[[Path], None], folder: Path) -> None:
    prefix = f".{folder.name}-"
    for leftover in folder.parent.glob(f"{prefix}*"):  # of a killed conversion
        shutil.rmtree(leftover)
    with writing(folder), tempfile.TemporaryDirectory(prefix=prefix, dir=folder.parent) as scratch:
        plain, ready = Path(scratch, "plain"), Path(scratch, "ready")
        save_plain(plain)
        converter = ctranslate2.converters.TransformersConverter(str(plain))
        converter.convert(str(ready), quantization="int8")
        (plain / TOKENIZER).rename(ready / TOKENIZER)
        write_json(ready / CHECKSUMS, {path.name: checksum(path) for path in ready.iterdir()})
        shutil.rmtree(folder, ignore_errors=True)
        ready.rename(folder)


def _is_intact(folder: Path) -> bool:
    try:
        found = {path.name: checksum(path) for path in folder.iterdir() if path.name != CHECKSUMS}
        return bool(json.loads((folder / CHECKSUMS).read_bytes()).items() <= found.items())
    except (OSError, ValueError, AttributeError, DpageError):
        return False


def start(folder: Path, device: str | None) -> ctranslate2.Translator:
    """The model, on a device that is named as in torch.

    A GPU is used only if asked for: CTranslate2 needs CUDA libraries that torch may not bring.
    """
    name, _, index = (device or "cpu").partition(":")
    # At 0, CTranslate2 follows OMP_NUM_THREADS; but where that is not set, it takes at most four.
    threads = 0 if os.environ.get("OMP_NUM_THREADS") else cpu_count()
    try:
        return ctranslate2.Translator(
            str(folder),
            name,
            device_index=int(index or 0),
            compute_type="int8_float32",
            intra_threads=threads,
        )
    except (RuntimeError, ValueError) as error:
        raise DpageError(f"{folder}: cannot run on {device or 'cpu'} ({error})") from None


class Engine:
    """What `start` gives, but fit to be pickled or forked: each process starts its own."""

    def __init__(self, folder: Path, device: str | None) -> None:
        self.folder, self.device = folder.absolute(), device
        self.restart()

    def restart(self) -> None:
        # Loading uses OpenMP, whose pool belongs to the calling thread and is dead after a fork.
        with ThreadPoolExecutor(1) as new_thread:
            _running[self] = new_thread.submit(start, self.folder, self.device).result()

    @property
    def running(self) -> Any:
        if self not in _running:
            self.restart()
        return _running[self]


_running: WeakKeyDictionary[Engine, Any] = WeakKeyDictionary()


def _abandon_engines() -> None:
    """A fork copies no threads, so using or freeing a parent's engine would wait for ever."""
    for inherited in _running.values():
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(inherited))  # never freed, not even on exit
    _running.clear()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_abandon_engines)


def batches(lengths: Sequence[int], tokens: int) -> Iterator[list[int]]:
    """Rows of similar length, shortest first, in batches of at most `tokens` once padded."""
    batch: list[int] = []
    for row in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[row] > tokens:
            yield batch
            batch = []
        batch.append(row)
    if batch:
        yield batch
