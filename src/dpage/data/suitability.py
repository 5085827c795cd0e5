"""Whether a file's two columns hold texts, and not labels, ids or lists.

A column is refused only beside a column of sentences, so short phrases and strings of digits pass.
What is merely suspect gets a warning.
"""

import logging
import re
from collections.abc import Sequence
from statistics import median_high

import regex

from dpage.config.corpus import PairFile
from dpage.data.columns import AUGMENT, ID, LABEL, NAME_COLUMNS, Record, bare_name, is_text_name
from dpage.errors import DpageError
from dpage.text.words import HAN_AND_KANA, SOUTHEAST_ASIAN, UNSPACED

log = logging.getLogger(__name__)

SAMPLE = 10_000  # pairs from the start of a file, by which its columns are judged
FEW_PAIRS = 1000

_OVERRIDE = "if these are paraphrases, add --no-check-columns (the key check_columns: false)"

# A word of Chinese or Japanese is taken to have two characters, and one of Thai to have four.
_WORD = regex.compile(
    rf"[{HAN_AND_KANA}]{{1,2}}|[{SOUTHEAST_ASIAN}]{{1,4}}"
    rf"|(?<!\w)\p{{L}}[\w'’.:/\---{UNSPACED}]*",
    regex.V1,
)
_SPELT_NUMBER = re.compile(
    r"(zero|oh|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|thir|fif|twen|for"
    r"|teen|een|ty|y|hundred|thousand|million|billion|point|minus|and|[\W\d])+",
    re.IGNORECASE,
)
_ID = re.compile(r"(?=.*\d)[\w.,:/#+-]+", re.ASCII)  # 17, 0.5, q_17, a UUID
_CODE = re.compile(r"[^\W_]*_[\w./?-]*|[A-Z]?[a-z]+([A-Z][a-z]+)+")  # lost_card, LostCard
_LIST = re.compile(r"""\[\s*(['"]).*['"]\s*\]""")


def check_columns(sample: Sequence[Record], file: PairFile) -> None:
    """Refuse a column of labels, ids or lists, and warn of a header taken for a pair."""
    first, shown = sample[0], sample[min(1, len(sample) - 1)]  # the first might be a header
    # Rows that merely repeat must not make a column look like a few labels.
    sources, targets = zip(*dict.fromkeys((r.source, r.target) for r in sample), strict=True)
    for side, path, cells, beside, example in (
        ("target", ", ".join(file.target_paths) or file.path, targets, sources, shown.target),
        ("source", file.path, sources, targets, shown.source),
    ):
        if looks := _looks_like(cells, beside):
            kind, sure = looks
            remedy = {
                "labels": AUGMENT,
                "ids": f"give each row a text and its paraphrase, or {NAME_COLUMNS}",
                "lists": "give each text a row of its own, or save the table as JSON Lines",
            }[kind]
            if (side, kind) == ("target", "ids"):  # they may be the numbers of classes
                remedy += f"; {AUGMENT}"
            message = (
                f"{path}, {shown.unit} {shown.number}: the {side}s, such as {example!r:.60}, "
                f"look like {kind}, not texts; {remedy}; {_OVERRIDE}"
            )
            if sure:
                raise DpageError(message)
            log.warning(message)
            return
    headless = first.others is None and len(sources) > 2
    short = max(len(_WORD.findall(text)) for text in (first.source, first.target)) <= 2
    unmarked = first.source[-1].isalnum() and first.target[-1].isalnum()
    if headless and short and unmarked and min(_median_words(sources), _median_words(targets)) >= 4:
        log.warning(
            f"{file.path}, {first.unit} {first.number}: {first.source!r:.40} and "
            f"{first.target!r:.40} are taken as a pair; "
            f"if they are a header, remove it or {NAME_COLUMNS}"
        )


def _looks_like(cells: Sequence[str], beside: Sequence[str]) -> tuple[str, bool] | None:
    """What a column holds if not texts, and whether that is sure enough to refuse it."""
    if _mostly(_LIST, cells):
        return "lists", True
    words, own_words = _median_words(beside), _median_words(cells)
    texts_each = len(cells) / len(set(cells))
    if len(beside) > 1 and is_text_name(beside[0]):  # a header such as `text,label`
        name = bare_name(cells[0])
        if LABEL.fullmatch(name) or (name and ID.fullmatch(name)):
            return "labels" if LABEL.fullmatch(name) else "ids", words > own_words + 1
    if words < 3 or _mostly(_SPELT_NUMBER, beside):
        return None
    if _mostly(_ID, cells):
        return "labels" if texts_each >= 5 or set(cells) == {"0", "1"} else "ids", True
    if _mostly(_CODE, cells, share=0.5):
        return "labels", words >= 4 or texts_each >= 3
    # Plain words may be labels, or short ways to say longer phrases.
    if words >= 4 and texts_each >= 3 and own_words <= min(3, words / 2):
        return "labels", words >= 5 and texts_each >= 10 and own_words <= 1
    return None


def _subsample(cells: Sequence[str]) -> Sequence[str]:
    return cells[:: len(cells) // 500 + 1]


def _median_words(cells: Sequence[str]) -> int:
    """The median number of words in a cell. Numbers do not count as words."""
    return median_high([len(_WORD.findall(cell)) for cell in _subsample(cells)])


def _mostly(pattern: re.Pattern[str], cells: Sequence[str], share: float = 0.9) -> bool:
    some = _subsample(cells[1:] or cells)  # the first might be a header
    return sum(bool(pattern.fullmatch(cell)) for cell in some) >= share * len(some)


def warn_if_few(pairs: int, path: str) -> None:
    if pairs < FEW_PAIRS:
        log.warning(
            f"{path}: only {pairs:,} {'pair' if pairs == 1 else 'pairs'} to train on; "
            "so few teach a new model next to nothing, as it needs many thousands. "
            "The ready model needs none: `dpage paraphrase english`"
        )
