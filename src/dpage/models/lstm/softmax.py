"""The output layer, where most of the work is. It goes through the vocabulary a block at a time."""

from collections.abc import Iterator
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

# Rows and words in a block of logits. On a CPU it stays in the cache; a GPU wants few launches.
BLOCKS = {"cpu": (1024, 1024), "cuda": (16384, 16384)}


def log_probability(
    features: Tensor, weight: Tensor, bias: Tensor, words: Tensor, shortlist: Tensor | None = None
) -> Tensor:
    """Of one word a row: [N], for features [N, H]. A shortlist must hold all of `words`."""
    # A matrix product, so that bfloat16 rounds it as it does the same logit in the normaliser.
    rows, biases = weight.index_select(0, words), bias.index_select(0, words)
    picked = torch.baddbmm(biases[:, None, None], features[:, None], rows[:, :, None]).flatten()
    if shortlist is not None:
        weight, bias = weight[shortlist], bias[shortlist]
    features, weight, bias = (tensor.to(picked.dtype) for tensor in (features, weight, bias))
    if torch.is_grad_enabled():
        normaliser: Tensor = _Normaliser.apply(features, weight, bias)  # type: ignore[no-untyped-call]
        return picked - normaliser
    parts = features.split(BLOCKS[features.device.type][0])  # no logit is kept
    totals = [[total for _, _, total in _exponentials(part, weight, bias)] for part in parts]
    return picked - torch.cat([torch.stack(part).logsumexp(0) for part in totals])


def all_logits(features: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    """[..., words], without gradients."""
    rows = features.flatten(0, -2)
    logits = rows.new_empty(len(rows), len(weight))
    for block in _blocks(weight):
        torch.addmm(bias[block], rows, weight[block].T, out=logits[:, block])
    return logits.view(*features.shape[:-1], -1)


def _blocks(weight: Tensor) -> list[slice]:
    width = BLOCKS[weight.device.type][1]
    return [slice(start, start + width) for start in range(0, len(weight), width)]


def _exponentials(
    features: Tensor, weight: Tensor, bias: Tensor
) -> Iterator[tuple[Tensor, Tensor, Tensor]]:
    """For each block: exp(logits - top), each row's top logit, and its log-sum-exp."""
    for block in _blocks(weight):
        logits = functional.linear(features, weight[block], bias[block])
        top = logits.amax(1)
        shifted = logits.sub_(top[:, None]).exp_()
        yield shifted, top, shifted.sum(1, dtype=torch.float32).log() + top


class _Normaliser(torch.autograd.Function):
    """The log-sum-exp of each row's logits, which are stored once and become their own gradient."""

    @staticmethod
    def forward(context: Any, features: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
        shifted, tops, totals = zip(*_exponentials(features, weight, bias), strict=True)
        result = torch.stack(totals).logsumexp(0)
        context.save_for_backward(features, weight, (torch.stack(tops) - result).exp(), *shifted)
        return result

    @staticmethod
    def backward(context: Any, outer: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        features, weight, scales, *shifted = context.saved_tensors
        of_features, of_weight = torch.zeros_like(features), torch.empty_like(weight)
        of_bias = []
        for block, scale, values in zip(_blocks(weight), scales * outer, shifted, strict=True):
            of_logits = values.mul_(scale[:, None])
            of_features.addmm_(of_logits, weight[block])
            torch.mm(of_logits.T, features, out=of_weight[block])
            of_bias.append(of_logits.sum(0))
        return of_features, of_weight, torch.cat(of_bias)
