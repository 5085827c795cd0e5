"""Training on a user's own file: choosing settings, resuming safely, and sparing finished work."""

import logging
import shutil
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from itertools import groupby, islice
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from dpage.config.corpus import PairFile
from dpage.data.prepare import GIVEN, prepare, read_split
from dpage.data.suitability import warn_if_few
from dpage.errors import DpageError
from dpage.files import checksum, write_bytes
from dpage.models.device import default_device
from dpage.models.layout import CONFIG, EXAMPLE_SOURCES, FILES, TEST_PAIRS, WEIGHTS, texts_folder
from dpage.models.pretrained import hub
from dpage.models.store import READY, local_folder, publish
from dpage.training import processes
from dpage.training.checkpoint import CHECKPOINT
from dpage.training.defaults import ADAPTING, FINE_TUNING, FINE_TUNING_BY_DEVICE, lstm_defaults
from dpage.training.fit import fit
from dpage.training.no_effect import no_effect
from dpage.training.request import REQUEST, Request, typed, with_defaults
from dpage.training.starting_point import adapted_checksum, starting_point

log = logging.getLogger(__name__)

WORK = "dpage-training"  # inside the model's folder, until the model is finished
EXAMPLES = 200  # validation sources that are kept for `dpage inspect`


def train_on_file(file: PairFile, out: Path, given: Mapping[str, Any], overwrite: bool) -> None:
    """`given` holds the settings that the user named, with `--from` as the key `base`."""
    if base := given.get("base"):
        given = {**given, **starting_point(str(base), given)}
    _refuse_to_destroy_a_base(out, given)
    # Checked with stand-in defaults, so that a wrong key is refused before a long read.
    early = with_defaults(given, FINE_TUNING if base else lstm_defaults([("", "")], 1, "cpu"))
    for warning in no_effect(early, given, default_device()):
        log.warning("dpage: warning: %s", warning)
    work = out / WORK
    with processes.joined(), ExitStack() as stack:
        if processes.rank() == 0:
            stack.enter_context(_locked(work))
            _plan(file, out, given, overwrite)
        processes.wait()
        if (work / REQUEST).exists():
            settings = Request.read(work / REQUEST).settings
            if not (work / CONFIG).exists():
                fit(work / "data", work, typed(settings, str(work / REQUEST)))
            if processes.rank() == 0:
                (out / CONFIG).unlink(missing_ok=True)
                write_bytes(out / REQUEST, (work / REQUEST).read_bytes())
                publish(work, out)
                (work / REQUEST).unlink()
        if processes.rank() == 0:
            _keep_texts(work / "data", texts_folder(out))
        processes.wait()


def _refuse_to_destroy_a_base(out: Path, given: Mapping[str, Any]) -> None:
    starts = [Path(given[key]) for key in ("base", "adapts") if given.get(key)]
    if out.resolve() in [path.resolve() for path in (*starts, *map(local_folder, starts))]:
        raise DpageError(f"{out}: is the model that training starts from; choose another --out")
    if any(out.glob("model*.safetensors")):
        raise DpageError(
            f"{out}: holds a Hugging Face model, which other models may have as their base, "
            "so even --overwrite does not replace it; choose another --out"
        )


@contextmanager
def _locked(work: Path) -> Iterator[None]:
    """Lock the work folder, and remove it afterwards unless it has a run to resume."""
    made = not work.parent.exists()
    work.mkdir(parents=True, exist_ok=True)
    try:
        held = FileLock(work / "lock").acquire(blocking=False)
    except Timeout:
        raise DpageError(f"{work.parent}: another process is training into it") from None
    try:
        with held:
            try:
                yield
            finally:  # these are the user's texts, and a resumed run splits them again
                shutil.rmtree(work / "data", ignore_errors=True)
    finally:
        if not _resumable(work):
            shutil.rmtree(work)
            if made:
                with suppress(OSError):  # it is not empty
                    work.parent.rmdir()


def _resumable(work: Path) -> bool:
    return (work / REQUEST).exists() and any((work / n).exists() for n in (CHECKPOINT, CONFIG))


def _plan(file: PairFile, out: Path, given: Mapping[str, Any], overwrite: bool) -> None:
    """Split the pairs, and leave a request in the work folder unless `out` fulfils it already."""
    work = out / WORK
    data = work / "data"
    stats = prepare(file, data)
    counts = (stats["pairs"][name] for name in ("train", "valid", "test"))
    log.info("read %d pairs: %d to train on, %d to validate, %d held out", stats["read"], *counts)
    for reason, count in stats["dropped"].items():
        log.warning("dropped %d: %s", count, reason)
    if not given.get("adapts"):  # adapting needs only a few hundred pairs
        warn_if_few(stats["pairs"]["train"], file.path)
    pairs, adapted = checksum(data / "train.tsv"), adapted_checksum(given)
    valid = checksum(data / "valid.tsv") if stats["split"] == GIVEN else None

    stopped = _resumable(work)
    defaults, differences = None, ["it was not made by this command"]
    if stopped or ((out / REQUEST).exists() and (out / CONFIG).exists()):
        earlier = Request.read((work if stopped else out) / REQUEST)
        # An upgrade of dpage may replace the ready model, which a checkpoint no longer needs.
        upgradable = stopped and adapted and local_folder(Path(given["adapts"])) == READY
        differences = earlier.differences(pairs, valid, None if upgradable else adapted, given)
        if not differences and stopped:
            defaults = earlier.chosen  # so that a run can go on under another device or version
        elif not differences and not overwrite:
            log.info("%s is already trained on these pairs with these settings", out)
            (work / REQUEST).unlink(missing_ok=True)
            return
    taken = [name for name in (*FILES, REQUEST) if (out / name).exists()]
    if differences and not overwrite and (stopped or taken):
        holds = "a finished model" if WEIGHTS in taken else ", ".join(taken)
        raise DpageError(
            f"{out}: holds {'an unfinished run' if stopped else holds}, and "
            f"{'; '.join(differences)}. Choose another --out, or replace it with --overwrite"
        )
    if differences or not stopped:
        for name in (CONFIG, CHECKPOINT):
            (work / name).unlink(missing_ok=True)
    defaults = defaults or _defaults(given, data, stats["pairs"]["train"])
    settings = with_defaults(given, defaults).model_dump()
    Request(pairs, defaults, settings, adapted, valid).write(work / REQUEST)


def _defaults(given: Mapping[str, Any], data: Path, pairs: int) -> dict[str, Any]:
    device = default_device().type
    if "base" not in given:
        return lstm_defaults(read_split(data, "train"), pairs, device)
    revision = given.get("revision") or hub.revision_of(given["base"])
    gentler = ADAPTING if given.get("adapts") else {}
    return FINE_TUNING | FINE_TUNING_BY_DEVICE[device] | gentler | {"revision": revision}


def _keep_texts(data: Path, folder: Path) -> None:
    sources = _first_sources(data, "valid") or _first_sources(data, "train")
    try:
        write_bytes(folder / TEST_PAIRS, (data / "test.tsv").read_bytes())
        write_bytes(folder / EXAMPLE_SOURCES, "".join(f"{text}\n" for text in sources).encode())
    except OSError as error:  # the user may have no right to write beside the model
        log.warning("%s: %s, so the held-out texts were not kept", folder, error.strerror)


def _first_sources(data: Path, split: str) -> list[str]:
    by_source = groupby(source for source, _ in read_split(data, split))
    return [source for source, _ in islice(by_source, EXAMPLES)]
