from random import Random

import pytest

from scripts.distil.held_out import key
from scripts.distil.work import write_rows
from scripts.release.scoring import DEV_SET, SETS, unseen_pairs
from scripts.teach import written
from scripts.teach.frames import Frames, find_frames, has_word
from scripts.teach.spelling import Respelling

WORDS = [
    ["a dog", "dogs", "le chien", "chiens", "m"],
    ["an owl", "owls", "le hibou", "hiboux", "m"],
    ["a bee", "bees", "l'abeille", "abeilles", "f"],
    ["an ant", "ants", "la fourmi", "fourmis", "f"],
    ["flour", "", "la farine", "", "f"],
]


@pytest.fixture
def nouns(tmp_path):
    write_rows(tmp_path / "words/things.tsv", WORDS)
    return {noun.english: noun for noun in written.nouns(tmp_path)}


def frames_of(nouns, *pairs):
    taught, held_out = find_frames(pairs, list(nouns.values()))
    return Frames(taught + held_out)


def test_a_noun_takes_the_place_of_one_that_agrees_alike_with_its_own_article_and_capital(nouns):
    frames = frames_of(nouns, ("A dog is here.", "Un chien est ici."), ("Dogs bark.", "Les chiens aboient."))
    assert frames.around(nouns["owl"], Random(0)) == ("An owl is here.", "Un hibou est ici.")
    assert frames.around(nouns["owls"], Random(0)) == ("Owls bark.", "Les hiboux aboient.")
    assert not any(frames.takes(nouns[other]) for other in ("bee", "ant", "ants", "flour"))


def test_a_word_that_is_not_that_noun_on_both_sides_makes_no_frame(nouns):
    pairs = [
        ("They dog me.", "Un chien me suit."),
        ("A dog barks.", "Un cabot aboie."),
        ("A hotdog", "Un chien"),
    ]
    assert not frames_of(nouns, *pairs).takes(nouns["owl"])


def test_each_noun_is_used_as_often_as_it_is_wanted(nouns):
    frames = frames_of(nouns, ("The dog sees my ant.", "Le chien voit ma fourmi."))
    made = frames.using_all([nouns["owl"]] * 3 + [nouns["ant"]] * 2, Random(0))
    assert made == [("The owl sees my ant.", "Le hibou voit ma fourmi.")] * 3


def test_a_noun_is_looked_up_with_its_gender_and_elision(nouns):
    assert nouns["bee"].alone() == [("bee", "abeille"), ("the bee", "l'abeille"), ("a bee", "une abeille")]
    assert nouns["flour"].alone() == [("flour", "farine"), ("the flour", "la farine")]
    assert has_word("C'est l'abeille.", "abeille") and not has_word("Des abeilles.", "abeille")


def test_a_respelling_takes_whole_words_and_the_longest_rule():
    chat = Respelling({"you": ["u"], "thank you": ["ty"], "are": ["r"]})
    assert chat.anywhere("Thank you, you are young.", 1, Random(0)) == "Ty, u r young."
    assert {typed for typed, _ in chat.of_each_rule([("Are you?", "?")], 1, Random(0))} == {
        "R you?",
        "Are u?",
    }


def test_the_written_data_is_whole_and_well_formed():
    nouns = written.nouns()
    assert len({noun.english for noun in nouns if not noun.plural}) >= 4000
    assert all(noun.english and noun.french and noun.gender in ("m", "f") for noun in nouns)
    assert len({key(source) for source, _ in written.pairs("phrases/*.tsv")}) >= 3000
    assert all(source and target for source, target in written.phrases_and_sentences())
    assert all(
        all(variants) for name in ("chat", "misspellings") for variants in written.spellings(name).values()
    )


def test_a_taught_sentence_is_left_out_of_a_score(tmp_path):
    taught, new = (
        written.pairs("phrases/wishes.tsv")[0],
        ("The ninth crate was blue.", "La neuvième caisse était bleue."),
    )
    write_rows(tmp_path / SETS[DEV_SET], [(taught[0].lower(), taught[1]), new])
    assert unseen_pairs(tmp_path, DEV_SET) == [new]
