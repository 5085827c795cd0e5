"""`pretrained`: what patterns add to a pretrained model, on pairs that the user supplies."""

from pathlib import Path
from typing import Any

from dpage.config.rewriting import Rewriting
from dpage.errors import DpageError
from dpage.experiments.experiment import Experiment, NotSupplied, Target, Unavailable
from dpage.experiments.jobs import Job, Stage, checksums
from dpage.experiments.pretrained.settings import Params
from dpage.experiments.product import choice_settings
from dpage.models.layout import CONFIG, WEIGHTS
from dpage.rewriting.meaning import check

MODEL = Stage(
    "pretrained_model", "pretrained.steps:train", "compared-models", revision=1, phase="train"
)
SEARCH = Stage(
    "pretrained_candidates", "pretrained.steps:search", "compared-candidates", revision=2
)
CHOICE = Stage("pretrained_outputs", "pretrained.choice:choose", "compared-outputs", revision=3)
REPORT = Stage("pretrained_report", "pretrained.steps:report", "compared-results", revision=3)

HOW_TO_GET = (
    "Quora's terms keep its duplicate questions out of dpage, so get them from the GitHub "
    "repository Lizhmq/Paraphrasing-Datasets, and write each part as source<TAB>target "
    "(see docs/pretrained.md)"
)
MODELS: dict[str, dict[str, Any]] = {
    "seq2seq": {"model": "seq2seq"},
    "min": {"model": "dpage", "assignment": "min"},
    "measured": {"model": "dpage", "assignment": "measured"},
}


def plan(params: Params, others: object) -> list[Job]:
    if not (own := params.pretrained):
        raise Unavailable(f"params.yaml: the preset {params.preset} has no section pretrained")
    train, test = (_supplied(key, getattr(own, key)) for key in ("train", "test"))
    try:
        judge = checksums([check.SHIPPED / CONFIG, check.SHIPPED / WEIGHTS])
    except DpageError as error:
        raise Unavailable(f"the meaning check has no judge: {error}") from None

    def model(name: str, settings: dict[str, Any], pairs: int = own.pairs) -> Job:
        arguments = {"path": own.train, "pairs": pairs, "held_out": own.held_out}
        return _job(MODEL, f"pretrained/{name}", train, arguments | {"settings": settings})

    def search(name: str, model: Job, sources: int | None = own.sources, **options: Any) -> Job:
        options = {"beam": own.beam} | options
        arguments = {"path": own.test, "sources": sources, "model": model, "options": options}
        return _job(SEARCH, f"pretrained-test/{name}", test, arguments)

    plain, paper, ours = (model(name, own.model | keys) for name, keys in MODELS.items())
    searches = {
        "lstm": search("lstm", model("lstm", {})),
        "beam": search("beam", plain),
        "diverse": search("diverse", plain, search="diverse", diversity=own.diversity),
        "sampling": search("sampling", plain, search="sample", temperature=own.temperature),
        "min": search("min", paper),
        "measured": search("measured", ours),
    }
    if own.whole_test_pairs and own.whole_test_pairs != own.pairs:
        ours = model("long", own.model | MODELS["measured"], own.whole_test_pairs)
    whole = search("whole", ours, None, beam=own.whole_test_beam)
    arguments: dict[str, Any] = {
        "systems": list(searches),
        "searches": list(searches.values()),
        "whole": whole,
    }
    arguments["min_meaning"] = Rewriting().min_meaning
    key = arguments | {"judge": list(judge.values()), "choice": choice_settings()}
    outputs = Job(CHOICE, "pretrained-judge/outputs", arguments, key, judge)
    return [Job(REPORT, "pretrained/report", {"outputs": outputs})]


def _supplied(key: str, path: str) -> dict[str, str]:
    try:
        return checksums([Path(path)])
    except DpageError as error:
        raise NotSupplied(f"params.yaml: pretrained.{key}: {error}. {HOW_TO_GET}") from None


def _job(stage: Stage, label: str, file: dict[str, str], arguments: dict[str, Any]) -> Job:
    """Its file counts by what it holds, and not by its path."""
    (content,) = file.values()
    key = {name: value for name, value in arguments.items() if name != "path"}
    return Job(stage, label, arguments, key | {"content": content}, file)


EXPERIMENT = Experiment(
    Params, [MODEL, SEARCH, CHOICE, REPORT], [Target("pretrained", plan, ("pretrained",))]
)
