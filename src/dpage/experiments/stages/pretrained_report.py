"""Score the outputs of `pretrained`. Its tables hold no text of the corpus."""

import json
from pathlib import Path

from dpage.experiments.pretrained.tables import System, compared, whole_test
from dpage.experiments.stages.pretrained_outputs import OUTPUTS
from dpage.experiments.tables.table import write_tables


def run(out: Path, outputs: str) -> None:
    written = json.loads(Path(outputs, OUTPUTS).read_bytes())
    systems = {name: System(**record) for name, record in written["systems"].items()}
    tables = {"systems": compared(systems), "whole_test": whole_test(System(**written["whole"]))}
    write_tables(tables, out / "pretrained")
