"""A model on disk: safetensors weights, the vocabulary, and a config that is written last."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import safetensors.torch
import torch

from dpage.backbones.lstm.network import Network
from dpage.backbones.lstm.subwords import Subwords
from dpage.backbones.lstm.vocabulary import Vocabulary, Words
from dpage.config.base import checked
from dpage.config.settings import Training
from dpage.data.lines import reading
from dpage.errors import DpageError
from dpage.files import write_bytes, write_json
from dpage.layout import CONFIG, FILES, HISTORY, VOCABULARY, WEIGHTS

FORMAT_VERSION = 2  # format 1 lacks some settings, and their defaults are what it meant
VOCABULARIES: dict[str, type[Words] | type[Subwords]] = {"words": Words, "subwords": Subwords}


@dataclass(frozen=True)
class Model:
    network: Network
    vocabulary: Vocabulary
    longest: int = 0  # tokens in the longest training target, which any output may reach


def save_model(folder: Path, model: Model, history: dict[str, Any]) -> None:
    contents = {
        WEIGHTS: safetensors.torch.save(on_cpu(model.network.state_dict())),
        VOCABULARY: model.vocabulary.to_bytes(),
    }
    for name, content in contents.items():
        write_bytes(folder / name, content)
    write_json(folder / HISTORY, history)
    config = {
        "format_version": FORMAT_VERSION,
        "settings": model.network.settings.model_dump(),
        "longest_target": model.longest,
        "sha256": {name: hashlib.sha256(content).hexdigest() for name, content in contents.items()},
    }
    write_json(folder / CONFIG, config)


def publish(finished: Path, folder: Path) -> None:
    for name in reversed(FILES):
        write_bytes(folder / name, (finished / name).read_bytes())


def load_model(folder: Path, device: torch.device) -> Model:
    settings, longest, checksums = _read_config(folder)
    contents = {}
    for name in (WEIGHTS, VOCABULARY):
        with reading(folder / name):
            contents[name] = (folder / name).read_bytes()
        if hashlib.sha256(contents[name]).hexdigest() != checksums.get(name):
            raise DpageError(f"{folder / name}: damaged: its checksum is not the one in {CONFIG}")
    vocabulary = VOCABULARIES[settings.tokens].from_bytes(contents[VOCABULARY])
    with torch.random.fork_rng(devices=[]):  # loading must not move the caller's random numbers
        network = Network(settings, len(vocabulary))
    try:
        network.load_state_dict(safetensors.torch.load(contents[WEIGHTS]))
    except RuntimeError:
        raise DpageError(
            f"{folder / CONFIG}: damaged: its settings do not fit the weights"
        ) from None
    return Model(network.to(device).eval(), vocabulary, longest)


def _read_config(folder: Path) -> tuple[Training, int, dict[str, str]]:
    path = folder / CONFIG
    if not path.is_file():
        raise DpageError(
            f"{folder}: not a finished model, as it has no {CONFIG}; "
            "if its training was stopped, the same command resumes it"
        )
    try:
        config = json.loads(path.read_bytes())
        require_known_format(path, config["format_version"])
        settings = checked(Training, config["settings"], str(path))
        return settings, int(config["longest_target"]), dict(config["sha256"])
    except (ValueError, KeyError, TypeError) as error:
        raise DpageError(f"{path}: damaged: {error}") from None


def require_known_format(path: Path, version: int) -> None:
    if version > FORMAT_VERSION:
        raise DpageError(
            f"{path}: written by a newer dpage, in format {version}; "
            f"this one reads up to format {FORMAT_VERSION}, so upgrade it"
        )


def on_cpu(tensors: dict[str, torch.Tensor]) -> dict[str, torch.Tensor]:
    # Copies, since cuDNN keeps an LSTM's weights in one buffer and safetensors refuses views.
    return {name: tensor.detach().to("cpu", copy=True) for name, tensor in tensors.items()}
