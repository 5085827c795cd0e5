"""What `dpage augment` does."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from dpage.api import load
from dpage.augmenting.augmenter import Augmenter
from dpage.augmenting.files import FileAugmentation
from dpage.files import checksum
from dpage.models.layout import CONFIG
from dpage.models.store import model_folder


def augment_file(
    model: Path,
    augmentation: FileAugmentation,
    n: int | None,
    patterns: Sequence[int | str] | None,
    options: dict[str, Any],
    restart: bool,
) -> None:
    folder = model_folder(model)
    augmenter = Augmenter(load(folder), n, patterns, **options)
    # A model's config holds the checksums of its weights.
    augmentation.run(augmenter, checksum(folder / CONFIG), restart)
