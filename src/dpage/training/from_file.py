"""Training on a user's own file: choosing settings, resuming safely, and sparing finished work."""

import hashlib
import json
import logging
import shutil
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from itertools import groupby, islice
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from dpage.config.base import checked
from dpage.config.corpus import PairFile
from dpage.config.settings import HARMLESS, FineTuning, Training
from dpage.data.prepare import prepare, read_split
from dpage.data.suitability import warn_if_few
from dpage.errors import DpageError
from dpage.files import write_bytes, write_json
from dpage.models.device import default_device
from dpage.models.layout import CONFIG, EXAMPLE_SOURCES, FILES, TEST_PAIRS, WEIGHTS, texts_folder
from dpage.models.pretrained import hub
from dpage.models.store import publish
from dpage.training import processes
from dpage.training.checkpoint import CHECKPOINT
from dpage.training.defaults import ADAPTING, FINE_TUNING, FINE_TUNING_BY_DEVICE, suited
from dpage.training.fit import fit
from dpage.training.no_effect import no_effect
from dpage.training.starting_point import starting_point

log = logging.getLogger(__name__)

WORK = "dpage-training"  # inside the model's folder, until the model is finished
REQUEST = "request.json"
EXAMPLES = 200  # validation sources that are kept for `dpage inspect`


def train_on_file(file: PairFile, out: Path, given: Mapping[str, Any], overwrite: bool) -> None:
    if base := given.get("base"):
        given = {**given, **starting_point(str(base), given)}
    # Refuses a wrong key before a long read.
    early = _settings(given, FINE_TUNING if base else suited([("", "")], 1, "cpu"))
    for warning in no_effect(early, given, default_device()):
        log.warning("dpage: warning: %s", warning)
    work = out / WORK
    with processes.joined(), ExitStack() as stack:
        if processes.rank() == 0:
            stack.enter_context(_reserved(work))
            _plan(file, out, given, overwrite)
        processes.wait()
        if (work / REQUEST).exists():
            stored = json.loads((work / REQUEST).read_bytes())["settings"]
            if not (work / CONFIG).exists():
                fit(work / "data", work, _checked(stored, str(work / REQUEST)))
            if processes.rank() == 0:
                (out / CONFIG).unlink(missing_ok=True)
                write_bytes(out / REQUEST, (work / REQUEST).read_bytes())
                publish(work, out)
                (work / REQUEST).unlink()
        if processes.rank() == 0:
            _keep_texts(work / "data", texts_folder(out))
        processes.wait()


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


@contextmanager
def _reserved(work: Path) -> Iterator[None]:
    """Hold the work folder, and remove it afterwards unless it has a run to resume."""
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
            finally:  # a resumed run splits the pairs again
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
    if not given.get("adapts"):  # which takes only a few hundred
        warn_if_few(stats["pairs"]["train"], file.path)
    with (data / "train.tsv").open("rb") as pairs:
        digest = hashlib.file_digest(pairs, "sha256").hexdigest()

    chosen = None
    earlier = work if _resumable(work) else out
    changes = ["it was not made by this command"]
    if (earlier / REQUEST).exists() and (earlier == work or (out / CONFIG).exists()):
        request = _read_request(earlier / REQUEST)
        # What was chosen then stands, so a run can go on under another device or version.
        changes = _changes(request, digest, given)
        if not changes and earlier == work:
            chosen = request["chosen"]
        elif not changes and not overwrite:
            log.info("%s is already trained on these pairs with these settings", out)
            (work / REQUEST).unlink(missing_ok=True)
            return
    taken = [name for name in (*FILES, REQUEST) if (out / name).exists()]
    if changes and not overwrite and (earlier == work or taken):
        holds = "a finished model" if WEIGHTS in taken else ", ".join(taken)
        raise DpageError(
            f"{out}: holds {'an unfinished run' if earlier == work else holds}, and "
            f"{'; '.join(changes)}. Choose another --out, or replace it with --overwrite"
        )
    if changes or earlier == out:
        for name in (CONFIG, CHECKPOINT):
            (work / name).unlink(missing_ok=True)
    chosen = chosen or _chosen(given, data, stats["pairs"]["train"])
    settings = _settings(given, chosen).model_dump()
    write_json(work / REQUEST, {"pairs": digest, "chosen": chosen, "settings": settings})


def _read_request(path: Path) -> dict[str, Any]:
    try:
        request = json.loads(path.read_bytes())
        return {key: request[key] for key in ("pairs", "chosen", "settings")}
    except (ValueError, KeyError, TypeError) as error:
        raise DpageError(f"{path}: damaged ({error}); delete it, and use --overwrite") from None


def _chosen(given: Mapping[str, Any], data: Path, pairs: int) -> dict[str, Any]:
    """The settings for whatever the user has not given."""
    device = default_device().type
    if "base" not in given:
        return suited(read_split(data, "train"), pairs, device)
    revision = given.get("revision") or hub.revision_of(given["base"])
    gentler = ADAPTING if given.get("adapts") else {}
    return FINE_TUNING | FINE_TUNING_BY_DEVICE[device] | gentler | {"revision": revision}


def _settings(given: Mapping[str, Any], chosen: Mapping[str, Any]) -> Training | FineTuning:
    values = {**chosen, **given}
    own, other = (FineTuning, Training) if "base" in given else (Training, FineTuning)
    for key in given:
        if key in other.model_fields and key not in own.model_fields:
            needs = "an LSTM, so leave out" if "base" in given else "a pretrained base, so add"
            raise DpageError(f"settings: {key} is a setting of {needs} --from")
    if "base" not in given and "hidden" in given and "embedding" not in given:
        values["embedding"] = given["hidden"]
    elif "base" not in given and "embedding" in given and "tied" not in given:
        values["tied"] = str(given["embedding"]) == str(values["hidden"])
    return _checked(values, "settings")


def _checked(values: Mapping[str, Any], where: str) -> Training | FineTuning:
    return (
        checked(FineTuning, values, where) if "base" in values else checked(Training, values, where)
    )


def _changes(request: Mapping[str, Any], digest: str, given: Mapping[str, Any]) -> list[str]:
    before = _checked(request["settings"], REQUEST)
    bases = [values.get("base", "an LSTM") for values in (request["settings"], given)]
    if bases[0] != bases[1]:
        return [f"it was trained on {bases[0]}, not {bases[1]}"]
    return ["the pairs have changed"] * (digest != request["pairs"]) + [
        f"{key} was {getattr(before, key)} but is now {value}"
        for key, value in _settings(given, request["chosen"])
        if value != getattr(before, key) and key not in HARMLESS
    ]
