"""The worksheet, read from its HTML as a student would read the page."""

import re
from dataclasses import replace

import numpy as np
import pytest

from demo.page.session import Session
from demo.page.shared import Shared
from encdec.engines.pytorch.checkpoint import Checkpoint
from encdec.engines.pytorch.network import untrained

from .test_article import tree, words

# What each printed sign tells a student to do.
ARROWS = {
    "σ": lambda x: 1 / (1 + np.exp(-x)),
    "tanh": np.tanh,
    "max": lambda x: x.reshape(-1, 2).max(axis=1, keepdims=True),
    "− largest": lambda x: x - x.max(),
    "exp": np.exp,
    "÷ total": lambda x: x / x.sum(),
}
SIGNS = {"+": np.add, "−": np.subtract, "⊙": np.multiply, "÷": np.divide, "": np.matmul}


def pages(shared, **link):
    """The page with blanks, and the page of answers."""
    worksheet = Session(shared, link).draw()["widgets"]["network"]["worksheet"]
    return list(tree(str(worksheet["html"])))


def name_of(array):
    return words(array[0]).replace(" ", "")


def printed(array):
    columns = int(array[1].get("style").removeprefix("--columns:"))
    return np.array([float(cell.text.replace("−", "-")) for cell in array[1]]).reshape(-1, columns)


def answers(page):
    """Each result, in order, with its name."""
    return [(name_of(array), printed(array)) for _, array in page.iterfind(".//*[@class='outcome-of']")]


def solve(page):
    """Fill in the blanks from the printed numbers alone, rounding each result to three places."""
    known, results = {}, []
    for line in page.iterfind(".//*[@class='operation']"):
        value, sign = None, ""
        for part in line:
            if part.get("class") == "sign":
                sign = words(part)
            elif part.get("class") == "outcome-of":
                how, array = words(part[0]), part[1]
                assert all(cell.text is None for cell in array[1])
                value = known[name_of(array)] = (value if how == "=" else ARROWS[how](value)).round(3)
                results.append(value)
            else:
                operand = known[name_of(part)] if "found" in part.get("class") else printed(part)
                value = operand if value is None else SIGNS[sign](value, operand)
    return results


def with_units(tiny, units):
    config = replace(tiny.config, hidden_size=units)
    return Shared(Checkpoint(untrained(config), tiny.source_tokenizer, tiny.target_tokenizer).translator())


@pytest.fixture(scope="module")
def home(tiny):
    return Shared(tiny)


def test_the_printed_numbers_are_those_of_the_trace(home):
    trace = home.for_task("bits").translator.trace("1 1 0")
    expected = [
        {"zt": z, "rt": r, "h̃t": draft, "ht": h}
        for z, r, draft, h in zip(
            *(getattr(trace.encoder, key) for key in ("update", "reset", "candidate", "hidden")), strict=True
        )
    ]
    expected.append({"c": trace.context, "h′0": trace.decoder.initial})
    seen = trace.decoder
    for t in range(len(seen.tokens)):
        cell = {"z′t": seen.update[t], "r′t": seen.reset[t], "h̃′t": seen.candidate[t], "h′t": seen.hidden[t]}
        expected.append(cell | {"st": trace.maxout[t], "p": np.exp(trace.log_probs[t])})
    for position, vectors in enumerate(expected):
        found = dict(answers(pages(home, task="bits", text="1 1 0", cell=position)[1]))
        assert [name for name in found if name in vectors] == list(vectors)  # in the equations' order
        for name, vector in vectors.items():
            np.testing.assert_allclose(found[name].ravel(), vector, atol=0.00052)


def test_the_three_kinds_of_step_print_every_weight(home):
    weights = home.for_task("bits").translator.weights()
    given = {
        name_of(array): printed(array)
        for position in (1, 4, 6)
        for array in pages(home, task="bits", text="1 1 0", cell=position)[0].iterfind(".//*[@class='array']")
    }
    for name in weights.keys() - {"source_embedding", "target_embedding"}:
        written = name.replace("_", "").replace("'", "′")
        np.testing.assert_allclose(given[written].ravel(), weights[name].ravel(), atol=1e-5)


@pytest.mark.parametrize("text", ["0", "1 0", "1 1 0", "0 1 0 1", "1 1 1 1"])
def test_a_student_who_rounds_comes_as_near_to_the_answers_as_the_sheet_says(home, text):
    for position in range(len(text) + 4):
        blanks, answered = pages(home, task="bits", text=text, cell=position)
        limit = float(re.search(r"within ([\d.]+) of", words(blanks))[1])
        assert limit < 0.1
        for found, (name, answer) in zip(solve(blanks), answers(answered), strict=True):
            np.testing.assert_allclose(found, answer, rtol=0, atol=limit + 1e-9, err_msg=name)


def test_eight_units_have_a_worksheet_even_with_a_large_vocabulary_and_nine_have_none(tiny):
    link = {"text": "Tom sees Mary.", "beam": 1, "cell": 7}
    assert Session(with_units(tiny, 9), link).draw()["widgets"]["network"]["worksheet"] is None
    session = Session(with_units(tiny, 8), link)
    blanks, answered = pages(session.shared, **link)
    assert "Only the likeliest" in words(blanks)
    trace = session.scene().trace
    likeliest = np.sort(np.exp(trace.log_probs[6 - len(trace.encoder.tokens)]))[::-1][:12]
    np.testing.assert_allclose(answers(answered)[-1][1].ravel(), likeliest, atol=0.0006)
    np.testing.assert_allclose(solve(blanks)[-1].ravel(), likeliest, atol=0.002)


def test_a_closed_cell_costs_nothing_and_one_past_the_end_is_the_last(home):
    def worksheet(cell):
        return Session(home, {"task": "bits", "text": "1", "cell": cell}).draw()["widgets"]["network"][
            "worksheet"
        ]

    assert worksheet(-1) == {"cell": -1, "html": ""}
    assert worksheet(99) == worksheet(4)


def test_the_network_is_introduced_although_its_length_penalty_is_not_one(home):
    drawn = Session(home, {"task": "bits"}).draw()["html"]
    assert "has four units" in drawn and "· penalty" not in drawn


def test_a_bracket_keeps_its_brackets_where_it_is_only_named(home):
    blanks, _ = pages(home, task="bits", text="1", cell=3)
    named = {name_of(array) for array in blanks.iterfind(".//*[@class='operation']/*[@class='array found']")}
    assert {"(1−z′t)", "(U′h′t−1+Cc)"} <= named
