"""Made-up measurements in the shape that a study gives, with every number a plausible fake."""

import random
from dataclasses import asdict, replace

import pytest

from dpage.experiments.paper.identity import BEAM, COPY, DPAGE, NOISE, PLUS, SEQ2SEQ, VAE, Identity
from dpage.experiments.paper.measurements import MEASUREMENTS
from dpage.experiments.paper.steps.tables import tables
from dpage.files import write_json

# Mean BLEU, pairwise BLEU and JD. Noise and VAE all but coincide, as they do in real runs.
KINDS = {
    "Copy": (0.28, None, 0.0),
    "Seq2Seq": (0.36, None, 0.0),
    "Beam": (0.30, 0.42, 4e-3),
    "Noise": (0.358, 0.97, 3e-4),
    "VAE": (0.359, 0.98, 2e-4),
    "Sampling": (0.18, 0.15, 6e-3),
    "DiverseBeam": (0.27, 0.27, 2e-2),
    "RerankedBeam": (0.32, 0.27, 2e-2),
    "SortedBeam": (0.30, 0.42, 5e-2),
    "D-PAGE": (0.30, 0.31, 6e-2),
    "D-PAGE+": (0.315, 0.35, 7e-2),
}
WORDS = "the a of time to do is very much able was happy reply answer in part whole".split()  # noqa: SIM905


def labels(corpus, identity, seed):
    return {"corpus": corpus, "name": identity.name, "identity": asdict(identity), "seed": seed}


def fake_model(corpus, model, seed):
    k = model.k or 1
    draw = random.Random(f"{corpus} {model.name} {seed}")

    def shares(noise):
        weights = [1 + draw.uniform(-noise, noise) for _ in range(k)]
        return [weight / sum(weights) for weight in weights]

    settings = {"patterns": k, "layers": 2, "hidden": 96, "embedding": 64, "pattern_size": 16}
    settings |= {"bidirectional": False, "input_feeding": False, "tied": True, "copying": False}
    level = draw.uniform(1.5, 2.5)
    epochs = [
        {"epoch": e, "train_loss": level + 2 / e, "valid_loss": level + 0.3 + 1 / e}
        | {"shares": shares(0.2), "seconds": 10.0}
        for e in range(1, 5)
    ]
    return {
        **labels(corpus, model, seed),
        **{"recipe": "fast", "settings": settings},
        **{"vocabulary": 1004, "parameters": 412_345, "seconds": 20.0 * (k + 3)},
        **{"timed_on": "a test CPU", "hardware": "Imagined CPU, 2 threads", "epochs": epochs},
        "batch_shares": [shares(0.9) for _ in range(12)],
    }


def fake_system(corpus, system, seed, model, items=0):
    draw = random.Random(f"{corpus} {system.name} {seed}")
    k = system.top or system.k or 1
    bleu, pairwise, jd = KINDS[system.kind]
    if system.distinct:
        bleu, pairwise = bleu - 0.02, pairwise - 0.06

    def each(centre, width=0.004):
        return [centre + draw.uniform(-width, width) for _ in range(k)]

    def text(source):
        return " ".join(draw.choice([word, word, draw.choice(WORDS)]) for word in source.split())

    metrics = {
        **{"items": 3000, "decoders": k, "signature": "fake", "source_length": 3.1},
        **{"bleu": each(bleu), "sari": each(0.3), "ibleu": each(bleu - 0.2)},
        **{"self_bleu": each(0.5), "length": each(3.2, 0.5), "cut_or_padded": each(0.2, 0.1)},
        **{"distinct_1": draw.uniform(0.01, 0.02), "distinct_2": draw.uniform(0.1, 0.2)},
        **{"jd": jd * draw.uniform(1, 1.1), "jd_floor": 3e-3 if k > 1 else None},
        **{"pairwise_bleu": pairwise, "coverage": 0.31, "copies": 0.2, "duplicates": 0.1},
        **{"agreement": 0.3 if k > 1 else None},
        **{"empty": 0.0, "flagged": 0.0, "top_words": [draw.sample(WORDS, 10) for _ in range(k)]},
        "intervals": {"bleu": [bleu - 0.01, bleu + 0.01], "jd": [jd * 0.9, jd * 1.2]},
    }
    if system.kind == PLUS and system.distinct:
        difference = {"value": 0.015, "interval": [0.001 * seed, 0.02 + 0.001 * seed]}
        metrics["versus"] = dict.fromkeys(["bleu", "ibleu"], difference)
        metrics["versus"]["pairwise_bleu"] = {"value": -0.07, "interval": [-0.08, -0.06]}
    sources = [" ".join(random.Random(i).sample(WORDS, 4)) for i in range(items)]
    samples = [
        {"source": s, "paraphrases": [text(s) for _ in range(k)], "references": [s + " too"]}
        for s in sources
    ]
    found = {"model": model.name if model else "", "metrics": metrics, "samples": samples}
    return labels(corpus, system, seed) | found


