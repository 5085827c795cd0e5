"""A fingerprint is a short hash. A manifest records what a folder's files are, and how made."""

import hashlib
import json
import os
import platform
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from typing import Any

from dpage.files import checksum, write_json

MANIFEST = "manifest.json"
DIGITS = 12  # of a fingerprint
LIBRARIES = ("dpage", "torch", "numpy", "scipy", "sacrebleu", "sentencepiece", "transformers")

Manifest = dict[str, Any]


def fingerprint(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:DIGITS]


def write_manifest(folder: Path, facts: Mapping[str, Any]) -> None:
    """Record `facts` and what made the files. Unless `facts` lists those, all in the folder."""
    made_by = {"commit": _commit(), "libraries": _libraries(), "hardware": _hardware()}
    files = facts.get("files") or {
        path.relative_to(folder).as_posix(): checksum(path)
        for path in sorted(folder.rglob("[!.]*"))
        if path.is_file()
    }
    write_json(folder / MANIFEST, {**facts, "files": files, **made_by})


def read_manifest(folder: Path) -> Manifest:
    """An empty one, if the folder has none that can be read."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        manifest = json.loads((folder / MANIFEST).read_bytes())
        if all(isinstance(manifest[part], dict) for part in ("settings", "inputs", "files")):
            return dict(manifest)
    return {"fingerprint": None, "settings": {}, "inputs": {}, "files": {}}


def contents(folder: Path) -> str:
    """One fingerprint for all the files that the folder's manifest lists."""
    return fingerprint(read_manifest(folder)["files"])


def changed_file(folder: Path) -> str | None:
    """A sentence on the first file that is not as the folder's manifest says, if there is one."""
    if not (files := read_manifest(folder)["files"]):
        return f"{folder / MANIFEST} is {'damaged' if (folder / MANIFEST).exists() else 'missing'}"
    for name, expected in files.items():
        if not (folder / name).is_file():
            return f"{folder / name} is missing"
        if checksum(folder / name) != expected:
            return f"{folder / name} is damaged (its checksum is not the manifest's)"
    return None


def differences(before: Mapping[str, Any], after: Mapping[str, Any]) -> list[str]:
    """Each setting that differs, as `epochs 6 -> 3`."""

    def shown(settings: Mapping[str, Any], key: str) -> str:
        return json.dumps(settings[key], ensure_ascii=False) if key in settings else "unset"

    changes = ((key, shown(before, key), shown(after, key)) for key in {**after, **before})
    # Snakemake's --config gives the number 2 as the text "2".
    return [
        f"{key} {a} -> {b}" for key, a, b in changes if a.replace('"', "") != b.replace('"', "")
    ]


def _commit() -> str | None:
    """Of the repository that holds dpage's source; an installed copy has only its version."""

    def git(*arguments: str) -> str:
        command = ["git", "--no-optional-locks", *arguments]  # many jobs ask at the same time
        here = Path(__file__).parent
        return subprocess.check_output(command, cwd=here, text=True, stderr=subprocess.DEVNULL)

    try:
        git("ls-files", "--error-unmatch", Path(__file__).name)
        edited = git("status", "--porcelain", "--untracked-files=no", ".")
        return git("rev-parse", "HEAD").strip() + "-edited" * bool(edited)
    except (OSError, subprocess.CalledProcessError):
        return None


def _libraries() -> dict[str, str]:
    versions = {"python": platform.python_version()}
    for name in LIBRARIES:
        with suppress(metadata.PackageNotFoundError):
            versions[name] = metadata.version(name)
    return versions


def _hardware() -> dict[str, Any]:
    processor = platform.machine()
    with suppress(OSError, StopIteration), Path("/proc/cpuinfo").open() as lines:
        processor = next(line for line in lines if line.startswith("model name")).split(":")[1]
    torch = sys.modules.get("torch")  # a job that has not imported it has used no GPU
    gpu = None
    if torch and torch.cuda.is_initialized():
        from dpage.models.device import default_device

        if default_device().type == "cuda":  # or it was only tried, and found wanting
            gpu = torch.cuda.get_device_name()
    return {"processor": processor.strip(), "cores": os.cpu_count(), "gpu": gpu}
