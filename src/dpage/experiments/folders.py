"""Where jobs are kept, finding one by its fingerprint, and checking that it can be built on."""

import shlex
import shutil
from contextlib import suppress
from pathlib import Path

from dpage.errors import DpageError
from dpage.experiments.manifests import DIGITS, MANIFEST, changed_file, contents, read_manifest

JOBS = Path("jobs")
SCRATCH = Path("scratch")  # for unfinished work: neither Snakemake nor DVC deletes from it
# DVC deletes whatever dvc.lock lacks from a folder that it owns, so it owns only these copies.
VERSIONED = Path(".versioned")
JOB_NAME = f"*/*/*-{'[0-9a-f]' * DIGITS}"  # STAGE/CORPUS/WHAT-FINGERPRINT


def fingerprint_in(name: str | Path) -> str:
    return str(name)[-DIGITS:]


def name_of(folder: Path) -> str:
    return "/".join(folder.parts[-3:])


def job_folders(*bases: Path) -> list[Path]:
    """The finished jobs. A user may keep other folders beside them, even copies of jobs."""
    return [
        folder
        for base in bases
        for folder in sorted(base.glob(JOB_NAME))
        if read_manifest(folder).get("fingerprint") == fingerprint_in(folder)
    ]


def finished_jobs() -> dict[str, Path]:
    """By fingerprint alone, so that renaming a corpus or an ablation runs nothing again."""
    folders = job_folders(*VERSIONED.glob("*"), JOBS)
    return {fingerprint_in(folder): folder for folder in folders}


def require_sound(folders: list[Path]) -> None:
    """Stop at a job whose files are damaged, or that was made from something since changed."""
    finished, seen = finished_jobs(), set()

    def check_inputs(folder: Path) -> None:
        seen.add(folder)
        for name, read in read_manifest(folder)["inputs"].items():
            if present := finished.get(fingerprint_in(name)):
                if contents(present) != read:
                    raise _remake(folder, f"{folder} was made from {present}, which has changed")
                if present not in seen:
                    check_inputs(present)

    for folder in folders:
        if not folder.is_dir():
            raise DpageError(f"{folder}: no such folder")
        if folder.match(JOB_NAME) and (fault := changed_file(folder)):
            raise _remake(folder, fault)
        check_inputs(folder)


def _remake(folder: Path, fault: str) -> DpageError:
    quoted = shlex.quote(folder.as_posix())
    return DpageError(f"{fault}; delete {folder}, or run again with --forcerun {quoted}")


def copy_job(source: Path, folder: Path, link: bool = False) -> None:
    """The folder appears by one rename, so a job that exists is whole."""
    partial = folder.with_name(f".{folder.name}.partial")
    shutil.rmtree(partial, ignore_errors=True)
    for name in (*read_manifest(source)["files"], MANIFEST):
        (partial / name).parent.mkdir(parents=True, exist_ok=True)
        with suppress(OSError):  # as between two disks
            if link:
                (partial / name).hardlink_to(source / name)
                continue
        shutil.copyfile(source / name, partial / name)
    shutil.rmtree(folder, ignore_errors=True)
    partial.replace(folder)


def clear_scratch() -> None:
    """Remove the finished trainings that have arrived in jobs/.

    They stay until a Snakemake has seen them there. One that planned while a training was still
    running, on a cluster for example, deletes its folder and asks for it again.
    """
    for work in job_folders(SCRATCH):
        folder = JOBS / name_of(work)
        if contents(folder) == contents(work) and not changed_file(folder):
            shutil.rmtree(work)
