"""The Playground, played as a student would."""

import zipfile

import encdec

from .conftest import both_hosts, on_site

WIDGET = '[data-widget="playground"]'


def press(visitor, name):
    visitor.page.get_by_role("button", name=name, exact=True).click()


def steps(visitor):
    return int(visitor.page.locator(WIDGET).get_attribute("data-steps"))


def wait_for_steps(visitor, least):
    visitor.page.wait_for_function(f"Number(document.querySelector('{WIDGET}').dataset.steps) >= {least}")


@both_hosts
def test_a_student_trains_a_network_explores_it_and_takes_it_home(visit, tmp_path):
    visitor = visit(tab="playground", play_length=3, play_units=16)
    page = visitor.page
    press(visitor, "Take one step")
    wait_for_steps(visitor, 1)
    assert steps(visitor) == 1 and page.locator(f"{WIDGET} mark").count()

    press(visitor, "Play")
    wait_for_steps(visitor, 20)
    visitor.type("Good morning.")
    assert steps(visitor) >= 20 and page.locator(WIDGET).get_attribute("data-playing") == "true"
    wait_for_steps(visitor, 200)
    press(visitor, "Pause")
    page.get_by_label("Your own input").fill("9 0 4")
    page.locator('[data-part="own"]', has_text="049✓").wait_for()
    stopped = steps(visitor)

    with page.expect_download() as download:
        press(visitor, "Download")
    with zipfile.ZipFile(download.value.path()) as archive:
        archive.extractall(tmp_path)
    assert encdec.load(tmp_path / "playground-model").translate("9 0 4").text == "0 4 9"

    visitor.press("Explore it in the page")
    assert visitor.box.input_value() == "9 0 4" and visitor.translation.split() == ["0", "4", "9"]
    for view in ("candidates", "gates", "map", "playground"):
        visitor.set(tab=view)
        assert not page.locator("#ed-view .notice.error").count()
    assert steps(visitor) == stopped

    with visitor.redrawn():
        page.get_by_label("Units").select_option("4")
    assert steps(visitor) == 0 and "play_units=4" in page.url
    assert page.locator("polyline.earlier-run").count() == 1
    assert "16 units" in page.locator('[data-part="earlier"]').inner_text()


def test_a_lesson_plays_its_runs_and_stops(visit):
    visitor = visit(tab="playground", size=(360, 740), touch=True)
    visitor.page.get_by_role("button", name="Too high a rate").tap()
    visitor.page.locator('[data-part="earlier"]', has_text="rate 0.02").wait_for()
    visitor.page.locator(f'{WIDGET}[data-steps="150"][data-playing="false"]').wait_for()
    assert "overshoots" in visitor.panel.inner_text() and "play_rate=1" in visitor.page.url


def test_leaving_the_view_stops_the_asking(visit):
    visitor = visit(tab="playground", play_units=2)
    press(visitor, "Play")
    wait_for_steps(visitor, 1)
    visitor.set(tab="candidates")
    visitor.page.wait_for_timeout(500)
    asked = len(visitor.requests)
    visitor.page.wait_for_timeout(1000)
    assert len(visitor.requests) == asked


@on_site
def test_a_run_leaves_no_requests_to_pile_up_in_the_worker(visit):
    visitor = visit(tab="playground", play_units=2)
    press(visitor, "Play")
    wait_for_steps(visitor, 1)
    (worker,) = visitor.page.workers
    worker.evaluate("""() => {
      self.requests = 0;
      self.XMLHttpRequest = class extends XMLHttpRequest { send() { self.requests++; super.send(); } };
    }""")
    wait_for_steps(visitor, steps(visitor) + 100)
    assert worker.evaluate("self.requests") == 0
