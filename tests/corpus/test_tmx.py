"""Translation memories, as translators' tools write them."""

import pytest

from encdec.corpus import ReadOptions, read_pairs


@pytest.fixture
def read(tmp_path):
    def read(units, source="en", encoding="utf-8", **options):
        body = "".join(
            f"<tu {attributes}>"
            + "".join(f'<tuv xml:lang="{code}"><seg>{text}</seg></tuv>' for code, text in sides)
            + "</tu>"
            for attributes, *sides in units
        )
        head = f'<?xml version="1.0" encoding="{encoding}"?>\n<tmx><header srclang="{source}"/>'
        (tmp_path / "a.tmx").write_bytes(f"{head}<body>{body}</body></tmx>".encode(encoding))
        return read_pairs(tmp_path / "a.tmx", ReadOptions(**options))

    return read


@pytest.mark.parametrize("columns", [None, "en,fr", "en-GB,fr-FR"])
def test_regions_are_one_language(read, columns):
    units = [
        ("", ("fr-FR", "thé"), ("en-GB", "tea")),
        ("", ("en-US", "milk"), ("fr_CA", "lait")),
        ("", ("en-US", "salt"), ("fr-FR", "sel")),
        ("", ("en-US", "car"), ("fr-FR", "voiture"), ("fr-CA", "char")),
    ]
    corpus = read(units, "en-US", columns=columns)
    assert corpus.pairs == [
        ("tea", "thé"),
        ("milk", "lait"),
        ("salt", "sel"),
        ("car", "voiture"),
        ("car", "char"),
    ]
    assert corpus.languages == ("en", "fr")


def test_two_regions_in_one_unit_are_two_sides(read):
    assert read([("", ("en-US", "truck"), ("en-GB", "lorry"))], "en-GB").pairs == [("lorry", "truck")]


@pytest.mark.parametrize("header", ["*all*", "en"])
def test_a_units_own_source_language_counts(read, header):
    assert read([('srclang="fr"', ("en", "tea"), ("fr", "thé"))], header).pairs == [("thé", "tea")]


def test_a_code_is_not_taken_for_one_that_it_begins_with(read):
    assert read([("", ("fi", "kissa"), ("fil", "pusa"))], "fil").languages == ("fil", "fi")


@pytest.mark.parametrize(
    ("between", "joined"),
    [
        ("<ph>&lt;br/&gt;</ph>", "thé vert"),
        ('<ph type="lb"/>', "thé vert"),
        ("<br/>", "thé vert"),
        ("<ph>&lt;/p&gt;&lt;p&gt;</ph>", "thé vert"),
        ("\uffff", "thé vert"),
        ("&#x1E;", "thé vert"),
        ("&#11;", "thé vert"),
        ("\x1f", "thé vert"),
        ("&#45;", "thé-vert"),
        ("<bpt>&lt;b&gt;</bpt>", "thévert"),
    ],
)
def test_breaks_and_control_characters_part_words_and_formatting_does_not(read, between, joined):
    assert read([("", ("en", "green tea"), ("fr", f"thé{between}vert"))]).pairs == [("green tea", joined)]


def test_every_translation_of_a_unit_is_a_pair(read):
    units = [("", ("en", "a bike"), ("fr", "un vélo"), ("fr", "une bicyclette"))]
    assert read(units).pairs == [("a bike", "un vélo"), ("a bike", "une bicyclette")]


@pytest.mark.parametrize(
    ("encoding", "text"), [("ISO-8859-2", "żółw"), ("Shift_JIS", "亀"), ("UTF-16", "żółw")]
)
def test_the_declared_encoding_is_used(read, encoding, text):
    assert read([("", ("en", "a turtle"), ("pl", text))], encoding=encoding).pairs == [("a turtle", text)]


def test_latin_1_is_read_as_the_windows_1252_that_tools_mean(read):
    assert read([("", ("en", "a heart"), ("fr", "un c\x9cur"))], encoding="ISO-8859-1").pairs == [
        ("a heart", "un cœur")
    ]
