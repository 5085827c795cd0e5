"""Beam search over many sources and patterns at once."""

import torch
from torch import Tensor
from torch.nn import functional

from dpage.models.lstm.stepper import Hypotheses, Stepper, follow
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
        step = follow(step, going, parents[going])
        latest = torch.stack([previous, step.attention.argmax(-1)], -1)
        trail = torch.cat([trail[going[:, None], parents[going]], latest[..., None]], -1)
    return Hypotheses.of(found[..., : trail.shape[-1]], listed)


def _extend(totals: Tensor, scores: Tensor, beam: int) -> tuple[Tensor, Tensor, Tensor]:
    """The best continuations [U, beam]: their totals, the rows that they extend, their tokens."""
    words = scores.shape[-1]
    # A maximum is ten times cheaper than a top-k, and the k best lie in the k best blocks.
    peaks = totals[..., None] + functional.max_pool1d(scores, BLOCK, ceil_mode=True)
    best = peaks.flatten(1).topk(min(beam, peaks[0].numel())).indices
    parents, blocks = best // peaks.shape[2], best % peaks.shape[2]
    tokens = blocks[..., None] * BLOCK + torch.arange(BLOCK, device=best.device)
    beyond, tokens = tokens >= words, tokens.clamp_max(words - 1)  # the last block may be short
    candidates = scores.flatten(1).gather(1, (parents[..., None] * words + tokens).flatten(1))
    candidates = totals.gather(1, parents)[..., None] + candidates.view_as(tokens)
    candidates = candidates.masked_fill(beyond, -torch.inf).flatten(1)
    totals, chosen = candidates.topk(min(beam, candidates.shape[1]))
    return totals, parents.gather(1, chosen // BLOCK), tokens.flatten(1).gather(1, chosen)
