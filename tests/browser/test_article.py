"""The article below the tool, as a visitor reads it."""

from playwright.sync_api import expect

from .conftest import both_hosts, on_site

SENTENCE = "My sister likes cold coffee."
# Counts the times that the article is drawn.
COUNT_DRAWINGS = """() => {
  window.drawings = 0;
  const header = document.querySelector('[data-drawn-for]');
  new MutationObserver(() => window.drawings++).observe(header, { attributes: true });
}"""
OVERFLOWING = """() => [...document.querySelectorAll('.article :is(math, .piece, .squares, .number, table)')]
  .filter((part) => part.checkVisibility())
  .filter((part) => part.getBoundingClientRect().right > part.closest('figure, section').getBoundingClientRect().right)
  .map((part) => part.textContent)"""


@both_hosts
def test_the_numbers_wait_until_they_are_in_sight_and_then_follow_the_phrase_and_the_step(visit):
    visitor = visit()
    page, gates = visitor.page, visitor.page.locator("#ed-gates")
    page.evaluate(COUNT_DRAWINGS)
    visitor.type("My sister")
    visitor.type(SENTENCE)
    page.wait_for_timeout(500)
    assert page.evaluate("drawings") == 0 and "sister" not in gates.inner_text()

    page.get_by_role("link", name="Two gates decide").click()
    expect(gates.locator('[aria-pressed="true"]')).to_have_text("sister", timeout=60_000)
    assert page.evaluate("drawings") == 1
    expect(gates.locator("h3")).to_be_in_viewport()
    before = gates.locator(".worked").all_text_contents()
    gates.get_by_role("button", name="coffee").click()
    expect(gates.locator('[aria-pressed="true"]')).to_have_text("coffee", timeout=60_000)
    assert gates.locator(".worked").all_text_contents() != before

    with visitor.redrawn():
        gates.locator(".try a").click()
    expect(visitor.panel.locator(".opened h2")).to_contain_text("coffee")
    expect(visitor.panel.locator('[data-vector="z"]')).to_be_in_viewport()
    assert visitor.box.input_value() == SENTENCE
    with visitor.redrawn():
        page.go_back()
    expect(gates.locator(".try a")).to_be_in_viewport()


@both_hosts
def test_an_old_link_opens_the_scores_whose_chart_can_be_saved(visit):
    page = visit(tab="model").page
    expect(page.locator("#ed-model h3")).to_be_in_viewport()
    for label, start in (("CSV", b"\xef\xbb\xbfwords,sources"), ("SVG", b"<svg"), ("PNG", b"\x89PNG")):
        with page.expect_download() as pending:
            page.locator("figure:has(.columns)").get_by_role("button", name=label).click()
        assert pending.value.path().read_bytes().startswith(start)


def test_an_embedded_view_has_no_article_and_an_embedded_section_no_view(visit):
    visitor = visit(embed=1)
    expect(visitor.page.locator("#ed-article")).to_be_hidden()
    visitor.open(embed=1, tab="model")
    expect(visitor.page.locator("#ed-model h3")).to_be_in_viewport()
    expect(visitor.panel).to_be_hidden()


def test_on_a_small_phone_nothing_overflows_and_the_words_follow_the_model(visit):
    visitor = visit(size=(360, 740), dark=True)
    visitor.page.add_style_tag(content='.panel, .panel * { font-family: "DejaVu Sans" !important; }')
    assert visitor.page.evaluate(OVERFLOWING) == []
    visitor.set(task="digits", text="3 7 6 3 1 9 4 2 8 0 5 7 2 6 1 4 9 3")
    expect(visitor.page.locator("#ed-problem")).to_contain_text("it copies digits", timeout=60_000)
    assert visitor.page.evaluate(OVERFLOWING) == []
    assert visitor.page.evaluate("document.documentElement.scrollWidth") == 360


@on_site
def test_a_site_has_the_article_before_any_script_runs(browser, url):
    page = browser.new_page(java_script_enabled=False)
    page.goto(url)
    expect(page.locator("#ed-gates .worked").first).to_be_visible()
    expect(page.locator("#ed-cite")).to_contain_text("Learning Phrase Representations")
    page.close()
