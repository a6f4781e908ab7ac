"""What only the static host does: arriving, failing, keeping itself, and computing in the browser."""

import csv
import shutil
import threading

import numpy as np
import openpyxl
import pytest
from playwright.sync_api import expect

import encdec
from demo.page.session import Session
from demo.page.shared import Shared
from demo.page.tabs import VIEWS
from demo.site.build import build_site
from encdec.concepts import find_concept
from encdec.engines.pytorch import checkpoint
from encdec.mapping.projection import exact_neighbours, project
from scripts.static_host import static_host

from ..model.test_architectures import PHRASES, network
from .conftest import on_site
from .test_calm import FIRST, SECOND, enter
from .test_network import THIRTY

pytestmark = on_site
LISTEN = """
window.heard = [];
window.Worker = class extends Worker {
  constructor(...given) {
    super(...given);
    this.addEventListener("message", ({ data: { answer } }) => {
      if (answer) heard.push(JSON.parse(answer).reply.settings.text);
    });
  }
};"""


def parts(host):
    return {path.split("-", 2)[2].removesuffix(".bin") for path in host.asked if path.endswith(".bin")}


def ready(visitor):
    visitor.page.wait_for_selector("[data-model=ready]")
    return visitor


def test_the_guide_and_the_examples_need_no_model_and_what_is_typed_waits_for_it(visit, static, shipped):
    arrives = threading.Event()
    static.meddle = lambda path, content: (path.endswith("model.bin") and arrives.wait(), content)[1]
    try:
        visitor = visit()
        assert visitor.translation == shipped.translate(visitor.box.input_value()).text
        expect(visitor.page.locator("#ed-status")).to_contain_text("Loading the model")
        visitor.press("Freeze z")
        visitor.page.get_by_role("tab", name="Network").click()  # which has to wait
        for chip in ("Tu or vous?", "Reordering"):
            visitor.press(chip)
        visitor.press("New here? Take the guide")
        for step in Shared(shipped).guide[1:]:
            visitor.press("Next")
            assert step.title in visitor.panel.inner_text()
            assert (
                "task" in step.settings
                or visitor.translation == shipped.translate(step.settings["text"]).text
            )
        for _ in range(3):  # to the step before the digits
            visitor.press("Back")
        enter(visitor, FIRST)
        expect(visitor.page.locator("#ed-answer")).to_have_css("opacity", "0.35")
    finally:
        arrives.set()
    expect(visitor.page.locator(".translation")).to_have_text(shipped.translate(FIRST).text)
    expect(visitor.page.locator("#ed-status")).to_be_hidden()
    assert parts(static) & {"map", "trio", "untrained"} == {"map"}  # which the guide showed


def test_a_second_visit_tells_the_host_no_phrase_and_needs_no_network(visit, static, shipped):
    visitor = ready(visit())
    visitor.set(tab="tree", text=FIRST)
    static.asked.clear()
    visitor.reload()
    assert not parts(static) and not [path for path in static.asked if "door" in path]
    static.status = 503
    assert visitor.open(text=FIRST).translation == shipped.translate(FIRST).text
    static.shutdown()
    static.server_close()
    visitor.open(tab="tree", text=SECOND)
    assert visitor.translation == shipped.translate(SECOND).text and visitor.panel.locator(".grown g").count()
    visitor.page.get_by_role("tab", name="Phrase map").click()
    expect(visitor.page.locator("#ed-faults")).to_contain_text("Check your connection")


def test_a_frame_that_may_not_run_it_says_so(browser, url):
    with browser.new_page() as page:
        page.set_content(f'<iframe sandbox="allow-scripts" src="{url}?embed=1"></iframe>')
        expect(page.frame_locator("iframe").locator("#ed-status")).to_contain_text("a tab of its own")


