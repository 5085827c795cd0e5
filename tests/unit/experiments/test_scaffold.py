import subprocess
from pathlib import Path

from dpage.experiments.scaffold import lay_out


def test_after_an_upgrade_git_sees_dvcs_metrics_and_the_users_lines_stay():
    Path(".gitignore").write_text("/results/smoke/\n/mine\n")
    lay_out(Path(), upgrade=True)
    subprocess.run(["git", "init", "-q"], check=True)
    paths = ["results/smoke/headline.json", "results/smoke/report.html", "mine"]
    assert subprocess.check_output(["git", "check-ignore", *paths], text=True).split() == paths[1:]
