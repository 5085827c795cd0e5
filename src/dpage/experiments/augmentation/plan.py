"""`augmentation`: whether `dpage augment` helps a classifier that has few examples."""

import json
from pathlib import Path

from dpage.errors import DpageError
from dpage.experiments.augmentation.settings import Params
from dpage.experiments.experiment import Experiment, Target, Unavailable
from dpage.experiments.jobs import Job, Stage, checksums
from dpage.experiments.product import choice_settings
from dpage.models.layout import CONFIG, WEIGHTS
from dpage.models.store import READY, local_folder, read_model
from dpage.rewriting.meaning.check import SHIPPED

DRAWS = Stage("augmentation_draws", "augmentation.steps:draw", "draws", revision=1, phase="prepare")
REWRITES = Stage(
    "augmentation_rewrites",
    "augmentation.steps:rewrite",
    "drawn-rewrites",
    revision=3,
    in_parts=True,
)
SCORES = Stage("augmentation_scores", "augmentation.steps:classify", "accuracies", revision=2)
REPORT = Stage(
    "augmentation_report", "augmentation.steps:report", "augmentation-results", revision=3
)


def plan(params: Params, others: object) -> list[Job]:
    if not (section := params.augmentation):
        raise Unavailable(f"params.yaml: the preset {params.preset} has no section augmentation")
    files = [section.train, section.test]
    try:
        copies = checksums(path for file in files for path in file.local_files())
        folder = read_model(local_folder(Path(section.paraphraser))).folder  # never goes online
        # A model's config holds the checksums of its other files.
        model = checksums([folder / CONFIG, SHIPPED / CONFIG, SHIPPED / WEIGHTS])
    except DpageError as error:
        raise Unavailable(f"params.yaml: augmentation: {error}") from None

    # In a fingerprint, files and models count by what they hold, wherever they are.
    own = section.model_dump(include={"column", "label", "examples", "draws", "held_out", "seed"})
    content = [copies[Path(f.path).as_posix()] if f.path else f.sha256 or f.url for f in files]
    arguments = own | section.model_dump(include={"train", "test"})
    draws = Job(DRAWS, "augmentation/draws", arguments, own | {"content": content}, copies)
    rewrites = []
    for part in range(1, section.jobs + 1):
        own = {"draws": draws, "beam": section.beam, "jobs": section.jobs, "part": part}
        key = own | {"model": list(model.values()), "choice": choice_settings()}
        arguments = own | {"paraphraser": section.paraphraser}
        rewrites.append(Job(REWRITES, f"augmentation/part{part}", arguments, key, model))
    own = section.model_dump(include={"examples", "seed", "encoder", "c", "swap_rates"})
    scores = Job(SCORES, "augmentation/scores", own | {"draws": draws, "rewrites": rewrites})
    # The model is named by what it is, since its folder is no part of a fingerprint.
    base = json.loads((folder / CONFIG).read_bytes())["settings"].get("base", "an LSTM")
    named = f"english ({base})" if folder == READY else f"a model of your own ({base})"
    arguments = {"scores": scores, "data": section.name, "model": named, "beam": section.beam}
    return [Job(REPORT, "augmentation/report", arguments)]


EXPERIMENT = Experiment(
    Params, [DRAWS, REWRITES, SCORES, REPORT], [Target("augmentation", plan, ("augmentation",))]
)
