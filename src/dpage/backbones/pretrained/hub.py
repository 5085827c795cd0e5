"""Finding a pretrained model's files, on the Hugging Face hub or in a folder."""

import hashlib
import json
import logging
from contextlib import suppress
from pathlib import Path

from dpage.data.lines import reading
from dpage.errors import DpageError

log = logging.getLogger(__name__)

# No pickled weights and no code, so that nothing which arrives is ever run.
WANTED = ["*.json", "merges.txt", "*.model", "model*.safetensors"]


def locate(name: str, revision: str | None = None) -> Path:
    """A folder with that revision's files. With none given, the newest."""
    if Path(name).is_dir() or Path(name).is_absolute():
        if revision not in (None, revision_of(name)):
            raise DpageError(f"{name}: its weights are not those that this model was trained on")
        return Path(name)
    from huggingface_hub import snapshot_download

    def fetch(cached: bool) -> Path:
        found = snapshot_download(
            name,
            revision=revision,
            allow_patterns=WANTED,
            ignore_patterns="*/*",
            local_files_only=cached,
        )
        _weights(Path(found), name)
        return Path(found)

    if revision:
        with suppress(OSError, DpageError):  # it is not in the cache, or only in part
            return fetch(cached=True)
    log.info("fetching %s from the Hugging Face hub", name)
    try:
        return fetch(cached=False)
    except DpageError:
        raise
    except Exception as error:  # the hub and its HTTP client each raise their own kinds
        cause = str(error).strip().partition("\n")[0]
        raise DpageError(
            f"{name}: not a folder, and could not be fetched from the Hugging Face hub; check the "
            f"name, and go online once, after which it is cached ({cause})"
        ) from None


def revision_of(name: str) -> str:
    """The hub's newest commit, or a checksum of a folder's weights."""
    if not (Path(name).is_dir() or Path(name).is_absolute()):
        return locate(name).name
    digest = hashlib.sha256()
    for path in _weights(Path(name), name):
        with reading(path), path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def family(folder: Path) -> str:
    """What transformers calls the architecture, such as `bart`."""
    path = folder / "config.json"
    try:
        with reading(path):
            return str(json.loads(path.read_bytes())["model_type"])
    except (ValueError, KeyError, TypeError):
        raise DpageError(f"{path}: not the config of a Hugging Face model") from None


def _weights(folder: Path, name: str) -> list[Path]:
    if not folder.is_dir():
        raise DpageError(f"{name}: no such folder")
    if not (paths := sorted(folder.glob("model*.safetensors"))):
        raise DpageError(f"{name}: has no model.safetensors, and pickled weights are never loaded")
    return paths
