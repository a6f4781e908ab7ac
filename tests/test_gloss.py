"""The word list: how it is learned and stored, and what is read back from it."""

import gzip

import pytest

import encdec
from encdec import InputError
from encdec.base.words import split_words
from encdec.gloss import gloss
from encdec.store.word_list import FILE, WordList
from encdec.training import glossary
from encdec.training.data.alignment import align

from . import toy


def test_each_word_has_its_english_and_a_dropped_one_is_lost(shipped):
    found = gloss(shipped, "I have a red car.", "J'ai une voiture.")
    assert (found.words, found.glosses) == (("J'", "ai", "une", "voiture"), ("I", "have", "a", "car"))
    assert (found.lost, found.added) == (("red",), ()) and "word list" in repr(found)


@pytest.mark.parametrize(
    ("source", "french", "lost", "added"),
    [
        ("I have a red car.", "J'ai une voiture rouge.", (), ()),
        ("I have a car.", "J'ai une voiture rouge.", (), ("rouge",)),
        ("My brother reads.", "Ma sœur lit.", ("brother",), ("sœur",)),
        ("The dog sees the cat.", "Le chien voit le chien.", ("cat",), ("chien",)),
        ("Zorblat has 417 horses.", "Zorblat a 417 chevaux.", (), ()),
        ("He has 417 horses.", "Il a 471 chevaux.", ("417",), ("471",)),
        ("Does he eat potatoes?", "Mange-t-il des pommes de terre ?", (), ()),
        ("THE HOUSE", "la maison", (), ()),
        ("the house", "", ("house",), ()),
    ],
)
def test_marks(shipped, source, french, lost, added):
    found = gloss(shipped, source, french)
    assert (found.lost, found.added) == (lost, added)


def test_a_word_is_repeated_only_if_it_has_a_source(shipped):
    twice = "Le chien voit le chien."
    assert len(gloss(shipped, "The dog sees.", twice).repeated_at) == 1
    unsourced = gloss(shipped, "The cat sees.", twice)
    assert (unsourced.added, unsourced.repeated_at) == (("chien", "chien"), ())


def test_a_wrong_word_is_glossed_as_itself_and_not_as_the_source(shipped):
    assert gloss(shipped, "My brother reads.", "Ma sœur lit.").glosses[1] == "sister"
    unsourced = gloss(shipped, None, "une voiture rouge")
    assert unsourced.glosses == ("a", "car", "red") and not unsourced.added


def test_words_are_cut_at_elisions_and_pronouns_but_not_in_a_compound():
    assert split_words("Qu'a-t-elle dit à sa grand-mère ?") == [
        "Qu'",
        "a",
        "elle",
        "dit",
        "à",
        "sa",
        "grand-mère",
    ]


def test_a_model_without_a_list_shows_nothing_and_a_damaged_list_is_named(tiny, tiny_folder):
    found = gloss(tiny, "Tom sees Mary.", "Tom voit.")
    assert (found.glosses, found.lost) == (("", ""), ()) and "no word list" in repr(found)
    for content in (b"not gzip", gzip.compress(b"# another format")):
        (tiny_folder / FILE).write_bytes(content)
        with pytest.raises(InputError, match=f"{FILE} is damaged"):
            gloss(encdec.load(tiny_folder), "Tom", "Tom")
    with pytest.raises(InputError, match="must be text"):
        gloss(tiny, "Tom", None)


def test_training_makes_a_list_that_leaves_out_what_it_met_once(tmp_path):
    secret = ("Tom sees Xanthippe 5551234.", "Tom voit Xanthippe 5551234.")
    options = {"preset": "tiny", "max_steps": 1, "with_map": False, "report": lambda news: None}
    own = encdec.train([*toy.pairs(), secret], tmp_path / "own", dev=toy.pairs()[:2], **options)
    found = gloss(own, "My sister sees the cat.", "Ma sœur voit.")
    assert found.glosses[1:] == ("sister", "sees") and "cat" in found.lost
    listed = (own.folder / FILE).read_bytes()
    assert not any(word in gzip.decompress(listed).lower() for word in (b"xanthippe", b"5551234"))
    few = [("A bird sings.", "Un oiseau chante.")] * 2
    tuned = encdec.train(
        few, tmp_path / "tuned", dev=[("Oh no.", "Oh non.")], start_from=own.folder, **options
    )
    assert (tuned.folder / FILE).read_bytes() == listed


def test_the_list_is_cut_to_its_size(shipped, monkeypatch):
    assert (shipped.folder / FILE).stat().st_size <= 1_000_000
    whole = glossary.learn_word_list(toy.pairs())
    monkeypatch.setattr(glossary, "MOST_BYTES", len(whole) - 40)
    assert len(cut := glossary.learn_word_list(toy.pairs())) <= len(whole) - 40
    assert "cat" in WordList(cut).find("t", "chat").partners
    assert glossary.learn_word_list([("…", "?")]) == b""


def test_the_aligner_follows_words_that_change_places():
    nouns, colours = ["car", "hat", "dog", "pen"], ["red", "blue", "green"]
    pairs = [(("a", c, n), ("UN", f"{n}e", f"{c}e")) for n in nouns for c in colours]
    pairs += [(("a", n), ("UN", f"{n}e")) for n in nouns]
    assert all(sorted(links) == [(0, 0), (1, 2), (2, 1)] for links in align(*zip(*pairs, strict=True))[:12])


def test_a_short_word_is_not_lost_to_its_own_plural(shipped):
    found = gloss(shipped, "The owl sleeps.", "Les hiboux dorment.")
    assert found.glosses[1] == "owls" and not found.lost
