"""Taking over a model that version 0.1's workflow trained. Its folders are only ever read."""

import filecmp
import hashlib
import json
import logging
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from dpage.config.settings import HARMLESS, Training
from dpage.errors import DpageError
from dpage.experiments.stages import STAGES
from dpage.files import checksum, write_bytes

log = logging.getLogger(__name__)

# That version named a job's folder by a hash of its settings, its input's folder and its code.
MARK = "-" + "[0-9a-f]" * 8
TRAINING_CODE = "799ced0b"
SAME_RESULTS = 1  # the revision of `train` that trains as that code did
FILES = ("weights.safetensors", "vocabulary.json", "history.json", "config.json")


def earlier_models(settings: Training, pin: str | None = None) -> Iterator[tuple[Path, Path]]:
    """Each model with these settings, and the folder of pairs that it was trained on."""
    if STAGES["train"].revision != SAME_RESULTS:
        return
    wanted = settings.model_dump(exclude=HARMLESS)
    for model in sorted(Path("models").glob(f"*/*{MARK}/")):
        with suppress(OSError, ValueError, KeyError, TypeError):  # unfinished, or damaged
            stored = json.loads((model / "config.json").read_bytes())["settings"]
            if Training(**stored).model_dump(exclude=HARMLESS) != wanted:
                continue
            del stored["checkpoint_seconds"]
            for data in sorted(Path("data", model.parent.name).glob(f"split{MARK}/")):
                arguments = {"settings": stored, "data": data.as_posix()}
                if any(model.name.endswith(_mark(arguments, c)) for c in (TRAINING_CODE, pin)):
                    yield model, data


def take_over(settings: Training, data: Path, out: Path, pin: str | None = None) -> bool:
    """Copy into `out` a sound model of these settings and these pairs, if there is one."""
    splits = ["train.tsv", "valid.tsv"]
    for model, its_data in earlier_models(settings, pin):
        if filecmp.cmpfiles(data, its_data, splits, shallow=False)[0] == splits and _sound(model):
            for name in FILES:
                write_bytes(out / name, (model / name).read_bytes())
            log.info("took over %s, which has the same settings and pairs", model)
            return True
    return False


def _mark(arguments: dict[str, Any], code: str | None) -> str:
    text = json.dumps([arguments, code, None], sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:8]


def _sound(model: Path) -> bool:
    try:
        json.loads((model / "history.json").read_bytes())
        expected = json.loads((model / "config.json").read_bytes())["sha256"]
        return all(checksum(model / name) == expected[name] for name in FILES[:2])
    except (OSError, ValueError, KeyError, DpageError):
        return False
