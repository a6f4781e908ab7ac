"""Generated pairs are right in both languages."""

import gzip
import re
from collections import Counter
from itertools import islice
from random import Random

import pytest

from encdec.kinds import cases
from encdec.training.data.augment import Augmenter
from encdec.training.data.french import join_english, join_french
from encdec.training.data.grammar import Grammar
from encdec.training.data.ingredients import read_mix
from encdec.training.data.lexicon import Entry, fill_gaps, usual_senses
from encdec.training.data.substitution import Substitution
from encdec.training.recipe import Augmentation, preset

NOUNS = [
    Entry(("dog", "dogs"), ("chien", "chiens"), "n", "m", 1),
    Entry(("bird", "birds"), ("oiseau", "oiseaux"), "n", "m", 1),
    Entry(("car",), ("voiture",), "n", "f", 1),
    Entry(("orange",), ("orange",), "n", "f", 1),
]


def made(pairs, count=200):
    return set(islice(pairs, count))


def swapper(*pairs):
    return Substitution(pairs, Grammar(NOUNS, Random(0)))


@pytest.mark.parametrize(
    ("words", "joined"),
    [
        ("de le ami à le chat de les rois", "de l'ami au chat des rois"),
        ("Ce homme et ma école", "Cet homme et mon école"),
        ("est-ce que Anna voit le héros", "est-ce qu'Anna voit le héros"),
        ("le vieux arbre que je ai", "le vieil arbre que j'ai"),
    ],
)
def test_french_is_elided_and_contracted(words, joined):
    assert join_french(words) == joined


def test_a_becomes_an_by_sound():
    assert join_english("A egg, an dog, a hour, a unit") == "An egg, a dog, an hour, a unit"


def test_a_noun_gives_way_to_one_of_its_gender_with_its_article_respelt():
    swap = swapper(
        ("He spoke of a dog.", "Il a parlé du chien."), ("My orange fell.", "Mon orange est tombée.")
    )
    assert made(swap.replaced("noun")) == {
        ("He spoke of a dog.", "Il a parlé du chien."),
        ("He spoke of a bird.", "Il a parlé de l'oiseau."),
        ("My orange fell.", "Mon orange est tombée."),
        ("My car fell.", "Ma voiture est tombée."),
    }


def test_an_exchange_gives_both_orders():
    swap = swapper(("The dog spoke to the bird.", "Le chien parla à l'oiseau."))
    assert ("The bird spoke to the dog.", "L'oiseau parla au chien.") in made(swap.exchanged())


def test_a_name_changes_gender_only_where_nothing_agrees_with_it():
    def names(*pair):
        return {source.split()[0] for source, _ in made(swapper(pair).replaced("name"))}

    women = {word.english[0] for word in Grammar([], Random(0)).rules["woman_name"]}
    assert names("Tom sings.", "Tom chante.") & women
    assert not names("Tom left.", "Tom est parti.") & women


def test_the_grammar_carries_numbers_over_and_leaves_nothing_unjoined():
    for english, french in made(Grammar(NOUNS, Random(0)).sentences(), 3000):
        assert not re.search(r"[{}|]|\b(?:de|à) les? |(?<!-)\b(?:le|la|de|que|ne|je|ce) [aeiouéè]", french), (
            french
        )
        if "pm" not in english:
            assert re.findall(r"\d+", english) == re.findall(r"\d+", french)


def test_the_grammar_makes_no_frame_of_the_word_order_list():
    sentences = "\n".join(english for english, _ in made(Grammar(NOUNS, Random(0)).sentences(), 20_000))
    for first, second in (row for row in cases() if len(row) == 2):
        words = zip(first.source.split(), second.source.split(), strict=True)
        frame = " ".join(re.escape(a) if a == b else r"\S+" for a, b in words)
        assert not re.search(f"^{frame}$", sentences, re.MULTILINE), first.source


def test_the_corpus_chooses_the_sense_not_the_dictionarys_order():
    rows = [("cat", "capon", "n", "m"), ("cat", "chat", "n", "m"), ("yak", "yack", "n", "m")]
    rows += [("bolt", "boulon", "n", "m"), ("bolt", "éclair", "n", "m")]
    pairs = [("a cat", "un chat"), ("two cats", "deux chats")]
    entries = usual_senses(rows, pairs, Counter(cat=5, yak=5, bolt=5), Counter())
    assert [entry.french for entry in entries] == [("chat", "chats"), ("yack",)]


def test_filling_gaps_stops_at_enough_and_skips_jargon():
    pairs = [("the yak", "le yack")] * 5 + [("the cat", "le chat"), ("the yak subsidy", "l'aide au yack")]
    everyday, known = Counter(the=9, yak=2, cat=9), Counter(the=9, cat=9)
    assert fill_gaps(pairs, everyday, known, 2, Random(0)) == [("the yak", "le yack")] * 2


def test_a_typo_touches_one_word_of_the_source_and_no_name():
    vary = Augmenter(Augmentation(typos=1), Random(0))
    varied = {vary(("Nadia is hungry.", "Nadia a faim.")) for _ in range(300)}
    assert {target for _, target in varied} == {"Nadia a faim."}
    assert all(source.startswith("Nadia is ") for source, _ in varied)
    assert {f"Nadia is {word}." for word in ("hungy", "hunggry", "hugnry", "hungty")} <= {
        s for s, _ in varied
    }


def test_a_recipe_generates_parts_and_keeps_the_lists_by_kind_out(tmp_path):
    (tmp_path / "pairs.tsv").write_text(
        "I see the dog.\tJe vois le chien.\nClose your books!\tFermez vos livres !\nGo. Run.\tVa. Cours.\n"
    )
    (tmp_path / "dev.tsv").write_text("Hello.\tBonjour.\n")
    (tmp_path / "words.gz").write_bytes(gzip.compress(b"dog\tchien\tn\tm\t\nyak\tbuffle\tn\tm\t\n"))
    (tmp_path / "english.gz").write_bytes(gzip.compress(b"A dog and a yak.\nThe yak.\n"))
    table = {
        "dev": "dev.tsv",
        "hold_out_kinds": True,
        "words": {"dictionary": "words.gz", "everyday": "english.gz", "frames": ["pairs.tsv"], "senses": []},
        "parts": [
            {"name": "Real", "file": "pairs.tsv", "sentences": True},
            {"name": "Nouns", "generate": "nouns", "count": 50},
        ],
    }
    real, nouns = read_mix(preset("tiny"), table, tmp_path, tmp_path, lambda message: None).parts
    assert [source for source, _ in real.pairs] == ["I see the dog.", "Go.", "Run."]
    assert ("I see the yak.", "Je vois le buffle.") in nouns.pairs
