"""Values land in the right cells, and the paper's only beside the corpus that it measured."""

import csv
import io
from statistics import fmean, stdev

import pytest

from dpage.experiments.paper.measurements import Study
from dpage.experiments.paper.steps.tables import TABLES
from dpage.experiments.tables.files import read_tables, to_csv, to_markdown, write_tables
from dpage.experiments.tables.latex import to_latex
from dpage.experiments.tables.table import Bold, Panel, Table

PAPER_TABLES = [f"table{number:02}" for number in range(1, 13)]


def build(measurements, name):
    return TABLES["all"][name](Study.read(measurements))


def rows(measurements, name, **where):
    every = csv.DictReader(io.StringIO(to_csv(build(measurements, name))))
    if "corpus" not in where:
        every = (row for row in every if not row["corpus"].startswith("paper:"))
    return [row for row in every if all(row[key] == str(value) for key, value in where.items())]


def printed(measurements, name, label, panel=0):
    panel = build(measurements, name).panels[panel]
    return dict(zip(panel.header, next(r for r in panel.rows if r[0] == label), strict=True))


def metrics(measurements, name):
    return [system["metrics"] for system in measurements["systems"] if system["name"] == name]


def ablate(measurements, name, title):
    """Make one system and its model stand for an ablation."""
    for record in measurements["systems"] + measurements["models"]:
        if record["name"] == name:
            record["name"] = record["identity"]["ablation"] = title
        if record.get("model") == name:
            record["model"] = title


def read(path):
    return list(csv.DictReader(io.StringIO(path.read_text(encoding="utf-8"))))


@pytest.mark.parametrize(
    ("table", "measure"), [("table01", "bleu"), ("table05", "length"), ("table10", "sari")]
)
def test_each_decoder_has_the_first_seeds_value_in_full(fake, table, measure):
    study = fake(seeds=(7, 3))
    values = metrics(study, "D-PAGE-4")[0][measure]
    assert [float(row[measure]) for row in rows(study, table, system="D-PAGE-4")] == values
    assert printed(study, table, "D-PAGE-4")["D3"] == f"{values[2]:.3f}"
    assert (
        build(study, table).panels[0].title == "meteor, fast recipe, seed 7, on Imagined, 2 threads"
    )


@pytest.mark.parametrize(
    ("table", "where", "column", "value"),
    [
        ("table01", {"corpus": "ppdb", "system": "D-PAGE-2", "decoder": 2}, "bleu", "0.167"),
        ("table01", {"corpus": "paralex", "system": "D-PAGE-8", "decoder": 8}, "bleu", "0.243"),
        ("table02", {"corpus": "paralex", "layers": 4}, "bleu", "0.339"),
        ("table03", {"corpus": "ppdb", "system": "D-PAGE-4"}, "jd", "0.522"),
        ("table03", {"corpus": "paralex", "system": "Noise-8"}, "jd", "7.28e-05"),
        (
            "table04",
            {"corpus": "ppdb", "decoder": "D-PAGE-4 D4", "top": 4},
            "distinct_2",
            "0.04795",
        ),
        ("table05", {"corpus": "ppdb", "system": "D-PAGE-4", "decoder": 2}, "length", "3.315"),
        ("table07", {"corpus": "paralex", "decoder": 2, "rank": 7}, "word", "history"),
        ("table08", {"corpus": "syn-sub", "decoder": 5, "pattern": 2}, "bleu", "0.369"),
        ("table09", {"corpus": "ppdb", "model": "D-PAGE-2"}, "seconds", "36000.0"),
        ("table10", {"corpus": "ppdb", "system": "D-PAGE-2", "decoder": 1}, "sari", ""),
        ("table11", {"corpus": "syn-scale", "decoder": 3, "pattern": 1}, "bleu", "0.027"),
        ("table12", {"corpus": "syn-sub", "decoder": 1, "pattern": 2}, "bleu", "0.263"),
        ("table12", {"corpus": "syn-scale", "decoder": 1, "pattern": 2}, "bleu", ""),
    ],
)
def test_the_papers_value_stands_beside_its_own_corpus(fake, table, where, column, value):
    (row,) = rows(fake(real=("ppdb", "paralex")), table, **where)
    assert row[f"paper_{column}"] == value


