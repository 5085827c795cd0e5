"""From encoded sources to each decoder's list of candidate texts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch

from dpage.config.settings import Decoding, Training
from dpage.data.arrays import Ragged
from dpage.models.base import Candidate, Lists
from dpage.models.device import tf32
from dpage.models.lstm.baselines import diverse, roll_out, sampling
from dpage.models.lstm.beam import beam_search
from dpage.models.lstm.contrast import contrasted
from dpage.models.lstm.network import Network
from dpage.models.lstm.stepper import Stepper
from dpage.models.lstm.vocabulary import Source, Vocabulary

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
        return search(self, sources, decoders, settings, best)


@torch.inference_mode()
@tf32()
def search(
    model: Model, sources: Sequence[Source], decoders: Sequence[int], settings: Decoding, best: int
) -> list[Lists]:
    """Up to `best` candidates from each of `decoders`, for each source. None may be empty."""
    network, vocabulary = model.network, model.vocabulary
    device, beam = network.bias.device, best
    if settings.search == "beam":
        beam = max(settings.beam, best)
    codes = network.codes(max(decoders) + 1, settings.seed)[list(decoders)]
    encoded = Ragged.of([i for s in sources for i in s.ids], [len(s.ids) for s in sources])
    generator = torch.Generator().manual_seed(settings.seed)
    results: list[Lists] = [[] for _ in sources]
    for batch in _batches(model, sources, len(codes), beam):
        rows = np.array(batch)
        lengths = encoded.lengths[rows]
        memory = network.encode(torch.from_numpy(encoded.padded(rows)).to(device), lengths)
        source_of = torch.arange(len(rows), device=device).repeat_interleave(len(codes))
        stepper = Stepper(
            network,
            memory.take(source_of),
            codes.repeat(len(rows), 1)[:, None],
            torch.from_numpy(np.maximum(2 * lengths + 10, model.longest)).to(device)[source_of],
            vocabulary.slots,
        )
        if settings.search == "beam" and settings.contrast and model.settings.model == "dpage":
            whole = beam_search(stepper, beam, beam)
            writers = rows.repeat(len(codes)), np.tile(decoders, len(rows))
            ranked = contrasted(network, encoded, *writers, whole, settings.contrast)
            found = [outputs[:best] for outputs in ranked]
        elif settings.search == "beam":
            found = beam_search(stepper, beam, best)
        elif settings.search == "sample":
            found = roll_out(stepper, best, sampling(settings.temperature, generator))
        else:
            found = roll_out(stepper, best, diverse(settings.diversity))
        for row, outputs in zip(rows.repeat(len(codes)), found, strict=True):
            results[row].append(
                [
                    Candidate(vocabulary.decode(ids, attended, sources[row]), score)
                    for ids, attended, score in outputs
                ]
            )
    return results


def _batches(model: Model, sources: Sequence[Source], codes: int, beam: int) -> Iterator[list[int]]:
    device, hidden = model.network.bias.device.type, model.network.settings.hidden
    batch: list[int] = []
    for row in sorted(range(len(sources)), key=lambda row: len(sources[row].ids)):
        units = (len(batch) + 1) * codes
        cells = units * (beam * len(model.vocabulary) + 2 * len(sources[row].ids) * hidden)
        if batch and (cells > CELLS[device] or (device == "cpu" and units * beam > CPU_ROWS)):
            yield batch
            batch = []
        batch.append(row)
    if batch:
        yield batch
