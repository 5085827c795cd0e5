"""The judge's network in torch, with a new adapter to train."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from dpage.models.device import cpu_has_bfloat16
from dpage.rewriting.meaning.deberta import Array, Deberta

ADAPTED = [
    *(f"attention.self.{part}_proj" for part in ("query", "key", "value")),
    *(f"{part}.dense" for part in ("attention.output", "intermediate", "output")),
]


class TrainedDeberta(Deberta):
    def __init__(self, folder: Path, rank: int, device: torch.device, bf16: bool = False) -> None:
        self.device, self.cpu_bf16 = device, bf16 and cpu_has_bfloat16(device)
        super().__init__(folder, {})
        # The output starts as the logit of entailment less the mean of the other two, times 0.25.
        classes = torch.full((3,), -0.125, device=device)
        classes[self.config["label2id"]["entailment"]] = 0.25
        start = {
            f"verdict.{part}": classes @ self.weights[f"classifier.{part}"]
            for part in ("weight", "bias")
        }
        # The lowest third of the layers has no adapter, which spares it the backward pass.
        upper = self.layers[len(self.layers) // 3 :]
        for name in [*(f"{layer}.{part}" for layer in upper for part in ADAPTED), "pooler.dense"]:
            outputs, inputs = self.weights[f"{name}.weight"].shape
            start[f"{name}.down"] = (2 * torch.rand(rank, inputs) - 1) / inputs**0.5
            start[f"{name}.up"] = torch.zeros(outputs, rank)
        self.adapter = {name: nn.Parameter(weight.to(device)) for name, weight in start.items()}

    def _frozen(self, name: str, states: Tensor) -> Tensor:
        with torch.autocast("cpu", torch.bfloat16, enabled=self.cpu_bf16):
            outputs: Tensor = super()._frozen(name, states)
        return outputs.float()

    def array(self, values: Array) -> Tensor:
        return torch.from_numpy(values).to(self.device, torch.float32)

    def split(self, states: Tensor, starts: list[int]) -> Sequence[Tensor]:
        return torch.split(states, torch.tensor([0, *starts, len(states)]).diff().tolist())

    def join(self, parts: list[Tensor]) -> Tensor:
        return torch.cat(parts)

    def norm(self, name: str, states: Tensor) -> Tensor:
        weight, bias = self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]
        return functional.layer_norm(
            states, weight.shape, weight, bias, self.config["layer_norm_eps"]
        )

    def gelu(self, states: Tensor) -> Tensor:
        return functional.gelu(states, approximate="tanh")

    def softmax(self, scores: Tensor) -> Tensor:
        return scores.softmax(-1)
