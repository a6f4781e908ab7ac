"""What the Candidates, Gates and Research views say, with no browser."""

import csv
import io
import re
from html import unescape

import openpyxl
import pytest

from demo.page.session import Session
from demo.page.shared import Shared
from demo.page.tabs.research import occlusion
from encdec import Intervention, experiments
from encdec.candidates import count_samples
from encdec.plot.pieces import number, percent

TEXT = "Tom sees Mary."


@pytest.fixture(scope="module")
def shared(tiny):
    return Shared(tiny)


@pytest.fixture
def page(shared):
    return lambda tab, **settings: Session(shared, {"tab": tab, "text": TEXT} | settings)


def said(session, part="html"):
    return unescape(re.sub(r"<[^>]*>", "", session.draw()[part]))


def rows(session, name):
    if name.endswith(".xlsx"):
        header, *values = openpyxl.load_workbook(io.BytesIO(session.download(name))).active.values
        return [dict(zip(header, row, strict=True)) for row in values]
    return list(csv.DictReader(session.download(name).decode("utf-8-sig").splitlines()))


def counts(listed):
    return {row["text"]: int(row["drawn"]) for row in listed if row["drawn"] != "0"}


def pressed(session):
    return re.findall(r'aria-pressed="true" data-focus="([\w ]+)"', session.draw()["html"])


@pytest.fixture
def forced(tiny):
    return tiny.target_tokenizer.encode("Mary")[:-1]


def test_a_candidate_has_one_number_until_the_others_are_asked_for(page, tiny):
    best, session = tiny.translate(TEXT).hypotheses[0], page("candidates")
    assert percent(best.log_prob) in said(session) and number(best.score, 3) not in said(session)
    assert number(best.score, 3) in said(session.change({"numbers": "all"}))


def test_candidates_typed_translations_and_samples_are_one_list_by_score(page, tiny):
    found, mine = tiny.translate(TEXT, 3, 0.5).hypotheses, "Tom aide le chat."
    session = page("samples", beam=3, penalty=0.5, temperature=2, mine=f"{mine}\n{found[1].text}")
    listed = rows(session, "candidates.csv")
    scores = {row["text"]: float(row["score"]) for row in listed}
    assert len(scores) == len(listed) == said(session).count(" of 50") > 4
    assert list(scores.values()) == sorted(scores.values(), reverse=True)
    assert [row["text"] for row in listed if row["candidate"]] == [h.text for h in found]
    assert {row["text"] for row in listed if row["yours"]} == {mine, found[1].text}
    assert sum(counts(listed).values()) == 50
    for sample, _ in count_samples(tiny, TEXT, temperature=2):
        if sample.text not in (mine, *(h.text for h in found)):
            assert scores[sample.text] == pytest.approx(tiny.replay(TEXT, sample, 0.5).score, abs=1e-3)


@pytest.mark.parametrize(
    ("link", "fault"), [({"mine": "Tom\n" * 11}, "limit is 10"), ({"samples": "on", "top_k": 0}, "1 or more")]
)
def test_rows_that_are_refused_leave_the_list_and_the_box(page, link, fault):
    html = page("candidates", **link).draw()["html"]
    assert fault in html and "candidate chosen" in html and 'data-key="mine"' in html


def test_samples_and_why_not_follow_a_forced_start(page, tiny, forced):
    drawn = rows(page("samples", prefix=forced), "candidates.csv")
    assert counts(drawn) == {s.text: n for s, n in count_samples(tiny, TEXT, prefix=forced)}
    assert all(row["text"].startswith("Mary") for row in drawn)
    assert "Ruled out at step 1 by the start" in said(page("why-not", prefix=forced, mine="Tom voit Mary."))


@pytest.mark.parametrize("view", ["compare", "walk", "analogy"])
def test_a_view_that_searches_for_itself_says_that_it_ignores_a_forced_start(page, forced, view):
    assert "start that you forced" in said(page(view, prefix=forced))
    assert "start that you forced" not in said(page(view))


