"""A model on disk: its backbone's files, its history, and a config that is written last."""

import hashlib
import json
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dpage.config.base import checked
from dpage.config.settings import FineTuning, Training
from dpage.data.arrays import Pairs
from dpage.errors import DpageError
from dpage.files import reading, write_bytes, write_json
from dpage.models.base import Backbone, Generator
from dpage.models.layout import CONFIG, EXPORTED, FILES, HISTORY, TEST_PAIRS, VOCABULARY, WEIGHTS
from dpage.models.pretrained import hub
from dpage.text.conventions import Conventions

if TYPE_CHECKING:
    from dpage.models.lstm.backbone import Lstm
    from dpage.models.pretrained.backbone import Pretrained
    from dpage.models.pretrained.network import Network

READY = Path(__file__).parents[1] / "english" / "model"
NEWEST_FORMAT = 3  # formats 1 and 2 hold an LSTM, and 3 an adapter for a pretrained base


@dataclass(frozen=True)
class Stored:
    """A model's folder, whose files match their checksums."""

    folder: Path
    settings: Training | FineTuning
    names: list[str] | None  # of the patterns
    conventions: Conventions
    language: str | None  # an ISO 639 code, if training could tell
    longest: int  # tokens in the longest training target
    files: dict[str, bytes]


def save_model(
    folder: Path,
    backbone: Backbone,
    pairs: Pairs,
    history: dict[str, Any],
    names: list[str] | None,
    sources: Sequence[str],
    language: str | None = None,
) -> None:
    """`sources` is a sample of the corpus. Only the conventions that it shows are stored."""
    files, config = backbone.stored(pairs)
    for name, content in files.items():
        write_bytes(folder / name, content)
    write_json(folder / HISTORY, history)
    checksums = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    config["conventions"] = asdict(Conventions.of(sources))
    settings = backbone.settings.model_dump()
    config |= {"names": names} if names else {}
    config |= {"language": language} if language else {}
    write_json(folder / CONFIG, config | {"settings": settings, "sha256": checksums})


def publish(finished: Path, folder: Path) -> None:
    """Copy a model into `folder`, leaving nothing of any model that was there."""
    if (folder / HISTORY).exists() and b'"examples"' in (folder / HISTORY).read_bytes():
        (folder / TEST_PAIRS).unlink(missing_ok=True)  # version 0.1 kept its texts in these two
    (folder / VOCABULARY).unlink(missing_ok=True)  # the new model may have none
    for name in json.loads((finished / CONFIG).read_bytes())["sha256"]:
        write_bytes(folder / name, (finished / name).read_bytes())
    history = json.loads((finished / HISTORY).read_bytes())
    history.pop("examples", None)  # of a run that version 0.1 all but finished
    write_json(folder / HISTORY, history)
    write_bytes(folder / CONFIG, (finished / CONFIG).read_bytes())


def model_folder(name: Path) -> Path:
    """Where a MODEL's files are. One that is named as on the Hugging Face hub is fetched."""
    folder = find_folder(name)
    if not (folder / WEIGHTS).exists() and hub.is_name(name):
        raise DpageError(
            f"{name}: is on the Hugging Face hub, but is no model of dpage's; "
            f"a BART or T5 gets patterns with: dpage train PAIRS --from {name}"
        )
    return folder


def find_folder(name: Path) -> Path:
    """As `model_folder`, for a name that need not be that of a model of dpage's."""
    if not hub.is_name(name):
        return local_folder(name)
    wanted = [*FILES, *(f"{EXPORTED}/{file}" for file in FILES)]
    return local_folder(hub.fetch(name.as_posix(), wanted))


def local_folder(name: Path) -> Path:
    """`english` stands for the ready model, unless the user has a folder of that name."""
    if name == Path("english") and not name.is_dir():
        return READY
    return name / EXPORTED if (name / EXPORTED).is_dir() else name


def load_model(folder: Path, device: str | None = None) -> Generator:
    """On `device`, or else on a GPU if there is one."""
    return generator(read_model(folder), device)


def generator(stored: Stored, device: str | None) -> Generator:
    settings = stored.settings
    if isinstance(settings, Training):
        from dpage.models.lstm.search import Model

        _keep_forks_single_threaded()
        lstm = _lstm(stored, settings, device)
        return Model(lstm.network.eval(), lstm.tokens, stored.longest)

    from dpage.models.pretrained.engine import converted
    from dpage.models.pretrained.generator import Int8Model

    def save_plain(folder: Path) -> None:
        pretrained_network(stored).save_plain(folder)

    ready = converted(settings.base, str(settings.revision), stored.files[WEIGHTS], save_plain)
    return Int8Model(settings, ready, device)


