"""Finding a pretrained model's files, on the Hugging Face hub or in a folder."""

import hashlib
import json
import logging
import re
from contextlib import suppress
from pathlib import Path

from dpage.errors import DpageError
from dpage.files import checksum, reading

log = logging.getLogger(__name__)

# No pickled weights and no code, so that nothing which arrives is ever run.
WANTED = ["*.json", "merges.txt", "*.model", "model*.safetensors"]
_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)


def locate(name: str, revision: str | None = None) -> Path:
    """A folder with that revision's files. With none given, the newest."""
    if Path(name).is_dir() or Path(name).is_absolute():
        if revision not in (None, revision_of(name)):
            raise DpageError(f"{name}: its weights are not those that this model was trained on")
        return Path(name)
    if revision:
        with suppress(OSError, DpageError):  # it is not in the cache, or only in part
            _weights(folder := _snapshot(name, WANTED, revision, cached=True), name)
            return folder
    _weights(folder := fetch(name, WANTED, revision), name)
    return folder


def is_name(path: Path) -> bool:
    """Whether it stands for `owner/model` on the hub, and not for a folder."""
    if path.exists() or not _NAME.fullmatch(path.as_posix()):
        return False
    from huggingface_hub import try_to_load_from_cache

    # If a folder `owner` exists, this is a mistyped path, unless it has been fetched before.
    with suppress(ValueError):  # the hub has more rules for a name
        cached = try_to_load_from_cache(path.as_posix(), "config.json")
        return isinstance(cached, str) or not path.parent.exists()
    return False


def fetch(name: str, wanted: list[str], revision: str | None = None) -> Path:
    """A folder with those of a repository's files that match. Offline, the cached ones."""
    log.info("%s is no folder, so fetching it from the Hugging Face hub", name)
    try:
        return _snapshot(name, wanted, revision, cached=False)
    except Exception as error:  # the hub and its HTTP client each raise their own kinds
        raise DpageError(f"{name}: {_cause_and_remedy(error)}") from None


def _cause_and_remedy(error: BaseException) -> str:
    from huggingface_hub.errors import GatedRepoError, HfHubHTTPError, RepositoryNotFoundError

    # When the cache cannot stand in for the hub, its error is raised, with the hub's as its cause.
    if isinstance(error.__cause__, HfHubHTTPError):
        error = error.__cause__
    status = error.response.status_code if isinstance(error, HfHubHTTPError) else 0
    log_in = "log in with `hf auth login`"
    if isinstance(error, GatedRepoError):
        return f"is gated; accept its terms on its page of the Hugging Face hub, and {log_in}"
    if isinstance(error, RepositoryNotFoundError) or status == 404:
        return (
            "no such folder, and the Hugging Face hub has no such model or revision; "
            f"check the name or, if it is private, {log_in}"
        )
    if status in (401, 403):
        return f"the Hugging Face hub refused access (status {status}); {log_in}"
    if status == 429 or status >= 500:
        state = "has had too many requests" if status == 429 else "is not working"
        return f"the Hugging Face hub {state} (status {status}); wait a few minutes and try again"
    if isinstance(error, OSError) and error.errno:  # such as a full disk
        return f"could not be saved from the Hugging Face hub: {error}"
    cause = str(error).strip().partition("\n")[0]
    return (
        "no such folder, and the Hugging Face hub could not be reached; "
        f"go online once, after which it is cached ({cause})"
    )


def _snapshot(name: str, wanted: list[str], revision: str | None, cached: bool) -> Path:
    from huggingface_hub import snapshot_download

    # A `*` matches slashes too, so deeper files are left out unless they were asked for.
    deeper = None if any("/" in pattern for pattern in wanted) else "*/*"
    found = snapshot_download(
        name,
        revision=revision,
        allow_patterns=wanted,
        ignore_patterns=deeper,
        local_files_only=cached,
    )
    return Path(found)


def revision_of(name: str) -> str:
    """The hub's newest commit, or a checksum of a folder's weights."""
    if not (Path(name).is_dir() or Path(name).is_absolute()):
        return locate(name).name
    digest = hashlib.sha256()
    for path in _weights(Path(name), name):
        digest.update(bytes.fromhex(checksum(path)))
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
