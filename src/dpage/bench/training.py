"""Training speed: against the literal build, against the device's peak, and against Seq2Seq."""

from collections.abc import Callable
from typing import Any

import torch

from dpage.bench.literal import LiteralLearner
from dpage.bench.workload import Workload, ratio
from dpage.config.settings import Training
from dpage.data.arrays import Ints, Pairs
from dpage.models.device import gpu_has_bfloat16, precision
from dpage.models.lstm.batch import make_batch
from dpage.models.lstm.network import Network
from dpage.training.learner import Learner

SHORTLIST = 1000


def compare(load: Workload) -> dict[str, Any]:
    pairs = load.pairs()
    batches = load.batches(pairs)

    def ours(**changes: Any) -> Callable[[int], object]:
        learner = Learner(load.backbone(load.settings(**changes)), pairs)
        return lambda call: learner.update(batches[call], call, 0.5)

    def literal(**changes: Any) -> Callable[[int], object]:
        learner = LiteralLearner(Network(load.settings(**changes), load.words).to(load.device))
        return lambda call: learner.update(make_batch(pairs, batches[call], load.device))

    builds = {
        "literal": literal(),
        "dpage8": ours(),
        "dpage8_shortlist": ours(shortlist=SHORTLIST),
        "seq2seq": ours(model="seq2seq"),
    }
    bfloat16 = gpu_has_bfloat16(load.device)
    if bfloat16:
        builds |= {"literal_float32": literal(bf16=False), "dpage8_float32": ours(bf16=False)}
    products = _products(load)
    seconds = load.race(builds | {name: multiply for name, (multiply, _) in products.items()})
    peak = max(flop / min(seconds.pop(name)) for name, (_, flop) in products.items())
    useful = [useful_flop(load.settings(), load.words, pairs, rows) for rows in batches[1:]]
    reached = ratio(useful, seconds["dpage8"])
    in_float32 = (seconds[name + "_float32" * bfloat16] for name in ("literal", "dpage8"))
    return {
        "precision": "bfloat16" if bfloat16 else "float32",
        "train_vs_literal": ratio(seconds["literal"], seconds["dpage8"]),
        "train_vs_literal_float32": ratio(*in_float32),
        "share_of_peak": reached / peak,
        "k8_over_k1": ratio(seconds["dpage8"], seconds["seq2seq"]),
        "k8_over_k1_shortlist": ratio(seconds["dpage8_shortlist"], seconds["seq2seq"]),
        "peak_gflops": peak / 1e9,
        "useful_gflops": reached / 1e9,
        "pairs_per_second": {
            name: ratio([len(rows) for rows in batches[1:]], seconds[name]) for name in seconds
        },
    }


def useful_flop(settings: Training, words: int, pairs: Pairs, rows: Ints) -> float:
    """In the weight matrices, at real tokens only. A backward pass counts as two forward ones."""
    width, hidden, layers = settings.embedding, settings.hidden, settings.layers
    lstm = 4 * hidden * (width + hidden) + (layers - 1) * 8 * hidden**2
    encoder = lstm + hidden**2
    decoder = lstm + 4 * hidden * settings.pattern_size + 2 * hidden**2 + hidden * words
    read = pairs.sources.lengths[pairs.source_of[rows]].sum()
    written = pairs.targets.lengths[rows].sum() + len(rows)
    return 2.0 * float(3 * encoder * read + (settings.patterns + 3) * decoder * written)


def _products(load: Workload) -> dict[str, tuple[Callable[[int], object], int]]:
    """Matrix products in training's precision, and their FLOP. The fastest call is the peak."""

    def product(rows: int, inner: int, columns: int) -> tuple[Callable[[int], object], int]:
        shapes = (rows, inner), (inner, columns)
        with precision(load.device, bf16=True):
            left, right = (torch.randn(shape, device=load.device) for shape in shapes)
            out = left @ right
        left, right = left.to(out), right.to(out)
        return lambda _: torch.mm(left, right, out=out), 2 * rows * inner * columns

    side = load.hidden * (16 if load.device.type == "cuda" else 6)
    shapes = [(side, side, side), (side, load.hidden, 2 * side)]
    return {f"product {shape}": product(*shape) for shape in shapes}
