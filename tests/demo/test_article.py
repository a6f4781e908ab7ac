"""The article: its equations against the network, its text against each kind of model, and its records."""

import html
import json
import re
from functools import cache
from xml.etree import ElementTree

import numpy as np
import pytest

import encdec
from demo.page import frame
from demo.page.article import equations, mathml, text, working
from demo.page.messages import Message
from demo.page.session import Session
from demo.page.shared import Shared
from demo.page.tabs import TABS
from encdec.playground import Playground
from encdec.store import records
from tests.conftest import FORMAT_1

MODELS = [FORMAT_1, "digits", "digits-ungated", "digits-attention", "bits"]
every_model = pytest.mark.parametrize("model", MODELS, ids=["own", *MODELS[1:]])
CHALLENGES = {
    "beam_size": 5,
    "kinds": [{"kind": "word order", "right": 31, "total": 50, "misses": [["A, B", "B, A"]]}],
}


@cache
def shared_of(model):
    return Shared(encdec.load(model))


def article(shared, steps=None, **settings):
    return str(Message(shared, {"settings": settings, "steps": steps}).draw_article()["html"])


def tree(written):
    return ElementTree.fromstring(f"<article>{written.replace('<wbr>', '')}</article>")


def words(element):
    return " ".join("".join(element.itertext()).split())


def numbers(page, section, name):
    """Those under the equation of this name."""
    lines = page.findall(f".//*[@id='ed-{section}']//*[@class='equation']")
    (line,) = (line for line in lines if words(line[0]) == name)
    return [float(words(n).replace("−", "-").strip(">%")) for n in line.iterfind(".//*[@class='worked']")]


@every_model
def test_the_notation_works_out_to_what_the_network_computed(model):
    t = shared_of(model).translator
    trace, gated = t.trace(shared_of(model).examples.defaults["text"]), t.config.gated
    encoder = equations.ENCODER if gated else [equations.UNGATED_ENCODER]
    decoder = [*(equations.DECODER if gated else [equations.UNGATED_DECODER]), equations.GATHERED]
    if t.config.looks_back:
        decoder = [equation.attending() for equation in decoder]
    steps = [([equations.CONTEXT, equations.START], working.context_vectors(trace))]
    steps += [(encoder, working.encoder_vectors(trace, i, gated)) for i in range(len(trace.encoder.tokens))]
    steps += [(decoder, working.decoder_vectors(trace, i, gated)) for i in range(len(trace.decoder.tokens))]
    for lines, vectors in steps:
        for equation in lines:
            found = working.value(working.parse(equation.right), t.network, vectors)
            if equation.left == "s'_t":
                np.testing.assert_allclose(found.reshape(-1, 2).max(axis=1), vectors["s_t"], atol=1e-3)
            else:
                np.testing.assert_allclose(found, vectors[equation.left], atol=1e-3)


@pytest.mark.parametrize("step", [0, 1, 3])
def test_a_reader_can_check_the_printed_numbers_and_they_are_those_of_the_chosen_step(tiny, step):
    source = "The dog follows my sister."
    page, trace = tree(article(Shared(tiny), {"read": step, "write": step}, text=source)), tiny.trace(source)
    unit = int(re.search(r"those of unit (\d+)", words(page))[1])
    for section, seen in (("gates", trace.encoder), ("decoder", trace.decoder)):
        z, *terms = numbers(page, section, "Update gate")
        assert z == pytest.approx(1 / (1 + np.exp(-sum(terms))), abs=0.011)
        assert z == pytest.approx(seen.update[step, unit], abs=0.0051)
        new, kept, old, same, draft = numbers(page, section, "New state")
        assert kept == same == z and new == pytest.approx(z * old + (1 - z) * draft, abs=0.021)
    larger, *pair = numbers(page, "output", "Maxout")
    assert larger == pytest.approx(max(pair), abs=0.011)
    assert numbers(page, "objective", "One pair") == [
        pytest.approx(tiny.score(source, trace.target), abs=0.006)
    ]


@every_model
def test_every_equation_is_there_and_has_numbers_only_if_the_model_computes_it(model):
    shared = shared_of(model)
    page, config = tree(article(shared)), shared.translator.config
    names = {words(line[0]) for line in page.iterfind(".//*[@class='equation']")}
    single = [one for one in vars(equations).values() if isinstance(one, equations.Equation)]
    assert names == {one.name for one in (*single, *equations.ENCODER, *equations.DECODER)}
    assert bool(numbers(page, "gates", "Draft")) == bool(numbers(page, "decoder", "Draft")) == config.gated
    assert bool(numbers(page, "encoder", "Encoder without gates")) != config.gated
    assert bool(numbers(page, "fails", "This step’s context")) == config.looks_back
    said = words(page)
    assert ("never sees your words" in said) != config.looks_back
    assert ("differs from the paper’s" in said) == (config.architecture != "cho")
    assert ("copies digits" in said) == config.copies_digits
    assert f"It has {config.hidden_size} numbers" in said and not re.search(
        r"[$@*]|\{[a-z]+[:}]", said[:-600]
    )


