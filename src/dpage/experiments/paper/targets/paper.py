"""`all`: the paper's tables and figures, the evidence for D-PAGE+, and the page."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dpage.experiments.experiment import MAIN, Target
from dpage.experiments.jobs import Job, checksums
from dpage.experiments.manifests import read_manifest
from dpage.experiments.paper import stages, systems
from dpage.experiments.paper.identity import DPAGE, SEQ2SEQ, Identity
from dpage.experiments.paper.planner import Planner
from dpage.experiments.paper.settings import Params
from dpage.experiments.paper.targets.evidence import EVIDENCE_KEYS, measure_real, paired_tests
from dpage.experiments.paper.targets.runs import COMMON_KEYS, Run, figures, gather, measure, tables

if TYPE_CHECKING:
    from dpage.experiments.plan import Plan

PARALEX_CLAIMS = Path("results/paralex/tables/claims.csv")  # the page says where these differ


def plan(params: Params, others: Plan) -> list[Job]:
    runs: list[Run] = []
    paired: list[dict[str, Any]] = []
    for name in params.corpora:
        planner = Planner.of(params, name)
        layers = planner.backbone_layers
        in_table_9 = [Identity(SEQ2SEQ, layers=layers), *(Identity(DPAGE, k) for k in params.ks)]
        chosen = systems.real(params, layers)
        paired += paired_tests(planner, chosen, params.seeds)
        for run in measure_real(planner, chosen, params.seeds):
            runs.append(replace(run, timed=run.system.identity in in_table_9))
    for name in params.synthetic:
        runs += measure(Planner.of(params, name), systems.synthetic(params), params.seeds)
    measurements = gather(params, MAIN, runs, paired=paired)
    shown = {"tables": tables(measurements), "figures": figures(measurements)}
    sections, files = _sections(others)
    arguments: dict[str, Any] = shown | {"measurements": measurements, "sections": sections}
    if params.preset != "paralex" and PARALEX_CLAIMS.is_file():
        arguments["paralex"] = PARALEX_CLAIMS.as_posix()
        files |= checksums([PARALEX_CLAIMS])
    page = Job(stages.PAGE, measurements.label, arguments, arguments | {"files": files}, files)
    return [*shown.values(), page]


def _sections(others: Plan) -> tuple[dict[str, Any], dict[str, str]]:
    """What the page says of each other target, and the checksums of the files that it reads.

    A section is the folder of the target's results, or why they are out of date, or empty.
    """
    sections: dict[str, Any] = {}
    files = {}
    for name, results in others.results.items():
        if reason := results.out_of_date():
            sections[name] = {"out_of_date": reason}
        elif results.exist():
            sections[name] = {"folder": results.folder.as_posix()}
            for file, checksum in read_manifest(results.folder)["files"].items():
                if file.endswith((".json", ".png")):
                    files[(results.folder / file).as_posix()] = checksum
        elif not results.refusal:
            sections[name] = {}
    return sections, files


KEYS = ("corpora", "synthetic", "depths", "patterns", "more_patterns", "seeds", "contrast")
TARGET = Target(MAIN, plan, (*KEYS, *EVIDENCE_KEYS, *COMMON_KEYS))