@pytest.mark.parametrize("table", PAPER_TABLES)
def test_the_papers_values_on_other_corpora_stand_apart_and_say_so(fake, table):
    study = fake(synthetic=("syn-order",))
    found = rows(study, table)
    assert found
    assert not any(row[key] for row in found for key in row if key.startswith("paper_"))
    ours, *theirs = (panel.title for panel in build(study, table).panels)
    assert "fast recipe" in ours
    names = {"table06": ["PPDB"], "table08": [], "table11": [], "table12": []}
    assert [title.partition(", so")[0] for title in theirs] == [
        f"The paper's own, on {name}: another corpus"
        for name in names.get(table, ["PPDB", "Paralex"])
    ]


@pytest.mark.parametrize(
    ("table", "row", "column", "value"),
    [
        ("table01", "D-PAGE-2", "D2", "0.167"),
        ("table02", "Seq2Seq-L4", "BLEU", "0.159"),
        ("table03", "D-PAGE-4", "JD", "5.22e-1"),
        ("table04", "D-PAGE-4 D4", "Top 4", "0.04795"),
        ("table05", "D-PAGE-4", "Δ", "1.231"),
        ("table06", "managed to", "Output", "was able to"),
        ("table09", "D-PAGE-8", "Time", "33.12 h"),
        ("table10", "D-PAGE-4", "D3", "0.228"),
    ],
)
@pytest.mark.parametrize("corpus", ["meteor", "ppdb"])
def test_the_papers_panel_prints_what_the_paper_does(fake, corpus, table, row, column, value):
    study = fake(real=(corpus,), synthetic=())
    assert printed(study, table, row, panel=1)[column] == value
    assert ("another corpus" in build(study, table).panels[1].title) == (corpus != "ppdb")


@pytest.mark.parametrize("at_scale", [False, True])
def test_the_papers_values_on_its_own_corpus_compare_only_at_its_scale(fake, at_scale):
    study = fake(real=("paralex",), synthetic=())
    study["corpora"]["paralex"]["paper_scale"] = at_scale
    assert ("not comparable" in build(study, "table02").panels[1].title) != at_scale


def test_one_seed_on_two_processors_has_two_labels(fake):
    study = fake(synthetic=())
    titles = []
    for name in ("Intel(R) Xeon(R) Processor @ 2.00GHz", "AMD EPYC 7763 64-Core Processor"):
        for model in study["models"]:
            model["hardware"] = f"{name} CPU, 1 thread"
        titles.append(build(study, "decoders").panels[0].title.partition("seed 1, on ")[2])
    assert titles == ["Intel Xeon @ 2.00GHz, 1 thread: BLEU", "AMD EPYC 7763, 1 thread: BLEU"]


@pytest.mark.parametrize("text", ["plain", r"a|b \| *c* **d.** &amp; <i> http://e `f` \\", "-"])
def test_a_table_comes_back_from_its_data(text, tmp_path):
    cells = [[[text], [Bold(text), f" {text}"], []], [["long " * 12 + text], ["1"], ["2"]]]
    panels = [Panel(text, [text, "b", "c"], cells, "prr"), Panel("", ["a"], [[["x"]]], "l")]
    table = Table(text, text, [], panels=panels, notes=[text, "more"])
    write_tables({"name": table}, tmp_path)
    found = read_tables(tmp_path)["name"]
    assert found == table
    assert [type(piece) for piece in found.panels[0].rows[0][1]] == [Bold, str]


def test_samples_are_the_first_items(fake):
    study = fake()
    samples = next(s["samples"] for s in study["systems"] if s["name"] == "D-PAGE-4")
    expected = [(s["source"], text) for s in samples[:5] for text in s["paraphrases"]]
    assert [(row["source"], row["paraphrase"]) for row in rows(study, "table06")] == expected


