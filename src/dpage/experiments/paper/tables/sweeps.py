"""How reliably each way of assigning pairs finds every pattern, over many seeds."""

from dpage.experiments.paper.identity import Identity
from dpage.experiments.paper.measurements import FEWEST_ITEMS, UNTESTED, Run, Study, recipe
from dpage.experiments.paper.tables.target import MET, NOT_MET
from dpage.experiments.tables.columns import MODEL, Column, Row
from dpage.experiments.tables.formats import count, fixed, settings
from dpage.experiments.tables.table import Bold, Table
from dpage.metrics.confusion import RECOVERED_BLEU

TOO_FEW = "too few seeds"


def sweeps(study: Study) -> Table:
    table = Table(
        "Patterns recovered, seed by seed",
        f"A pattern is recovered when a decoder of its own reaches BLEU {RECOVERED_BLEU} on it. "
        "The lowest BLEU is that of the worst pattern of any seed, under its best decoder. The "
        "target is how many seeds must recover every pattern. Pairs are those trained on.",
        [
            *("sweep", Column("task", "Task"), MODEL, Column("recipe", "Recipe")),
            *(Column("train_pairs", "Pairs", count), "patterns", "seeds"),
            Column("recovered", "Recovered on each seed"),
            Column("seeds_with_all", "Seeds with all"),
            Column("lowest_best_bleu", "Lowest BLEU", fixed),
            *(Column("target", "Target", count), Column("verdict", "Verdict")),
        ],
    )
    groups: dict[tuple[str, str, Identity, int], list[Run]] = {}
    for corpus in study.corpora:
        pairs = corpus.facts["stats"]["pairs"]["train"]
        for run in corpus.runs:
            key = run.facts["sweep"], run.facts["task"], run.identity, pairs
            groups.setdefault(key, []).append(run)
    panels: dict[str, list[Row]] = {}
    for (sweep, task, system, pairs), runs in groups.items():
        matrices = [run.metrics["confusion"] for run in runs]
        recovered = [run.metrics["recovered"] for run in runs]
        patterns, target = len(matrices[0][0]), runs[0].facts["target"]
        complete, each = recovered.count(patterns), " ".join(map(str, recovered))
        lowest = min(max(column) for matrix in matrices for column in zip(*matrix, strict=True))
        verdict = None
        if target is not None and runs[0].metrics["items"] < FEWEST_ITEMS:
            verdict = Bold(UNTESTED)
            table.remark(f"A verdict needs {FEWEST_ITEMS} test items.")
        elif target is not None:
            verdict = Bold(
                MET if complete >= target else NOT_MET if len(runs) >= target else TOO_FEW
            )
        counts = pairs, patterns, len(runs), each, complete
        row = table.record(sweep, task, system.name, recipe(runs), *counts, lowest, target, verdict)
        row["seeds_with_all"] = f"{complete} of {len(runs)}"
        own = runs[0].facts.get("own")
        seeds = f"{min(run.seed for run in runs)} to {max(run.seed for run in runs)}"
        title = f"{sweep}, with {settings(own)}, on seeds {seeds}" if own else sweep
        panels.setdefault(title, []).append(row)
    for title, rows in panels.items():
        table.show_records(f"Sweep: {title}", rows, align="lllrlrrrl")
    return table
