"""What the entry points write: every file, the same bytes each time, and a page that is inert."""

import json
import re
import subprocess
import sys
from html.parser import HTMLParser
from itertools import combinations

import pytest

from dpage.experiments.paper.figures import canvas
from dpage.experiments.paper.figures.architecture import architecture
from dpage.experiments.paper.figures.tradeoff import tradeoff
from dpage.experiments.paper.figures.training import shares
from dpage.experiments.paper.measurements import Study
from dpage.experiments.paper.page.samples import changes
from dpage.experiments.paper.steps.figures import FIGURES, figures
from dpage.experiments.paper.steps.page import page as write_page
from dpage.experiments.paper.steps.tables import TABLES
from dpage.experiments.paper.tables.context import TERMS
from dpage.experiments.tables.files import write_tables
from dpage.experiments.tables.table import Panel, Table

MARKUP = '</script><img src=x onerror="f()"> {{ 1 + 1 }} <!-- &amp;'
CORPUS = r'my "$\oops$" <i>pairs'


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.texts.append(data)


@pytest.fixture(scope="module")
def measured(fake):
    study = fake(real=(CORPUS,), synthetic=(), ks=(3,), featured=3, seeds=(1, 2))
    for system in study["systems"]:
        system["metrics"]["top_words"][0][0] = MARKUP
        for sample in system["samples"][:1]:
            sample.update(source=MARKUP, references=[MARKUP])
            sample["paraphrases"][0] = f"new {MARKUP}"
    return study


@pytest.fixture(scope="module")
def results(measured, written, tmp_path_factory):
    out, mine = written(measured, "all", figures), tmp_path_factory.mktemp("mine")
    table = Table(MARKUP, MARKUP, [], panels=[Panel("Swept", ["Task"], [[MARKUP]])])
    write_tables({"a": table}, mine)
    (mine / "a.png").write_bytes(b"a figure")
    sections = {"mine": {"folder": str(mine)}, "sweeps": {"out_of_date": MARKUP}, "translators": {}}
    write_page(out, out.with_suffix(".in"), out, out, sections)
    return out


def test_every_file_is_written_even_with_no_synthetic_corpus(results):
    tables = [f"table{number:02}" for number in range(1, 13)]
    tables += ["evidence", "decoders", "corpora", "claims", "target", "confusion_plus"]
    drawn = ["figure1", "figure2", "tradeoff", "losses"]
    expected = {
        f"tables/{name}.{kind}" for name in tables for kind in ("csv", "md", "tex", "tabular.tex")
    }
    expected |= {f"figures/{name}.{kind}" for name in drawn for kind in ("png", "pdf")}
    written = {path.relative_to(results).as_posix() for path in results.rglob("*.*")}
    assert written == expected | {
        "report.html",
        "metrics.json",
        "headline.json",
        "tables/tables.json",
        "figures/captions.json",
    }
    metrics = json.loads((results / "metrics.json").read_text(encoding="utf-8"))
    assert metrics[CORPUS]["D-PAGE+3"]["bleu"] == pytest.approx(0.315, abs=0.004)


@pytest.fixture(scope="module")
def page(results):
    return Page((results / "report.html").read_text(encoding="utf-8"))


def test_the_page_needs_nothing_else_and_keeps_text_as_text(page):
    addresses = [attrs[key] for _, attrs in page.tags for key in ("src", "href") if key in attrs]
    remote = [address for address in addresses if not address.startswith(("data:", "#"))]
    assert (
        remote == ["https://arxiv.org/abs/1808.04364"] and ("a", {"href": remote[0]}) in page.tags
    )
    tags = [tag for tag, _ in page.tags]
    assert (tags.count("script"), tags.count("img"), tags.count("i")) == (2, 5, 0)
    assert MARKUP in page.texts
    assert ("article", {"data-corpus": CORPUS}) in page.tags


def test_the_page_shows_the_other_targets_or_says_how_to_run_them(page):
    texts = page.texts
    assert "Swept" in texts
    assert f" is out of date: {MARKUP}." in texts
    missing = texts.index("snakemake translators")
    assert texts[missing + 1] == " has not been run."
    assert (
        texts.index("Swept")
        < texts.index("Other experiments, with no results on this page")
        < missing
    )


def test_no_two_folded_entries_share_a_title(measured, results, written, tmp_path):
    folder = written(measured, "comparison")
    (folder / "tradeoff.png").write_bytes(b"a figure")
    sections = {"comparison": {"folder": str(folder)}}
    write_page(tmp_path, results.with_suffix(".in"), results, results, sections)
    titles = re.findall("</b> (.*)</summary>", (tmp_path / "report.html").read_text("utf-8"))
    assert "The corpora (comparison)" in titles and len(titles) == len(set(titles))


def test_terms_are_defined_before_their_first_use(page):
    text = "".join(page.texts)
    for term, meaning in TERMS.items():
        assert re.search(rf"\b{term}\b", text).start() >= text.index(meaning)