@cache  # so that it registers once
def _keep_forks_single_threaded() -> None:
    """A forked process would wait for ever for OpenMP's threads, which a fork does not copy."""
    import torch

    if sys.platform != "win32":
        os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))


def load_backbone(folder: Path, device: str | None = None) -> Backbone:
    stored = read_model(folder)
    if isinstance(stored.settings, Training):
        return _lstm(stored, stored.settings, device)
    return _pretrained(stored, stored.settings, device)


def pretrained_network(stored: Stored) -> "Network":
    assert isinstance(stored.settings, FineTuning)
    return _pretrained(stored, stored.settings, "cpu").network


def _lstm(stored: Stored, settings: Training, device: str | None) -> "Lstm":
    import safetensors.torch

    from dpage.models.device import default_device
    from dpage.models.lstm.backbone import Lstm

    lstm = Lstm.with_vocabulary(settings, stored.files[VOCABULARY], default_device(device))
    with _mismatch_reported(stored):
        lstm.network.load_state_dict(safetensors.torch.load(stored.files[WEIGHTS]))
    return lstm


def _pretrained(stored: Stored, settings: FineTuning, device: str | None) -> "Pretrained":
    from dpage.models.device import default_device
    from dpage.models.pretrained.backbone import Pretrained
    from dpage.models.pretrained.lora import load_learnt_weights

    pretrained = Pretrained(settings, default_device(device))
    with _mismatch_reported(stored):
        load_learnt_weights(pretrained.network, stored.files[WEIGHTS])
    return pretrained


@contextmanager
def _mismatch_reported(stored: Stored) -> Iterator[None]:
    try:
        yield
    except RuntimeError:
        raise DpageError(
            f"{stored.folder / CONFIG}: damaged: its settings do not fit the weights"
        ) from None


def read_model(folder: Path) -> Stored:
    path = folder / CONFIG
    if not folder.is_dir():
        cause = "a file, but a model is a folder" if folder.exists() else "no such folder"
        raise DpageError(f"{folder}: {cause}")
    if not path.is_file():
        raise DpageError(
            f"{folder}: not a finished model, as it has no {CONFIG}; "
            "if its training was stopped, the same command resumes it"
        )
    try:
        config = json.loads(path.read_bytes())
        if "model_type" in config:
            raise DpageError(
                f"{folder}: a Hugging Face model, which has no patterns yet; "
                f"train some with: dpage train PAIRS --from {folder}"
            )
        require_known_format(path, config["format_version"])
        lstm = config["format_version"] < 3
        settings = (
            checked(Training, config["settings"], str(path))
            if lstm
            else checked(FineTuning, config["settings"], str(path))
        )
        longest, checksums = int(config["longest_target"] if lstm else 0), dict(config["sha256"])
    except (ValueError, KeyError, TypeError) as error:
        raise DpageError(f"{path}: damaged: {error}") from None
    needed = (WEIGHTS, VOCABULARY) if lstm else (WEIGHTS,)
    files = {name: _verified(folder / name, checksums.get(name)) for name in needed}
    names, language = config.get("names"), config.get("language")
    return Stored(folder, settings, names, _conventions(folder, config), language, longest, files)


def _conventions(folder: Path, config: dict[str, Any]) -> Conventions:
    if "conventions" in config:
        return Conventions(**config["conventions"])
    # Early models have no such entry, but their history may hold sources to work it out from.
    with suppress(OSError, ValueError, LookupError, TypeError):
        return Conventions.of(json.loads((folder / HISTORY).read_bytes())["examples"])
    return Conventions()


def _verified(path: Path, checksum: str | None) -> bytes:
    with reading(path):
        content = path.read_bytes()
    if hashlib.sha256(content).hexdigest() != checksum:
        raise DpageError(f"{path}: damaged: its checksum is not the one in {CONFIG}")
    return content


def require_known_format(path: Path, version: int) -> None:
    if version > NEWEST_FORMAT:
        raise DpageError(
            f"{path}: written by a newer dpage, in format {version}; "
            f"this one reads up to format {NEWEST_FORMAT}, so upgrade it"
        )
