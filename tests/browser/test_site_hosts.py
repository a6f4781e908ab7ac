"""A site on hosts and networks as they really are: redirects, policies, wrong types, stalls and outages."""

import os
import re
import shutil
import threading
from collections import Counter

import pytest
from playwright.sync_api import expect

from demo.page.guide.parse import parse
from demo.site.build import FILES, build_site
from scripts.static_host import static_host

from ..conftest import ROOT
from ..site.test_build import parts_of
from ..site.test_opening import bare_model
from .conftest import both_hosts, on_site
from .test_calm import FIRST
from .test_site import parts, ready

POLICY = re.search(r"Content-Security-Policy: (.*)", (ROOT / "docs/hosting.md").read_text("utf-8"))[1]
KEPT = "async (address) => Boolean(await caches.match(address))"


@pytest.fixture
def page(browser):
    with browser.new_page() as opened:
        yield opened


def wait_until_kept(visitor, path):
    for _ in range(600):
        if visitor.page.evaluate(KEPT, visitor.url + path):
            return
        visitor.page.wait_for_timeout(200)
    pytest.fail(f"{path} was never kept")


def test_no_file_of_a_site_is_over_8_mb(site):
    assert max(path.stat().st_size for path in site.rglob("*")) <= 8_000_000


@on_site
def test_a_new_guide_fetches_no_model_again_and_a_slow_host_says_that_there_is_one(
    visit, site, shipped, tmp_path
):
    folder = shutil.copytree(site, tmp_path / "site")
    with static_host(folder) as host:
        visitor = ready(visit(host.url, text=FIRST))
        wait_until_kept(visitor, "index.html")
        steps = "# [Week two](?text=I+sing.&tab=practice)\n# [Reach](?text=We+sing.&tab=architectures)"
        build_site(shipped, folder, overwrite=True, guide=parse(steps, "guide.md"))
        old, new = parts_of(site), parts_of(folder)
        assert {name for name in new if new[name] != old[name]} == {"guide"}

        answers = threading.Event()

        def slow_pages(path, content):
            if content.startswith(b"<!doctype"):
                answers.wait()
            return content

        host.meddle = slow_pages
        try:
            visitor.open(text=FIRST)
            expect(visitor.page.locator(".start-guide")).to_contain_text("New here?")
        finally:
            answers.set()
        host.asked.clear()
        visitor.page.get_by_role("button", name="Reload").click()
        visitor.page.get_by_role("button", name="Start the lesson").click()
        expect(visitor.page.locator(".guide")).to_contain_text("Week two")
        ready(visitor)  # that step was a stored answer, which needs no part
        assert parts(host) == {"guide"} and visitor.page.locator("#ed-update").is_hidden()


@on_site
def test_a_cut_or_stalled_piece_is_fetched_again_by_itself_and_alone(visit, static, site, shipped):
    _, cut, stalled, *_ = (piece["address"] for piece in parts_of(site)["model"])
    times, released = Counter(), threading.Event()

    def meddle(path, content):
        times[address := path[path.find(FILES) :]] += 1
        if times[address] == 1 and address == stalled:
            released.wait()
        return content[:1000] if times[address] == 1 and address == cut else content

    static.meddle = meddle
    try:
        visitor = visit()
        expect(visitor.page.locator("#ed-status")).to_contain_text("has stalled")
        visitor.type(FIRST)
    finally:
        released.set()
    assert visitor.translation == shipped.translate(FIRST).text
    assert {path for path, count in times.items() if count > 1 and path.endswith(".bin")} == {cut, stalled}


def test_large_files_may_come_by_a_redirect_from_another_origin(page, static, site, shipped):
    with static_host(site) as cdn:
        static.large_files_from = cdn.origin
        page.goto(f"{static.url}?text={FIRST}")
        expect(page.locator("#ed-faults")).to_contain_text("must allow cross-origin requests")
        cdn.extra_headers["Access-Control-Allow-Origin"] = "*"
        page.get_by_role("button", name="Try again").click()
        expect(page.locator(".translation")).to_have_text(shipped.translate(FIRST).text)
        assert "model" in parts(cdn)
    page.reload()
    expect(page.locator(".translation")).to_have_text(shipped.translate(FIRST).text)


def test_scripts_sent_as_text_are_named(page, static):
    static.types[".js"] = "text/plain"
    page.goto(static.url)
    expect(page.locator("#ed-status")).to_contain_text("sends .js files as text/plain")


