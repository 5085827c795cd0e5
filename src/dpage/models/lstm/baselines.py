"""Two other ways to get K outputs from one decoder: sampling, and diverse beam search."""

from collections.abc import Callable

import torch
from torch import Tensor

from dpage.models.lstm.stepper import Hypotheses, Stepper
from dpage.models.lstm.vocabulary import EOS

Choose = Callable[[Tensor, Tensor], Tensor]  # scores [U, K, words] and ended [U, K] to tokens


def sampling(temperature: float, generator: torch.Generator) -> Choose:
    def choose(scores: Tensor, ended: Tensor) -> Tensor:
        bounds = (scores / temperature).softmax(-1).cumsum(-1)
        draws = 1 - torch.rand(*ended.shape, 1, generator=generator).to(bounds.device)
        return torch.searchsorted(bounds, draws * bounds[..., -1:])[..., 0]

    return choose


def diverse(strength: float) -> Choose:
    """Vijayakumar et al. 2016, with K groups of one beam and the Hamming penalty."""

    def choose(scores: Tensor, ended: Tensor) -> Tensor:
        taken = torch.zeros_like(scores[:, 0])
        tokens = []
        for group in range(scores.shape[1]):
            tokens.append((scores[:, group] - strength * taken).argmax(1, keepdim=True))
            taken.scatter_add_(1, tokens[-1], (~ended[:, group, None]).float())
        return torch.cat(tokens, 1)

    return choose


def roll_out(stepper: Stepper, outputs: int, choose: Choose) -> Hypotheses:
    step, previous = stepper.start(outputs)
    ended = torch.zeros_like(previous, dtype=torch.bool)
    totals = torch.zeros_like(previous, dtype=torch.float)
    trail: list[Tensor] = []
    while not ended.all():
        step, scores = stepper.advance(step, previous, len(trail))
        previous = choose(scores, ended)
        totals += scores.gather(2, previous[..., None])[..., 0].masked_fill(ended, 0)
        trail.append(torch.stack([previous, step.attention.argmax(-1)], -1))
        ended |= previous == EOS
    return Hypotheses.of(torch.stack(trail, -1), totals)
