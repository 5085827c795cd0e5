"""Training, resuming and decoding one tiny model on a device, and measuring it against the CPU.

The CPU's side runs in float32 on torch's plain kernels, so that a CPU too has something to differ
from: its fused LSTM, and its bfloat16.
"""

import json
import math
import warnings
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.overrides import TorchFunctionMode

from dpage.config.settings import Decoding, FineTuning, Training
from dpage.data.arrays import Pairs, encode_pairs
from dpage.data.batches import longest_first
from dpage.data.prepare import read_items, read_split
from dpage.models.base import Backbone, Generator
from dpage.models.device import cpu_has_bfloat16, gpu_has_bfloat16, precision, tf32
from dpage.models.layout import HISTORY
from dpage.models.store import load_backbone, load_model
from dpage.text.edits import measure
from dpage.training.fit import fit, start
from dpage.training.learner import Learner
from dpage.training.objective import Objective

CPU = torch.device("cpu")

# The limits. TF32 keeps 10 bits of each number, bfloat16 7, and int8 7 of a row's largest.
FINE, COARSE, INT8 = 0.01, 0.05, 0.1
LEARNT = 0.9  # of the untrained model's validation loss
OTHER_DRAWS = 0.1  # a GPU that resumes draws other numbers for dropout, and a CPU the same ones


class Figure(NamedTuple):
    name: str
    value: float
    limit: float | None

    @property
    def fails(self) -> bool:
        return self.limit is not None and (math.isnan(self.value) or self.value > self.limit)


@dataclass(frozen=True)
class Trial:
    settings: Training | FineTuning
    data: Path  # a prepared corpus
    folder: Path
    device: torch.device  # the one that `fit` takes

    def figures(self) -> Iterator[Figure]:
        yield from self._one_batch()
        yield from self._training()
        yield from self._searches() if isinstance(self.settings, Training) else self._int8()
        if self.device.type == "cuda":
            yield Figure("waits_a_step", self._waits(), None)

    def _one_batch(self) -> Iterator[Figure]:
        ours = self._untrained(self.device, dropout=0.0)
        pairs = self._pairs(ours, "valid")
        found = _losses_and_gradient(ours, pairs)
        with _plain_kernels():
            expected = _losses_and_gradient(self._untrained(CPU, dropout=0.0, bf16=False), pairs)
        pretrained = isinstance(self.settings, FineTuning)
        has_it = gpu_has_bfloat16(self.device) or (pretrained and cpu_has_bfloat16(self.device))
        limit = COARSE if self.settings.bf16 and has_it else FINE
        for name, one, other in zip(("losses", "gradient"), found, expected, strict=True):
            yield Figure(f"{name}_error", float((one - other).norm() / other.norm()), limit)

    def _training(self) -> Iterator[Figure]:
        untrained = self._untrained(self.device)
        learner = Learner(untrained, self._pairs(untrained, "train"))
        before = learner.validate(self._pairs(untrained, "valid"))
        steps, loss = self._fit("unbroken")
        yield Figure("trained_over_untrained_loss", loss / before, LEARNT)

        stop = steps * 3 // 4
        with suppress(_Stopped):
            self._fit("resumed", stop)
        rest, resumed_loss = self._fit("resumed")
        yield Figure("steps_lost_or_repeated", abs(stop + rest - steps), 0)
        limit = OTHER_DRAWS if self.device.type == "cuda" else 0
        yield Figure("resumed_loss_error", abs(resumed_loss / loss - 1), limit)

    def _fit(self, name: str, stop: int | None = None) -> tuple[int, float]:
        """How many updates this call made, and the last validation loss."""
        steps, folder = 0, self.folder / name

        def count(module: nn.Module, _: object) -> None:
            nonlocal steps
            if isinstance(module, Objective) and module.training:
                if steps == stop:
                    raise _Stopped
                steps += 1

        folder.mkdir(parents=True, exist_ok=True)
        with nn.modules.module.register_module_forward_pre_hook(count):
            fit(self.data, folder, self.settings)
        return steps, json.loads((folder / HISTORY).read_bytes())["epochs"][-1]["valid_loss"]

    def _searches(self) -> Iterator[Figure]:
        ours, plain = (load_model(self.folder / "resumed", str(on)) for on in (self.device, CPU))
        texts = read_items(self.data, "test")[0]

        def scores(model: Generator, search: Decoding) -> list[float]:
            found = model.candidates(texts, range(self.settings.patterns), search, 2)
            return [one.score for lists in found for own in lists for one in own]

        for search in (Decoding(), Decoding(search="sample"), Decoding(search="diverse")):
            with _plain_kernels():
                expected = scores(plain, search)
            error = _usual_error(scores(ours, search), expected)
            yield Figure(f"{search.search}_score_error", error, FINE)

    def _int8(self) -> Iterator[Figure]:
        """CTranslate2 decodes on the CPU, as it does for a user, and the device scores its text."""
        folder, texts = self.folder / "resumed", read_items(self.data, "test")[0]
        found = [own[0] for [own] in load_model(folder).candidates(texts, [0], Decoding(), 1)]
        backbone = load_backbone(folder, str(self.device))
        written = [(text, one.text) for text, one in zip(texts, found, strict=True)]
        pairs = encode_pairs(written, backbone.tokens, self.settings.max_length)
        rows = longest_first(pairs, np.arange(len(pairs)))
        with torch.no_grad():
            losses = Objective(backbone).eval()(pairs, rows, np.zeros_like(rows))[0]
        error = _usual_error([-found[row].score for row in rows], losses.tolist())
        yield Figure("beam_score_error", error, INT8)

    def _waits(self) -> int:
        """How often an update after the first waits for the GPU, of the ways that torch can see."""
        backbone = self._untrained(self.device)
        learner = Learner(backbone, self._pairs(backbone, "train"))
        rows = longest_first(learner.pairs, np.arange(self.settings.batch))
        learner.update(rows, 0, 0.0)
        with _warnings_of_waits() as caught:
            learner.update(rows, 1, 0.0)
        return sum("called a synchronizing" in str(warning.message) for warning in caught)

    def _untrained(self, device: torch.device, **changes: object) -> Backbone:
        self.folder.mkdir(exist_ok=True)
        return start(self.settings.model_copy(update=changes), self.data, self.folder, device)

    def _pairs(self, backbone: Backbone, split: str) -> Pairs:
        texts = read_split(self.data, split)
        return encode_pairs(texts, backbone.tokens, self.settings.max_length, measure)


