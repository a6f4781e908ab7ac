"""The parts of c under a pointer and a keyboard, in both hosts, with a small model that has features."""

from contextlib import closing
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from demo.app import launch
from demo.site.build import build_site
from encdec.features import adding, find, parts, without
from scripts.static_host import static_host

from .conftest import both_hosts, on_site

TEXT = "The cat sees Mary today."


@pytest.fixture(scope="module")
def server_url(browser, featured):
    with closing(launch(featured, host="127.0.0.1", block=False)) as blocks:
        yield blocks.local_url


@pytest.fixture(scope="module")
def site(browser, featured, tmp_path_factory):
    build_site(featured, folder := tmp_path_factory.mktemp("featured") / "site", with_corpus=True)
    return folder


@pytest.fixture
def static(site):
    with static_host(site) as host:
        yield host


def outcome(visitor):
    return visitor.panel.locator(".edited .outcome")


def linked(visitor, key):
    return parse_qs(urlsplit(visitor.page.url).query).get(key, [""])[0]


@both_hosts
def test_a_part_is_pointed_at_taken_out_put_back_and_scaled(visit, featured):
    visitor = visit(tab="inside", text=TEXT)
    tile = visitor.panel.locator('[data-part="sees"] .face')
    tile.hover()
    expect(visitor.panel.locator(".reading-line .lit")).to_have_text("sees")

    cat = next(part for part in parts(featured, TEXT) if part.name == "cat")
    visitor.press("Take out “cat”")
    expect(outcome(visitor)).to_have_text(without(featured, TEXT, cat).text)
    assert linked(visitor, "parts") == "cat:auto"
    visitor.press("Put back “cat”")
    expect(outcome(visitor)).to_have_text(featured.translate(TEXT).text)

    tile.hover()
    box = tile.bounding_box()
    visitor.page.mouse.down()
    visitor.page.mouse.move(box["x"] + box["width"] / 2 + 45, box["y"] + box["height"] / 2, steps=3)
    visitor.page.mouse.up()
    expect(visitor.panel.locator(".term")).to_have_text("+ 0.5 × sees")
    tile.press("ArrowLeft")
    expect(visitor.panel.locator(".term")).to_have_text("+ 0.3 × sees")
    expect(tile).to_be_focused()
    assert linked(visitor, "parts") == "sees:1.3"


@both_hosts
def test_a_feature_is_found_added_and_shown_on_the_map(visit, featured):
    visitor, helps = visit(tab="inside", text=TEXT), find(featured, "helps")[0]
    visitor.type("help", "Add a feature to c")
    visitor.press("Add “helps” to c")
    expect(outcome(visitor)).to_have_text(adding(featured, TEXT, helps).text)
    visitor.press("About “helps”")
    expect(visitor.panel.locator(".feature li").first).to_contain_text("helps")
    visitor.press("Colour the map by it")
    expect(visitor.panel.locator(".map-key")).to_contain_text("Response of the feature helps")


@on_site
def test_a_site_fetches_the_features_only_when_they_are_asked_for(visit, featured):
    chosen = [row for row, phrase in enumerate(featured.phrase_map.phrases) if "follows" in phrase]
    visitor = visit(text=TEXT)
    visitor.set(tab="map", selection=chosen)
    expect(visitor.panel.locator(".apart")).to_have_count(0)
    assert not [request for request in visitor.requests if "-features.bin" in request]
    visitor.press("Which features set it apart?")
    expect(visitor.panel.locator(".apart .chip").first).to_contain_text("follows")
    assert [request for request in visitor.requests if "-features.bin" in request]

    visitor.set(tab="network")
    names = visitor.panel.locator(".part-names")
    expect(names).to_contain_text(parts(featured, TEXT)[0].name)
    with visitor.redrawn():
        names.click()
    expect(visitor.panel.locator(".tiles")).to_be_visible()
