"""The files of a model's folder, apart from store.py so that planning a study needs no torch."""

CONFIG, WEIGHTS, VOCABULARY, HISTORY = FILES = (
    "config.json",
    "weights.safetensors",
    "vocabulary.json",
    "history.json",
)
EXPORTED = "dpage-adapter"  # the model's folder, within one that `dpage export` wrote
