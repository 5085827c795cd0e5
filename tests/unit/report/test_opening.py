"""What the page concludes follows the numbers, and rests on the strongest of them."""

import pytest

from dpage.config.settings import Training
from dpage.experiments.paper.claims import CLAIMS
from dpage.experiments.paper.figures import captions
from dpage.experiments.paper.measurements import Study
from dpage.experiments.paper.page import opening
from dpage.experiments.paper.page.answer import answer
from dpage.experiments.paper.page.exhibits import of_table
from dpage.experiments.paper.page.samples import samples
from dpage.experiments.paper.steps.tables import TABLES
from dpage.experiments.paper.tables.context import TERMS, departures, with_context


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
    assert answer({"all": lucky}, 4).table.records[0]["verdict"] == "ahead on one seed"
    found = answer({"all": lucky, "comparison": level}, 4)
    assert found.sentence.startswith("On meteor (3 seeds, 3,000 unseen sources), D-PAGE+ is level")
    assert not any("ahead" in note for note in found.table.notes)
    found = answer({"all": trial([0.05], corpus="ppdb"), "comparison": level}, 4)
    assert "ppdb (one seed, 3,000 unseen sources), D-PAGE+ is ahead" in found.table.notes[-1]
    assert answer({"all": lucky, "comparison": trial([0] * 3, items=5)}, 4).target == "all"


def test_the_tally_counts_the_synthetic_claims_apart():
    assert opening.claims(["does not hold", *["holds"] * 13, "not tested"]) == (
        "Of the paper's 13 claims about real text, 11 hold, 1 does not hold and 1 is not tested. "
        "Its main one, ten times the baselines' diversity, does not hold here. Of its 2 claims "
        "about synthetic corpora, 2 hold."
    )


@pytest.mark.parametrize(
    ("hidden", "seeds", "words"),
    [(64, (1,), "of tiny models and one seed"), (512, (1, 2), "of models and 2 seeds")],
)
def test_the_summary_says_what_its_verdicts_rest_on(fake, hidden, seeds, words):
    study = fake(synthetic=(), ks=(4,), seeds=seeds)
    for model in study["models"]:
        model["settings"]["hidden"] = hidden
    said = opening.basis(Study.read(study))
    assert words in said and f"{hidden} hidden units" in said


def test_the_summary_names_the_verdicts_that_differ_on_paralex():
    ours, rows = ["holds"] * 15, [{"claim": one.text, "verdict": "holds"} for one in CLAIMS]
    assert opening.on_paralex(ours, []) == ""
    assert opening.on_paralex(ours, rows).endswith("the verdicts are the same.")
    for place in (0, 3, 11):  # the second is of a synthetic corpus, and not of Paralex
        rows[place]["verdict"] = "does not hold"
    said = opening.on_paralex(ours, rows)
    assert said.endswith("2 of them differ: claim 1 does not hold and claim 12 does not hold.")


def test_a_caption_names_each_departure_from_the_papers_model(fake):
    def read(**changes):
        study = fake(real=("a", "b"), synthetic=(), ks=(4,))
        for model in study["models"]:
            model["settings"] = Training(**changes.get(model["corpus"], {})).model_dump()
        return Study.read(study)

    assert departures(read().real) == ""
    study = read(a={"hidden": 64}, b={"hidden": 64, "copying": True, "clip": 1})
    table = with_context(TABLES["all"]["table03"](study), study)
    assert table.caption.endswith(
        "these models have 64 hidden units. "
        "Those on b also have a pointer that copies source words and clip=1.0."
    )
    assert [term for term in TERMS if TERMS[term] in table.notes] == ["JD", "Noise", "VAE"]
    # These models ran on a CPU, and have 1,004 words.
    assert departures(read(a={"bf16": True, "vocabulary": 2000}).real) == ""
    assert "at most 1,000 tokens" in departures(read(a={"vocabulary": 1000}).real)


def test_the_page_says_that_a_corpus_was_cut_to_common_words(fake):
    (corpus,) = Study.read(fake(synthetic=(), ks=(4,))).real
    corpus.facts["stats"]["dropped"] = {}
    assert "uncommon" not in opening.described(corpus)
    corpus.facts["stats"]["dropped"] = {"holds an uncommon word": 5000}
    assert "without the 5,000 pairs that hold an uncommon word" in opening.described(corpus)


def test_an_outside_system_is_among_the_main_samples(fake):
    study = fake(synthetic=(), ks=(4,))
    one = next(one for one in study["systems"] if one["name"] == "Beam-4")
    identity = {"kind": "theirs", "outside": True}
    study["systems"].append(one | {"name": "theirs", "identity": identity, "model": ""})
    first, *_ = samples(*Study.read(study).real)
    assert "theirs" in [name for name, main, _ in first["systems"] if main]


def test_the_patterns_learnt_are_told_only_if_they_were_tested(fake):
    study = fake(real=(), synthetic=("syn-sub",))
    told = "D-PAGE learns 3 of 5 in syn-sub, and D-PAGE+ 5 of 5 in syn-sub"
    assert told in opening.patterns(Study.read(study))
    study["systems"][0]["metrics"]["items"] = 10
    assert opening.patterns(Study.read(study)).endswith("not tested.")


@pytest.mark.parametrize(
    ("lead", "dropout", "told"), [(0.6, 0, [0, 0]), (0.97, 0, [1, 1]), (0.97, 0.3, [1, 0])]
)
def test_figure_2_explains_an_early_lead_only_as_far_as_it_applies(fake, lead, dropout, told):
    study = fake(synthetic=(), ks=(2,), featured=2)
    for model in study["models"]:
        model["batch_shares"] = [[0.5, 0.5], [lead, 1 - lead]]
        model["settings"]["dropout"] = dropout
    _, caption = captions.shares(Study.read(study))
    assert [caption.count(words) for words in ("of an early batch", "no dropout")] == told
