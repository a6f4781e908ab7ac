import pytest

from encdec import InputError
from encdec.model.tokenizer import Tokenizer


@pytest.mark.parametrize("mark", ["▅", "▁", "\0", "\ufffd", "\ue000", "⁇", "<unk>", "</s>", "<s>"])
def test_what_sentencepiece_reserves_costs_a_corpus_none_of_its_words(mark):
    tokenizer = Tokenizer.train([f"green {mark} tea", f"{mark}milk"], 40)
    assert tokenizer.decode(tokenizer.encode("green milk tea")) == "green milk tea"
    assert tokenizer.encode(mark).count(1) == 1  # only the end is end-of-sequence


def test_a_side_with_nothing_else_is_refused():
    with pytest.raises(InputError, match="▅"):
        Tokenizer.train(["▅", "▅ ▅"], 40)
