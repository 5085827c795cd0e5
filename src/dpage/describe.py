"""What a person wants to know of a model: how well it does, and what each pattern is like."""

import json
import logging
from collections.abc import Sequence
from copy import copy
from pathlib import Path
from statistics import fmean
from typing import Any

from tqdm import tqdm

from dpage import metrics
from dpage.api import load_without_judge
from dpage.config.settings import FineTuning
from dpage.data.lines import read_lines
from dpage.data.prepare import read_items
from dpage.errors import DpageError
from dpage.models.layout import EXAMPLE_SOURCES, HISTORY, TEST_PAIRS, texts_folder
from dpage.models.store import model_folder
from dpage.rewriting.paraphraser import Paraphraser
from dpage.text.edits import measure

log = logging.getLogger(__name__)

EXAMPLES = 3
PRETRAINED_SOURCES = 30  # at most, as each can take seconds
TOKENIZE = "intl"  # splits punctuation off words in any script


def held_out_summary(folder: Path) -> str:
    """Scores on the pairs that `dpage train` held out, beside those of copying the source."""
    if not (texts_folder(folder) / TEST_PAIRS).exists():
        return "The held-out pairs were not kept, so there are no scores."
    model = load_without_judge(folder)
    items = dict(zip(*read_items(texts_folder(folder), "test"), strict=True))
    sources = _within_training_length(model, list(items))[: _most_sources(model)]
    if not sources:
        return "There were too few sources to hold any out, so there are no scores."
    references = [items[source] for source in sources]
    outputs = _from_each_pattern(model, sources)
    lines = [f"On {len(sources)} held-out sources:", f"{'':16}  BLEU   iBLEU  SARI   copies"]
    systems = {"this model": outputs}
    if earlier := getattr(model.model.settings, "adapts", None):
        systems["before adapting"] = _from_each_pattern(load_without_judge(Path(earlier)), sources)
    for name, rows in (systems | {"copy the source": [[s] for s in sources]}).items():
        scores = metrics.score(sources, rows, references, tokenize=TOKENIZE)
        means = (f"{fmean(scores[key]):6.3f}" for key in ("bleu", "ibleu", "sari"))
        lines.append(f"{name:16} {' '.join(means)}  {scores['copies']:.1%}")
    for source, row in list(zip(sources, outputs, strict=True))[:EXAMPLES]:
        lines += ["", source, *(f"  {k}  {text}" for k, text in enumerate(row, 1))]
    return "\n".join(lines)


def pattern_facts(folder: Path, texts: Sequence[str] | None) -> list[dict[str, Any]]:
    """Measured on `texts`, or else on the validation sources that training kept."""
    model = load_without_judge(folder := model_folder(folder))
    shares, examples = _shares_and_examples(folder)
    examples = examples[: _most_sources(model)]
    given = [text for text in (examples if texts is None else texts) if text.strip()]
    sources = _within_training_length(model, given)
    if not sources:
        raise DpageError(
            "there is no text to inspect the patterns on; give a file with one text a line, "
            "as in: dpage inspect MODEL texts.txt"
        )
    outputs = _from_each_pattern(model, sources)
    scores = metrics.score(sources, outputs, [[text] for text in sources], tokenize=TOKENIZE)
    edits = [list(map(measure, sources, column)) for column in zip(*outputs, strict=True)]
    return [
        {
            "pattern": k + 1,
            **({"name": model.names[k]} if model.names else {}),
            "share": shares[k] if len(shares) == model.patterns else None,
            "length_change": scores["length"][k] - scores["source_length"],
            "new_words": fmean(one.new for one in edits[k]),
            "reordering": fmean(one.moved for one in edits[k]),
            "favoured_words": scores["top_words"][k],
            "examples": [
                {"source": source, "paraphrase": row[k]}
                for source, row in zip(sources[:EXAMPLES], outputs, strict=False)
            ],
        }
        for k in range(model.patterns)
    ]


def _shares_and_examples(folder: Path) -> tuple[list[float], list[str]]:
    """Each pattern's share of the training pairs, and validation sources. Either may be empty."""
    try:
        history = json.loads((folder / HISTORY).read_bytes())
        # `english` has its examples here, as has any model that version 0.1 trained.
        shares, examples = history["epochs"][-1]["shares"], history.get("examples", [])
    except FileNotFoundError:  # an exported model has no history
        shares, examples = [], []
    except (ValueError, LookupError, TypeError) as error:
        raise DpageError(f"{folder / HISTORY}: damaged: {error}") from None
    if not examples and (beside := texts_folder(folder) / EXAMPLE_SOURCES).exists():
        examples = list(read_lines(beside))
    return shares, examples


def _is_pretrained(model: Paraphraser) -> bool:
    return isinstance(model.model.settings, FineTuning)


def _most_sources(model: Paraphraser) -> int | None:
    return PRETRAINED_SOURCES if _is_pretrained(model) else None


def _from_each_pattern(model: Paraphraser, sources: list[str]) -> list[list[str]]:
    """One output from every pattern, so with no meaning check, which would leave some out."""
    unchecked = copy(model)
    unchecked.check = None
    shown = tqdm(sources, "scoring", leave=False, disable=None)
    pretrained = _is_pretrained(model)
    return unchecked.paraphrase(shown, chunk=8 if pretrained else 64, distinct=not pretrained)


def _within_training_length(paraphraser: Paraphraser, texts: list[str]) -> list[str]:
    limit = paraphraser.model.settings.max_length
    kept = [text for text in texts if paraphraser.model.length(text) <= limit]
    if len(kept) < len(texts):
        log.warning(
            "left out %d sources: over max_length, %d tokens", len(texts) - len(kept), limit
        )
    return kept


def readable(facts: dict[str, Any]) -> str:
    share = "" if facts["share"] is None else f"{facts['share']:.0%} of the training pairs, "
    name = f" ({facts['name']})" if "name" in facts else ""
    lines = [
        f"Pattern {facts['pattern']}{name}: {share}length {facts['length_change']:+.1f} words",
        f"  {facts['new_words']:.0%} of its words are new, and it reverses the order of "
        f"{facts['reordering']:.0%} of the pairs of words that it keeps",
        f"  favoured words: {' '.join(facts['favoured_words'])}",
    ]
    for example in facts["examples"]:
        lines += [f"  {example['source']}", f"    → {example['paraphrase']}"]
    return "\n".join(lines)
