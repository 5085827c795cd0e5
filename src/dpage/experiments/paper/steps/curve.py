"""Score one way of getting K outputs at each value of its knob, on the first test sources."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from dpage import metrics
from dpage.config.settings import Decoding
from dpage.data.prepare import read_items
from dpage.experiments.paper.baselines.reranked_beam import reranked
from dpage.files import write_json
from dpage.models.base import Generator
from dpage.models.store import load_model
from dpage.rewriting.distinct import first_beam, separate_outputs

SEARCHES = {"temperature": "sample", "diversity": "diverse"}
KEPT = ("items", "bleu", "ibleu", "pairwise_bleu", "cut_or_padded")


def curve(
    out: Path,
    knob: str,
    values: list[float],
    k: int,
    sources: int,
    decoding: dict[str, Any],
    tokenize: str,
    pairs: Path,
    model: Path,
) -> None:
    texts, references = read_items(pairs, "test")
    texts, references = texts[:sources], references[:sources]
    swept = _outputs(load_model(model), texts, Decoding(**decoding), k, knob, values)
    points = []
    for value, rows in zip(values, swept, strict=True):
        scores = metrics.score(texts, rows, references, tokenize=tokenize)
        point = {"value": value} | {key: scores[key] for key in KEPT}
        points.append(point | {"agreement": metrics.agreement(rows)})
    write_json(out / "curve.json", {"points": points})


def _outputs(
    model: Generator,
    texts: Sequence[str],
    settings: Decoding,
    k: int,
    knob: str,
    values: list[float],
) -> Iterator[list[list[str]]]:
    if knob == "overlap":  # as many candidates as K patterns have between them
        beams = model.candidates(texts, [0], settings, first_beam(settings, k))
        rare = [model.rare_words(text) for text in texts]
        for value in values:
            yield [
                reranked(text, keep, beam, k, value, settings)
                for text, keep, (beam,) in zip(texts, rare, beams, strict=True)
            ]
        return
    for value in values:
        turned = settings.model_copy(update={knob: value, "search": SEARCHES.get(knob, "beam")})
        if knob == "contrast":
            rows = [row for row, _ in separate_outputs(model, texts, range(k), turned)]
        else:
            rows = [row for (row,) in model.candidates(texts, [0], turned, k)]
        yield [[one.text for one in row] for row in rows]
