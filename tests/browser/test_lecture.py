"""The guide, the gloss, the digits and the steppers, as a class uses them."""

import pytest
from playwright.sync_api import expect

import encdec
from demo.page.guide.links import TARGETS
from demo.page.shared import Shared
from encdec.practice import practise
from scripts.browser import DESKTOP, PHONE, SMALL_PHONE

from .conftest import both_hosts, on_site

# Whether the middle of an element is in the window, and not under the guide.
CLEAR = """(element) => {
  const { left, top, width, height } = element.getBoundingClientRect();
  const found = document.elementFromPoint(left + width / 2, top + Math.min(height / 2, 100));
  return Boolean(found) && (!found.closest('.guide') || Boolean(element.closest('.guide')));
}"""


@pytest.mark.parametrize(
    ("url", "size"),
    [("gradio", DESKTOP), ("gradio", PHONE), ("gradio", PHONE[::-1]), ("site", PHONE)],
    indirect=["url"],
)
def test_each_step_of_the_guide_shows_what_it_points_at(visit, shipped, size):
    visitor = visit(size=size, tab="candidates", beam=2)
    visitor.page.emulate_media(reduced_motion="reduce")
    visitor.press("New here? Take the guide")
    for number, step in enumerate(Shared(shipped).guide, 1):
        dock = visitor.page.get_by_role("region", name="Guide")
        assert step.title in dock.inner_text() and visitor.page.url.endswith(f"?guide={number}")
        assert visitor.page.locator(TARGETS[step.target]).evaluate(CLEAR), step.title
        assert visitor.page.evaluate("document.documentElement.scrollWidth") <= size[0]
        with visitor.redrawn():
            visitor.page.keyboard.press("Enter")
    assert dock.count() == 0


@pytest.mark.parametrize("size", [PHONE, PHONE[::-1]])
@pytest.mark.parametrize("step", [4, 9])
def test_the_guide_never_covers_the_focus(visit, size, step):
    visitor = visit(size=size, guide=step)
    visitor.page.emulate_media(reduced_motion="reduce")
    visitor.reload()
    visitor.box.focus()
    for _ in range(22):
        visitor.page.keyboard.press("Tab")
        focused = visitor.page.locator("#ed-page :focus")
        assert not focused.count() or focused.evaluate(CLEAR), focused.evaluate("(e) => e.outerHTML")[:200]


@pytest.mark.parametrize("size", [DESKTOP, PHONE])
def test_no_label_in_the_network_is_under_12_pixels_and_slight_rivals_wait_to_be_asked_for(visit, size):
    visitor = visit(size=size, cell=12, details=1)
    sizes = visitor.page.evaluate(
        "[...document.querySelectorAll('.network :is(text, tspan)')].map((t) => getComputedStyle(t).fontSize)"
    )
    assert len(sizes) > 100 and min(float(size.removesuffix("px")) for size in sizes) >= 12
    assert visitor.panel.locator(".rival").count() and not visitor.panel.locator(".rival.slight").count()
    visitor.page.get_by_role("button", name="All rivals").click()
    assert visitor.panel.locator(".rival.slight").count()


@both_hosts
def test_an_option_hides_the_gloss_and_an_example_changes_the_page_to_digits(visit):
    visitor = visit(text="I have a red car.", tab="candidates")
    under = "(word) => getComputedStyle(word, '::after').content"
    assert visitor.page.locator(".translation .glossed", has_text="voiture").evaluate(under) == '"car"'
    visitor.panel.locator(".options > summary").click()
    visitor.press("Hide", "radio")
    assert not visitor.page.locator(":is(#ed-answer, #ed-view) .glossed").count()
    visitor.press("Switch to digits")
    visitor.type("376319428057261493")
    wrong = visitor.page.locator(".translation .added").first
    assert wrong.evaluate(under) == f'"{wrong.get_attribute("data-gloss")}"'
    visitor.press("Gates and attention")
    assert visitor.drawn("lengths", "Gates and attention", "y")[-1] > 0.9
    visitor.press("Squeeze c")
    assert "of 64" in visitor.panel.inner_text()
    with visitor.redrawn():
        visitor.page.evaluate("history.go(-4)")
    assert visitor.box.input_value() == "I have a red car." and visitor.page.get_by_label("English").count()


