"""Two files in which line n of one translates line n of the other."""

import pytest

from encdec.base.errors import InputError
from encdec.corpus import read_aligned


@pytest.mark.parametrize(
    ("source", "target", "languages"),
    [
        ("news.fr-en.en", "news.fr-en.fr", ("en", "fr")),
        ("train_eng.txt", "train_fra.txt", ("en", "fr")),
        ("english.txt", "french.txt", ("en", "fr")),
        ("train.src", "train.tgt", None),
    ],
)
def test_aligned_files_stay_aligned(write, source, target, languages):
    corpus = read_aligned(
        write(source, 'tea\n\nmilk\n"a\tb\u2028c\n\n\n'), write(target, "thé\r\n\r\n\r\nd".encode("utf-16"))
    )
    assert corpus.pairs == [("tea", "thé"), ('"a\tb\u2028c', "d")]
    assert (corpus.skipped, corpus.languages) == ({"with an empty side": 1}, languages)


def test_a_stray_carriage_return_does_not_shift_aligned_files(write):
    corpus = read_aligned(write("a.en", "green\rtea\nmilk\n"), write("a.fr", "thé vert\ndu\rlait\n"))
    assert corpus.pairs == [("green tea", "thé vert"), ("milk", "du lait")]


def test_aligned_files_of_different_lengths_are_refused(write):
    with pytest.raises(InputError, match=r"a\.en has 2 lines but a\.fr has 1"):
        read_aligned(write("a.en", "tea\nmilk\n"), write("a.fr", "thé\n"))
