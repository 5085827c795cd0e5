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
    *("Snakefile", "dvc.yaml", "params.yaml", ".gitignore"),
    *("workflow/rules", "workflow/dvc.yaml", "workflow/dvc.lock", "profiles"),
)
PACKAGE = Path(__file__).parents[1]


def template() -> Path:
    return PACKAGE / "template" if (PACKAGE / "template").is_dir() else PACKAGE.parents[1]


def lay_out(folder: Path) -> str:
    """Returns the command that runs the workflow there. A params.yaml that is there is kept."""
    if not find_spec("snakemake"):
        raise DpageError("the workflow needs dpage's extra [workflow]; install it, and try again")
    origin = template()
    paths = [path for part in PARTS for path in (origin / part, *(origin / part).rglob("*"))]
    files = {
        folder / path.relative_to(origin): path.read_bytes() for path in paths if path.is_file()
    }
    for path in [path for path in files if path.exists()]:
        present = path.read_bytes()
        if path.name == "params.yaml":
            log.info("kept %s", path)
            del files[path]
        elif path.name == ".gitignore":
            lines = dict.fromkeys([*present.splitlines(), *files[path].splitlines()])
            files[path] = b"\n".join([*lines, b""])
        elif present != files[path]:
            raise DpageError(f"{path}: exists and differs, so nothing was written; move it away")
    for path, text in files.items():
        write_bytes(path, text)
    place, python = shlex.quote(os.fspath(folder.resolve())), shlex.quote(sys.executable)
    return f"cd {place} && {python} -m snakemake all --cores 8 --resources gpu=1"
