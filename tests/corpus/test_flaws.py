"""Text that is read as it stands, and what the summary says of it."""

import pytest

from encdec import InputError
from encdec.corpus import read_pairs


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "a.tsv").write_bytes(text.encode() if isinstance(text, str) else text)
        return read_pairs(tmp_path / "a.tsv")

    return read


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("I don&apos;t.\tPas moi.\n", "HTML escapes such as &apos;"),
        ("It rains .\tIl pleut .\n", "tokenised"),
        ("A coffee.\tUn cafÃ©.\n", "another encoding"),
    ],
)
def test_processed_text_gets_a_warning(read, text, warning):
    assert warning in read(text).summary()


def test_clean_text_gets_none(read):
    assert read("Salt & pepper; why?\tSel et poivre ; pourquoi ?\nIt rains.\tIl pleut.\n").notes == ()


@pytest.mark.parametrize("rows", [20, 40_000])
@pytest.mark.parametrize("last", ["12×3", "1\ufffd3"])
def test_one_character_outside_ascii_is_utf_8_wherever_it_stands(read, rows, last):
    corpus = read("source\ttarget\n" + "10+10\t20\n" * rows + f"{last}\t36\n")
    assert corpus.pairs[-1] == (last, "36") and "read as" not in corpus.summary()


def test_a_header_may_name_a_language_that_no_list_holds(read):
    assert read("English\tFarefare\nIt rains.\tSaa niiri.\nCome.\tWa'am.\n").pairs[0][0] == "It rains."


def test_utf_8_with_a_stray_byte_is_refused(read):
    with pytest.raises(InputError, match="--encoding"):
        read("It is summer.\tC'est l'été déjà.\n".encode() * 9 + b"Tea.\tDu th\xe9.\n")


def test_above_a_word_list_such_a_header_is_a_question(read):
    with pytest.raises(InputError, match="--header or --no-header"):
        read("English\tDagbani\nwater\tkom\ngood morning\tdasiba\n")
