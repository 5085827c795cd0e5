"""Verdicts follow the numbers."""

import pytest

from dpage.experiments.paper import published
from dpage.experiments.paper.claims import CLAIMS, Results
from dpage.experiments.paper.identity import BEAM, DPAGE, NOISE, SEQ2SEQ, Identity
from dpage.experiments.paper.measurements import Study
from dpage.experiments.paper.tables.target import target
from dpage.experiments.paper.tables.verdicts import judge, overall


def change(study, name, seed=1, **values):
    for system in study["systems"]:
        if (system["name"], system["seed"]) == (name, seed):
            system["metrics"].update(values)


def verdict(study, words):
    return next(v for v in judge(Study.read(study)) if words in v.claim)


@pytest.mark.parametrize(
    ("claim", "system", "measure", "good", "bad"),
    [
        ("order of magnitude", "VAE-4", "jd", 0.0, 0.01),
        ("order of magnitude", "D-PAGE-2", "jd", 0.05, 0.01),
        ("One of its decoders", "Seq2Seq-L2", "bleu", [0.34], [0.38]),
        ("On average", "Beam-4", "bleu", [0.3] * 4, [0.32] * 4),
        ("every pattern", "D-PAGE-5", "recovered", 5, 2),
        ("do not learn", "VAE-5", "recovered", 1, 2),
        ("more diversity", "D-PAGE-4", "jd", 0.5, 0.01),
        ("cost fidelity", "D-PAGE-4", "bleu", [0.2] * 4, [0.4] * 4),
    ],
)
def test_a_verdict_flips_with_one_number(fake, claim, system, measure, good, bad):
    study = fake(ks=(2, 4))
    change(study, system, **{measure: good})
    assert verdict(study, claim).verdict == "holds"
    change(study, system, **{measure: bad})
    assert verdict(study, claim).verdict == "does not hold"


@pytest.mark.parametrize(
    ("claim", "system", "measure", "bad"),
    [
        ("word pairs", Identity(NOISE, 8), "distinct_2", 0.03),
        ("varied beam", Identity(SEQ2SEQ, layers=2, top=4), "distinct_2", 0.05),
        ("in length", Identity(BEAM, 4), "length", [1, 2, 3, 4]),
        ("SARI", Identity(BEAM, 8), "sari", [0.23] * 8),
        ("Training time", Identity(DPAGE, 2), "hours", 11),
        ("best depth", Identity(SEQ2SEQ, layers=4), "bleu", [0.17]),
        ("published BLEU", Identity(SEQ2SEQ, layers=2), "bleu", [0.14]),
        ("evenly", Identity(DPAGE, 2), "shares", [0.8, 0.2]),
    ],
)
def test_one_worse_number_breaks_the_papers_own_case(claim, system, measure, bad):
    check = next(each.check for each in CLAIMS if claim in each.text)
    figures = published.FIGURES["ppdb"]
    worse = figures | {system: figures[system] | {measure: bad}}
    assert not check(Results(worse, published.BACKBONE, "ppdb")).holds


def test_no_rule_asks_more_than_the_paper_showed():
    failures = [
        (corpus, finding.figure)
        for corpus, figures in published.FIGURES.items()
        for claim in CLAIMS
        if (finding := claim.check(Results(figures, published.BACKBONE, corpus)))
        and not finding.holds
    ]
    assert failures == [("syn-sub", "3 of 5")]  # where its own table contradicts its text


def test_one_bad_seed_is_enough_to_fail(fake):
    study = fake(seeds=(1, 2))
    change(study, "D-PAGE-4", seed=2, jd=0.001)
    found = verdict(study, "order of magnitude")
    assert found.verdict == "does not hold"
    assert "0.2× (K=4)" in found.ours and found.ours.endswith("true on 1 of 2 seeds")


def test_a_verdict_that_the_noise_floor_would_reverse_is_no_verdict(fake):
    study = fake(ks=(4,))
    change(study, "Beam-4", jd=0.004, jd_floor=0.003)
    change(study, "D-PAGE-4", jd=0.033, jd_floor=0.003)
    assert verdict(study, "order of magnitude").verdict == "not tested"


