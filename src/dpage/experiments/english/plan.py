"""`ready` scores the ready model as it is shipped; `english` trains it again, and scores that."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from dpage.config.rewriting import Rewriting
from dpage.errors import DpageError
from dpage.experiments import manifests
from dpage.experiments.english.corpus import CORRECTIONS, HELD_OUT, PROSE, SPANS, TEST
from dpage.experiments.english.settings import English
from dpage.experiments.jobs import Job
from dpage.experiments.layers import choose
from dpage.experiments.paper.planner import CONTENT
from dpage.experiments.paper.settings import Params
from dpage.experiments.target import Target, Unavailable, tables
from dpage.files import checksum
from dpage.models.layout import CONFIG, WEIGHTS
from dpage.models.store import READY
from dpage.rewriting.meaning.check import SHIPPED


def plan(params: Params) -> Job:
    english = _section(params)
    folder = Path(english.folder)
    texts = [*sorted(folder.glob("written/*.tsv")), *(folder / name for name in HELD_OUT)]
    shared = {"folder": english.folder, "valid": english.valid}
    model = _job("model", texts, shared, settings=english.model)
    if english.corrections is not None:
        marked = [folder / name for name in (CORRECTIONS, *HELD_OUT)]
        model = _job("corrections", marked, shared, model=model, settings=english.corrections)
    judged = [*texts, folder / "labelled.tsv"]
    copies = [path for file in english.tatoeba for path in file.local_files()]
    mining = {"count": english.mined, "base": english.judge["base"]}
    mined = _job("pairs", copies, mining | {"files": [one.model_dump() for one in english.tatoeba]})
    own = shared | {"spoilt": english.spoilt}
    judge = _job("judge", judged, own, mined=mined, settings=english.judge)
    return _scores("english", english, [], model=model, judge=judge)


def plan_ready(params: Params) -> Job:
    shipped = [READY / CONFIG, SHIPPED / CONFIG, SHIPPED / WEIGHTS]  # the first has a checksum
    return _scores("ready", _section(params), shipped, model=None, judge=None)


def _section(params: Params) -> English:
    if not (english := params.english):
        raise Unavailable(f"params.yaml: the preset {params.preset} has no section english")
    if not any((folder := Path(english.folder)).glob("written/*.tsv")):
        raise Unavailable(
            f"params.yaml: english.folder: {folder} holds no written/*.tsv, "
            "which come with a checkout of dpage"
        )
    return english


def _scores(target: str, english: English, shipped: list[Path], **trained: Job | None) -> Job:
    folder, own = Path(english.folder), {"folder": english.folder}
    defaults = Rewriting().model_dump(include={"beam", "min_meaning"})
    used = {**trained, "options": defaults}
    outputs = {
        role: _job("outputs", [folder / name, *shipped], own | {"texts": name}, **used)
        for role, name in {"outputs": TEST, "spans": SPANS, "prose": PROSE}.items()
    }
    readings = [folder / "read.tsv", folder / "guessed.tsv"]
    return _job("report", readings, own, target=target, **outputs)


def _job(name: str, paths: Iterable[Path], own: dict[str, Any], **arguments: Any) -> Job:
    try:
        files = {path.as_posix(): checksum(path) for path in paths}
    except DpageError as error:
        key = "tatoeba" if name == "pairs" else "folder"
        raise Unavailable(f"params.yaml: english.{key}: {error}") from None
    content = {CONTENT: manifests.fingerprint(list(files.values()))}
    settings = f"english.{name}", arguments.get("settings", {})
    chosen = choose([("english", own), settings, ("the files", content)])
    decisive = {**own, **arguments, **content, "folder": None}  # the files count by content
    label = f"english-{name}/{name}"
    return Job(f"english_{name}", label, own | arguments, chosen, decisive, files)


def _files(target: str) -> list[str]:
    lines = [f"{target}/outputs.jsonl", f"{target}/unread.jsonl"]
    return [*tables(target, "kinds", "patterns", "spans", "prose"), *lines]


_SCORING = ("english_outputs", "english_report")
TARGET = Target(
    plan,
    files=_files("english"),
    keys=("english",),
    stages=("english_pairs", "english_model", "english_corrections", "english_judge", *_SCORING),
)
READY_TARGET = Target(
    plan_ready, files=_files("ready"), keys=("english.folder",), stages=_SCORING, section="english"
)
