"""The paired tests that `paired` in params.yaml asks for."""

from dpage.experiments.paper.measurements import Corpus
from dpage.experiments.paper.tables.per_corpus import per_corpus
from dpage.experiments.tables.columns import MEASURES
from dpage.experiments.tables.formats import between, signed
from dpage.experiments.tables.table import Table


@per_corpus(
    "Paired tests",
    "The first system's score minus its rival's, as a mean over decoders. The interval is a 95% "
    "bootstrap that draws the same test items for both. If it excludes 0, the choice of test "
    "items is unlikely to explain the difference. It says nothing of other training seeds.",
    [
        *("corpus", "system", "rival", "seed", "measure"),
        *("difference", "difference_low", "difference_high"),
    ],
)
def paired(table: Table, corpus: Corpus) -> None:
    for test in corpus.paired:
        labels, rows = (corpus.name, test["system"], test["rival"], test["seed"]), []
        for key, measure in MEASURES.items():
            if found := test["differences"].get(key):
                table.record(*labels, key, found["value"], *found["interval"])
                show = signed(measure.show)
                cells = show(found["value"]), between(found["interval"], show)
                rows.append([measure.heading, *cells])
        title = "{}: {} minus {}, seed {}".format(*labels)
        table.show(title, ["Measure", "Difference", "Interval"], rows)
