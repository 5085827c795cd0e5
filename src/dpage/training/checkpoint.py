"""All that a run needs to go on, in one file that is replaced atomically."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import safetensors.torch
from torch import Tensor

from dpage.errors import DpageError
from dpage.files import write_bytes
from dpage.models.device import on_cpu
from dpage.models.store import require_known_format

FORMAT = 2
CHECKPOINT = "checkpoint.safetensors"
NEGLIGIBLE = 0.001  # a gain in validation loss, in nats a token, that is not worth going on for


@dataclass
class Progress:
    step: int = 0
    batch: int = 0  # batches done of the present epoch
    halvings: int = 0
    last_step: int | None = None  # where `minutes` ends the run
    seconds: float = 0.0
    tally: list[float] = field(default_factory=list)  # this epoch's loss, and pairs by pattern
    batch_shares: list[list[float]] = field(default_factory=list)
    epochs: list[dict[str, Any]] = field(default_factory=list)

    def history(self) -> dict[str, Any]:
        """What a finished model keeps of it."""
        kept = {name: getattr(self, name) for name in ("seconds", "batch_shares", "epochs")}
        return kept | {"steps": self.step}

    def stalled(self, patience: int) -> bool:
        losses = [epoch["valid_loss"] for epoch in self.epochs]
        earlier, recent = losses[:-patience], losses[-patience:]
        return bool(earlier) and min(recent) > min(earlier) - NEGLIGIBLE


def save_checkpoint(path: Path, tensors: dict[str, Tensor], progress: Progress) -> None:
    metadata = {"format_version": str(FORMAT), "progress": json.dumps(asdict(progress))}
    write_bytes(path, safetensors.torch.save(on_cpu(tensors), metadata))


def load_checkpoint(path: Path, tensors: dict[str, Tensor]) -> Progress:
    """Fill `tensors` in place."""
    try:
        with safetensors.safe_open(path, "pt") as file:
            metadata = file.metadata()
            require_known_format(path, int(metadata["format_version"]))
            for name, tensor in tensors.items():
                tensor.copy_(file.get_tensor(name))
            return Progress(**json.loads(metadata["progress"]))
    except (safetensors.SafetensorError, ValueError, KeyError, TypeError, RuntimeError) as error:
        raise DpageError(f"{path}: damaged ({error}); delete it to train from the start") from None
