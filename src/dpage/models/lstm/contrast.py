"""Ranking a pattern's outputs by how much they are its own, as well as by how likely they are."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from dpage.models.device import send
from dpage.models.lstm.network import Memory, Network
from dpage.models.lstm.stepper import Hypotheses, follow
from dpage.models.lstm.vocabulary import BOS, EOS


def contrasted(
    network: Network,
    memory: Memory,
    decoders: Sequence[int],
    found: Hypotheses,
    weight: float,
    best: int,
) -> Hypotheses:
    """The `best` of each list, once weight * log p(pattern | source, output) is added to its score.

    Each source in `memory` has a list from each of `decoders`. The posterior is over all the
    model's patterns, equally likely beforehand, so a list is the same whichever others were asked.
    """
    lists, ranks = np.isfinite(found.scores).nonzero()
    rows, places = np.divmod(lists, len(decoders))
    device, patterns = memory.tokens.device, len(network.patterns)
    sources, ids = send(rows, device), send(found.ids[lists, ranks], device)
    # An output takes K rows of scores and a copy of its source's memory, so they go in parts that
    # hold no more cells than the search did.
    searches, beam = found.scores.shape
    words, copy = len(network.bias), 2 * memory.values[0].numel()
    size = max(1, searches * (beam * words + copy) // (patterns * words + copy))
    likelihoods = torch.empty(len(ids), patterns, device=device)
    for part in (slice(start, start + size) for start in range(0, len(ids), size)):
        likelihoods[part] = _log_likelihoods(network, memory, sources[part], ids[part])
    posteriors = likelihoods.log_softmax(1).double().cpu().numpy()
    scores = found.scores.copy()
    scores[lists, ranks] += weight * posteriors[np.arange(len(lists)), np.array(decoders)[places]]
    order = np.arange(len(scores))[:, None], np.argsort(-scores, kind="stable")[:, :best]
    return Hypotheses(found.ids[order], found.attended[order], scores[order])


def _log_likelihoods(network: Network, memory: Memory, source_of: Tensor, ids: Tensor) -> Tensor:
    """[N, K]: each of the outputs [N, T] under every pattern.

    A source's outputs mostly begin alike, so the decoder reads each distinct prefix only once.
    """
    codes, words = network.pattern_codes()[None], len(network.bias)
    patterns = torch.arange(codes.shape[1], device=ids.device)
    totals = codes.new_zeros(len(ids), len(patterns))
    sources, prefix_of = source_of.unique(return_inverse=True)  # each source's empty prefix
    memory, previous = memory.take(sources), torch.full_like(sources, BOS)
    step = network.start(memory, codes.expand(len(sources), -1, -1))
    unfinished = torch.arange(len(ids), device=ids.device)
    for column in ids.T:
        step = network.step(memory, step, previous[:, None].expand(-1, len(patterns)), codes)
        tokens = column[unfinished]
        totals[unfinished] += network.next_words(memory, step, codes)[prefix_of, :, tokens]
        if not (going := tokens != EOS).any():
            break
        # A longer prefix is a shorter one and a token, packed into one integer to be compared.
        longer, prefix_of = (prefix_of * words + tokens)[going].unique(return_inverse=True)
        unfinished, parents, previous = unfinished[going], longer // words, longer % words
        memory = memory.take(parents)
        step = follow(step, parents, patterns.expand(len(parents), -1))
    return totals
