"""The page, in the Chromium that is on PATH."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
PHONE = {"viewport": {"width": 320, "height": 640}, "is_mobile": True, "has_touch": True}

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="there is no chromium on PATH")
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    # The last flag keeps the browser's own services off the network.
    flags = ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=flags)


@pytest.fixture
def visit(browser, served):
    """Opens a new server's page, on which no script may fail and nothing may come from afar."""
    faults, contexts = [], []

    def start(device=None, **settings):
        site = served(**settings)
        contexts.append(browser.new_context(permissions=["clipboard-read"], **device or {}))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda sent: sent.url.startswith(site.url) or faults.append(sent.url))
        page.goto(site.url)
        return site, page

    yield start
    for context in contexts:
        context.close()
    assert not faults


def rewrite(page, text):
    page.get_by_label("Text", exact=True).fill(text)
    page.get_by_role("button", name="Rewrite").click()


def test_by_keyboard_alone_it_rewrites_copies_and_protects(visit):
    site, page = visit()
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    expect(page.get_by_label("Text", exact=True)).to_be_focused()
    site.model.running.clear()
    page.keyboard.type("We bought cups.")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("status")).to_have_text("Rewriting…")
    site.model.running.set()
    expect(page.get_by_role("status")).to_have_text("2 rewrites")
    expect(page.locator("#rewrites h2")).to_have_text(["plain", "formal", "loose"])
    expect(page.locator("#rewrites mark")).to_have_text(["purchased", "acquired"])
    expect(page.locator(".meaning")).to_have_text(["meaning 0.90", "meaning 0.80", ""])
    expect(page.locator(".words").last).to_contain_text("No rewrite")

    for key in [*["Tab"] * 5, "Enter"]:  # past the term, Protect, Rewrite and the first Copy
        page.keyboard.press(key)
    expect(page.get_by_role("status")).to_have_text("Copied: formal")
    assert page.evaluate("navigator.clipboard.readText()") == "We acquired cups."

    for _ in range(4):
        page.keyboard.press("Shift+Tab")
    page.keyboard.type("cups")
    for keys, terms in [(["Enter"], ("cups",)), (["Tab", "Tab", "Enter"], ())]:  # add, remove
        with page.expect_response("**/paraphrase"):
            for key in keys:
                page.keyboard.press(key)
        assert site.model.batches[-1][1].protect == terms
        expect(page.locator("#terms li")).to_have_text(terms)


def test_on_a_phone_users_text_stays_text_and_fits(visit):
    _, page = visit(PHONE, check=None)
    markup = f"<img src=x onerror=alert(1)> &amp; <i>{'long' * 30}</i>"
    page.get_by_label("Text", exact=True).fill(markup)
    page.get_by_label("Text", exact=True).select_text()
    page.get_by_role("button", name="Protect", exact=True).tap()
    expect(page.locator("#terms li")).to_have_text([markup])
    rewrite(page, f"We bought {markup}")
    expect(page.locator("#rewrites h2")).to_have_text(["Pattern 1", "Pattern 2", "Pattern 3"])
    expect(page.locator(".words").first).to_have_text(f"We purchased {markup}")
    expect(page.locator("img, i")).to_have_count(0)
    expect(page.locator("#meaning-help")).to_be_hidden()
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]

    # Over plain HTTP to another machine, a browser offers no navigator.clipboard.
    page.evaluate(
        "() => { window.kept = navigator.clipboard; delete Navigator.prototype.clipboard }"
    )
    page.get_by_role("button", name="Copy: Pattern 3").tap()
    expect(page.get_by_role("status")).to_have_text("Copied: Pattern 3")
    assert page.evaluate("kept.readText()") == f"We sold {markup}"


def test_each_error_is_shown_in_place_of_older_rewrites_and_the_text_is_kept(visit):
    _, page = visit(body=200, characters=50)
    rewrite(page, "We bought cups.")
    expect(page.locator("#results")).to_be_visible()
    for text, error in [
        (" ", "Type a text"),
        ("It rains.", "No rewrite: "),
        ("a" * 51, "51 characters, and the limit is 50. Shorten it"),
        ("😀" * 50, "too long for this server. Shorten it"),
        ("We bought a crash.", "The model failed on this text. Change it"),
    ]:
        rewrite(page, text)
        expect(page.get_by_role("alert")).to_contain_text(error)
        expect(page.locator("#results")).to_be_hidden()
        expect(page.get_by_label("Text", exact=True)).to_have_value(text)
    page.context.set_offline(True)
    rewrite(page, "We bought cups.")
    expect(page.get_by_role("alert")).to_contain_text("The server did not answer")


def test_on_a_phone_the_limit_is_stated_and_an_error_comes_into_view(visit):
    _, page = visit(PHONE | {"viewport": {"width": 390, "height": 720}})
    expect(page.locator("#accepts")).to_have_text(
        "The model takes English text, up to 10,000 characters."
    )
    rewrite(page, "We bought cups. " * 700)
    expect(page.get_by_role("alert")).to_contain_text("11,200 characters")
    expect(page.get_by_role("alert")).to_be_in_viewport(ratio=1)


def test_rewrites_of_an_edited_text_are_stale_and_an_absent_term_is_named(visit):
    site, page = visit()
    text, copy = page.get_by_label("Text", exact=True), page.get_by_label("Copy: plain")
    page.get_by_label("Term to keep").fill("<i>mugs</i>")
    rewrite(page, "We bought cups.")
    expect(page.locator("#absent")).to_contain_text("“<i>mugs</i>” is not in the text")
    for typed, stale in [("We bought maps.", True), ("We bought cups.", False)]:
        text.fill(typed)
        expect(page.get_by_text("out of date")).to_be_visible(visible=stale)
        expect(copy).to_be_enabled(enabled=not stale)

    site.model.running.clear()  # and so are those of a text that was edited while they were made
    rewrite(page, "We bought hats.")
    site.until_queued(1)
    text.fill("We bought pens.")
    site.model.running.set()
    expect(page.locator(".words").first).to_have_text("We purchased hats.")
    expect(copy).to_be_disabled()


def test_a_newer_request_replaces_one_that_is_under_way(visit):
    site, page = visit()
    site.model.running.clear()
    rewrite(page, "We bought cups.")
    site.until_busy()
    rewrite(page, "We bought maps.")
    expect(page.get_by_role("status")).to_have_text("Rewriting…")
    site.model.running.set()
    expect(page.locator(".words").first).to_have_text("We purchased maps.")
    expect(page.locator("#error")).to_be_empty()
