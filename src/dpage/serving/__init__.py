"""`dpage serve`: rewrites over HTTP, and a page to try them on. It needs the extra `serve`."""

from importlib.util import find_spec

from dpage.errors import DpageError


def require_extra() -> None:
    """Call this before importing `app` or `server`."""
    if not (find_spec("fastapi") and find_spec("uvicorn")):
        raise DpageError("serving needs an extra; in dpage's clone, run: pip install '.[serve]'")