@pytest.mark.parametrize("fallback", ["", "/site/index.html"], ids=["404", "index.html"])
@pytest.mark.parametrize("pattern", ["*-guide.bin", "status.js", "worker.js"])
def test_a_missing_file_is_named_and_works_once_it_is_there(page, site, tmp_path, pattern, fallback):
    folder = shutil.copytree(site, tmp_path / "site", copy_function=os.link)
    (lost,) = folder.rglob(pattern)
    lost.rename(tmp_path / "lost")
    with static_host(folder) as host:
        host.fallback = fallback
        page.goto(host.url)
        expect(page.locator("#ed-status")).to_contain_text(
            f"lacks the file {lost.relative_to(folder).as_posix()}"
        )
        (tmp_path / "lost").rename(lost)
        page.get_by_role("button", name="Try again").click()
        if fallback and lost.suffix == ".js":  # the browser has kept the wrong answer
            expect(page.locator("#ed-status")).to_contain_text("the host has them now")
            page.get_by_role("button", name="Try again").click()
        expect(page.locator("#ed-status")).to_contain_text("Starting the model")


@pytest.mark.parametrize(
    ("allowed", "instead", "said"),
    [
        ("'wasm-unsafe-eval' blob:", "'wasm-unsafe-eval'", "forbids scripts from blob: addresses"),
        ("blob: data:;", "blob:;", "forbids scripts from data: addresses"),
        ("connect-src 'self' blob:", "connect-src 'self'", "forbids reading blob: addresses"),
        ("'wasm-unsafe-eval'", "", "forbids WebAssembly"),
    ],
)
def test_a_policy_that_forbids_too_much_is_named_before_anything_large_is_fetched(
    page, static, allowed, instead, said
):
    static.extra_headers["Content-Security-Policy"] = POLICY.replace(allowed, instead)
    page.goto(static.url)
    expect(page.locator("#ed-status")).to_contain_text(said)
    assert POLICY in page.locator("#ed-status").inner_text() and not parts(static)


def test_a_policy_that_forbids_inline_scripts_is_named(page, static):
    static.extra_headers["Content-Security-Policy"] = "default-src 'self'"
    page.goto(static.url)
    expect(page.get_by_text("needs 'unsafe-inline'")).to_be_in_viewport()


@on_site
def test_the_documented_policy_is_enough(visit, static, shipped):
    static.extra_headers["Content-Security-Policy"] = POLICY
    visitor, violations = visit(), []
    visitor.page.on("console", lambda line: "Content Security" in line.text and violations.append(line.text))
    visitor.open(tab="tree", text=FIRST)
    assert visitor.download("tree", "png").read_bytes().startswith(b"\x89PNG")
    visitor.set(tab="gates")  # which Plotly saves
    assert visitor.download("encoder", "png").read_bytes().startswith(b"\x89PNG")
    visitor.set(tab="your-phrases")
    visitor.page.get_by_label("Your phrases, one per line").fill("\n".join(shipped.phrase_map.phrases[::300]))
    visitor.press("Map these phrases")
    visitor.press("Fit UMAP")
    visitor.panel.get_by_role("heading", name="by UMAP (15 neighbours").wait_for()
    assert violations == []


@on_site
def test_offline_the_map_waits_for_try_again_and_then_its_whole_tab_works(visit, static, site):
    visitor = ready(visit())
    static.status = 503
    visitor.page.get_by_role("tab", name="Phrase map").click()
    expect(visitor.page.locator("#ed-faults")).to_contain_text("HTTP status 503")
    static.status = 200
    visitor.press("Try again")
    assert visitor.on_map("map", "cloud.names.length")

    wait_until_kept(visitor, parts_of(site)["readers"][-1]["address"])
    static.shutdown()
    static.server_close()
    visitor.open(tab="your-phrases")
    visitor.page.get_by_label("Your phrases, one per line").fill("a red door\ntwo weeks ago")
    visitor.press("Map these phrases")
    assert visitor.on_map("map", "cloud.names") == ["a red door", "two weeks ago"]


@on_site
def test_try_again_also_draws_a_map_whose_points_did_not_come(visit, static):
    static.meddle = lambda path, content: content[:10] if path.endswith((".bin", "points.json")) else content
    visitor = visit(tab="map")
    expect(visitor.page.locator("#ed-status")).to_contain_text("broke off")
    static.meddle = lambda path, content: content
    with visitor.redrawn():
        visitor.page.locator("#ed-status button").click()
    assert visitor.on_map("map", "cloud.names.length")


def test_a_site_with_no_phrase_to_open_with_shows_no_red(page, tmp_path):
    build_site(bare_model(tmp_path / "model"), tmp_path / "site")
    with static_host(tmp_path / "site") as host:
        page.goto(host.url)
        expect(page.locator("#ed-answer")).to_contain_text("appears here as you type")
        assert not page.locator(".notice.error").count()


@both_hosts
def test_an_old_browser_is_told_the_oldest_that_works(page, url):
    page.add_init_script("delete Promise.withResolvers")
    page.goto(url)
    expect(page.get_by_role("alert").filter(has_text="Safari 17.4")).to_be_in_viewport()
