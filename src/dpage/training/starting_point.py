"""What `--from` names: a pretrained base, or a model of dpage's that is to be adapted."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from dpage.config.settings import INHERITED, FineTuning
from dpage.errors import DpageError
from dpage.files import checksum
from dpage.models.layout import WEIGHTS
from dpage.models.store import find_folder, local_folder, model_folder, read_model


def starting_point(name: str, given: Mapping[str, Any]) -> dict[str, Any]:
    """The settings that follow from `--from NAME`."""
    # A base at a given commit may be cached for use offline, while the newest commit is not.
    folder = local_folder(Path(name)) if given.get("revision") else find_folder(Path(name))
    name = str(Path(name).resolve()) if Path(name).is_dir() else name  # to find it from anywhere
    if not (folder / WEIGHTS).exists():
        return {"base": name}
    earlier = read_model(folder).settings
    if not isinstance(earlier, FineTuning):
        raise DpageError(f"{name}: is an LSTM; only a model on a pretrained base can be adapted")
    inherited = earlier.model_dump(include=set(INHERITED))
    if given.get("adapts", name) != name:
        raise DpageError(f"{name}: is the model that --from adapts, so leave out the key adapts")
    for key, value in inherited.items():
        if str(given.get(key, value)) != str(value):
            raise DpageError(f"{name}: has {key}={value}, which adapting it cannot change")
    return inherited | {"base": earlier.base, "adapts": name}


def adapted_checksum(given: Mapping[str, Any]) -> str | None:
    """Of the weights of the model that is to be adapted, if there is one."""
    return checksum(model_folder(Path(given["adapts"])) / WEIGHTS) if given.get("adapts") else None