@every_model
def test_each_section_has_one_link_and_it_opens_a_view_that_can_be_drawn(model):
    shared = shared_of(model)
    *sections, _citation = tree(article(shared)).iterfind(".//section")
    for section in sections:
        (link,) = section.iterfind("p[@class='try']/a")
        drawn = Session(shared).change(json.loads(link.get("data-try"))["set"]).draw()
        assert drawn["faults"] == [] and "notice error" not in drawn["html"], words(link)


def test_the_page_opens_with_the_whole_article_and_its_scores_are_the_models_own(shipped):
    shared = Shared(shipped)
    shell = str(frame.shell(shared, TABS, Session(shared).defaults))
    page = tree(re.search(r'id="ed-article">(.*)</article>', shell, re.DOTALL)[1])
    assert 1300 < sum(len(words(p).split()) for p in page.iterfind(".//section/p")) < 1700
    assert numbers(page, "gates", "Update gate") and "van Merriënboer" in words(page)[-700:]
    rows = [[words(cell) for cell in row] for row in page.find(".//tbody")]
    scores = records.read_scores(shipped.folder, shipped.fingerprint)
    assert {row[0]: row[1] for row in rows} == {
        k: f"{s['bleu']:.1f}" for k, s in scores.items() if "bleu" in s
    }
    assert "BLEU by source length (Wide test)" in shell and "a tuned t5-base" in shell


def test_what_the_guide_also_says_is_written_only_there(shipped):
    source = (FORMAT_1.parents[2] / "assets" / "article.md").read_text("utf-8")
    sentences = {
        s for step in Shared(shipped).guide for p in step.words for s in p.split(". ") if len(s) > 30
    }
    assert not [sentence for sentence in sentences if sentence in " ".join(source.split())]
    whole = " ".join(block.text for section in text.sections() for block in section.blocks)
    assert sum(sentence in whole for sentence in sentences) >= 5


@pytest.mark.parametrize(
    "source", ["", "Tom " * 200, "<b>Tom</b> & $x$ {units}"], ids=["none", "long", "markup"]
)
def test_any_input_leaves_the_article_whole(tiny, source):
    page = tree(article(Shared(tiny), {"read": 10**6, "write": "x"}, text=source))
    assert len(page.findall(".//section")) == len(text.sections())
    assert bool(numbers(page, "gates", "Update gate")) == source.startswith("<")
    assert ("Type a phrase" in words(page)) != source.startswith("<")


def test_equations_need_no_font_for_mathematics():
    for equation in (*equations.ENCODER, *equations.DECODER, equations.SOFTMAX, equations.ATTENTION):
        typeset = tree(str(mathml.display(equation.notation)))
        assert words(typeset).replace(" ", "") == re.sub("[ _{}]", "", equation.notation).replace("'", "′")
        assert all(letter.get("mathvariant") == "normal" for letter in typeset.iter("mi"))
        assert all(sign.get("stretchy") == "false" for sign in typeset.iter("mo"))


def test_a_record_that_the_model_lacks_is_left_out(tiny, tiny_folder):
    assert not re.search("teacher|kind of input", article(Shared(tiny)))
    records.add_scores(tiny_folder, tiny.fingerprint, records.CHALLENGE_SET, CHALLENGES)
    shared = Shared(encdec.load(tiny_folder))
    assert all(part in article(shared) for part in ("Word order", "31 of 50", "→ B, A", "model-labelled"))
    assert b"word order,31,50" in Session(shared).download("kinds.csv")
    (tiny_folder / records.EVALUATION).unlink()
    assert "BLEU" not in article(Shared(encdec.load(tiny_folder)))


def test_the_digits_show_their_own_record_by_length(tiny):
    drawn = html.unescape(article(Shared(tiny), task="digits", text="3 1 4"))
    assert "Percentage copied with no mistake" in drawn and "BLEU" not in drawn


def test_an_old_link_to_the_model_tab_opens_its_section_until_the_tool_is_used(tiny):
    session = Session(Shared(tiny), {"tab": "model"})
    assert session.draw()["link"] == "section=model"
    assert session.change({"tab": "gates"}).draw()["link"] == "tab=gates"


@pytest.mark.parametrize("task", ["add", [("1+2", "three"), ("2+2", "four")]])
def test_a_network_from_the_playground_is_not_said_to_read_words(task):
    shared = Shared(Playground(task, hidden_size=4).translator())
    said = words(tree(article(shared, text="1+2", beam=1)))
    assert "string of symbols" in said and "Rare words" not in said
