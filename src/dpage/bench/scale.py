"""Time and peak memory at a tenth of the paper's size and at all of it.

Run it as `python -m dpage.bench.scale [STAGE …]`; it takes minutes, and 4 GB of disk. Each
measurement has a process of its own, and prints one line of JSON.
"""

import json
import resource
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any

from dpage.bench.scoring import paraphrase_like
from dpage.experiments.paper.corpora.prepare import prepare_corpus
from dpage.experiments.paper.corpora.settings import Paralex
from dpage.metrics import score

RAW_LINES, TRAIN_PAIRS, TEST_ITEMS = 35_291_309, 4_826_492, 500_000  # as in Paralex
STEPS, SOURCES = 2, 16

Work = Callable[[], dict[str, Any]]


def preparing(share: float, folder: Path) -> Work:
    """From made-up lines in Paralex's format, nearly all of them different."""
    questions = paraphrase_like(20_000, decoders=1)[0]
    lines, path = round(RAW_LINES * share), folder / "word_alignments.txt"
    with path.open("w") as file:
        for start in range(0, lines, len(questions)):
            turn = start // len(questions)
            file.writelines(
                f"{question} {turn // 10} ?\t{questions[line - turn - 1]} ?\t0-0 1-1\n"
                for line, question in enumerate(questions[: lines - start])
            )
    corpus = Paralex(
        path=str(path), train=round(TRAIN_PAIRS * share), test=round(TEST_ITEMS * share)
    )
    return lambda: {"lines": prepare_corpus(corpus, folder / "split", folder)["read"]}


def scoring(share: float, folder: Path) -> Work:
    texts = paraphrase_like(round(TEST_ITEMS * share))
    return lambda: {"items": score(*texts)["items"], "decoders": 8}


def network(share: float, folder: Path) -> Work:
    """A few steps of D-PAGE-8 over arrays of the whole size, then a few sources decoded."""
    # Imported here, because the other stages' memory should not count torch.
    from dpage.bench.eole import END_BIAS
    from dpage.bench.workload import Workload
    from dpage.config.settings import Decoding
    from dpage.data.batches import plan_epoch
    from dpage.models.device import default_device
    from dpage.models.lstm.search import Model
    from dpage.models.lstm.vocabulary import EOS
    from dpage.training.learner import Learner

    load = Workload.on(default_device(), small=False)
    pairs = load.pairs(round(TRAIN_PAIRS * share))
    lstm = load.backbone(load.settings())
    learner, words = Learner(lstm, pairs), lstm.tokens

    def work() -> dict[str, Any]:
        marks = [time.perf_counter()]
        batches = plan_epoch(pairs, learner.settings, 0)
        marks.append(time.perf_counter())
        for step, rows in enumerate(batches[:STEPS]):
            learner.update(rows, step, 0.5).tolist()
        marks.append(time.perf_counter())
        lstm.network.bias.data[EOS] = -END_BIAS  # or so young a model would stop at once
        sources = paraphrase_like(SOURCES)[0]
        found = Model(lstm.network.eval(), words).candidates(sources, [0], Decoding(), 1)
        marks.append(time.perf_counter())
        return {
            "pairs": len(pairs),
            "planning_seconds": marks[1] - marks[0],
            "pairs_per_second": STEPS * load.batch / (marks[2] - marks[1]),
            "sources_per_second": SOURCES / (marks[3] - marks[2]),
            "words_an_output": sum(len(lists[0][0].text.split()) for lists in found) / SOURCES,
        }

    return work


STAGES = {"preparing": preparing, "scoring": scoring, "network": network}


def measure(stage: str, share: float) -> dict[str, Any]:
    with tempfile.TemporaryDirectory(dir=".") as folder:
        work = STAGES[stage](share, Path(folder))
        start = time.perf_counter()
        facts = work()
        seconds = time.perf_counter() - start
    unit = 2**20 if sys.platform == "darwin" else 2**10
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / unit
    return {"stage": stage, "share": share, "seconds": seconds, "peak_mib": peak} | facts


if __name__ == "__main__":
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        for name in sys.argv[1:] or STAGES:
            for size in (0.1, 1.0):
                print(json.dumps(pool.submit(measure, name, size).result()), flush=True)
