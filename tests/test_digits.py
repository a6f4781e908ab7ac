"""The three bundled models that copy digits."""

from dataclasses import replace

import pytest

import encdec
from encdec import InputError, digits
from encdec.store.records import read_scores, training_rounds


@pytest.fixture(scope="module")
def trio():
    return {architecture: encdec.load(name) for architecture, name in digits.TRIO.items()}


def test_a_digit_is_one_token_however_it_is_spaced_and_all_else_is_refused(trio):
    t = trio["cho"]
    for typed in ("3 7 6 3", "3763", " 37  63\n"):
        result = t.translate(typed)
        assert (result.text, len(result.source_tokens), result.warnings) == ("3 7 6 3", 5, ())
    assert t.score("3763", "3763") == t.score("3 7 6 3", "3 7 6 3")
    with pytest.raises(InputError, match=r"only the digits 0 to 9.*“x -”"):
        t.translate("3x7-6")


def test_the_three_trained_alike_on_every_length_that_is_tested(trio):
    alike = []
    for architecture, t in trio.items():
        (record,) = training_rounds(t.folder)
        assert t.config.architecture == architecture and t.config.trained_length > digits.LONGEST
        alike.append(
            (record["recipe"] | {"model": None}, record["tokens"], replace(t.config, architecture="cho"))
        )
    assert alike[0] == alike[1] == alike[2]


def test_the_stored_shares_are_the_models_own_and_show_the_bottleneck(trio):
    found = {key: digits.share_right(t, [8, 20], 60, seed=5) for key, t in trio.items()}
    assert (
        found["ungated"][0] < 0.3 < 0.9 < found["cho"][0]
        and found["cho"][1] < 0.2 < 0.9 < found["attention"][1]
    )
    for key, t in trio.items():
        stored = read_scores(t.folder, t.fingerprint)[digits.BY_LENGTH]
        assert [stored["right"][stored["lengths"].index(n)] for n in (8, 20)] == pytest.approx(
            found[key], abs=0.1
        )


@pytest.mark.parametrize(
    ("source", "copy", "lost", "added"),
    [
        ("1 2 3 4 5", "1 3 4 5", ("2",), ()),
        ("1 2 3 4 5", "2 3 5", ("1", "4"), ()),
        ("1 2 3 4 5", "1 2 9 3 4 5", (), ("9",)),
        ("1 2 3 4 5", "1 3 2 4 5", (), ("3", "2")),
        ("1 2", "", ("1", "2"), ()),
    ],
)
def test_a_missing_digit_is_named_and_those_after_it_are_right(source, copy, lost, added):
    found = digits.mark(source, copy)
    assert (found.lost, found.added) == (lost, added)


def test_each_wrong_missing_or_extra_digit_is_marked():
    wrong, long = digits.mark("37639", "3 1 6"), digits.mark("3", "3 3")
    assert (wrong.glosses, wrong.added, wrong.lost) == (("", "7", ""), ("1",), ("3", "9"))
    assert (long.added_at, long.lost) == ((1,), ())
