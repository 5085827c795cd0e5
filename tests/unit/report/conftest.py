"""Made-up measurements in the shape that a study gives, with every number a plausible fake."""

import random

import pytest

# Mean BLEU, pairwise BLEU and JD. Noise and VAE all but coincide, as they do in real runs.
FAMILIES = {
    "Copy": (0.28, None, 0.0),
    "Seq2Seq": (0.36, None, 0.0),
    "Beam": (0.30, 0.42, 4e-3),
    "Noise": (0.358, 0.97, 3e-4),
    "VAE": (0.359, 0.98, 2e-4),
    "Sampling": (0.18, 0.15, 6e-3),
    "DiverseBeam": (0.27, 0.27, 2e-2),
    "D-PAGE-": (0.30, 0.31, 6e-2),
    "D-PAGE+": (0.315, 0.35, 7e-2),
}
WORDS = "the a of time to do is very much able was happy reply answer in part whole".split()  # noqa: SIM905


def fake_model(corpus, name, seed, k):
    draw = random.Random(f"{corpus} {name} {seed}")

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
        **{"corpus": corpus, "name": name, "seed": seed, "recipe": "fast", "settings": settings},
        **{"vocabulary": 1004, "parameters": 412_345, "seconds": 20.0 * (k + 3)},
        **{"hardware": "2 cores of an Imagined CPU", "epochs": epochs},
        "batch_shares": [shares(0.9) for _ in range(12)],
    }


def fake_system(corpus, name, seed, model, k, items=0):
    draw = random.Random(f"{corpus} {name} {seed}")
    bleu, pairwise, jd = next(v for family, v in FAMILIES.items() if name.startswith(family))
    if name.endswith("distinct"):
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
        **{"empty": 0.0, "flagged": 0.0, "top_words": [draw.sample(WORDS, 10) for _ in range(k)]},
        "intervals": {"bleu": [bleu - 0.01, bleu + 0.01], "jd": [jd * 0.9, jd * 1.2]},
    }
    if name.startswith("D-PAGE+") and name.endswith("distinct"):
        difference = {"value": 0.015, "interval": [0.001 * seed, 0.02 + 0.001 * seed]}
        metrics["versus"] = dict.fromkeys(["bleu", "ibleu", "pairwise_bleu"], difference)
    sources = [" ".join(random.Random(i).sample(WORDS, 4)) for i in range(items)]
    samples = [
        {"source": s, "paraphrases": [text(s) for _ in range(k)], "references": [s + " too"]}
        for s in sources
    ]
    identity = {"corpus": corpus, "name": name, "seed": seed, "model": model}
    return identity | {"metrics": metrics, "samples": samples}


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
    # The name of each system, with its model and its number of outputs.
    plan = {"Copy": (None, 1)} | {f"Seq2Seq-L{n}": (f"Seq2Seq-L{n}", 1) for n in (1, 2, 4)}
    for k in ks:
        plan |= {f"Beam-{k}": ("Seq2Seq-L2", k), f"Noise-{k}": ("Noise", k), f"VAE-{k}": ("VAE", k)}
        plan[f"D-PAGE-{k}"] = f"D-PAGE-{k}", k
    for n in (2, 4):
        plan[f"Seq2Seq-L2 top-{n}"] = "Seq2Seq-L2", n
        for k in (k for k in ks if k <= 4):
            plan |= {f"D-PAGE-{k} D{j + 1} top-{n}": (f"D-PAGE-{k}", n) for j in range(k)}
    k = featured
    plan |= {f"{name}-{k}": ("Seq2Seq-L2", k) for name in ("Sampling", "DiverseBeam")}
    plan[f"D-PAGE+{k}"] = f"D-PAGE+{k}", k
    plan |= {f"{name}{k} distinct": plan[f"{name}{k}"] for name in ("Beam-", "D-PAGE-", "D-PAGE+")}
    toys = {"D-PAGE-5": "D-PAGE-5", "Noise-5": "Noise", "VAE-5": "VAE", "D-PAGE+5": "D-PAGE+5"}

    study = {"preset": "fake", "featured": featured, "corpora": {}, "models": [], "systems": []}
    for corpus in (*real, *synthetic):
        study["corpora"][corpus] = fake_corpus(corpus, corpus in synthetic)
        systems = plan if corpus in real else {name: (model, 5) for name, model in toys.items()}
        for seed in seeds:
            for model in dict.fromkeys(model for model, _ in systems.values() if model):
                patterns = int(model[7:]) if model.startswith("D-PAGE") else 1
                study["models"].append(fake_model(corpus, model, seed, patterns))
            for name, (model, outputs) in systems.items():
                shown = items if seed == seeds[0] and "top" not in name else 0
                system = fake_system(corpus, name, seed, model, outputs, shown)
                if corpus in synthetic:
                    n = {"D-PAGE-5": 3, "D-PAGE+5": 5}.get(name, 0)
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