def test_every_link_leads_to_one_place_and_the_numbers_come_in_order(page):
    places = [attrs["id"] for _, attrs in page.tags if "id" in attrs]
    links = {attrs["href"] for _, attrs in page.tags if attrs.get("href", "").startswith("#")}
    assert len(places) == len(set(places))
    assert links - {f"#{place}" for place in places} == {"#top"}
    numbers = [text for text in page.texts if re.fullmatch(r"Table S?\d+\.", text)]
    expected = ["S1", "S2", *range(1, 13), *(f"S{n}" for n in range(3, 9))]
    assert numbers == [f"Table {number}." for number in expected]


def test_changed_words_are_marked():
    expected = [("i", None), ("am", False), ("very happy", True), ("to", False)]
    assert changes("i am pleased to", "am very happy to") == expected


@pytest.mark.slow
def test_the_same_numbers_give_the_same_bytes(measured, results, written):
    out = written(measured, "comparison", figures)
    assert (out / "section.html").read_text("utf-8").count("<figure ") == 6
    shared = [*out.glob("evidence.*"), *out.glob("tradeoff.*")]
    shared.remove(out / "evidence.tex")  # whose label names the target
    assert len(shared) == 5
    assert all(
        one.read_bytes() == next(results.glob(f"*/{one.name}")).read_bytes() for one in shared
    )
    assert b"CreationDate" not in (out / "tradeoff.pdf").read_bytes()


def test_a_comparison_needs_no_seq2seq_and_shows_a_baseline_of_any_kind(fake):
    measurements = fake(synthetic=(), ks=(4,), seeds=(1, 2))
    systems = [one for one in measurements["systems"] if one["identity"]["kind"] != "Seq2Seq"]
    for system in systems:
        if system["identity"]["kind"] == "Sampling":
            system["identity"]["kind"] = "Mine"
    study = Study.read(measurements | {"systems": systems})
    assert all(TABLES["all"][name](study).panels for name in ("target", "evidence", "decoders"))
    with canvas.style():
        for axes in tradeoff(study).axes:
            assert "Mine-4" in [text.get_text() for text in axes.texts]


@pytest.mark.parametrize("huddled", [False, True])
def test_no_two_labels_collide(fake, huddled):
    study = fake(synthetic=())
    for system in study["systems"]:
        if huddled and system["metrics"]["decoders"] > 1:
            system["metrics"].update(bleu=[0.3], jd=0.0, pairwise_bleu=1.0)
    with canvas.style():
        for axes in tradeoff(Study.read(study)).axes:
            boxes = [text.get_window_extent() for text in axes.texts]
            assert len(boxes) == 9
            assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))


def test_no_label_lies_on_a_line_between_twins(fake):
    study = fake(synthetic=())
    for system in study["systems"]:
        if system["name"].startswith("D-PAGE+4"):  # level, so the line runs where a name would sit
            pairwise = 0.2 if system["name"].endswith("distinct") else 0.9
            system["metrics"].update(bleu=[0.33] * 4, pairwise_bleu=pairwise)
    with canvas.style():
        axes = tradeoff(Study.read(study)).axes[1]
        thick = [line for line in axes.lines if line.get_linewidth() == 1.4]
        assert len(thick) == 3
        for line in thick:
            path = axes.transData.transform_path(line.get_path())
            assert not any(path.intersects_bbox(t.get_window_extent(), False) for t in axes.texts)


def test_figure_1_follows_the_configured_model(fake):
    study = fake(ks=(12,), featured=12)
    for model in study["models"]:
        model["settings"].update(layers=3, hidden=77)
    texts = [text.get_text() for text in architecture(Study.read(study)).axes[0].texts]
    assert texts.count("LSTM") == 3 * 6
    assert "$d_{12}$" in texts
    assert any("3 × 77 units" in text for text in texts)


def test_figure_2_has_batches_and_epochs_for_every_k_and_corpus(fake):
    figure = shares(Study.read(fake(real=("ppdb", "meteor"), ks=(2, 5), featured=2)))
    panels = [(axes.get_xlabel(), len(axes.lines) - 1) for axes in figure.axes]
    assert panels == [("Batch", 2), ("Epoch", 3), ("Batch", 5), ("Epoch", 6)] * 2
    level = figure.axes[1].lines[-1]
    assert level.get_label().startswith("the paper's own") and set(level.get_ydata()) == {0.2}


def test_the_processor_is_in_a_figures_caption_and_no_title_is_drawn(fake):
    study = Study.read(fake(synthetic=(), ks=(4,)))
    for stem, (drawing, caption) in (FIGURES["all"] | FIGURES["comparison"]).items():
        assert not drawing(study).texts
        assert "Imagined" in caption(study)[1] or stem == "figure1"


@pytest.mark.slow
def test_reports_start_without_torch():
    modules = "dpage.experiments.paper.steps.page, dpage.experiments.workflow"
    code = f"import sys, {modules}; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
