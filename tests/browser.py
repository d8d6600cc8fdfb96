"""Drives Chromium, and checks what must hold on every page."""

import os
from pathlib import Path

import pytest
from django.db import connections
from playwright.sync_api import expect

from tests.chromium import chromium_path, launched_chromium

ROOT = Path(__file__).parents[1]
PHONE = {"width": 360, "height": 720}
LAPTOP = {"width": 1280, "height": 800}
# Chromium's remarks on a refused request, and on a header that it honours only over HTTPS.
NOT_FAULTS = ("Failed to load resource", "The Cross-Origin-Opener-Policy header has been ignored")
WCAG_22_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
PATIENCE_MS = 15_000
expect.set_options(timeout=PATIENCE_MS)

# A link inside a sentence is exempt, as in WCAG. A checkbox is tapped by its label.
SMALL_TARGETS = """() => Array
  .from(document.querySelectorAll("a[href], button, input, select, textarea, summary"))
  .filter((target) => target.checkVisibility() && !target.matches(".skip-link"))
  .filter((target) => getComputedStyle(target).display !== "inline"
    || target.parentElement.textContent.trim() === target.textContent.trim())
  .map((target) => [target, (target.closest("label") || target).getBoundingClientRect()])
  .filter(([, box]) => Math.min(box.width, box.height) < 47.5)
  .map(([target, box]) => `${box.width}x${box.height} ${target.outerHTML.slice(0, 120)}`)"""


def missing(what):
    """Skips on a developer's machine; in CI a check that cannot run is a failure."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(what)


def node_package(name):
    for folder in (ROOT, *ROOT.parents):
        if (path := folder / "node_modules" / name).exists():
            return path
    return missing(f"{name} is not installed: run `npm ci`")


@pytest.fixture(scope="module")
def chromium(django_db_setup):
    if not chromium_path():
        missing("Chromium is not on PATH")
    # Playwright runs an event loop in this thread, under which Django opens connections of its own.
    with pytest.MonkeyPatch.context() as patch, launched_chromium() as browser:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "true")
        yield browser
        connections.close_all()


@pytest.fixture
def new_page(chromium, live_server):
    """Opens pages, each in a profile of its own. A script error or a breach of the CSP fails the test."""
    contexts, faults = [], []

    def note(message):
        if message.type == "error" and not message.text.startswith(NOT_FAULTS):
            faults.append(message.text)

    def new_page(viewport=PHONE, **options):
        context = chromium.new_context(base_url=live_server.url, viewport=viewport, **options)
        context.set_default_timeout(PATIENCE_MS)
        context.on("console", note)
        context.on("weberror", lambda error: faults.append(error.error.stack))
        contexts.append(context)
        page = context.new_page()
        if slow := os.environ.get("SLOW"):
            context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": float(slow)})
        return page

    yield new_page
    for context in contexts:
        context.close()
    assert faults == []


def axe_violations(page):
    if not page.evaluate("'axe' in window"):
        page.evaluate((node_package("axe-core") / "axe.min.js").read_text())
    options = {"runOnly": WCAG_22_AA, "resultTypes": ["violations"], "preload": False}
    violations = page.evaluate("async (options) => (await axe.run(options)).violations", options)
    return [f"{found['id']}: {node['html'][:160]}" for found in violations for node in found["nodes"]]


def check_page(page, dark=False):
    """At 320 px (a 640 px window at 200% zoom): no sideways scroll, 48 px targets, and nothing from axe."""
    viewport = page.viewport_size
    page.set_viewport_size({"width": 320, "height": 640})
    assert page.evaluate("document.documentElement.scrollWidth") <= 320, "the page scrolls sideways"
    assert (small := page.evaluate(SMALL_TARGETS)) == [], small
    for scheme in ("dark", "light") if dark else ("light",):
        page.emulate_media(color_scheme=scheme)
        assert (violations := axe_violations(page)) == [], violations
    page.set_viewport_size(viewport)
