"""The main views in Safari's engine, on both hosts."""

import pytest

from scripts.webkit import has_webkit, webkit

from .conftest import both_hosts
from .test_calm import FIRST

# What each view has once it is drawn.
MARKS = {
    "network": ".flow svg .band",
    "candidates": ".candidate .token",
    "tree": "g[data-look] rect",
    "gates": "canvas",
    "map": ".map canvas",
}
TWO_LINES = "My brother and his friends want to buy a small house in the country next year."
WATCH = """void (window.raised = [], ["error", "unhandledrejection"].forEach(
  (kind) => addEventListener(kind, (event) => raised.push(`${event.message ?? event.reason}`))))"""


@pytest.fixture
def window(url):
    if not has_webkit():
        pytest.skip("WebKitWebDriver or xvfb-run is not on PATH. Install webkit2gtk-driver, xvfb and xauth.")
    with webkit() as opened:
        opened.resize(1280, 900)
        opened.open(url)
        opened.evaluate(WATCH)
        yield opened


@both_hosts
def test_the_main_views_are_drawn_the_input_is_whole_and_the_map_is_dragged(window, shipped):
    for view, mark in MARKS.items():
        window.set(tab=view, text=FIRST)
        assert window.evaluate(f"document.querySelectorAll('#ed-view {mark}').length"), view
        assert window.evaluate("document.querySelectorAll('.notice.error').length") == 0, view
        assert window.evaluate("document.documentElement.scrollWidth <= innerWidth"), view
    translation = window.evaluate("document.querySelector('#ed-answer .translation').textContent")
    assert translation == shipped.translate(FIRST).text

    box = window.evaluate("document.querySelector('.map').getBoundingClientRect().toJSON()")
    window.drag((int(box["left"]) + 200, int(box["top"]) + 100), (int(box["right"]) + 200, 60))
    assert window.evaluate("getSelection().toString()") == ""
    assert window.evaluate("getComputedStyle(document.querySelector('.map')).webkitUserSelect") == "none"

    window.set(text=TWO_LINES)
    assert (
        window.evaluate(
            "((box) => box.scrollHeight - box.clientHeight)(document.querySelector('#ed-source'))"
        )
        <= 1
    )
    assert window.evaluate("raised") == []


def test_hundreds_of_quick_steps_do_not_stop_the_page(window):
    """Each step of an open cell goes into the address, and WebKit throws after 100 such writes in ten seconds."""
    window.set(text=FIRST, cell=1)
    window.evaluate("""((back, on) => { for (let i = 0; i < 150; i++) [on, back].forEach((button) => button.click()) })(
      ...document.querySelectorAll('.opened .round'))""")
    window.set(tab="candidates")
    assert window.evaluate("document.querySelectorAll('.candidate').length")
    assert window.evaluate("raised") == []
