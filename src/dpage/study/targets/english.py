"""`english`: the ready model and its judge, made again from workflow/english, and their scores."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from dpage import provenance
from dpage.config.rewriting import Rewriting
from dpage.config.study import Params
from dpage.data.download import checksum
from dpage.english.corpus import HELD_OUT, PROSE, SPANS, TEST
from dpage.errors import DpageError
from dpage.study.jobs import Job
from dpage.study.layers import choose
from dpage.study.setup import CONTENT
from dpage.study.targets.target import Target, Unavailable, tables


def plan(params: Params) -> Job:
    if not (english := params.english):
        raise Unavailable(f"params.yaml: the preset {params.preset} has no section english")
    folder = Path(english.folder)
    if not (written := sorted(folder.glob("written/*.tsv"))):
        raise Unavailable(
            f"params.yaml: english.folder: {folder} holds no written/*.tsv, "
            "which come with a checkout of dpage"
        )
    texts = [*written, *(folder / name for name in HELD_OUT)]
    shared = {"folder": english.folder, "valid": english.valid}

    def job(name: str, paths: Iterable[Path], own: dict[str, Any], **arguments: Any) -> Job:
        try:
            files = {path.as_posix(): checksum(path) for path in paths}
        except DpageError as error:
            key = "tatoeba" if name == "pairs" else "folder"
            raise Unavailable(f"params.yaml: english.{key}: {error}") from None
        content = {CONTENT: provenance.fingerprint(list(files.values()))}
        settings = f"english.{name}", arguments.get("settings", {})
        chosen = choose([("english", own), settings, ("the files", content)])
        decisive = {**own, **arguments, **content, "folder": None}  # the files count by content
        label = f"english-{name}/{name}"
        return Job(f"english_{name}", label, own | arguments, chosen, decisive, files)

    model = job("model", texts, shared, settings=english.model)
    judged = [*texts, folder / "labelled.tsv"]
    copies = [path for file in english.tatoeba for path in file.local_files()]
    mining = {"count": english.mined, "base": english.judge["base"]}
    mined = job("pairs", copies, mining | {"files": [one.model_dump() for one in english.tatoeba]})
    own = shared | {"spoilt": english.spoilt}
    judge = job("judge", judged, own, mined=mined, settings=english.judge)
    defaults = Rewriting().model_dump(include={"beam", "min_meaning"})
    own = {"folder": english.folder}
    used = {"model": model, "judge": judge, "options": defaults}
    outputs = {
        role: job("outputs", [folder / name], own | {"texts": name}, **used)
        for role, name in {"outputs": TEST, "spans": SPANS, "prose": PROSE}.items()
    }
    return job("report", [folder / "read.tsv", folder / "guessed.tsv"], own, **outputs)


TARGET = Target(
    plan,
    files=[
        *tables("english", "kinds", "patterns", "spans", "prose"),
        "english/outputs.jsonl",
        "english/unread.jsonl",
    ],
    keys=("english",),
    stages=("english_pairs", "english_model", "english_judge", "english_outputs", "english_report"),
)
