"""Gather what a target's jobs measured, and write its tables and figures."""

import json
from pathlib import Path
from typing import Any

from dpage import report
from dpage.files import write_bytes


def run(out: Path, target: str, stamp: str, **measurements: Any) -> None:
    for corpus in measurements["corpora"].values():
        corpus["stats"] = _read(corpus, "stats.json")
    for model in measurements["models"]:
        model |= _read(model, "history.json") | {
            "settings": _read(model, "config.json")["settings"]
        }
    for system in measurements["systems"]:
        system |= _read(system, "scores.json")
    for earlier in Path(stamp).parent.glob(f"{target}-*"):
        earlier.unlink()
    getattr(report, f"write_{target}")(measurements, out)
    write_bytes(Path(stamp), b"")


def _read(record: dict[str, Any], name: str) -> Any:
    return json.loads(Path(record["folder"], name).read_bytes())
