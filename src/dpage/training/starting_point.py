"""What `--from` names: a pretrained base, or a model of dpage's that is to be adapted."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from dpage.config.settings import INHERITED, FineTuning
from dpage.errors import DpageError
from dpage.models.layout import WEIGHTS
from dpage.models.store import model_folder, read_model


def starting_point(name: str, given: Mapping[str, Any]) -> dict[str, Any]:
    """The settings that follow from it."""
    path = Path(name)
    name = str(path.resolve()) if path.is_dir() else name  # to be found again from anywhere
    with suppress(DpageError):  # it may be a base, which is looked for when training starts
        path = model_folder(path)
    if not (path / WEIGHTS).exists():
        return {"base": name}
    earlier = read_model(path).settings
    if not isinstance(earlier, FineTuning):
        raise DpageError(f"{name}: is an LSTM; only a model on a pretrained base can be adapted")
    inherited = earlier.model_dump(include=set(INHERITED))
    if given.get("adapts", name) != name:
        raise DpageError(f"{name}: is the model that --from adapts, so leave out the key adapts")
    for key, value in inherited.items():
        if str(given.get(key, value)) != str(value):
            raise DpageError(f"{name}: has {key}={value}, which adapting it cannot change")
    return inherited | {"base": earlier.base, "adapts": name}
