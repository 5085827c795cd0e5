"""Laying the workflow out in a folder of the user's, for a copy installed as a package."""

import logging
import os
import shlex
import sys
from importlib.util import find_spec
from pathlib import Path

from dpage.errors import DpageError
from dpage.files import write_bytes

log = logging.getLogger(__name__)

# The wheel holds a copy of each of these; pyproject.toml lists them too.
PARTS = (
    *("Snakefile", "dvc.yaml", "params.yaml", ".gitignore", ".dvcignore"),
    *("workflow/rules", "workflow/dvc.yaml", "profiles"),
)
PACKAGE = Path(__file__).parents[1]
# In version 0.1's .gitignore. No later line can bring back headline.json from an ignored folder.
RETIRED = b"/results/smoke/"


def template() -> Path:
    return PACKAGE / "template" if (PACKAGE / "template").is_dir() else PACKAGE.parents[1]


def lay_out(folder: Path, upgrade: bool = False) -> str:
    """Returns the command that runs the workflow there."""
    if not find_spec("snakemake"):
        raise DpageError("the workflow needs dpage's extra [workflow]; install it, and try again")
    origin = template()
    paths = [path for part in PARTS for path in (origin / part, *(origin / part).rglob("*"))]
    files = {
        folder / path.relative_to(origin): path.read_bytes() for path in paths if path.is_file()
    }
    if upgrade and (folder / "params.yaml").exists():
        del files[folder / "params.yaml"]
    # `dvc init` and the user write these too, so ours only add lines to them.
    for path in (folder / ".gitignore", folder / ".dvcignore"):
        if path.exists():
            files[path] = _with_lines(path.read_bytes(), files[path])
    taken = [path for path, text in files.items() if path.exists() and path.read_bytes() != text]
    for path in (path for path in taken if not path.name.endswith("ignore")):
        if not upgrade:
            raise DpageError(
                f"{path}: exists and differs, so nothing was written; --upgrade replaces it"
            )
        write_bytes(kept := path.with_name(f"{path.name}.old"), path.read_bytes())
        log.info("replaced %s; the earlier one is %s", path, kept)
    for path, text in files.items():
        write_bytes(path, text)
    place, python = shlex.quote(os.fspath(folder.resolve())), shlex.quote(sys.executable)
    return f"cd {place} && {python} -m snakemake all --cores 8 --resources gpu=1"


def _with_lines(present: bytes, ours: bytes) -> bytes:
    lines = [line for line in present.splitlines() if line != RETIRED]
    return b"\n".join([*lines, *(line for line in ours.splitlines() if line not in lines), b""])
