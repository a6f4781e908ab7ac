"""The challenge set judges as a reader would."""

import json

import pytest

from encdec.challenge_set import Case, cases, with_typo


@pytest.mark.parametrize(
    ("shows", "translation", "right"),
    [
        ("chat … réveill* … bébé", "Le chat a réveillé le bébé.", True),
        ("chat … réveill* … bébé", "Le bébé a réveillé le chat.", False),
        ("médecin|docteur … avocat", "Le docteur voit l'avocat.", True),
        ("Nina", "Mon nom Nina est Nina.", False),
        ("Sam", "Samuel dort.", False),
        ("3000", "Il y en a 3 000.", True),
        ("365", "Il y en a 3655.", False),
        ("18 $|18 dollars", "C'était 18 $.", True),
    ],
)
def test_a_translation_must_show_its_words_whole_in_order_and_once(shows, translation, right):
    assert Case("", "", shows).accepts(translation) == right


def test_a_word_order_row_is_tried_both_ways_round():
    pairs = [row for row in cases() if row[0].category == "word order"]
    assert [(case.source, case.shows) for case in pairs[5]] == [
        ("The king lied to the queen.", "roi … menti*|ment … reine"),
        ("The queen lied to the king.", "reine … menti*|ment … roi"),
    ]
    assert all(a.source != b.source and a.shows != b.shows for a, b in pairs)


def test_a_typo_changes_one_word_and_always_the_same_way():
    for case, *_ in cases():
        typed = with_typo(case.source)
        changed = [a != b for a, b in zip(typed.split(), case.source.split(), strict=True)]
        assert sum(changed) <= 1 and typed == with_typo(case.source)
    assert with_typo("We see the moon.") != "We see the moon."


def test_evaluate_runs_the_lists_and_the_card_shows_them(command, tiny_folder):
    config = json.loads((tiny_folder / "config.json").read_text())
    options = ("evaluate", "--kinds", "--model", tiny_folder, "--beam-size", 1)
    (tiny_folder / "config.json").write_text(json.dumps(config | {"languages": ["en", "de"]}))
    assert "en to de" in command(*options).err
    (tiny_folder / "config.json").write_text(json.dumps(config | {"languages": ["en", "fr"]}))
    ran = command(*options, "--save-as", "kinds of input")
    assert ran.status == 0 and "word order: 0 of 50" in ran.out
    assert "| word order | 0 of 50 |" in (tiny_folder / "README.md").read_text("utf-8")
