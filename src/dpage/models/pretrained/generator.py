"""A fine-tuned model as a `Generator`, run by CTranslate2 with no need of torch."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import ctranslate2
from tokenizers import Tokenizer

from dpage.config.settings import Decoding, FineTuning
from dpage.errors import DpageError
from dpage.models.base import Candidate, Lists
from dpage.models.pretrained import engine
from dpage.models.pretrained.tokens import PretrainedTokens, pattern_token

BATCH_TOKENS = 2400  # source tokens times hypotheses, which bounds the memory that a batch takes
MAX_POSITIONS = 1020  # BART has 1,024, and two markers come before the text


class Int8Model:
    def __init__(self, settings: FineTuning, folder: Path, device: str | None) -> None:
        self.settings = settings
        self.translator = engine.Engine(folder, device)
        self.tokens = PretrainedTokens(Tokenizer.from_file(str(folder / engine.TOKENIZER)))

    def length(self, text: str) -> int:
        return len(self.tokens.encode(text))

    def rare_words(self, text: str) -> list[str]:
        return []

    def candidates(
        self, texts: Sequence[str], decoders: Sequence[int], settings: Decoding, best: int
    ) -> list[Lists]:
        tokens, options = self.tokens, self._options(settings, best)
        sources = [tokens.from_ids([*tokens.opening, *tokens.encode(t), tokens.end]) for t in texts]
        rows = len(decoders) * max(best, options["beam_size"])
        results: list[Lists] = [[] for _ in texts]
        for batch in engine.batches([len(source) for source in sources], BATCH_TOKENS // rows):
            asked = [(row, decoder) for row in batch for decoder in decoders]
            found = self.translator.running.translate_batch(
                [sources[row] for row, _ in asked],
                [[pattern_token(decoder)] for _, decoder in asked],
                max_decoding_length=min(2 * len(sources[batch[-1]]) + 10, MAX_POSITIONS),
                **options,
            )
            for (row, _), result in zip(asked, found, strict=True):
                written = (tokens.decode(tokens.to_ids(one)) for one in result.hypotheses)
                own = map(Candidate, written, result.scores)
                results[row].append(sorted(own, key=lambda candidate: -candidate.score))
        return results

    def _options(self, settings: Decoding, best: int) -> dict[str, Any]:
        suppressed = [
            [name] for index, name in self.tokens.special.items() if index != self.tokens.end
        ]
        options = {
            "num_hypotheses": best,
            "return_scores": True,
            "length_penalty": 0,
            "max_input_length": 0,  # no limit; by default a long text is silently cut
            "min_decoding_length": 2,  # the pattern's token counts as one
            "suppress_sequences": suppressed,
        }
        if settings.search == "beam":
            return options | {"beam_size": max(settings.beam, best)}
        if settings.search == "diverse":
            raise DpageError("search=diverse is for LSTM models; this one takes beam or sample")
        # An engine's threads read the seed only as they start.
        ctranslate2.set_random_seed(settings.seed)
        self.translator.restart()
        sampling = {"sampling_topk": 0, "sampling_temperature": settings.temperature}
        return options | {"beam_size": 1} | sampling
