"""Gather what a target's jobs measured, and write its tables and figures."""

import json
from pathlib import Path
from typing import Any

from dpage.experiments.paper import report
from dpage.experiments.paper.headline import HEADLINE, headline
from dpage.files import write_json


def run(out: Path, target: str, **measurements: Any) -> None:
    for corpus in measurements["corpora"].values():
        corpus["stats"] = _read(corpus, "stats.json")
    for model in measurements["models"]:
        model |= _read(model, "history.json") | {
            "settings": _read(model, "config.json")["settings"]
        }
    for system in measurements["systems"]:
        system |= _read(system, "scores.json")
    for curve in measurements.get("curves", ()):
        curve |= _read(curve, "curve.json")
    getattr(report, f"write_{target}")(measurements, out)
    if target == "paper":
        metrics = json.loads((out / "metrics.json").read_bytes())
        write_json(out / HEADLINE, headline(metrics, measurements))


def _read(record: dict[str, Any], name: str) -> Any:
    return json.loads(Path(record["folder"], name).read_bytes())
