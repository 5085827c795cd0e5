"""How often the meaning check is wrong on pairs that people have labelled.

Run it as `python -m dpage.experiments.english.error_rates HALF COUNT FILE …`.
Each file has lines of
`text<TAB>text<TAB>label`, where a label is 0 or 1, or a similarity from 0 to 5. HALF is `tune` for
a file's odd lines or `test` for its even ones, and COUNT how many of those to draw at random.
"""

import json
import sys
from pathlib import Path
from random import Random
from statistics import fmean

from dpage.data.lines import read_lines
from dpage.rewriting.meaning.check import MeaningCheck

SAME, DIFFERENT = 4.5, 3.0  # similarities; those between say neither, and are left out
THRESHOLDS = (0.35, 0.5, 0.65, 0.8)


def error_rates(path: Path, half: str, count: int, check: MeaningCheck) -> dict[str, object]:
    lines = [line.split("\t") for line in read_lines(path)][("tune", "test").index(half) :: 2]
    same, different = (SAME, DIFFERENT) if any(float(line[2]) > 1 for line in lines) else (1, 0)
    clear = [line for line in lines if not different < float(line[2]) < same]
    drawn = Random(0).sample(clear, min(count, len(clear)))
    verdicts = zip(check([(line[0], line[1]) for line in drawn]), drawn, strict=True)
    scores: dict[bool, list[float]] = {True: [], False: []}
    for verdict, line in verdicts:
        scores[float(line[2]) >= same].append(verdict.score)
    return {
        "file": path.name,
        "same": len(scores[True]),
        "different": len(scores[False]),
        "refused": {least: fmean(s < least for s in scores[True]) for least in THRESHOLDS},
        "passed": {least: fmean(s >= least for s in scores[False]) for least in THRESHOLDS},
    }


if __name__ == "__main__":
    meaning_check = MeaningCheck()
    for name in sys.argv[3:]:
        print(json.dumps(error_rates(Path(name), sys.argv[1], int(sys.argv[2]), meaning_check)))
