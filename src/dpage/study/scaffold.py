"""Laying the workflow out in a folder of the user's, for a copy installed as a package."""

import os
import shlex
import sys
from importlib.util import find_spec
from pathlib import Path

from dpage.errors import DpageError
from dpage.files import write_bytes

# The wheel holds a copy of each of these; pyproject.toml lists them too.
PARTS = ("Snakefile", "dvc.yaml", "params.yaml", ".gitignore", "workflow/rules", "profiles")
PACKAGE = Path(__file__).parents[1]


def lay_out(folder: Path) -> str:
    """Returns the command that runs the workflow there."""
    if not find_spec("snakemake"):
        raise DpageError("the workflow needs dpage's extra [workflow]; install it, and try again")
    origin = PACKAGE / "template" if (PACKAGE / "template").is_dir() else PACKAGE.parents[1]
    paths = [path for part in PARTS for path in (origin / part, *(origin / part).rglob("*"))]
    files = {
        folder / path.relative_to(origin): path.read_bytes() for path in paths if path.is_file()
    }
    # An installed copy has no src/ for DVC to watch; Snakemake still fingerprints the code.
    files[folder / "dvc.yaml"] = files[folder / "dvc.yaml"].replace(b", src/dpage]", b"]")
    if taken := [
        path for path, text in files.items() if path.exists() and path.read_bytes() != text
    ]:
        raise DpageError(f"{taken[0]}: exists and differs, so nothing was written")
    for path, text in files.items():
        write_bytes(path, text)
    place, python = shlex.quote(os.fspath(folder.resolve())), shlex.quote(sys.executable)
    return f"cd {place} && {python} -m snakemake all --cores 8 --resources gpu=1"
