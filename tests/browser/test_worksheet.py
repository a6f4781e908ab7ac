"""The network of four units, and its worksheet on the screen and on paper."""

import re

from playwright.sync_api import expect

from .conftest import both_hosts


def page_count(pdf):
    return len(re.findall(rb"/Type /Page\b", pdf))


@both_hosts
def test_one_click_opens_a_step_whose_numbers_follow_the_steps_and_print_on_two_pages(visit):
    visitor = visit()
    page, worksheet = visitor.page, visitor.page.locator(".worksheet")
    visitor.press("Check a step by hand")
    assert visitor.translation == "0 1 1"
    expect(worksheet.locator(".answers")).to_contain_text("At step 2, the encoder reads “1”")
    expect(worksheet.locator(".blanks")).to_be_hidden()
    assert page_count(page.pdf(format="A4")) == 2

    for _ in range(5):  # quicker than the answers come
        page.get_by_role("button", name="Open the next step").click()
    expect(worksheet.locator(".answers")).to_contain_text("At step 2, the decoder is fed “0”", timeout=60_000)
    expect(worksheet).to_have_attribute("aria-busy", "false")
    assert [page_count(page.pdf(format=paper)) for paper in ("A4", "Letter")] == [2, 2]

    page.evaluate("window.print = () => { window.printed = true; }; 0")
    page.get_by_role("button", name="Print as a worksheet").click()
    assert page.evaluate("window.printed")


def test_on_a_small_phone_no_number_is_cut_off(visit):
    page = visit(size=(360, 740), task="bits", cell=6).page
    expect(page.locator(".worksheet .answers")).to_be_visible()
    right = "Math.max(...[...document.querySelectorAll('.answers i')].map((i) => i.getBoundingClientRect().right))"
    assert page.evaluate(right) <= 360
