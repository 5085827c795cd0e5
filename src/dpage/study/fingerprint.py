"""Short hashes of all that decides a job's result: its parameters, its code and its inputs."""

import ast
import hashlib
import json
from functools import cache
from pathlib import Path

from dpage.data.lines import reading

PACKAGE = Path(__file__).parents[1]
# Settings are hashed by their values, and the other two cannot change a result.
IGNORED = ("dpage.config", "dpage.errors", "dpage.files")


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:8]


@cache
def content(path: Path) -> str:
    with reading(path), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@cache
def code(stage: str) -> str:
    """Of a stage's module and all that it imports, less comments, docstrings and layout."""
    sources: dict[str, str] = {}
    waiting = [f"dpage.study.stages.{stage}"]
    while waiting:
        module = waiting.pop()
        if module not in sources and not module.startswith(IGNORED):
            sources[module], imports = _parse(module)
            waiting += imports
    return digest({module: text for module, text in sources.items() if text})


@cache
def _parse(module: str) -> tuple[str, list[str]]:
    stem = PACKAGE.joinpath(*module.split(".")[1:])
    path = stem / "__init__.py" if stem.is_dir() else stem.with_suffix(".py")
    if not path.exists():  # it was a name imported from a module
        return "", []
    tree = ast.parse(path.read_bytes())
    imports = []
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("dpage"):
            imports += [f"{node.module}.{alias.name}" for alias in node.names]
            imports += [str(node.module)] * (node.module != "dpage")
        elif isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            node.body = node.body[bool(ast.get_docstring(node)) :]
    templates = [content(template) for template in sorted(path.parent.glob(f"{path.stem}.*.j2"))]
    return digest([_outline(tree), templates]), imports


def _outline(node: object) -> object:
    """Unlike `ast.dump` and `ast.unparse`, the same under every version of Python."""
    if isinstance(node, ast.Constant):
        return repr(node.value)
    if isinstance(node, ast.AST):
        return type(node).__name__, [(name, _outline(v)) for name, v in ast.iter_fields(node) if v]
    if isinstance(node, list):
        padded = isinstance(node[0], ast.FormattedValue)  # 3.12 may end a format with a ""
        return [item for item in map(_outline, node) if not (padded and item == "''")]
    return node
