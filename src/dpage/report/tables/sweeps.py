"""How reliably each way of assigning pairs finds every pattern, over many seeds."""

from dpage.report.formats import MISSING, count, fixed
from dpage.report.measurements import Corpus, Record, Study
from dpage.report.table import Bold, Panel, Table
from dpage.report.tables.confusion import RECOVERED
from dpage.report.tables.target import MET, NOT_MET

TOO_FEW = "too few seeds"


def sweeps(study: Study) -> Table:
    table = Table(
        "Patterns recovered, seed by seed",
        f"A pattern is recovered when a decoder of its own reaches BLEU {RECOVERED} on it. The "
        "lowest BLEU is that of the worst pattern of any seed, under its best decoder. The target "
        "is how many seeds must recover every pattern. Pairs are those trained on.",
        [
            *("sweep", "task", "model", "recipe", "train_pairs", "patterns", "seeds", "recovered"),
            *("seeds_with_all", "lowest_best_bleu", "target", "verdict"),
        ],
    )
    groups: dict[tuple[str, str, str], list[tuple[Corpus, Record]]] = {}
    for corpus in study.corpora:
        for system in corpus.systems:
            key = system["sweep"], system["task"], system["name"]
            groups.setdefault(key, []).append((corpus, system))
    panels: dict[str, list[list[str]]] = {}
    for (sweep, task, model), runs in groups.items():
        corpus, first = runs[0]
        made_by, pairs = corpus.recipe([first]), corpus.facts["stats"]["pairs"]["train"]
        matrices = [run["metrics"]["confusion"] for _, run in runs]
        recovered = [run["metrics"]["recovered"] for _, run in runs]
        patterns, target = len(matrices[0][0]), first["target"]
        complete, each = recovered.count(patterns), " ".join(map(str, recovered))
        lowest = min(max(column) for matrix in matrices for column in zip(*matrix, strict=True))
        verdict = None
        if target is not None:
            verdict = MET if complete >= target else NOT_MET if len(runs) >= target else TOO_FEW
        counts = pairs, patterns, len(runs), each, complete
        table.record(sweep, task, model, made_by, *counts, lowest, target, verdict)
        row = [task, model, made_by, count(pairs), each, f"{complete} of {len(runs)}"]
        row += [fixed(lowest), count(target), Bold(verdict) if verdict else MISSING]
        panels.setdefault(sweep, []).append(row)
    header = ["Task", "Model", "Recipe", "Pairs", "Recovered on each seed", "Seeds with all"]
    header += ["Lowest BLEU", "Target", "Verdict"]
    for sweep, rows in panels.items():
        table.show(Panel(f"Sweep: {sweep}", header, rows, "lllrlrrrl"))
    return table
