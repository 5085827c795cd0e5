"""What the page concludes follows the numbers, and rests on the strongest of them."""

import pytest

from dpage.experiments.paper.measurements import Study
from dpage.experiments.paper.page import opening
from dpage.experiments.paper.page.answer import answer
from dpage.experiments.paper.page.exhibits import of_figure, of_table
from dpage.experiments.paper.steps.tables import TABLES


@pytest.fixture
def trial(fake):
    """A target's tables, where D-PAGE+ has these leads over the beam, one for each seed."""

    def build(bleu, pairwise=0.0, noise=0.002, items=3000, corpus="meteor"):
        study = fake(real=(corpus,), synthetic=(), ks=(4,), seeds=range(len(bleu)))
        for system in study["systems"]:
            lead = bleu[system["seed"]]
            gaps = {"bleu": lead, "ibleu": lead, "pairwise_bleu": pairwise}
            ours = system["name"] == "D-PAGE+4 distinct"
            system["metrics"] |= {key: 0.3 + gap * ours for key, gap in gaps.items()}
            versus = {key: {"interval": [gap - noise, gap + noise]} for key, gap in gaps.items()}
            system["metrics"] |= {"items": items, "versus": versus if noise else None}
        read = Study.read(study)
        return {name: of_table(name, TABLES["all"][name](read)) for name in ("target", "evidence")}

    return build


@pytest.mark.parametrize(
    ("case", "words"),
    [
        ({"bleu": [0.003, 0.004], "pairwise": -0.005}, "level with beam search, not ahead of it"),
        ({"bleu": [0.02, 0.03]}, "ahead of beam search on BLEU and iBLEU"),
        ({"bleu": [0, 0], "pairwise": 0.05}, "behind beam search on Pairwise BLEU"),
        (
            {"bleu": [-0.02, -0.02], "pairwise": -0.05},
            "ahead of beam search on Pairwise BLEU, but behind beam search on BLEU and iBLEU",
        ),
        ({"bleu": [0.06, -0.01]}, "neither clearly ahead of beam search nor behind it"),
        ({"bleu": [0.02] * 2, "noise": 0.03}, "neither clearly ahead of beam search nor behind it"),
        ({"bleu": [0.02] * 2, "noise": 0}, "not tested against beam search"),
        ({"bleu": [0.02] * 2, "items": 5}, "not tested against beam search"),
    ],
)
def test_the_answer_needs_a_gap_that_seeds_and_interval_bear_out(trial, case, words):
    assert answer({"all": trial(**case)}, 4).sentence.endswith(f"D-PAGE+ is {words}.")


def test_three_seeds_outweigh_one_and_other_corpora_are_mentioned(trial):
    lucky, level = trial([0.05]), trial([0.001] * 3)
    assert answer({"all": lucky}, 4).table.rows[0][-1] == "ahead on one seed"
    found = answer({"all": lucky, "comparison": level}, 4)
    assert found.sentence.startswith("On meteor (3 seeds, 3,000 unseen sources), D-PAGE+ is level")
    assert not any("ahead" in note for note in found.table.notes)
    found = answer({"all": trial([0.05], corpus="ppdb"), "comparison": level}, 4)
    assert "ppdb (one seed, 3,000 unseen sources), D-PAGE+ is ahead" in found.table.notes[-1]
    assert answer({"all": lucky, "comparison": trial([0] * 3, items=5)}, 4).target == "all"


def test_the_tally_counts_each_claim_once():
    assert opening.claims(["does not hold", "holds", "not tested", "holds"]) == (
        "Of the paper's 4 claims, 2 hold, 1 does not hold and 1 is not tested; its main one, ten "
        "times the baselines' diversity, does not hold here."
    )


def test_the_patterns_learnt_are_told_only_if_they_were_tested(fake):
    study = fake(real=(), synthetic=("syn-sub",))
    told = "D-PAGE learns 3 of 5 in syn-sub, and D-PAGE+ 5 of 5 in syn-sub"
    assert told in opening.patterns(Study.read(study))
    study["systems"][0]["metrics"]["items"] = 10
    assert opening.patterns(Study.read(study)).endswith("not tested.")


@pytest.mark.parametrize(("shares", "told"), [([0.6, 0.4], False), ([0.03, 0.97], True)])
def test_figure_2_explains_an_early_lead_only_if_it_shows_one(fake, shares, told):
    study = fake(synthetic=(), ks=(2,), featured=2)
    for model in study["models"]:
        model["batch_shares"] = [[0.5, 0.5], shares]
    assert ("of an early batch" in of_figure("figure2", "", Study.read(study)).caption) == told
