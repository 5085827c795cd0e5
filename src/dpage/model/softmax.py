"""The output layer, where most of the work is: the log-probability of one given word a row."""

from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

# Rows and words in a block of logits. On a CPU it stays in the cache; a GPU wants few launches.
BLOCKS = {"cpu": (1024, 1024), "cuda": (16384, 16384)}


def log_probability(
    features: Tensor, weight: Tensor, bias: Tensor, words: Tensor, shortlist: Tensor | None = None
) -> Tensor:
    """[N], for features [N, H] and words [N]. A shortlist must hold all of `words`."""
    if torch.is_grad_enabled():
        logits = functional.linear(features, weight, bias)
        result: Tensor = _LogSoftmaxAt.apply(logits, words)  # type: ignore[no-untyped-call]
        return result
    # A matrix product, so that bfloat16 rounds it as it does the same logit in the normaliser.
    picked = torch.baddbmm(bias[words, None, None], features[:, None], weight[words, :, None])
    if shortlist is not None:
        weight, bias = weight[shortlist], bias[shortlist]
    rows, width = BLOCKS[features.device.type]
    blocks = list(zip(weight.split(width), bias.split(width), strict=True))
    totals = [
        torch.stack([_log_sum_exp(functional.linear(part, *block)) for block in blocks]).logsumexp(
            0
        )
        for part in features.split(rows)
    ]
    return picked.flatten() - torch.cat(totals)


def _log_sum_exp(logits: Tensor) -> Tensor:
    """Overwrites `logits`, to spare a second block."""
    top = logits.amax(1, keepdim=True)
    return logits.sub_(top).exp_().sum(1, dtype=torch.float32).log() + top[:, 0]


class _LogSoftmaxAt(torch.autograd.Function):
    """Minus cross_entropy, with the logits' own memory in place of its three further copies."""

    @staticmethod
    def forward(context: Any, logits: Tensor, words: Tensor) -> Tensor:
        words = words[:, None]
        shifted = logits.detach().sub_(logits.amax(1, keepdim=True))
        picked = shifted.gather(1, words)
        totals = shifted.exp_().sum(1, keepdim=True, dtype=torch.float32)
        context.save_for_backward(shifted, totals, words)
        return (picked - totals.log())[:, 0]

    @staticmethod
    def backward(context: Any, outer: Tensor) -> tuple[Tensor, None]:
        weights, totals, words = context.saved_tensors
        gradient = weights.mul_(-outer[:, None] / totals)
        return gradient.scatter_add_(1, words, outer[:, None].to(gradient.dtype)), None
