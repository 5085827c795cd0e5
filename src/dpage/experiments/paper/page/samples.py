"""The first test items, with what each system made of them."""

from difflib import SequenceMatcher

from dpage.experiments.paper.identity import BEAM, DPAGE, PLUS, Identity
from dpage.experiments.paper.measurements import Corpus, Record

_SYNTHETIC = 10  # they are long, and all alike
_REFERENCES = 5


def changes(source: str, output: str) -> list[tuple[str, bool | None]]:
    """The output in runs of words: True if new, False if kept, None if cut with nothing instead."""
    before, after = source.split(), output.split()
    edits = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    return [
        (" ".join(before[i:i_end]), None)
        if tag == "delete"
        else (" ".join(after[j:j_end]), tag != "equal")
        for tag, i, i_end, j, j_end in edits
    ]


def samples(corpus: Corpus) -> list[Record]:
    synthetic, k = corpus.facts["synthetic"], corpus.featured
    main = [Identity(DPAGE, k), Identity(PLUS, k, contrast=True), Identity(BEAM, k, distinct=True)]
    items: dict[int, Record] = {}
    for run in (
        corpus.systems() if synthetic else [*corpus.outside(), *corpus.with_outputs(k)[::-1]]
    ):
        for i, sample in enumerate(run.facts["samples"][: _SYNTHETIC if synthetic else None]):
            source, references = sample["source"], sample["references"]
            item = {"source": source, "references": references[:_REFERENCES], "systems": []}
            item["more"] = len(references[_REFERENCES:])
            outputs = [changes(source, text) for text in sample["paraphrases"]]
            system = run.name, synthetic or run.identity.outside or run.identity in main, outputs
            items.setdefault(i, item)["systems"].append(system)
    return list(items.values())