@pytest.mark.parametrize(
    ("corpus", "at_scale", "expected"),
    [("ppdb", True, "holds"), ("paralex", True, "does not hold")]
    + [(*case, "not tested") for case in [("ppdb", False), ("meteor", True)]],
)
def test_the_published_bleu_needs_the_papers_corpus_and_scale(fake, corpus, at_scale, expected):
    study = fake(real=(corpus,))
    study["corpora"][corpus]["paper_scale"] = at_scale
    change(study, "Seq2Seq-L2", bleu=[0.16])
    assert verdict(study, "published BLEU").verdict == expected


@pytest.mark.parametrize("claim", ["every pattern", "more diversity"])
def test_what_was_not_measured_is_not_tested(fake, claim):
    assert verdict(fake(synthetic=(), ks=(4,)), claim).verdict == "not tested"


def test_baselines_miss_no_patterns_where_nothing_learns_any(fake):
    study = fake()
    change(study, "D-PAGE-5", recovered=1)
    found = verdict(study, "do not learn")
    assert (found.verdict, found.why) == ("not tested", "D-PAGE does not learn them either")
    change(study, "VAE-5", recovered=2)
    assert verdict(study, "do not learn").verdict == "does not hold"


@pytest.mark.parametrize("lack", [{"items": 99}, {"bleu": [0.0] * 4}])
def test_few_items_or_models_that_learnt_nothing_decide_no_test_score(fake, lack):
    study = fake(seeds=(1, 2))
    for system in study["systems"]:
        system["metrics"] |= lack
    decided = [v.claim for v in judge(Study.read(study)) if v.verdict != "not tested"]
    assert decided == [claim.text for claim in CLAIMS[11:13]]  # the shares, and the time
    assert list(conditions(study).values()) == ["not tested"] * 3


@pytest.mark.parametrize(
    ("sub", "scale", "each", "together"),
    [
        (5, 5, ["holds", "holds"], "holds"),
        (3, 5, ["short, as in the paper", "holds"], "short, as in the paper"),
        (2, 5, ["does not hold", "holds"], "holds in part"),
        (4, 4, ["short, as in the paper", "does not hold"], "does not hold"),
    ],
)
def test_falling_no_shorter_than_the_papers_table_is_no_failure(fake, sub, scale, each, together):
    study = fake()
    for system in study["systems"]:
        system["metrics"]["recovered"] = sub if system["corpus"] == "syn-sub" else scale
    found = [v for v in judge(Study.read(study)) if "every pattern" in v.claim]
    assert ([v.verdict for v in found], overall(found)) == (each, together)


def conditions(study):
    table = target(Study.read(study))
    return {row[table.columns.index("measure")]: row[-2] for row in table.rows if row[-2] != "met"}


@pytest.mark.parametrize(
    ("measure", "bad"), [("bleu", [0.2] * 4), ("ibleu", [0] * 4), ("pairwise_bleu", 0.5)]
)
def test_each_condition_of_the_target_can_fail(fake, measure, bad):
    study = fake(seeds=(1, 2))
    assert conditions(study) == {}
    change(study, "D-PAGE+4 distinct", seed=2, **{measure: bad})
    assert [name for name, found in conditions(study).items() if found == "not met"] == [measure]


def test_one_seed_is_marked_as_such(fake):
    assert list(conditions(fake()).values()) == ["met on one seed"] * 3


def test_a_lead_that_the_test_set_cannot_show_is_marked(fake):
    study = fake()
    difference = {"value": -0.002, "interval": [-0.006, 0.002]}
    change(study, "D-PAGE+4 distinct", versus={"pairwise_bleu": difference})
    assert conditions(study)["pairwise_bleu"] == "met, within noise"


def test_one_good_seed_does_not_carry_two_bad_ones(fake):
    study = fake(seeds=(1, 2, 3))
    for seed, gap in [(1, -0.01), (2, -0.01), (3, 0.05)]:
        change(study, "Beam-4 distinct", seed, bleu=[0.3] * 4)
        change(study, "D-PAGE+4 distinct", seed, bleu=[0.3 + gap] * 4)
    shown = target(Study.read(study)).panels[0].rows[0][3:]
    assert shown == ["+0.0100 ± 0.0346", "+0.0020 to +0.0220", "1 of 3", "met on average only"]