def test_a_republished_site_never_mixes_with_the_old_one(visit, site, tiny, tmp_path):
    folder = shutil.copytree(site, tmp_path / "site")
    with static_host(folder) as host:
        visitor = visit(host.url, text="Tom sees Mary.")
        build_site(tiny, folder, overwrite=True, with_corpus=True)
        visitor.page.get_by_role("tab", name="Phrase map").click()
        expect(visitor.page.locator("#ed-faults")).to_contain_text("has been updated")
        visitor.page.evaluate("window.stayed = true")
        visitor.press("Candidates", "tab")
        assert visitor.page.evaluate("window.stayed")
        visitor.page.get_by_role("tab", name="Phrase map").click()
        visitor.page.get_by_role("button", name="Try again").click()
        expect(visitor.panel).to_contain_text(f"{len(tiny.phrase_map):,} phrases")
        assert visitor.translation == tiny.translate("Tom sees Mary.").text
        kept = "async () => (await (await caches.open((await caches.keys())[0])).keys()).map((r) => r.url)"
        for _ in range(100):  # until the new service worker has cleared up
            paths = [address.removeprefix(host.url) for address in visitor.page.evaluate(kept)]
            if not (stale := [path for path in paths if not (folder / path).exists()]):
                break
            visitor.page.wait_for_timeout(200)
        assert paths and not stale


@pytest.mark.parametrize(
    "damage", [lambda b: b[:1000], lambda b: b[:1000] + bytes(8) + b[1008:]], ids=["cut", "changed"]
)
def test_a_broken_download_is_said_and_can_be_tried_again(visit, static, shipped, damage):
    static.meddle = lambda path, content: damage(content) if path.endswith("model.bin") else content
    visitor = visit()
    expect(visitor.page.locator("#ed-status")).to_contain_text("broke off")
    enter(visitor, FIRST)
    expect(visitor.page.locator("#ed-faults")).to_contain_text("broke off")
    static.meddle = lambda path, content: content
    visitor.press("Try again")
    assert visitor.translation == shipped.translate(FIRST).text


def test_a_browser_without_webassembly_is_told_so(browser, url):
    with browser.new_page() as page:
        page.add_init_script("delete window.WebAssembly")
        page.goto(url)
        expect(page.locator("#ed-status")).to_contain_text("cannot run the model")
        expect(page.get_by_role("button", name="Try again")).to_be_visible()


def test_a_worker_that_runs_out_of_memory_is_said_and_started_again(visit):
    visitor = visit(text=FIRST)
    visitor.page.workers[0].evaluate(
        "WebAssembly.Memory.prototype.grow = () => { throw new RangeError(); }; 0"
    )
    visitor.page.get_by_role("tab", name="Phrase map").click()
    expect(visitor.page.locator("#ed-faults")).to_contain_text("ran out of memory")
    visitor.press("Try again")
    assert visitor.on_map("map", "cloud.names.length") and visitor.box.input_value() == FIRST


def test_a_newer_request_ends_a_long_job(visit, shipped):
    visitor = visit()
    visitor.page.add_init_script(LISTEN)
    visitor.open(tab="candidates", text=FIRST)
    long = {"tab": "occlusion", "beam": 12, "text": THIRTY}
    visitor.request(**long)
    visitor.page.wait_for_timeout(200)
    visitor.set(tab="candidates", beam=5, text=SECOND)
    assert visitor.translation == shipped.translate(SECOND).text
    assert visitor.page.evaluate("heard") == [FIRST, SECOND]