def test_why_not_gives_no_rank_to_what_is_weaker_than_the_whole_list(page, tiny):
    verdict = said(page("why-not", mine="voit voit voit voit voit"))
    assert (
        f"below all {len(tiny.translate(TEXT).hypotheses)} candidates" in verdict
        and "would rank" not in verdict
    )


def test_nothing_is_held_at_first_and_the_tools_show_what_the_result_used(page, tiny):
    session = page("intervene")
    assert pressed(session) == ["Encoder", "Look"] and "held-outcome" not in session.draw()["html"]
    session.change({"change": "silence", "where": "decoder", "units": "All"})
    effect = experiments.intervene(tiny, TEXT, Intervention("decoder", silence=True))
    assert number(effect.log_prob_change, sign=True) in said(session)
    assert "In all decoder units" in said(session)
    assert pressed(session) == ["Decoder", "Silence"] and "Held at" not in said(session)
    drawn = session.change({"units": "7-5000"}).draw()
    assert "is not a unit" in drawn["html"] and 'data-key="units"' in drawn["html"] and drawn["widgets"]
    assert pressed(session.change({"change": "off"}))[1] == "Look"


@pytest.mark.parametrize("side", ["encoder", "decoder"])
def test_the_heatmap_shows_the_run_with_its_block_held_in_the_untouched_order(page, tiny, side):
    before = rows(page("gates", heatmap=side), f"{side}.csv")
    session = page("gates", change="r", value=0.25, where=side, units="2-5,9", held_steps="2-3")
    held = Intervention(side, reset=0.25, units=[2, 3, 4, 5, 9], steps=[1, 2])
    after, wanted = rows(session, f"{side}.csv"), getattr(tiny.trace(TEXT, intervention=held), side)
    for row in after:
        assert float(row["r"]) == pytest.approx(
            wanted.reset[int(row["step"]) - 1, int(row["unit"])], abs=1e-5
        )
    assert sum(float(row["r"]) == 0.25 for row in after) == 10
    size = tiny.config.hidden_size
    assert [row["unit"] for row in after[:size]] == [row["unit"] for row in before[:size]]
    assert tiny.translate(TEXT, intervention=held).text in said(session)


@pytest.mark.parametrize("side", ["encoder", "decoder"])
def test_holding_steps_that_the_run_lacks_changes_nothing_and_says_so(page, side):
    words = said(page("gates", change="z", value=1, where=side, held_steps="90-99"))
    assert "does not reach" in words and "The translation stands" in words


def test_a_link_that_names_no_change_holds_z(page):
    assert "z held at 1" in said(page("intervene", value="1.0"))


def test_a_lesson_stands_with_its_view_and_only_while_it_is_true(shipped):
    shared = Shared(shipped)
    chip = next(e for e in shared.examples.chips if e["settings"].get("change") == "z")
    session = Session(shared, chip["settings"])
    assert chip["lesson"] in said(session) and chip["lesson"] not in said(session, "answer")
    for change in ({"change": "off"}, {"value": 0.5}, {"beam": 1}, {"tab": "candidates"}):
        assert chip["lesson"] not in said(Session(shared, chip["settings"]).change(change))


def test_an_improbable_translation_is_flagged_and_a_cut_word_is_shown(shipped):
    plain, odd = (
        Session(Shared(shipped), {"tab": "candidates", "text": text})
        for text in ("I love you.", "Quixotic zephyrs vex the phlegmatic glazier's axolotl.")
    )
    assert "unsure" in said(odd, "answer") and "unsure" not in said(plain, "answer")
    assert "axolotl" in said(odd, "pieces") and "the" not in said(odd, "pieces").split()
    assert said(plain, "pieces") == ""


