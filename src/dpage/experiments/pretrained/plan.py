"""`pretrained`: what patterns add to a pretrained model, on pairs that the user supplies."""

from pathlib import Path
from typing import Any

from dpage.config.rewriting import Rewriting
from dpage.errors import DpageError
from dpage.experiments import manifests
from dpage.experiments.jobs import Job
from dpage.experiments.layers import choose
from dpage.experiments.paper.planner import CONTENT
from dpage.experiments.paper.settings import Params
from dpage.experiments.target import NotSupplied, Target, Unavailable, tables
from dpage.files import checksum
from dpage.models.layout import CONFIG, WEIGHTS
from dpage.rewriting.meaning import check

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


def plan(params: Params) -> Job:
    if not (own := params.pretrained):
        raise Unavailable(f"params.yaml: the preset {params.preset} has no section pretrained")
    train, test = (_supplied(key, getattr(own, key)) for key in ("train", "test"))
    try:
        judge = _checksums(check.SHIPPED / CONFIG, check.SHIPPED / WEIGHTS)
    except DpageError as error:
        raise Unavailable(f"the meaning check has no judge: {error}") from None

    def model(name: str, settings: dict[str, Any], pairs: int = own.pairs) -> Job:
        arguments = {"path": own.train, "pairs": pairs, "held_out": own.held_out}
        return _job("model", f"pretrained/{name}", train, arguments | {"settings": settings})

    def search(name: str, model: Job, sources: int | None = own.sources, **options: Any) -> Job:
        options = {"beam": own.beam} | options
        arguments = {"path": own.test, "sources": sources, "model": model, "options": options}
        return _job("candidates", f"pretrained-test/{name}", test, arguments)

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
    arguments = {"searches": searches, "whole": whole, "min_meaning": Rewriting().min_meaning}
    outputs = _job("outputs", "pretrained-judge/outputs", judge, arguments)
    return Job("pretrained_report", "pretrained/report", {"outputs": outputs})


def _checksums(*paths: Path) -> dict[str, str]:
    return {path.as_posix(): checksum(path) for path in paths}


def _supplied(key: str, path: str) -> dict[str, str]:
    try:
        return _checksums(Path(path))
    except DpageError as error:
        raise NotSupplied(f"params.yaml: pretrained.{key}: {error}. {HOW_TO_GET}") from None


def _job(stage: str, label: str, files: dict[str, str], arguments: dict[str, Any]) -> Job:
    """Its files count by what they hold, and not by their names."""
    digests = list(files.values())
    content = {CONTENT: digests[0] if len(digests) == 1 else manifests.fingerprint(digests)}
    decisive = {key: value for key, value in arguments.items() if key != "path"} | content
    shown = {key: value for key, value in arguments.items() if not isinstance(value, Job | dict)}
    settings, options = (arguments.get(key, {}) for key in ("settings", "options"))
    chosen = choose([("pretrained", shown | settings | options), ("the files", content)])
    return Job(f"pretrained_{stage}", label, arguments, chosen, decisive, files)


TARGET = Target(
    plan,
    files=tables("pretrained", "systems", "whole_test"),
    keys=("pretrained",),
    stages=("pretrained_model", "pretrained_candidates", "pretrained_outputs", "pretrained_report"),
)
