"""Write report.html, from the tables and figures of `all` and of the other targets."""

import csv
from pathlib import Path

from dpage.experiments.paper.measurements import Study, read_measurements
from dpage.experiments.paper.page import report
from dpage.experiments.paper.page.exhibits import read_exhibits
from dpage.files import write_bytes


def page(
    out: Path,
    measurements: Path,
    tables: Path,
    figures: Path,
    sections: dict[str, dict[str, str]],
    paralex: str | None = None,
) -> None:
    """Each of `sections` has the `folder` of a target's results, or why it is `out_of_date`.

    `paralex` is the claims.csv of that preset, whose verdicts the summary compares with these.
    """
    study = Study.read(read_measurements(measurements))
    groups = {"all": read_exhibits(tables / "tables", figures / "figures")}
    for name, section in sections.items():
        if "folder" in section:
            folder = Path(section["folder"])
            groups[name] = read_exhibits(folder, folder, name)
    elsewhere = [*csv.DictReader(Path(paralex).read_text("utf-8").splitlines())] if paralex else []
    write_bytes(out / "report.html", report(study, groups, sections, elsewhere).encode())
