"""A model on disk: its backbone's files, its history, and a config that is written last."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dpage.backbones.base import Backbone, Generator
from dpage.config.base import checked
from dpage.config.settings import Training
from dpage.data.arrays import Pairs
from dpage.data.lines import reading
from dpage.errors import DpageError
from dpage.files import write_bytes, write_json
from dpage.layout import CONFIG, HISTORY, VOCABULARY, WEIGHTS

if TYPE_CHECKING:
    from dpage.backbones.lstm.backbone import Lstm

NEWEST_FORMAT = 2


@dataclass(frozen=True)
class Stored:
    """A model's folder, whose files match their checksums."""

    folder: Path
    settings: Training
    longest: int  # tokens in the longest training target
    files: dict[str, bytes]


def save_model(folder: Path, backbone: Backbone, pairs: Pairs, history: dict[str, Any]) -> None:
    files, config = backbone.stored(pairs)
    for name, content in files.items():
        write_bytes(folder / name, content)
    write_json(folder / HISTORY, history)
    checksums = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    settings = backbone.settings.model_dump()
    write_json(folder / CONFIG, config | {"settings": settings, "sha256": checksums})


def publish(finished: Path, folder: Path) -> None:
    for name in (*json.loads((finished / CONFIG).read_bytes())["sha256"], HISTORY, CONFIG):
        write_bytes(folder / name, (finished / name).read_bytes())


def load_model(folder: Path, device: str | None = None) -> Generator:
    """On `device`, or else on a GPU if there is one."""
    from dpage.backbones.lstm.search import Model

    stored = read_model(folder)
    lstm = _lstm(stored, device)
    return Model(lstm.network.eval(), lstm.tokens, stored.longest)


def load_backbone(folder: Path, device: str | None = None) -> Backbone:
    return _lstm(read_model(folder), device)


def _lstm(stored: Stored, device: str | None) -> "Lstm":
    import safetensors.torch
    import torch

    from dpage.backbones.lstm.backbone import Lstm
    from dpage.device import default_device

    place = torch.device(device or default_device())
    lstm = Lstm.with_vocabulary(stored.settings, stored.files[VOCABULARY], place)
    try:
        lstm.network.load_state_dict(safetensors.torch.load(stored.files[WEIGHTS]))
    except RuntimeError:
        raise DpageError(
            f"{stored.folder / CONFIG}: damaged: its settings do not fit the weights"
        ) from None
    return lstm


def read_model(folder: Path) -> Stored:
    path = folder / CONFIG
    if not folder.is_dir():
        raise DpageError(f"{folder}: no such folder")
    if not path.is_file():
        raise DpageError(
            f"{folder}: not a finished model, as it has no {CONFIG}; "
            "if its training was stopped, the same command resumes it"
        )
    try:
        config = json.loads(path.read_bytes())
        require_known_format(path, config["format_version"])
        settings = checked(Training, config["settings"], str(path))
        longest, checksums = int(config["longest_target"]), dict(config["sha256"])
    except (ValueError, KeyError, TypeError) as error:
        raise DpageError(f"{path}: damaged: {error}") from None
    files = {name: _verified(folder / name, checksums.get(name)) for name in (WEIGHTS, VOCABULARY)}
    return Stored(folder, settings, longest, files)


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