@both_hosts
def test_the_beam_and_the_gradient_are_stepped_by_the_keyboard(visit):
    visitor = visit(tab="tree")
    visitor.page.get_by_role("button", name="Step through the search").click()
    for move in ("Step 1: score.", "Step 1: prune.", "Step 2: expand."):
        visitor.page.keyboard.press("Enter")
        assert move in visitor.panel.inner_text()
    visitor.set(tab="practice")
    visitor.panel.locator(".picker > summary").click()
    visitor.press("A rare word")
    loss = visitor.panel.locator(".loss .figure b").first
    first = float(loss.inner_text())
    visitor.press("Take a gradient step")
    for _ in range(7):
        with visitor.redrawn():
            visitor.page.keyboard.press("Enter")
    assert float(loss.inner_text()) < first / 10 and "stored example" not in visitor.panel.inner_text()
    assert visitor.panel.locator(".outcome").first.inner_text() == "Le courlis pond des œufs."


@on_site
def test_a_site_scores_a_visitors_pair_and_says_that_its_steps_are_stored(visit, shipped):
    visitor = visit(tab="practice", text="I love you.", right="Je vous adore.")
    losses = [float(x) for x in visitor.panel.locator(".forcing").first.locator("b").all_inner_texts()]
    assert sum(losses) == pytest.approx(-shipped.score("I love you.", "Je vous adore."), abs=0.05)
    assert "stored example" in visitor.panel.inner_text()
    visitor.set(tab="components", keep=1000)
    assert visitor.panel.locator(".outcome").inner_text() == visitor.translation


@on_site
def test_a_site_takes_gradient_steps_on_a_small_model(visit):
    visitor = visit(task="digits", tab="practice", text="5 1 8", right="8 1 5", taken=3)
    wanted = practise(encdec.load("digits"), "5 1 8", "8 1 5", steps=3).token_losses[3]
    losses = [float(x) for x in visitor.panel.locator(".forcing").first.locator("b").all_inner_texts()]
    assert losses == pytest.approx(wanted, abs=0.05) and "stored example" not in visitor.panel.inner_text()


def test_embed_copies_a_frame_of_the_view(visit):
    visitor = visit(text='A "quoted" <b>', tab="tree")
    visitor.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    visitor.share("Embed")
    expect(visitor.page.locator("#ed-embed")).to_have_text("Copied")
    source = visitor.page.evaluate(
        "async () => new DOMParser().parseFromString(await navigator.clipboard.readText(), 'text/html')"
        ".querySelector('iframe').src"
    )
    assert source == f"{visitor.page.url}&embed=1"


@pytest.mark.parametrize("size", [DESKTOP, PHONE])
def test_the_guide_leaves_the_beams_key_and_the_gradients_result_in_sight(visit, shipped, size):
    visitor, views = visit(size=size), [step.settings.get("tab") for step in Shared(shipped).guide]
    visitor.page.emulate_media(reduced_motion="reduce")
    for view, part in (("tree", ".tree-key"), ("practice", ".now-writes")):
        visitor.set(guide=views.index(view) + 1)
        box, dock = (visitor.page.locator(selector).bounding_box() for selector in (part, ".guide"))
        assert box["y"] >= 0 and box["y"] + box["height"] <= dock["y"], view


# The charts whose legend reaches into the plot.
COVERED = """() => [...document.querySelectorAll('#ed-view .js-plotly-plot:has(.legend)')].filter((plot) => {
  const plotTop = plot.getBoundingClientRect().top + plot._fullLayout._size.t;
  return plot.querySelector('.legend .bg').getBoundingClientRect().bottom > plotTop + 1;
}).map((plot) => plot.dataset.name)"""


@pytest.mark.parametrize("size", [DESKTOP, PHONE, SMALL_PHONE])
def test_no_legend_covers_its_chart_and_no_views_name_is_cut(visit, size):
    visitor = visit(size=size, change="z", value=1, held_steps="2")
    for tab in ("gates", "training", "architectures"):
        visitor.set(tab=tab)
        assert visitor.panel.locator(".legend").count() and visitor.page.evaluate(COVERED) == [], tab
    assert visitor.panel.locator(".navigation > .pills").evaluate(
        "(row) => row.scrollWidth <= row.clientWidth"
    )