class _Stopped(Exception):
    """Stands for a kill."""


class _SameNoise(TorchFunctionMode):
    """Gives Noise and VAE the same random vectors on every device."""

    def __torch_function__(
        self, func: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        result = func(*args, **kwargs or {})
        if func in (torch.randn, torch.randn_like):
            return torch.from_numpy(np.random.default_rng(0).normal(size=result.shape)).to(result)
        return result


@tf32()
def _losses_and_gradient(backbone: Backbone, pairs: Pairs) -> tuple[Tensor, Tensor]:
    """The patterns take turns, since rounding could tip a choice between two."""
    rows, objective = np.arange(len(pairs)), Objective(backbone).train()
    weights = [weight for weight in backbone.network.parameters() if weight.requires_grad]
    with _SameNoise(), precision(weights[0].device, backbone.settings.bf16):
        losses = objective(pairs, longest_first(pairs, rows), rows % backbone.settings.patterns)[0]
    gradients = torch.autograd.grad(losses.sum(), weights)
    return losses.detach().cpu(), torch.cat([part.flatten() for part in gradients]).cpu()


def _usual_error(scores: list[float], expected: list[float]) -> float:
    """The median, since rounding can send a search another way now and then."""
    errors = [abs(a - b) / (1 + abs(b)) for a, b in zip(scores, expected, strict=True)]
    return float(np.median(errors))


def _plain_kernels() -> AbstractContextManager[None]:
    return torch.backends.mkldnn.flags(False, allow_tf32=None)


@contextmanager
def _warnings_of_waits() -> Iterator[list[warnings.WarningMessage]]:
    with warnings.catch_warnings(record=True, action="always") as caught:
        torch.cuda.set_sync_debug_mode("warn")
        try:
            yield caught
        finally:
            torch.cuda.set_sync_debug_mode("default")
