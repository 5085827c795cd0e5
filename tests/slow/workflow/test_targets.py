"""Every target of the whole `smoke` preset."""

import json
from base64 import b64encode
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parents[3]
SHIPPED = yaml.safe_load((ROOT / "params.yaml").read_text())
LISTS = {key: SHIPPED[key] for key in ("depths", "patterns", "synthetic")}


@pytest.fixture(scope="module")
def whole(finished, tmp_path_factory):
    project = finished.copy(tmp_path_factory.mktemp("whole") / "project")
    project.edit(**LISTS)
    project.make_quickly("comparison", "ablations", "sweeps", "translators", "all")
    return project


def test_smoke_makes_every_target_with_no_network(whole):
    every = "all comparison ablations sweeps translators"
    assert "Nothing to be done" in whole.run(f"snakemake {every} --cores 1")
    assert "dpage: warning" not in whole.output
    assert not (whole.folder / "downloads").exists()
    page = whole.one("results/smoke/report.html").read_text()
    for target in every.split()[1:]:
        assert whole.one(f"results/smoke/{target}/section.html")
        for table in whole.folder.glob(f"results/smoke/{target}/*.csv"):
            assert b64encode(table.read_bytes()).decode() in page
    headline = json.loads(whole.one("results/smoke/headline.json").read_text())
    assert sum(map(len, headline.values())) == 8
