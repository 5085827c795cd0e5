"""Each backbone that is listed here must pass every test of this folder."""

from itertools import product

import pytest

import dpage

SHORT = {"patterns": 3, "epochs": 2, "epoch_batches": 2, "batch": 40, "checkpoint_seconds": 0}
BACKBONES = {
    "lstm-words": lambda _: {"hidden": 8, "tokens": "words", "copying": False},
    "lstm-subwords": lambda _: {"hidden": 8, "vocabulary": 30},
    "bart": lambda request: {"base": request.getfixturevalue("tiny_bart"), "rank": 2},
    "t5": lambda request: {"base": request.getfixturevalue("tiny_t5"), "rank": 2},
}


def marks(name):
    return [] if name.startswith("lstm") else [pytest.mark.slow]


@pytest.fixture(
    scope="session", params=[pytest.param(name, marks=marks(name)) for name in BACKBONES]
)
def settings(request):
    """What `dpage.train` needs for a tiny model on this backbone."""
    return SHORT | BACKBONES[request.param](request)


@pytest.fixture(scope="session")
def few_pairs(tmp_path_factory):
    lines = []
    for who, colour, thing in product(["we", "you", "they"], ["red", "old"], ["cups", "maps"]):
        source = f"{who} bought {colour} {thing}"
        lines += [f"{source}\t{who} got {colour} {thing}\n"]
        lines += [f"{source}\t{colour} {thing} were bought by {who}\n"]
    path = tmp_path_factory.mktemp("few") / "pairs.tsv"
    path.write_text("".join(lines))
    return path


@pytest.fixture(scope="session")
def folder(settings, few_pairs, tmp_path_factory):
    folder = tmp_path_factory.mktemp("contract") / "model"
    dpage.train(few_pairs, folder, **settings)
    return folder
