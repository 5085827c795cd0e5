"""`augmentation`: whether `dpage augment` helps a classifier that has few examples."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from dpage.config.rewriting import FOR_USERS, Rewriting
from dpage.config.settings import FineTuning
from dpage.errors import DpageError
from dpage.experiments import manifests
from dpage.experiments.jobs import Job
from dpage.experiments.layers import choose
from dpage.experiments.open_file import OpenFile
from dpage.experiments.paper.planner import CONTENT
from dpage.experiments.paper.settings import Params
from dpage.experiments.target import Target, Unavailable, tables
from dpage.files import checksum
from dpage.models.layout import CONFIG, WEIGHTS
from dpage.models.store import local_folder, read_model
from dpage.rewriting.meaning.check import MeaningCheck

NAME = "augmentation"
PLACES = ("train", "test", "paraphraser")  # these count by what they hold, wherever that is


def plan(params: Params) -> Job:
    if not (section := params.augmentation):
        raise Unavailable(f"params.yaml: the preset {params.preset} has no section {NAME}")
    try:
        files = [_pinned(section.train), _pinned(section.test)]
        model = _model_files(section.paraphraser)
    except DpageError as error:
        raise Unavailable(f"params.yaml: {NAME}: {error}") from None

    def job(stage: str, keys: set[str], content: object = None, **arguments: Any) -> Job:
        own = section.model_dump(include=keys)
        found = {CONTENT: manifests.fingerprint(content)} if content else {}
        decisive = own | arguments | found | dict.fromkeys(PLACES)
        chosen = choose([(NAME, own), ("the files", found)])
        label = f"{NAME}-{stage}/{arguments.get('part', stage)}"
        return Job(f"{NAME}_{stage}", label, own | arguments, chosen, decisive)

    drawing = {"train", "test", "column", "label", "examples", "draws", "held_out", "seed"}
    draws = job("draws", drawing, [file.sha256 or file.url for file in files])
    draws = replace(draws, files={one.path: one.sha256 for one in files if one.path and one.sha256})
    defaults = FOR_USERS | Rewriting().model_dump(include={"min_meaning"})
    content = [*model.values(), defaults]
    rewriting = {"paraphraser", "beam", "jobs"}
    rewrites = [
        replace(job("rewrites", rewriting, content, draws=draws, part=n), files=model)
        for n in range(1, section.jobs + 1)
    ]
    scoring = {"examples", "seed", "encoder", "c", "swap_rates"}
    return job("report", set(), scores=job("scores", scoring, draws=draws, rewrites=rewrites))


def _pinned(file: OpenFile) -> OpenFile:
    """A user's copy that has no `sha256` gets that of what it holds now."""
    if file.path is None or file.sha256:
        return file
    return file.model_copy(update={"sha256": checksum(Path(file.path))})


def _model_files(name: str) -> dict[str, str]:
    """The checksums of a paraphraser, and of its judge if it has one."""
    stored = read_model(local_folder(Path(name)))  # planning never goes online
    paths = [stored.folder / CONFIG]  # which holds the checksums of its other files
    if isinstance(stored.settings, FineTuning):
        paths += [MeaningCheck().folder / file for file in (CONFIG, WEIGHTS)]
    return {path.as_posix(): checksum(path) for path in paths}


TARGET = Target(
    plan,
    files=tables(NAME, "gains", "conditions"),
    keys=(NAME,),
    stages=tuple(f"{NAME}_{stage}" for stage in ("draws", "rewrites", "scores", "report")),
)
