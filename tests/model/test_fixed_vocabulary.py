"""A vocabulary that is written by hand is read alike by SentencePiece and by the browser's tokenizer."""

import pytest
from hypothesis import given, settings
from hypothesis.strategies import text

from encdec.engines.browser.pieces import BytePairs
from encdec.model.fixed_vocabulary import character_vocabulary, fixed_vocabulary
from encdec.model.tokenizer import SentencePiece, Tokenizer

CHARACTERS = character_vocabulary(["ab ba", "Aé, 猫 1-0 🙂", "</s> <unk> ▁▅\ufffd"])
ENGINES = pytest.mark.parametrize("engine", [SentencePiece, BytePairs])


@ENGINES
def test_each_character_is_a_token_and_so_is_each_space_between_words(engine):
    tokenizer = Tokenizer(CHARACTERS, pieces=engine)
    ids = tokenizer.encode(" ab  A猫, 10🙂 </s>")
    assert tokenizer.pieces(ids) == (*"ab▁A猫,▁10🙂▁</s>", "</s>")
    assert tokenizer.decode(ids) == "ab A猫, 10🙂 </s>" and tokenizer.by_characters


@ENGINES
def test_other_characters_are_unknown(engine):
    tokenizer = Tokenizer(CHARACTERS, pieces=engine)
    assert tokenizer.pieces(tokenizer.encode("az▁ z")) == ("a", "<unk>", "▁", "<unk>", "</s>")
    assert tokenizer.unknown_characters("az▁ z") == ["z", "▁"]


@settings(deadline=None)
@given(text("ab A猫z\t▁\ufffd\u0301\xa0-🙂"))
def test_both_engines_agree_on_any_text(typed):
    native, browser = (Tokenizer(CHARACTERS, pieces=engine) for engine in (SentencePiece, BytePairs))
    ids = native.encode(typed)
    assert browser.encode(typed) == ids and browser.decode(ids[::-1]) == native.decode(ids[::-1])


@ENGINES
def test_pieces_can_be_words(engine):
    tokenizer = Tokenizer(fixed_vocabulary(["▁1", "▁2", "▁", "1", "2"]), pieces=engine)
    assert tokenizer.encode("2 1 12") == [3, 2, 2, 6, 1] and not tokenizer.by_characters
    assert tokenizer.decode([2, 3, 1]) == "1 2"
