"""Walks the pages in a real Chromium."""

import re
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from support import require

OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    require(chromium, "Chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=OFFLINE)


@contextmanager
def visit(browser, server, **options):
    """A tab on the home page, which must log no error and ask nothing of any other site."""
    faults = []
    with browser.new_context(base_url=server.url, **options) as context:
        page = context.new_page()
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: request.url.startswith(server.url + "/") or faults.append(request.url))
        page.goto("/")
        yield page
    assert not faults


def lit_words(page):
    return set(" ".join(page.locator(".prose mark.lit").all_inner_texts()).lower().split())


def classify_and_highlight(page):
    page.get_by_role("link", name="Classify").click()
    page.get_by_label("Text", exact=True).fill("\n  Prices \U0001f4c8\n\n\nA central bank fights   inflation.")
    page.get_by_role("button", name="Classify").click()
    expect(page.locator(".tags")).to_contain_text("Economics")
    page.wait_for_load_state()
    assert {"central", "bank", "inflation"} <= lit_words(page)
    page.locator("button[data-iri$='/central-bank']").click()
    expect(page.locator("button[aria-pressed=true]")).to_contain_text("central bank")
    page.wait_for_load_state()
    assert lit_words(page) == {"central", "bank"}


def test_from_the_tree_to_a_concept_an_item_and_the_classifier(browser, server):
    with visit(browser, server) as page:
        page.get_by_label("Narrower than Rock and minerals").press("Enter")
        page.get_by_label("Narrower than rock", exact=True).press("Enter")
        page.get_by_role("link", name="igneous rock").press("Enter")
        expect(page.locator("h1")).to_have_text("igneous rock")
        page.get_by_text("As SWRL").first.click()
        expect(page.locator(".rules pre").first).to_be_visible()

        page.get_by_role("link", name="Volcanoes", exact=True).click()
        expect(page.locator("h1")).to_have_text("Volcanoes")
        page.wait_for_load_state()
        everything = lit_words(page)
        highlight = page.locator("button[data-iri$='/lava']")
        highlight.press("Space")
        assert lit_words(page) == {"lava"} < everything
        page.reload()
        assert lit_words(page) == {"lava"}
        highlight.click()
        assert lit_words(page) == everything

        classify_and_highlight(page)


def test_it_works_without_javascript(browser, server):
    with visit(browser, server, java_script_enabled=False) as page:
        page.get_by_label("Narrower than Rock and minerals").click()
        page.get_by_role("link", name="narrower…").click()
        page.locator(".chips").get_by_role("link", name=re.compile(r"^rock\b(?! cycle)")).click()
        page.locator(".chips").get_by_role("link", name="igneous rock").click()
        page.get_by_role("link", name="Volcanoes", exact=True).click()
        page.locator("button[data-iri$='/lava']").click()
        expect(page.locator("button[aria-pressed=true]")).to_contain_text("lava")
        page.wait_for_load_state()
        assert lit_words(page) == {"lava"}
        classify_and_highlight(page)


def test_nothing_overflows_a_phone_in_the_dark(browser, server):
    with visit(browser, server, viewport={"width": 340, "height": 700}, color_scheme="dark") as page:
        concept = page.locator(".row").first.get_attribute("href")
        item = "/item?id=natural-sciences/geology/volcanoes.html"
        for address in ("/", concept, "/items", item, "/classify?text=inflation+" + "x" * 300):
            page.goto(address)
            assert page.locator("html").evaluate("root => root.scrollWidth <= root.clientWidth"), address
