"""The ready model on its test texts."""

import re
from itertools import permutations
from statistics import fmean
from typing import Any

from dpage.experiments.english.corpus import REVERSED
from dpage.experiments.english.scores import ALL, Outputs, Readings, bleu
from dpage.experiments.tables.columns import Column
from dpage.experiments.tables.formats import count, fixed, percent
from dpage.experiments.tables.table import Table

_READ = (
    "Usable and recognised are model-labelled, by blind readers; a dash means that some of "
    "the rewrites are in unread.jsonl."
)
_ANSWERED = (
    Column("kind", "Kind"),
    Column("texts", "Texts", count),
    Column("answered", "Get a rewrite", percent),
)


def _answered(kind: str, records: list[dict[str, Any]]) -> tuple[str, int, float]:
    """The cells of the columns in `_ANSWERED`."""
    return kind, len(records), fmean(bool(record["paraphrases"]) for record in records)


def _tenths(value: float | None) -> str:
    return fixed(value, 1)


def by_kind(outputs: Outputs, readings: Readings, base: str) -> Table:
    table = Table(
        "english, by kind of text",
        f"At the default settings. BLEU is sacrebleu's, from 0 to 100. {_READ}",
        [
            Column("kind", "Kind"),
            Column("texts", "Texts", count),
            Column("rewrites", "Rewrites a text", lambda value: fixed(value, 2)),
            Column("unanswered", "With none", percent),
            Column("source_bleu", "BLEU against the source", _tenths),
            Column("pairwise_bleu", "Pairwise BLEU", _tenths),
            Column("read", "Rewrites", count),
            Column("usable", "Usable", percent),
        ],
    )
    rows = []
    for kind, records, given in outputs.by_kind():
        lists = [record["paraphrases"] for record in records]
        row = table.record(
            *(kind, len(records), fmean(map(len, lists)), fmean(not one for one in lists)),
            bleu(
                [(text, record["source"]) for record in records for text in record["paraphrases"]]
            ),
            bleu([(first, second) for one in lists for first, second in permutations(one, 2)]),
            *(len(given), readings.usable(given)),
        )
        rows.append(row)
    table.show_records("The test texts", rows)
    total = rows[-1]
    table.conclusion = (
        f"The model is {base}, fine-tuned with {len(outputs.names)} patterns. On the "
        f"{count(total['texts'])} test texts it gives {total['rewrites']:.1f} "
        f"rewrites a text, and none for {percent(total['unanswered'])} of the texts. "
    )
    if total["usable"] is None:
        table.conclusion += "How many are usable is unknown until unread.jsonl is labelled."
    else:
        table.conclusion += (
            f"Of {count(total['read'])} rewrites, {percent(total['usable'])} are model-labelled as "
            "usable, so read them before you use them."
        )
    return table


def by_pattern(outputs: Outputs, readings: Readings) -> Table:
    table = Table(
        "english, by pattern",
        f"Alone is a pattern's own best output in the narrow beam, with no check or choice. "
        f"{_READ}",
        [
            Column("pattern", "Pattern"),
            Column("answered", "Gives a rewrite", percent),
            Column("usable", "Usable", percent),
            Column("recognised", "Recognised", percent),
            Column("alone_copies", "Alone: is the source", percent),
            Column("alone_agrees", "Alone: equals another's", percent),
            Column("alone_usable", "Alone: usable", percent),
        ],
    )
    rows = []
    for name in [*outputs.names, ALL]:
        given, alone = (
            [one for one in rewrites if name in (ALL, one.pattern)]
            for rewrites in (outputs.given(), outputs.alone())
        )
        agreements = [
            record["alone"][ours] == record["alone"][theirs]
            for record in outputs.records
            for ours, theirs in permutations(range(len(outputs.names)), 2)
            if name in (ALL, outputs.names[ours])
        ]
        row = table.record(
            *(name, len(given) / len(alone)),
            *(readings.usable(given), readings.recognised(given)),
            *(fmean(one.text == one.source for one in alone), fmean(agreements or [0])),
            readings.usable(alone),
        )
        rows.append(row)
    table.show_records("The test texts", rows)
    return table


def reversals(outputs: Outputs, readings: Readings) -> Table:
    table = Table(
        "english, on texts that tempt it to reverse their meaning",
        f"The texts are model-written. {_READ}",
        [
            *_ANSWERED,
            Column("read", "Rewrites", count),
            Column("reversed", "Reversed", count),
            Column("usable", "Usable", percent),
        ],
    )
    rows = [
        table.record(
            *_answered(kind, records),
            *(len(given), readings.labelled(given, REVERSED), readings.usable(given)),
        )
        for kind, records, given in outputs.by_kind()
    ]
    table.show_records("Tempting texts", rows)
    return table


def with_spans(outputs: Outputs, readings: Readings) -> Table:
    table = Table(
        "english, on texts with protected spans",
        f"The spans are those that the texts' writer listed. {_READ}",
        [
            *_ANSWERED,
            Column("kept", "Rewrites that keep every span", percent),
            Column("read", "Rewrites", count),
            Column("usable", "Usable", percent),
        ],
    )
    rows = []
    for kind, records, given in outputs.by_kind():
        kept = [
            all(text.count(span) == record["source"].count(span) for span in record["spans"])
            for record in records
            for text in record["paraphrases"]
        ]
        row = table.record(
            *_answered(kind, records),
            *(fmean(kept) if kept else None, len(given), readings.usable(given)),
        )
        rows.append(row)
    table.show_records("Texts with spans", rows)
    return table


def of_prose(outputs: Outputs) -> Table:
    table = Table(
        "english, on paragraphs",
        "Of the sentences in every pattern's version; one that is not given counts as unchanged.",
        [
            Column("kind", "Kind"),
            Column("texts", "Paragraphs", count),
            Column("changed", "Sentences changed", percent),
        ],
    )
    rows = []
    for kind, records, _ in outputs.by_kind():
        changed = [
            sum(sentence not in version for version in record["paraphrases"]) / len(outputs.names)
            for record in records
            for sentence in re.split(r"(?<=[.?!]) ", record["source"])
        ]
        rows.append(table.record(kind, len(records), fmean(changed)))
    table.show_records("Paragraphs", rows)
    return table