def test_only_words_of_one_decoder_are_bold(fake):
    study = fake()
    metrics(study, "D-PAGE-4")[0]["top_words"] = [["own", "both"], ["both"], [], []]
    assert "**own** · both" in to_markdown(build(study, "table07"), "table07")


def test_training_time_names_the_hardware_and_compares_single_epochs(fake):
    study = fake()
    model = next(model for model in study["models"] if model["name"] == "D-PAGE-8")
    model["seconds"], model["epochs"] = 7200.0, model["epochs"][:2]
    row = printed(study, "table09", "D-PAGE-8")
    assert (row["Time"], row["Cost"]) == ("2.00 h", "180×")
    assert rows(study, "table09", model="D-PAGE-8")[0]["hardware"] == model["timed_on"]


def test_evidence_has_the_mean_and_spread_over_seeds(fake):
    study = fake(seeds=(1, 2, 3))
    bleus = [fmean(run["bleu"]) for run in metrics(study, "D-PAGE+4")]
    (row,) = rows(study, "evidence", system="D-PAGE+4")
    assert (float(row["bleu"]), float(row["bleu_sd"])) == (fmean(bleus), stdev(bleus))
    assert float(row["bleu_first_seed_low"]) == pytest.approx(0.305)
    assert rows(study, "evidence", system="Copy")[0]["pairwise_bleu"] == ""


@pytest.mark.parametrize("ks", [(5,), (3, 12), (16, 2, 5)])
def test_odd_lists_of_k(fake, ks):
    study = fake(real=("ppdb", "meteor"), synthetic=(), ks=ks, featured=ks[0])
    names = [f"{name}-{max(ks)}" for name in ("Beam", "Noise", "VAE")]
    names += [f"D-PAGE-{k}" for k in sorted(ks)]
    assert [row["system"] for row in rows(study, "table01", corpus="ppdb", decoder=1)] == names
    assert len(rows(study, "table05", corpus="ppdb")) == 4 * ks[0]
    assert to_csv(build(study, "table08")).count("\n") == 1
    for name in TABLES["all"]:
        table = build(study, name)
        assert all(len(row) == len(table.columns) for row in table.rows)
        printed = [panel for panel in table.panels if panel.in_latex]
        lines = to_latex(table, name).count(r"\tabularnewline") - to_latex(table, name).count(
            "toprule"
        )
        assert lines == sum(len(panel.rows) for panel in printed)


@pytest.mark.parametrize(
    ("target", "items", "verdict"),
    [
        (2, 99, "not tested"),
        (2, 100, "met"),
        (3, 100, "not met"),
        (4, 100, "too few seeds"),
        (None, 100, ""),
    ],
)
def test_sweeps_count_the_seeds_with_every_pattern(fake, written, target, items, verdict):
    study = fake(real=(), synthetic=("syn-sub",), seeds=(1, 2, 3))
    for system in study["systems"]:
        system |= {"sweep": "all-targets", "task": "syn-sub", "target": target}
        system["metrics"]["items"] = items
    unlucky = metrics(study, "D-PAGE+5")[1]
    unlucky["recovered"], unlucky["confusion"][4][4] = 4, 0.75
    out = written(study, "sweeps")
    row = read(out / "sweeps.csv")[-1]
    assert (row["model"], row["recovered"], row["seeds_with_all"]) == ("D-PAGE+5", "5 4 5", "2")
    assert (row["lowest_best_bleu"], row["verdict"]) == ("0.75", verdict)


