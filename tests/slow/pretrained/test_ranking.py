"""The second round of training, on a tiny random base."""

import numpy as np
import pytest
import torch

import dpage
from dpage.data.batches import longest_first
from dpage.experiments.english import ranking, training_steps
from dpage.experiments.english.ranking import Preference, Ranked
from dpage.models.pretrained.backbone import Pretrained
from dpage.models.store import load_backbone, read_model

SOURCE, PASSIVE = "we bought old cups", "old cups were bought by we"
WRONG, RIGHT = "we got old maps", "we got old cups"


@pytest.fixture(scope="module")
def first_round(tmp_path_factory, tiny_bart):
    """Its first pattern has learnt a mistake."""
    job = tmp_path_factory.mktemp("first")
    (job / "pairs.tsv").write_text(f"{SOURCE}\t{WRONG}\n{SOURCE}\t{PASSIVE}\n")
    settings = {"patterns": 2, "epochs": 40, "learning_rate": 0.006}
    dpage.train(job / "pairs.tsv", job / "model", base=tiny_bart, **settings)
    return job


def own_best(folder):
    return dpage.load(folder).paraphrase([SOURCE], distinct=False)[0]


def test_a_correction_mends_its_pattern_and_spares_the_other(first_round, tmp_path, no_download):
    for name in ("development.tsv", "test.tsv", "tempting.tsv"):
        (tmp_path / name).write_text("kind\ttext\n")
    (tmp_path / "corrections.tsv").write_text(
        "source\tpattern\trewrite\tlabel\nyou bought maps\t1\tyou got maps\tusable\n"
        f"{SOURCE}\t1\t{RIGHT}\tcorrected\n{SOURCE}\t1\t{WRONG}\tmeaning\n"
        f"{SOURCE}\t2\t{PASSIVE}\tusable\n"
    )
    training_steps.second_round(tmp_path, str(tmp_path), 1, first_round, {"epochs": 20})
    assert own_best(first_round / "model") == [WRONG, PASSIVE]
    assert own_best(tmp_path / "model") == [RIGHT, PASSIVE]
    assert read_model(tmp_path / "model").names[0] == "swaps words"


@pytest.fixture
def backbone(first_round):
    trained = load_backbone(first_round / "model")
    ranked = Ranked(trained.settings.model_copy(update={"boldness": 2}), torch.device("cpu"))
    ranked.network = trained.network
    return ranked


def test_a_pattern_that_the_model_lacks_is_refused(backbone):
    with pytest.raises(dpage.DpageError, match="for pattern 3, but the model has 2"):
        backbone.encode([Preference(SOURCE, 2, RIGHT, [])])


def test_a_faulty_rewrite_costs_by_its_lead_even_in_a_batch_without_the_good_one(backbone):
    backbone.reach(0)
    assert backbone.boldness == 2
    pairs = backbone.encode(
        [Preference(SOURCE, 1, PASSIVE, [WRONG]), Preference(SOURCE, 0, RIGHT, [WRONG, SOURCE])]
    )

    def plain(row):
        pattern = torch.tensor([[pairs.patterns[row]]])
        return Pretrained.read(backbone, pairs, np.array([row]))(pattern).item()

    def hinge(good, faulty):
        return ranking.HINGE * np.logaddexp(0, ranking.MARGIN + plain(good) - plain(faulty))

    expected = np.array([plain(0), hinge(0, 1), plain(2), hinge(2, 3), hinge(2, 4)])
    assert expected[1] < 0.1 and expected[3] > 1  # only pattern 0 makes that mistake
    for rows in (longest_first(pairs, np.arange(5)), np.array([3])):
        losses = backbone.read(pairs, rows)(torch.zeros(len(rows), 1, dtype=torch.long))
        assert losses[:, 0].tolist() == pytest.approx(expected[rows], abs=1e-3)
