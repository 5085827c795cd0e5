"""Score the outputs of `pretrained`. Its tables hold no text of the corpus."""

import json
from pathlib import Path

from dpage.report.table import write_tables
from dpage.report.tables.pretrained import System, compared, whole_test
from dpage.study.stages.pretrained_outputs import OUTPUTS


def run(out: Path, outputs: str) -> None:
    written = json.loads(Path(outputs, OUTPUTS).read_bytes())
    systems = {name: System(**record) for name, record in written["systems"].items()}
    tables = {"systems": compared(systems), "whole_test": whole_test(System(**written["whole"]))}
    write_tables(tables, out / "pretrained")