def test_an_ablation_stands_beside_its_parent(fake, written):
    study = fake(synthetic=())
    ablate(study, "D-PAGE-2", "feeding")
    overrides = {"input_feeding": True}
    study["ablations"] = [{"name": "feeding", "parent": "D-PAGE-4", "overrides": overrides}]
    out = written(study, "ablations")
    (row,) = read(out / "ablations.csv")
    ours, parent = (fmean(metrics(study, name)[0]["bleu"]) for name in ("feeding", "D-PAGE-4"))
    assert float(row["bleu_difference"]) == ours - parent
    assert (row["seconds_difference"], row["overrides"]) == ("-40.0", "input_feeding=true")
    assert "−40.0 s" in (out / "ablations.md").read_text(encoding="utf-8")


def test_an_ablation_shows_how_its_seeds_disagree(fake, written):
    study = fake(synthetic=(), seeds=(1, 2, 3))
    pairs = zip(metrics(study, "D-PAGE+4"), metrics(study, "D-PAGE-4"), strict=True)
    for (ours, parent), gap in zip(pairs, [-0.04, -0.02, 0.09], strict=True):
        ours["bleu"] = [bleu + gap for bleu in parent["bleu"]]
    ablate(study, "D-PAGE+4", "lexicon")
    study["ablations"] = [{"name": "lexicon", "parent": "D-PAGE-4", "overrides": {"lexicon": 2}}]
    out = written(study, "ablations")
    (row,) = read(out / "ablations.csv")
    assert float(row["bleu_difference_sd"]) == pytest.approx(0.07)
    assert "+0.010 ± 0.070" in (out / "ablations.md").read_text(encoding="utf-8")


def test_translators_have_a_mean_and_spread(fake, written):
    study = fake(real=("bible",), synthetic=(), seeds=(1, 2, 3))
    for found, accuracy in zip(metrics(study, "D-PAGE-2"), [0.6, 0.7, 0.8], strict=True):
        found["recovery"] = {"accuracy": accuracy, "chance": 0.5, "nmi": 0.3, "counts": [[4, 1]]}
    out = written(study, "translators")
    assert "70.0% ± 10.0%" in (out / "translators.md").read_text(encoding="utf-8")


def test_translators(fake, written):
    study = fake(real=("bible",), synthetic=())
    study["corpora"]["bible"]["stats"]["labels"] = ["asv", "web"]
    recovery = {"accuracy": 0.8, "chance": 0.5, "nmi": 0.3, "counts": [[4, 1], [1, 4]]}
    metrics(study, "D-PAGE-2")[0]["recovery"] = recovery
    out = written(study, "translators")
    (row,) = read(out / "translators.csv")
    assert list(row.values())[:8] == ["bible", "fast", "D-PAGE-2", "1", "10", "0.8", "0.5", "0.3"]
    assert (row["pairs_D1_asv"], row["pairs_D1_web"]) == ("4", "1")
    assert "web |" in (out / "translators.md").read_text(encoding="utf-8")


def test_a_system_is_known_by_its_record_whatever_its_name_looks_like(fake):
    study = fake(ks=(2, 4))
    ablate(study, "D-PAGE-2", "D-PAGE-16")
    names = [row["system"] for row in rows(study, "table01", decoder=1)]
    assert names == ["Beam-4", "Noise-4", "VAE-4", "D-PAGE-4"]


def test_the_evidence_puts_each_variant_after_its_plain_form(fake):
    study = fake(ks=(4,))
    study["systems"].reverse()
    assert [row["system"] for row in rows(study, "evidence")] == [
        *("Copy", "Seq2Seq-L2", "Noise-4", "VAE-4", "DiverseBeam-4", "Sampling-4"),
        *("Beam-4", "Beam-4 distinct", "SortedBeam-4 distinct"),
        *("D-PAGE-4", "D-PAGE-4 distinct", "D-PAGE+4", "D-PAGE+4 distinct", "D-PAGE+4 contrast"),
    ]


def test_a_decoder_may_lack_a_value(fake):
    study = fake()
    metrics(study, "D-PAGE+4")[0]["bleu"] = [0.2, None, 0.4, 0.6]
    assert printed(study, "evidence", "D-PAGE+4")["BLEU"] == "0.400"
    assert printed(study, "decoders", "D-PAGE+4")["D2"] == "–"