def test_own_phrases_are_read_placed_and_fitted_as_python_does(visit, shipped, tmp_path):
    phrases, book = shipped.phrase_map.phrases[::75], openpyxl.Workbook()
    for row in [("English", "label"), *((phrase, 0.5) for phrase in phrases)]:
        book.active.append(row)
    book.save(tmp_path / "mine.xlsx")
    (tmp_path / "mine.csv").write_text("phrase;label\nA café in Paris;x\ntwo weeks ago;y\n", "cp1252")
    visitor = visit(tab="your-phrases")
    visitor.upload(tmp_path / "mine.csv")
    assert visitor.on_map("map", "cloud.names") == ["A café in Paris", "two weeks ago"]
    visitor.upload(tmp_path / "mine.xlsx")
    visitor.press("On the fixed map")
    placed = visitor.on_map("map", "[...cloud.x]")
    np.testing.assert_allclose(placed, shipped.phrase_map.points[::75, 0], atol=1e-3)

    visitor.press("Fit UMAP")
    visitor.panel.get_by_role("heading", name="by UMAP (15 neighbours").wait_for()
    with visitor.download("map.csv").open(encoding="utf-8-sig") as file:
        ours = np.array([[float(row[axis]) for axis in "xy"] for row in csv.DictReader(file)])
    vectors = shipped.embed(phrases)

    def neighbours_kept(points):
        near = np.linalg.norm(points[:, None] - points, axis=2).argsort(axis=1)[:, :11]
        return np.mean(
            [np.isin(a[1:], b).mean() for a, b in zip(exact_neighbours(vectors, 11)[0], near, strict=True)]
        )

    assert neighbours_kept(ours) > 0.9 * neighbours_kept(project(vectors)[0])


def test_an_own_concept_a_unit_a_lesson_and_compare_are_pythons(visit, shipped):
    have, lack = (
        [f"{who} {verb}." for who in ("We", "They", "You", "Cats", "I")] for verb in ("sang", "sing")
    )
    wanted, visitor = find_concept(shipped, have, lack), visit(tab="concepts")
    visitor.page.get_by_label("Phrases with it").fill("\n".join(have))
    visitor.page.get_by_label("Phrases without it").fill("\n".join(lack))
    visitor.press("Find the concept")
    with visitor.download("concept.csv").open(encoding="utf-8-sig") as file:
        np.testing.assert_allclose(
            [float(r["direction"]) for r in csv.DictReader(file)], wanted.direction, atol=2e-3
        )
    assert f"{wanted.untrained_auc:.2f}\nuntrained network" in visitor.panel.inner_text()
    visitor.set(tab="map", colour="unit", map_unit=7)
    assert "unit 7" in visitor.panel.inner_text()
    visitor.set(tab="network")
    assert shipped.phrase_map.phrases[0] in visitor.download("lesson.html").read_text("utf-8")

    visitor.set(tab="architectures")
    visitor.set(text=FIRST, clauses=0)
    drawn = visitor.chart("reach").evaluate("(plot) => plot.data.map((line) => Array.from(line.y))")
    served = Session(Shared(shipped), {"tab": "architectures", "text": FIRST, "clauses": 0}).draw()
    np.testing.assert_allclose(drawn, [line["y"] for line in served["widgets"]["reach"]["data"]], rtol=0.1)
    assert visitor.page.locator(".notice.error").count() == 0


@pytest.mark.parametrize(
    ("architecture", "precision"), [("cho", "int8"), ("attention", "float16"), ("ungated", "float32")]
)
def test_an_own_model_of_any_size_and_precision_runs(visit, tiny, tmp_path, architecture, precision):
    sides = tiny.source_tokenizer, tiny.target_tokenizer
    checkpoint.save(
        checkpoint.Checkpoint(network(architecture, *map(len, sides)), *sides), tmp_path, precision
    )
    build_site(own := encdec.load(tmp_path), tmp_path / "site")
    with static_host(tmp_path / "site") as host:
        visitor = visit(host.url, tab="candidates", text=PHRASES[0])
        with visitor.download("candidates.csv").open(encoding="utf-8-sig") as file:
            found = float(next(csv.DictReader(file))["log_prob"])
        wanted = own.translate(PHRASES[0]).hypotheses[0]
        assert (visitor.translation, found) == (wanted.text, pytest.approx(wanted.log_prob, abs=0.05))
        for view in VIEWS:
            visitor.set(tab=view)
