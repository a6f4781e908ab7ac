"""Normalising, matching and cutting text, in any script."""

import pytest

from encdec.base.text import fold_capitals, match_key, normalise, searchable, word_spans
from encdec.model.tokenizer import Tokenizer


@pytest.mark.parametrize(
    ("pasted", "plain"),
    [
        ("a gar\u00adden", "a garden"),
        ("\u200echil\u2060dren\u200f", "children"),
        ("the ﬁrst ﬂower", "the first flower"),
        ("don´t, can`t, won’t", "don't, can't, won't"),
        ("e\u00ad\u0301", "é"),
        ("`x²` می\u200cروم", "`x²` می\u200cروم"),
    ],
)
def test_what_only_lays_text_out_is_dropped(pasted, plain):
    assert normalise(pasted) == plain


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Well-known, isn't it?", "well known isnt it"),
        ("KIRMIZI İZ", "kırmızı iz"),
        ("10 - 4", "10-4"),
        ("I have 3.", "i have 3"),
    ],
)
def test_case_spacing_and_punctuation_do_not_change_the_key(a, b):
    assert match_key(a) == match_key(b)


def test_vowel_signs_and_operators_do():
    different = ["लड़का", "लड़की", "กิน", "กัน", "10+10", "10-10", "10*10", "10/10", "10×10", "1010", "10.10"]
    different += ["-1010", "101 0", "(1+2)*3", "1+2*3", "$5", "5%", "5", "?", "!"]
    different += ["12 : 3", "1 : 23", "12 – 3", "12·3", "(a+b)*c", "a+b*c", "x - y", "xy", ".5", "5!"]
    different += ["add 1, 23", "add 12, 3"]
    assert len({*map(match_key, different)}) == len(different)


@pytest.mark.parametrize(
    "words",
    [
        ["กินข้าว", "น้ำ"],
        ["မြန်မာ"],
        ["ខ្មែរ"],
        ["می\u200cروم", "خانه"],
        ["लड़की"],
        ["猫", "が"],
        ["isn't", "3.5", "well-known"],
    ],
)
def test_no_word_is_cut_inside(words):
    text = " ❤️ ".join(words) + "!"
    assert [text[start:end] for start, end in word_spans(text)] == words


def test_turkish_capitals_fold_by_the_language():
    assert fold_capitals("KIRMIZI İZ", "tr") == "kırmızı iz"
    assert fold_capitals("IN İZMİR", "en") == "in izmir"
    assert searchable("KIRMIZI") == searchable("kırmızı")
    assert Tokenizer.train(["kırmızı iz"], 50, True, "tr-TR").unknown_characters("KIRMIZI İZ") == []
