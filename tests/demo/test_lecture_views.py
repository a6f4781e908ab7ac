"""The gloss, the digits, the beam's moves and gradient steps, as the page says them."""

import json
import re
from html import unescape

import pytest

from demo.page.session import LONG_JOB, Session
from demo.page.shared import Shared
from demo.page.tabs import VIEWS
from encdec.candidates import count_samples
from encdec.plot.pieces import number
from encdec.practice import practise

from .test_views import TEXT, counts, rows, said


@pytest.fixture(scope="module")
def shared(shipped):
    return Shared(shipped)


@pytest.fixture(scope="module")
def small(tiny):
    return Shared(tiny)


def glosses(html):
    return [unescape(found) for found in re.findall(r'data-gloss="([^"]*)"', html)]


@pytest.mark.parametrize(
    "tab",
    [
        "candidates",
        "why-not",
        "samples",
        "intervene",
        "compare",
        "concepts",
        "walk",
        "analogy",
        "architectures",
    ],
)
def test_the_gloss_is_wherever_a_translation_is_and_one_setting_hides_it(shared, tab):
    session = Session(shared, {"tab": tab, "change": "silence", "units": "0"})
    drawn = session.draw()
    assert "children" in glosses(drawn["html"]) and "garden" in glosses(drawn["answer"])
    assert "below: rough English, word by word" in said(session, "answer")
    hidden = session.change({"gloss": "off"}).draw()
    assert not glosses(hidden["html"] + hidden["answer"]) and 'data-key="gloss"' in hidden["html"]


def test_each_gloss_stands_under_its_own_word_and_marks_are_shown(shared):
    mine = "Qu'a-t-elle ? J'ai un ☃ chien."
    page = Session(shared, {"tab": "why-not", "text": "I have a red car.", "mine": mine}).draw()["html"]
    assert re.search(r'glossed added" data-gloss="dog"><span class="word"><span[^>]*>chien<', page)
    assert "I have" in glosses(page) and "lost: <b>red, car</b>" in page


def test_an_expression_stands_over_one_gloss_and_english_is_marked_as_such(shared):
    settings = {"tab": "why-not", "text": "A hedgehog, please.", "mine": "Un hedgehog, s'il vous plaît."}
    page = Session(shared, settings).draw()["html"]
    assert "glossed added untranslated" in page
    over = re.findall(r'data-gloss="please">(.*?)(?=data-gloss=|$)', page)
    assert any(unescape(re.sub("<[^>]*>", "", markup)).startswith("s'il vous plaît") for markup in over)


def test_a_model_without_a_word_list_offers_no_gloss(small):
    drawn = Session(small, {"tab": "candidates"}).draw()
    assert "gloss" not in (drawn["answer"] + drawn["html"]).lower()


@pytest.mark.parametrize("view", VIEWS)
def test_every_view_works_on_digits(shared, view):
    drawn = Session(shared, {"tab": view}).change({"task": "digits"}).draw()
    assert drawn["settings"]["tab"] == view and "notice error" not in drawn["html"] + drawn["answer"]
    assert "enfants" not in drawn["html"] and drawn["link"].endswith("task=digits")


def test_each_model_has_its_own_map(shared):
    for task in ("words", "digits"):
        session = Session(shared, {"tab": "map", "task": task})
        cloud = json.loads(shared.files.read(session.draw()["widgets"]["map"]["cloud"]))
        assert cloud["names"] == list(session.shared.model.phrase_map.phrases)


def test_wrong_digits_are_marked_and_letters_get_a_message(shared):
    typed = "3 7 6 3 1 9 4 2 8 0 5 7 2 6 1 4 9 3"
    copy = shared.digits.translator.translate(typed).text
    answer = Session(shared, {"task": "digits", "text": typed}).draw()["answer"]
    assert glosses(answer) == [a for a, b in zip(typed.split(), copy.split(), strict=False) if a != b] != []
    assert "only the digits" in said(Session(shared, {"task": "digits", "text": "Hello"}), "answer")


