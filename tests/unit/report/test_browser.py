"""report.html in the Chromium that is on PATH, laid out as under `paper`, with two corpora."""

import shutil
from base64 import b64encode
from io import BytesIO

import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from dpage.experiments.paper.measurements import Study
from dpage.experiments.paper.page import report
from dpage.experiments.paper.page.exhibits import of_figure, of_table
from dpage.experiments.paper.steps.tables import TABLES

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
LAPTOP, PHONE = 1280, 390

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not CHROMIUM, reason="there is no chromium on PATH"),
]
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def tables(fake):
    measurements = fake(real=("ppdb", "paralex"))
    for system in measurements["systems"]:
        for sample in system["samples"][5:]:
            sample["source"] = "well , what 's it for ?"
            sample["paraphrases"][0] = "what 's that for"
            sample["paraphrases"][-1] += " zebra" * (system["name"] == "VAE-4")
    study = Study.read(measurements)
    return study, {name: build(study) for name, build in TABLES["all"].items()}


@pytest.fixture(scope="module")
def opened(tables, tmp_path_factory):
    png, path = BytesIO(), tmp_path_factory.mktemp("page") / "report.html"
    Image.new("1", (1350, 600)).save(png, "png")
    own = {name: of_table(name, table) for name, table in tables[1].items()}
    for stem in ("figure1", "figure2", "tradeoff", "losses"):
        own[f"{stem}.png"] = of_figure(stem, b64encode(png.getvalue()).decode(), stem)
    path.write_text(report(tables[0], {"all": own}, {}), "utf-8")
    flags = ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=flags)
        tab, faults = browser.new_page(), []
        tab.on("pageerror", lambda error: faults.append(error))
        tab.on("request", lambda sent: sent.url.startswith("file:") or faults.append(sent.url))
        yield tab, path.as_uri()
    assert not faults


@pytest.fixture
def visit(opened):
    def start(width):
        tab, address = opened
        tab.set_viewport_size({"width": width, "height": 800})
        tab.goto(address)
        return tab

    return start


@pytest.mark.parametrize(("width", "screens"), [(LAPTOP, 8), (PHONE, 12)])
def test_it_is_short_and_with_everything_unfolded_no_verdict_is_out_of_view(visit, width, screens):
    tab = visit(width)
    assert tab.evaluate("document.body.scrollHeight") < 800 * screens
    tab.evaluate("document.querySelectorAll('details').forEach(one => one.open = true)")
    expect(tab.locator("#table01 .wide")).to_have_count(4 if width == PHONE else 0)
    assert tab.evaluate("document.documentElement.scrollWidth") == width
    edges = tab.locator(".badge").evaluate_all(
        "all => all.map(b => b.getBoundingClientRect().right)"
    )
    assert len(edges) > 50 and max(edges) <= width


def test_a_claim_leads_to_its_table_which_can_be_taken_away(visit, tables):
    tab = visit(PHONE)
    tab.locator("#claim1").get_by_role("link", name="Table 3").click()
    expect(tab.locator("#table03 table").first).to_be_in_viewport()
    expect(tab.get_by_role("link", name="Samples")).to_be_in_viewport(ratio=1)
    for name, extension in {"CSV": "csv", "LaTeX": "tex", "bare tabular": "tabular.tex"}.items():
        with tab.expect_download() as download:
            tab.locator("#table03").get_by_role("link", name=name).click()
        expected = of_table("table03", tables[1]["table03"]).files[extension]
        assert download.value.suggested_filename == f"table03.{extension}"
        assert download.value.path().read_text("utf-8") == expected
    tab.locator("#tradeoff").get_by_label("Enlarge").check()
    assert tab.locator("#tradeoff img").bounding_box()["width"] > 900
    assert tab.evaluate("document.documentElement.scrollWidth") == PHONE


def test_the_first_column_stays_in_view_on_a_phone(visit):
    tab = visit(PHONE)
    tab.evaluate("table01.open = true")
    box = tab.locator("#table01 .wide .scroll").first
    box.evaluate("box => { box.scrollIntoView({block: 'center'}); box.scrollLeft = 1000 }")
    for cell in (box.locator("td").first, box.locator("th").last):
        expect(cell).to_be_in_viewport(ratio=0.95)


def test_the_panels_of_table_3_line_up(visit):
    tab = visit(LAPTOP)
    tab.evaluate("table03.open = true")
    a, b, c, d = (one.bounding_box() for one in tab.locator("#table03 tbody").all())
    assert (a["y"], c["y"], a["x"], b["x"]) == (b["y"], d["y"], c["x"], d["x"])


def test_a_search_brings_up_a_system_that_is_not_a_main_one(visit):
    tab = visit(LAPTOP)
    row = tab.locator("dt:visible", has_text="VAE-4")
    expect(row).to_have_count(0)
    tab.get_by_label("Search").fill("zebra")
    expect(row).to_have_count(1)


def test_samples_are_found_marked_copied_and_still_filtered_after_back(visit):
    tab = visit(LAPTOP)
    shown = tab.locator("article:visible")
    expect(shown).to_have_count(4)
    tab.get_by_role("button", name="Show more").click()
    expect(shown).to_have_count(6)
    tab.locator("[name=corpus]").select_option("paralex")
    tab.locator("[name=system]").select_option("Beam-4")
    tab.get_by_label("Search").fill(" What's   that")
    marked = "[...CSS.highlights.get('match')].map(String)"
    assert tab.evaluate(marked) == ["what 's that"]
    output = shown.locator("dd:visible").first
    assert output.locator("del").count() == 2
    copied = "dd => { getSelection().selectAllChildren(dd); return String(getSelection()) }"
    assert output.evaluate(copied) == "what 's that for"
    tab.goto("about:blank")
    tab.go_back()
    expect(tab.get_by_label("Search")).to_have_value(" What's   that")
    expect(shown.locator("dt:visible")).to_have_text(["Beam-4"])
    expect(shown).to_have_attribute("data-corpus", "paralex")
