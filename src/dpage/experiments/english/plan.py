"""`ready` scores the ready model as it is shipped; `english` trains it again, and scores that."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from dpage.errors import DpageError
from dpage.experiments.english.corpus import (
    CORRECTIONS,
    HELD_OUT,
    LABELLED,
    PROSE,
    SPANS,
    TEMPTING,
    TEST,
)
from dpage.experiments.english.settings import English, Params
from dpage.experiments.experiment import Experiment, Target, Unavailable
from dpage.experiments.jobs import Job, Stage, checksums
from dpage.experiments.manifests import fingerprint
from dpage.experiments.product import choice_settings
from dpage.models.layout import CONFIG, WEIGHTS
from dpage.models.store import READY
from dpage.rewriting.meaning.check import SHIPPED

TRAINING, SCORING = "english.training_steps", "english.scoring_steps"
PAIRS = Stage("english_pairs", f"{TRAINING}:mine_pairs", "mined", revision=2, phase="prepare")
MODEL = Stage("english_model", f"{TRAINING}:first_round", "ready-models", revision=1, phase="train")
SECOND_ROUND = Stage(
    "english_corrections", f"{TRAINING}:second_round", "corrected-models", revision=1, phase="train"
)
JUDGE = Stage("english_judge", f"{TRAINING}:judge", "judges", revision=3, phase="train")
OUTPUTS = Stage("english_outputs", f"{SCORING}:rewrite", "rewrites", revision=3, in_parts=True)
REPORT = Stage("english_report", f"{SCORING}:report", "ready-results", revision=5)


def plan_english(params: Params, others: object) -> list[Job]:
    english = _section(params)
    folder = Path(english.folder)
    held_out = [folder / name for name in HELD_OUT]
    texts = [*sorted(folder.glob("written/*.tsv")), *held_out]
    shared = {"folder": english.folder, "valid": english.valid}
    model = _job(MODEL, texts, **shared, settings=english.model)
    if english.corrections is not None:
        marked = [folder / CORRECTIONS, *held_out]
        model = _job(SECOND_ROUND, marked, **shared, model=model, settings=english.corrections)
    copies = [path for file in english.tatoeba for path in file.local_files()]
    archives = [one.model_dump() for one in english.tatoeba]
    mined = _job(PAIRS, copies, count=english.mined, base=english.judge["base"], files=archives)
    judged = [*texts, folder / LABELLED, folder / CORRECTIONS]
    judge = _job(
        JUDGE, judged, **shared, spoilt=english.spoilt, mined=mined, settings=english.judge
    )
    return [_report("english", english.model["base"], english, [], model=model, judge=judge)]


def plan_ready(params: Params, others: object) -> list[Job]:
    shipped = [READY / CONFIG, SHIPPED / CONFIG, SHIPPED / WEIGHTS]  # the first has a checksum
    base = json.loads((READY / CONFIG).read_bytes())["settings"]["base"]
    return [_report("ready", base, _section(params), shipped, model=None, judge=None)]


def _section(params: Params) -> English:
    if not (english := params.english):
        raise Unavailable(f"params.yaml: the preset {params.preset} has no section english")
    if not any((folder := Path(english.folder)).glob("written/*.tsv")):
        raise Unavailable(
            f"params.yaml: english.folder: {folder} holds no written/*.tsv, "
            "which come with a checkout of dpage"
        )
    return english


def _report(
    target: str, base: str, english: English, shipped: list[Path], **trained: Job | None
) -> Job:
    folder = Path(english.folder)
    test = Path(english.test) if english.test else folder / TEST
    paths = {"tempting": folder / TEMPTING, "spans": folder / SPANS, "prose": folder / PROSE}
    shared = {"options": choice_settings(), **trained}
    outputs = {
        role: _job(OUTPUTS, [path, *shipped], texts=str(path), alone=role == "outputs", **shared)
        for role, path in ({"outputs": test} | paths).items()
    }
    readings = [folder / "read.tsv", folder / "guessed.tsv"]
    return _job(REPORT, readings, folder=english.folder, target=target, base=base, **outputs)


def _job(stage: Stage, paths: Iterable[Path], **arguments: Any) -> Job:
    """The files count by what they hold, wherever their folder is."""
    try:
        files = checksums(paths)
    except DpageError as error:
        raise Unavailable(f"params.yaml: english: {error}") from None
    key = arguments | {"content": fingerprint(list(files.values())), "folder": None, "texts": None}
    name = stage.name.removeprefix("english_")
    return Job(stage, f"english-{name}/{name}", arguments, key, files)


EXPERIMENT = Experiment(
    Params,
    [PAIRS, MODEL, SECOND_ROUND, JUDGE, OUTPUTS, REPORT],
    [
        Target("ready", plan_ready, ("english.folder", "english.test")),
        Target("english", plan_english, ("english",)),
    ],
)