def test_a_visitors_list_is_set_aside_while_the_other_model_is_shown(small):
    session = Session(small, {"own_list": "mine", "prefix": "40", "beam": 3}).change({"task": "digits"})
    assert [session.settings[key] for key in ("own_list", "prefix", "beam")] == ["", (), 3]
    # Back gives the earlier link, with the private settings as they now are.
    assert Session(small, session.draw()["private"]).settings["own_list"] == "mine"
    assert session.change({"task": "words"}).settings["own_list"] == "mine"


def test_every_move_is_sent_at_once_and_the_download_ends_at_the_open_one(small, tiny):
    tree, session = tiny.search_tree(TEXT, 2), Session(small, {"tab": "tree", "text": TEXT, "beam": 2})
    drawn = session.change({"stage": 4}).draw()
    second = drawn["widgets"]["tree"]["steps"][1]
    for node in [node for node in tree.nodes if node.step == 2][:2]:
        assert (
            f'own">{number(node.token_log_prob)}</span><span class="total">{number(node.log_prob)}' in second
        )
    assert second.count("option kept") == 2 and len(drawn["widgets"]["tree"]["steps"]) == tree.nodes[-1].step
    assert {row["step"] for row in rows(session, "tree.csv")} == {"1", "2"}
    assert drawn["html"].count('data-key="beam"') == 1


def test_greedy_loses_in_its_example_and_its_path_is_marked(shared, shipped):
    link = next(e["settings"] for e in shared.examples.chips if e.get("label") == "Greedy loses")
    greedy, best = (shipped.translate(link["text"], width).hypotheses[0] for width in (1, link["beam"]))
    session = Session(shared, link)
    drawn = session.draw()["widgets"]["tree"]
    assert greedy.log_prob < best.log_prob and greedy.text in drawn["finished"].striptags()
    marked = re.findall(r'<g class="greedy".*?class="total"[^>]*>(.*?)<', drawn["html"])
    assert len(marked) == len(greedy.tokens) and number(greedy.log_prob) in marked


def test_samples_take_a_temperature_and_a_top_k(small, tiny):
    session = Session(small, {"tab": "samples", "text": TEXT, "temperature": 2, "top_k": 3})
    wanted = count_samples(tiny, TEXT, temperature=2, top_k=3)
    assert counts(rows(session, "candidates.csv")) == {sample.text: n for sample, n in wanted}
    assert "1 or more" in said(session.change({"top_k": 0}))


def test_gradient_steps_are_one_visitors_own(tiny):
    shared, link = Shared(tiny), {"tab": "practice", "text": TEXT, "right": "Tom aide Mary.", "rate": 0.2}
    before, session = Session(shared, link).draw(), Session(shared, link | {"taken": 6})
    assert session.effort == LONG_JOB and Session(shared, link).effort < LONG_JOB
    wanted = practise(tiny, TEXT, link["right"], 6, 0.2)
    losses = [float(row["loss"]) for row in rows(session, "losses.csv")]
    assert losses == pytest.approx(wanted.token_losses.ravel(), abs=1e-3) and session.effort < LONG_JOB
    assert f"It now writes{wanted.translations[-1]}" in said(session)
    assert Session(shared, link).draw() == before and session.draw()["answer"] == before["answer"]
    for term in ("teacher forcing", "cross-entropy", "perplexity", "backpropagation", "gru", "objective"):
        assert term in said(session).lower()


@pytest.mark.parametrize(("tab", "key", "most"), [("practice", "right", 40), ("why-not", "mine", 120)])
def test_a_translation_is_measured_in_its_own_languages_tokens(tiny, tab, key, most):
    session = Session(Shared(tiny), {"tab": tab, "text": "Tom sees Mary."})
    piece = "voit "
    each = len(tiny.target_tokenizer.encode(piece)) - 1
    fitting = piece * ((most - 1) // each)
    assert len(tiny.source_tokenizer.encode(fitting)) > most
    assert "notice error" not in session.change({key: fitting}).draw()["html"]
    over = len(tiny.target_tokenizer.encode(fitting + piece))
    assert f"has {over}" in said(session.change({key: fitting + piece}))
