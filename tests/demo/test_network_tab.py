"""The Network view's data and the lesson file, without a browser."""

import csv
import html
import io
import json
import re

import pytest

from demo.page.exports import lesson
from demo.page.session import Session
from demo.page.shared import Shared
from demo.page.tabs.network import network_tab
from encdec import InputError

from .. import toy

TEXT = toy.pairs()[0][0]


@pytest.fixture(scope="module")
def shared(tiny):
    return Shared(tiny)


def run(shared, **link):
    return Session(shared, {"text": TEXT, **link}).draw()["widgets"]["network"]


def lesson_phrases(page):
    return json.loads(re.search(r"^start\((.*)\);</script>", page, re.M)[1])["phrases"]


def test_under_each_word_is_the_translation_of_the_sentence_up_to_it(shared, tiny):
    encoder, words = run(shared)["encoder"], TEXT.split()
    for count, word in enumerate(encoder["words"][: len(words) - 1], 1):
        assert encoder["steps"][word["last"]]["guess"] == tiny.translate(" ".join(words[:count]), 1).text
    assert encoder["steps"][-2]["guess"] == tiny.translate(TEXT).text


def test_a_long_sentence_costs_a_bounded_number_of_guesses(shared):
    steps = run(shared, text=" ".join([TEXT.split()[0]] * 60))["encoder"]["steps"]
    assert sum("guess" in step for step in steps) == network_tab.MOST_GUESSES + 1


def test_the_vectors_are_sent_only_when_a_cell_or_a_unit_needs_them(shared):
    assert run(shared)["vectors"] is None
    assert run(shared, cell=0)["vectors"] and run(shared, follow=3)["vectors"]


@pytest.mark.parametrize(
    "link", [{"text": "?"}, {"text": "🙂"}, {"prefix": "1"}, {"cell": 9999, "follow": 9999}]
)
def test_the_smallest_runs_can_be_drawn(shared, link):
    data = json.loads(json.dumps(run(shared, **link), allow_nan=False))
    for side in (data["encoder"], data["decoder"]):
        assert sum(side["memory"][-1]) == pytest.approx(1, abs=1e-3)


def test_the_rivers_download_tells_repeated_words_apart(shared, tiny):
    text = " ".join([TEXT.split()[0]] * 2)
    saved = Session(shared, {"text": text}).download("river.csv").decode("utf-8-sig")
    memory = tiny.trace(text).encoder.memory()
    rows = [row for row in csv.DictReader(io.StringIO(saved)) if row["side"] == "encoder"]
    assert len(rows) == len(memory) * (len(memory) + 3) // 2
    for row in rows:
        assert float(row["share"]) == pytest.approx(memory[int(row["step"]) - 1, int(row["written_at_step"])])


def test_the_pages_lesson_holds_the_phrase_and_the_listed_ones(shared, tiny):
    other = toy.pairs()[7][0]
    session = Session(shared, {"text": TEXT, "lesson": f"{other}\n\n{TEXT}", "tab": "gates", "prefix": "5"})
    phrases = lesson_phrases(session.download("lesson.html").decode())
    assert [phrase["text"] for phrase in phrases] == [TEXT, other]
    for phrase in phrases:
        assert tiny.translate(phrase["text"]).text in html.unescape(phrase["answer"])
        assert list(phrase["views"]) == ["network", "candidates", "gates", "map"]


@pytest.mark.parametrize(
    ("phrases", "message"),
    [
        ([TEXT, " "], "Phrase 2 is empty"),
        ([TEXT, "a " * 400], "Phrase 2 is .* tokens long"),
        ([f"a {n}" for n in range(lesson.MOST_PHRASES + 1)], f"1 to {lesson.MOST_PHRASES} phrases"),
    ],
)
def test_a_lesson_names_the_phrase_or_the_limit_that_stops_it(shared, phrases, message):
    with pytest.raises(InputError, match=message):
        Session(shared).lesson(phrases)


def test_export_keeps_an_existing_file_and_does_without_a_map(command, tiny_folder, tmp_path):
    (tiny_folder / "phrase_map.safetensors").unlink()
    (out := tmp_path / "lesson.html").write_text("mine")
    ran = command("export", TEXT, "--out", out, "--model", tiny_folder)
    assert ran.status and "--overwrite" in ran.err and out.read_text() == "mine"
    assert (
        command("export", TEXT, "--out", out, "--model", tiny_folder, "--overwrite", "--with-corpus").status
        == 0
    )
    views = lesson_phrases(out.read_text("utf-8"))[0]["views"]
    assert views["network"]["widgets"] and "no usable phrase map" in views["map"]["html"]
