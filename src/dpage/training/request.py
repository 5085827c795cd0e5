"""request.json: what `dpage train` was asked for, so that it can tell the same command again."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

from dpage.config.base import checked
from dpage.config.settings import HARMLESS, FineTuning, Training
from dpage.errors import DpageError
from dpage.files import write_json
from dpage.models.pretrained import hub

REQUEST = "request.json"


@dataclass(frozen=True)
class Request:
    pairs: str  # the checksum of the training pairs
    chosen: dict[str, Any]  # the defaults that suited the corpus and the device
    settings: dict[str, Any]  # those, with the user's own on top
    adapted: str | None = None  # the checksum of the weights that training starts from
    valid: str | None = None  # the checksum of the validation pairs, if the splits were given

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            return cls(**json.loads(path.read_bytes()))
        except (ValueError, TypeError) as error:
            raise DpageError(f"{path}: damaged ({error}); delete it, and use --overwrite") from None

    def write(self, path: Path) -> None:
        write_json(path, asdict(self))

    def differences(
        self, pairs: str, valid: str | None, adapted: str | None, given: Mapping[str, Any]
    ) -> list[str]:
        """How a new command differs from this one, in words."""
        before = typed(self.settings, REQUEST)
        old_base, base = (values.get("base", "an LSTM") for values in (self.settings, given))
        if old_base != base:
            return [f"it was trained on {old_base}, not {base}"]
        found = [
            f"{key} was {getattr(before, key)} but is now {value}"
            for key, value in with_defaults(given, self.chosen)
            if value != getattr(before, key) and key not in HARMLESS
        ]
        if pairs != self.pairs:
            found.insert(0, "the pairs have changed")
        elif valid != self.valid:  # they decide when training stops
            found.insert(0, "the validation pairs have changed")
        if self.adapted and adapted and adapted != self.adapted:
            found.append(f"the weights of {given['adapts']} have changed")
        # A base on the hub stays at the commit that was chosen, but a folder has no history.
        if Path(base).is_absolute() and hub.revision_of(base) != self.settings["revision"]:
            found.append(f"the weights of {base} have changed")
        return found


def with_defaults(given: Mapping[str, Any], defaults: Mapping[str, Any]) -> Training | FineTuning:
    values = {**defaults, **given}
    own, other = (FineTuning, Training) if "base" in given else (Training, FineTuning)
    for key in given:
        if key in other.model_fields and key not in own.model_fields:
            needs = "an LSTM, so leave out" if "base" in given else "a pretrained base, so add"
            raise DpageError(f"settings: {key} is a setting of {needs} --from")
    if "base" not in given and "hidden" in given and "embedding" not in given:
        values["embedding"] = given["hidden"]
    elif "base" not in given and "embedding" in given and "tied" not in given:
        values["tied"] = str(given["embedding"]) == str(values["hidden"])
    return typed(values, "settings")


def typed(values: Mapping[str, Any], where: str) -> Training | FineTuning:
    return (
        checked(FineTuning, values, where) if "base" in values else checked(Training, values, where)
    )
