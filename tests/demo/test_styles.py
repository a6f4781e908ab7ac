"""What the style sheets must not do."""

import re

from ..conftest import ROOT

# A :has() that could match any element, such as `.pills > :has(:checked)`.
OF_ANY_ELEMENT = re.compile(r".*(?<!,) :(?:(?:is|not)\([^()]*:)?has\(.*")


def test_has_names_its_element_so_that_no_change_restyles_the_whole_page():
    assert OF_ANY_ELEMENT.match(".pills > :is(.on, :has(:checked)) {") and OF_ANY_ELEMENT.match("a > :has(b)")
    for sheet in (ROOT / "demo" / "page" / "static").glob("*.css"):
        on_screen = sheet.read_text("utf-8").split("@media print")[0]
        assert OF_ANY_ELEMENT.findall(on_screen) == [], sheet.name