def fake_curves(corpus, k, seed):
    knobs = {"Sampling": "temperature", "DiverseBeam": "diversity", "RerankedBeam": "overlap"}
    for kind, knob in (knobs | dict.fromkeys([DPAGE, PLUS], "contrast")).items():
        points = [
            {"value": value, "items": 2000, "pairwise_bleu": 0.5 - value / 10, "agreement": 0.1}
            | {key: [KINDS[kind][0] - value / 50] for key in ("bleu", "ibleu", "cut_or_padded")}
            for value in (1, 3, 4)
        ]
        identity = Identity(kind, k, contrast=knob == "contrast")
        chosen = 3 if kind == PLUS else None
        yield labels(corpus, identity, seed) | {"knob": knob, "chosen": chosen, "points": points}


def fake_corpus(name, synthetic):
    sizes = {"train": 100_000, "valid": 2000, "test": 7000}
    stats = {"split": "sources", "read": 120_000, "dropped": {"duplicate": 11_000}, "labels": None}
    stats |= {"pairs": sizes, "sources": {part: n // 2 for part, n in sizes.items()}}
    stats["overlap"] = {"sources": 0.0, "either_side": 0.01, "reversed": 0.0}
    paper = name if name in ("ppdb", "paralex", "syn-sub", "syn-scale") else None
    facts = {"kind": name, "synthetic": synthetic, "paper": paper, "paper_scale": False}
    return facts | {"stats": stats}


def fake_study(
    real=("meteor",),
    synthetic=("syn-sub", "syn-scale"),
    ks=(2, 4, 8),
    featured=4,
    seeds=(1,),
    items=6,
):
    def itself(*models):
        return {model: model for model in models}

    def random_codes(k):
        return {Identity(kind, k): Identity(kind) for kind in (NOISE, VAE)}

    # Each system, with its model.
    backbone = Identity(SEQ2SEQ, layers=2)
    plan = {Identity(COPY): None} | itself(*(Identity(SEQ2SEQ, layers=n) for n in (1, 2, 4)))
    for k in ks:
        plan |= {Identity(BEAM, k): backbone} | random_codes(k) | itself(Identity(DPAGE, k))
    for n in (2, 4):
        plan[replace(backbone, top=n)] = backbone
        for model in (Identity(DPAGE, k) for k in ks if k <= 4):
            plan |= {replace(model, decoder=d + 1, top=n): model for d in range(model.k)}
    k = featured
    plan |= {Identity(kind, k): backbone for kind in ("Sampling", "DiverseBeam")}
    plan |= itself(Identity(PLUS, k))
    for kind in (BEAM, DPAGE, PLUS):
        plan[Identity(kind, k, distinct=True)] = plan[Identity(kind, k)]
    plan[Identity(PLUS, k, contrast=True)] = Identity(PLUS, k)
    plan[Identity("SortedBeam", k, distinct=True)] = backbone
    toys = itself(Identity(DPAGE, 5)) | random_codes(5) | itself(Identity(PLUS, 5))

    study = {"preset": "fake", "featured": featured, "corpora": {}, "models": [], "systems": []}
    study["curves"] = [one for c in real[:1] for seed in seeds for one in fake_curves(c, k, seed)]
    for corpus in (*real, *synthetic):
        study["corpora"][corpus] = fake_corpus(corpus, corpus in synthetic)
        systems = plan if corpus in real else toys
        for seed in seeds:
            models = dict.fromkeys(filter(None, systems.values()))
            study["models"] += [fake_model(corpus, model, seed) for model in models]
            for identity, model in systems.items():
                shown = items if seed == seeds[0] and not identity.top else 0
                system = fake_system(corpus, identity, seed, model, shown)
                if corpus in synthetic:
                    n = {DPAGE: 3, PLUS: 5}.get(identity.kind, 0)
                    matrix = [
                        [1.0 if d == r < n else (d + 2 * r) / 20 for r in range(5)]
                        for d in range(5)
                    ]
                    system["metrics"] |= {"confusion": matrix, "recovered": n}
                study["systems"].append(system)
    return study


@pytest.fixture(scope="session")
def fake():
    return fake_study


@pytest.fixture(scope="session")
def written(tmp_path_factory):
    """Runs the stage `tables`, and any others named, on measurements."""

    def write(measurements, target, *more):
        out = tmp_path_factory.mktemp(target)
        write_json(
            measured := out.with_suffix(".in") / MEASUREMENTS, measurements | {"target": target}
        )
        for stage in (tables, *more):
            stage(out, measured.parent)
        return out

    return write
