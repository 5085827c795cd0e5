"""Beam search over many sources and patterns at once."""

import torch
from torch import Tensor
from torch.nn import functional

from dpage.models.lstm.network import Step
from dpage.models.lstm.stepper import Hypotheses, Stepper
from dpage.models.lstm.vocabulary import EOS

BLOCK = 16


def beam_search(stepper: Stepper, beam: int, best: int) -> Hypotheses:
    """The `best` likeliest outputs that each search finds, with no length penalty.

    Scores only fall, so a search ends once nothing in its beam can overtake its list. It then
    leaves the batch, and what it found never depends on its neighbours.
    """
    count, device = len(stepper.limits), stepper.limits.device
    units = torch.arange(count, device=device)
    step, previous = stepper.start(1)
    totals = torch.zeros(count, 1, device=device)  # [U, R]
    trail = previous.new_zeros(count, 1, 2, 0)  # [U, R, tokens and attended positions, written]
    # For all the searches, ended or not: the best outputs so far, and their scores.
    found = trail.new_full((count, best, 2, int(stepper.limits.max()) + 1), EOS)
    listed = torch.full((count, best), -torch.inf, device=device)

    while len(units):
        step, scores = stepper.advance(step, previous, trail.shape[-1])
        ended = totals + scores[..., EOS]
        scores[..., EOS] = -torch.inf
        totals, parents, previous = _extend(totals, scores, beam)

        # An ending counts only if it would have had a place in the beam.
        candidates = torch.cat([ended, totals], 1)
        cut = candidates.topk(min(beam, candidates.shape[1])).values[:, -1:]
        ended = ended.masked_fill(ended < cut, -torch.inf)
        written = trail.shape[-1]
        ranked, order = torch.cat([listed[units], ended], 1).sort(descending=True, stable=True)
        both = torch.cat([found[units, :, :, :written], trail], 1)
        kept = both[torch.arange(len(units), device=device)[:, None], order[:, :best]]
        found[units, :, :, :written], listed[units] = kept, ranked[:, :best]

        going = (totals[:, 0] > ranked[:, best - 1]).nonzero()[:, 0]
        if len(going) < len(units):
            stepper = stepper.take(going)
        units, totals, previous = (part[going] for part in (units, totals, previous))
        step = _follow(step, going, parents[going])
        latest = torch.stack([previous, step.attention.argmax(-1)], -1)
        trail = torch.cat([trail[going[:, None], parents[going]], latest[..., None]], -1)
    return Hypotheses.of(found[..., : trail.shape[-1]], listed)


def _extend(totals: Tensor, scores: Tensor, beam: int) -> tuple[Tensor, Tensor, Tensor]:
    """The best continuations [U, beam]: their totals, the rows that they extend, their tokens."""
    words = scores.shape[-1]
    # A maximum is ten times cheaper than a top-k, and the k best lie in the k best blocks.
    blocks = (
        functional.pad(scores, (0, -words % BLOCK), value=-torch.inf) if words % BLOCK else scores
    )
    blocks = blocks.unflatten(-1, (-1, BLOCK))
    peaks = (totals[..., None] + blocks.amax(-1)).flatten(1)
    best = peaks.topk(min(beam, peaks.shape[1])).indices
    parents, block = best // blocks.shape[2], best % blocks.shape[2]
    units = torch.arange(len(best), device=best.device)[:, None]
    candidates = (totals[units, parents, None] + blocks[units, parents, block]).flatten(1)
    totals, chosen = candidates.topk(min(beam, candidates.shape[1]))
    tokens = block[units, chosen // BLOCK] * BLOCK + chosen % BLOCK
    return totals, parents[units, chosen // BLOCK], tokens.clamp_max(words - 1)


def _follow(step: Step, units: Tensor, parents: Tensor) -> Step:
    rows = (units[:, None] * step.features.shape[1] + parents).flatten()
    hidden, cell = (part.index_select(1, rows) for part in step.state)
    features, attention = (
        part.flatten(0, 1).index_select(0, rows).view(*parents.shape, part.shape[-1])
        for part in (step.features, step.attention)
    )
    return Step((hidden, cell), features, attention)
