"""Which rewrites of each row join the table."""

import hashlib
import logging
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice, repeat
from typing import Any, Protocol

from dpage.augmenting.annotations import annotations, unannotated
from dpage.augmenting.formulas import is_formula
from dpage.augmenting.labels import LabelFilter
from dpage.augmenting.table import Example, Rewrite
from dpage.config.training import MAX_TOKENS
from dpage.errors import DpageError
from dpage.rewriting.paraphraser import Paraphraser, Rewrites
from dpage.rewriting.request import TextTooLong
from dpage.text.words import words

log = logging.getLogger(__name__)

# Rows that are rewritten together. A resumed run repeats its last batch, so batches are small for
# a model with a meaning check, which is slow.
BATCH, CHECKED_BATCH = 256, 16


class Seen(Protocol):
    """The keys of a table's texts: a set, in memory or on disk."""

    def __contains__(self, key: int, /) -> bool: ...

    def add(self, key: int, /) -> None: ...


def text_key(text: str) -> int:
    """Equal for duplicates: texts that differ only in case, spacing, marks or annotations."""
    spelt = " ".join(words(unannotated(text))).encode(errors="surrogatepass")
    return int.from_bytes(hashlib.blake2b(spelt, digest_size=8).digest(), signed=True)


class Augmenter:
    def __init__(
        self,
        model: Paraphraser,
        n: int | None = None,
        patterns: Sequence[int | str] | None = None,
        **options: Any,
    ) -> None:
        if n is not None and n < 1:
            raise DpageError(f"n must be at least 1, not {n}")
        self.model, self.n, self.options = model, n, options
        self.patterns = model.numbers(patterns)
        if n is not None and n > (most := len(self.patterns)):
            log.warning(
                "dpage: warning: n has no effect: %d patterns give a row each at most", most
            )
        list(model.stream([], self.patterns, **options))  # refuses a wrong option before any work
        self.label_filter: LabelFilter | None = None
        self.can_hold: Callable[[str], bool] = lambda _: True
        self.counts: Counter[str] = Counter()  # of rows passed over and rewrites dropped, by reason

    def batches(
        self, examples: Iterable[Example], seen: Seen
    ) -> Iterator[tuple[int, list[Rewrite]]]:
        """For each batch, the number of its last row and its rewrites.

        `seen` must hold the keys of the table's own texts, and gains those of the rewrites.
        """
        rest = iter(examples)
        while batch := list(islice(rest, CHECKED_BATCH if self.model.check else BATCH)):
            worded = [example for example in batch if any(map(str.isalpha, example.text))]
            self.counts["rows not reworded (it has no words to reword)"] += len(batch) - len(worded)
            plain = [example for example in worded if not annotations(example.text)]
            annotated = [example for example in worded if annotations(example.text)]
            # Every model keeps annotations when it rewrites documents, but an LSTM only then.
            found = [
                *self._rewritten(plain, self.options),
                *self._rewritten(annotated, {"documents": True} | self.options),
            ]
            found.sort(key=lambda pair: pair[0].row)
            yield batch[-1].row, [new for pair in found for new in self._chosen(*pair, seen)]

    def _rewritten(
        self, examples: list[Example], options: dict[str, Any]
    ) -> Iterator[tuple[Example, Rewrites]]:
        """One text that is too long for the model must not end a run over a whole table."""
        done = 0
        while done < len(examples):
            texts = [example.text for example in examples[done:]]
            try:
                for rewrites in self.model.stream(texts, self.patterns, **options):
                    yield examples[done], rewrites
                    done += 1
            except TextTooLong:  # raised after the results of all the earlier texts
                self.counts[f"rows not reworded (it has over {MAX_TOKENS:,} tokens)"] += 1
                done += 1

    def _chosen(self, example: Example, found: Rewrites, seen: Seen) -> list[Rewrite]:
        if not found.paraphrases:
            reason = (found.reason or "the model gave nothing").partition(";")[0]
            self.counts[f"rows not reworded ({reason})"] += 1
            return []
        patterns, faults = found.patterns or self.patterns, found.faults or repeat(None)
        offers = list(zip(patterns, found.paraphrases, found.repeated, faults, strict=False))
        # Rows start at each pattern in turn, or a small n would only ever take the first ones.
        first = (example.row - 1) % len(offers)
        chosen: list[Rewrite] = []
        for pattern, text, repeated, flagged in offers[first:] + offers[:first]:
            if len(chosen) == self.n:
                break
            key = text_key(text)
            fault = "duplicates" if repeated or key in seen else flagged and "faulty"
            if fault := fault or self._fault(text, example):
                self.counts[f"rewrites dropped as {fault}"] += 1
            else:
                seen.add(key)
                chosen.append(Rewrite(example.row, pattern, text))
        return sorted(chosen)

    def _fault(self, text: str, example: Example) -> str | None:
        if not any(map(str.isalpha, text)):
            return "wordless"
        if annotations(text) != annotations(example.text):
            return "losing an entity"
        if is_formula(unannotated(text)):
            return "spreadsheet formulas"
        if not self.can_hold(text):
            return "more than the file's format or encoding can hold"
        if self.label_filter and self.label_filter.nearer_to_another(text, example.label):
            return "nearer to another label"
        return None
