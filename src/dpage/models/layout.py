"""Where a model's files are. This module imports nothing slow, so that any command may use it."""

from pathlib import Path

CONFIG, WEIGHTS, VOCABULARY, HISTORY = FILES = (
    "config.json",
    "weights.safetensors",
    "vocabulary.json",
    "history.json",
)
EXPORTED = "dpage-adapter"  # the model's folder, inside one that `dpage export` wrote
TEST_PAIRS, EXAMPLE_SOURCES = "test.tsv", "examples.txt"  # in `texts_folder`


def texts_folder(model: Path) -> Path:
    """Where `dpage train` keeps held-out texts: beside the model, whose folder may be shared."""
    return Path(f"{model.resolve()}.dpage-texts")
