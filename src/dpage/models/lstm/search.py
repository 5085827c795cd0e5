"""From encoded sources to each decoder's list of candidate texts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, repeat

import numpy as np
import torch

from dpage.config.settings import Decoding, Training
from dpage.data.arrays import Ints, Ragged
from dpage.models.base import Candidate, Lists
from dpage.models.device import tf32
from dpage.models.lstm.baselines import diverse, roll_out, sampling
from dpage.models.lstm.beam import beam_search
from dpage.models.lstm.contrast import contrasted
from dpage.models.lstm.network import Network
from dpage.models.lstm.stepper import Hypotheses, Stepper
from dpage.models.lstm.vocabulary import Outputs, Source, Vocabulary

# The most cells in a step's scores and memory together, which sizes a batch.
CELLS = {"cpu": 1 << 24, "cuda": 1 << 29}
CPU_ROWS = 2048  # more would only fall out of the cache


@dataclass(frozen=True)
class Model:
    """A trained LSTM, as a `Generator`."""

    network: Network
    vocabulary: Vocabulary
    longest: int = 0  # tokens in the longest training target, which any output may reach

    @property
    def settings(self) -> Training:
        return self.network.settings

    def length(self, text: str) -> int:
        return len(self.vocabulary.encode(text).ids)

    def rare_words(self, text: str) -> list[str]:
        return self.vocabulary.encode(text).originals if self.vocabulary.slots else []

    def candidates(
        self, texts: Sequence[str], decoders: Sequence[int], settings: Decoding, best: int
    ) -> list[Lists]:
        sources = [self.vocabulary.encode(text) for text in texts]
        results: list[Lists] = [[] for _ in sources]
        for rows, found in self.search(sources, decoders, settings, best):
            exists = np.isfinite(found.scores)
            source_of = rows[exists.nonzero()[0]]
            outputs = Outputs(found.ids[exists], found.attended[exists], sources, source_of)
            scored = zip(
                self.vocabulary.decode(outputs), found.scores[exists].tolist(), strict=True
            )
            # Candidate(...), without a call into Python for each of many millions.
            candidates = map(tuple.__new__, repeat(Candidate), scored)
            for row, count in zip(rows.tolist(), exists.sum(1).tolist(), strict=True):
                results[row].append(list(islice(candidates, count)))
        return results

    @torch.inference_mode()
    @tf32()
    def search(
        self, sources: Sequence[Source], decoders: Sequence[int], settings: Decoding, best: int
    ) -> list[tuple[Ints, Hypotheses]]:
        """Batches of searches, with the source of each. A source's decoders follow each other."""
        network, device = self.network, self.network.bias.device
        beam = max(settings.beam, best) if settings.search == "beam" else best
        codes = network.codes(max(decoders) + 1, settings.seed)[list(decoders)]
        encoded = Ragged.of([i for s in sources for i in s.ids], [len(s.ids) for s in sources])
        generator = torch.Generator().manual_seed(settings.seed)
        results = []
        for batch in _batches(self, encoded.lengths, len(codes), beam):
            lengths, rows = encoded.lengths[batch], batch.repeat(len(codes))
            memory = network.encode(torch.from_numpy(encoded.padded(batch)).to(device), lengths)
            source_of = torch.arange(len(batch), device=device).repeat_interleave(len(codes))
            stepper = Stepper(
                network,
                memory.take(source_of),
                codes.repeat(len(batch), 1)[:, None],
                torch.from_numpy(np.maximum(2 * lengths + 10, self.longest)).to(device)[source_of],
                self.vocabulary.slots,
            )
            if settings.search == "beam" and settings.contrast and self.settings.model == "dpage":
                whole = beam_search(stepper, beam, beam)
                found = contrasted(network, memory, decoders, whole, settings.contrast, best)
            elif settings.search == "beam":
                found = beam_search(stepper, beam, best)
            elif settings.search == "sample":
                found = roll_out(stepper, best, sampling(settings.temperature, generator))
            else:
                found = roll_out(stepper, best, diverse(settings.diversity))
            results.append((rows, found))
        return results


def _batches(model: Model, lengths: Ints, codes: int, beam: int) -> Iterator[Ints]:
    """Sources from the shortest to the longest, as many at a time as fit."""
    device, hidden = model.network.bias.device.type, model.network.settings.hidden
    rows = lengths.argsort(kind="stable")
    # How many sources fit in a batch whose longest is this one.
    fit = CELLS[device] // (codes * (beam * len(model.vocabulary) + 2 * lengths[rows] * hidden))
    if device == "cpu":
        fit = fit.clip(max=CPU_ROWS // (codes * beam))
    while len(rows):
        some = fit[: fit[0]]
        size = max(1, int(np.count_nonzero(np.arange(len(some)) < some)))
        yield rows[:size]
        rows, fit = rows[size:], fit[size:]
