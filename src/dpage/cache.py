"""Where dpage keeps what it can make again, such as converted models."""

import os
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    """The folder that `DPAGE_CACHE` names, or else the user's own cache folder for dpage."""
    return Path(os.environ.get("DPAGE_CACHE") or platformdirs.user_cache_path("dpage"))