def test_a_unit_is_reached_by_its_number(page):
    session = page("gates").change({"unit": "7", "side": "decoder"})
    assert "Decoder unit 7, step 1" in said(session)
    assert "There is no unit 5000" in said(session.change({"unit": "5000"}))
    assert "unit 7" not in said(session.change({"unit": ""})) and not session.faults


def test_occlusion_tells_repeated_words_apart_and_translates_on_demand(page, tiny, monkeypatch):
    session, found = page("occlusion", text="Tom sees Tom."), experiments.occlude(tiny, "Tom sees Tom.")
    for row in rows(session, "occlusion.csv"):
        word, token = int(row["word_position"]) - 1, int(row["token_position"]) - 1
        assert row["dropped"] == found.words[word]
        assert float(row["change_in_log_prob"]) == pytest.approx(found.change[word, token], abs=1e-4)
    assert f"Tom{found.translations[2]}" in said(session)
    monkeypatch.setattr(occlusion, "MOST_REWRITTEN", 0)
    assert session.draw()["html"].count(">Show</button>") == 3
    assert f"Tom{found.translations[2]}" in said(session.change({"dropped": 2}))


@pytest.mark.parametrize("view", ["gates", "compare", "occlusion"])
def test_every_chart_of_a_phrase_carries_a_title_and_that_phrase(page, view):
    drawn = (page(view, **link).draw()["widgets"] for link in ({"unit": 1}, {"change": "z"}))
    charts = [chart for widgets in drawn for chart in widgets.values()]
    assert charts and all(c["title"] and TEXT in c["subtitle"] for c in charts)


@pytest.mark.parametrize("tab", ["network", "gates", "occlusion"])
def test_a_picture_and_its_saved_copy_say_which_run_they_show(page, tiny, forced, tab):
    session, chosen = page(tab, candidate=1, prefix=forced), tiny.translate(TEXT, prefix=forced).hypotheses[1]
    assert f"“{chosen.text}” (candidate 2, with a forced start)" in said(session)
    assert all("with a forced start" in str(figure) for figure in session.draw()["widgets"].values())
    assert "This shows" not in said(page(tab))


def test_the_last_italic_is_the_decoders_own(page, forced):
    assert (
        page("network", prefix=forced).draw()["widgets"]["network"]["encoder"]["steps"][-2]["guess"]
        == "Tom voit Mary."
    )


def test_forcing_keeps_the_warning(page, tiny, forced, monkeypatch):
    monkeypatch.setattr("encdec.doubt.Rule.flags", lambda rule, hypothesis: True)
    own = tiny.translate(TEXT).hypotheses[0].token_ids[:1]
    assert "The model is unsure" in said(page("candidates", prefix=own), "answer")
    assert "your start, the model is unsure" in said(page("candidates", prefix=forced), "answer")


def test_a_forced_start_that_the_model_lacks_is_ignored(page):
    drawn = page("candidates", prefix="999999").draw()
    assert "forced start" in drawn["faults"][0] and "Tom voit Mary." in drawn["answer"]


def test_typed_translations_go_with_their_phrase(page):
    assert page("why-not", mine="Tom aime Mary.").change({"text": "Mary"}).settings["mine"] == ""


def test_a_silenced_unit_is_dark_and_keeps_the_forced_start(page, tiny, forced):
    session = page(
        "concepts",
        **{"with": "Tom today\nMary today\nA bird today\nThe cat today", "without": "Tom\nMary\nA bird"},
    )
    session.change(session.act("find"))
    assert "The cat today" in said(session).partition("found from")[2]
    unit = session.shared.visitors.concepts.get(session.settings["own_concept"]).units[0]
    session.change({"tab": "gates", "named": unit, "silence": "unit", "prefix": forced})
    assert set(re.findall(r'data-value="−?([\d.]+)"', session.draw()["html"])) == {"0.00"}
    wanted = tiny.translate(TEXT, prefix=forced, intervention=Intervention(silence=[unit])).text
    assert re.search(f'outcome"[^>]*>{re.escape(wanted)}<', unescape(session.draw()["html"]))
