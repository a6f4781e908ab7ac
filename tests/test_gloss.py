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


@pytest.mark.parametrize(
    ("source", "french"),
    [
        ("I am twenty years old.", "J'ai vingt ans."),
        ("Break a leg!", "Bonne chance !"),
        ("She vanished into thin air.", "Elle s'est volatilisée."),
        ("The man next door has a cat.", "L'homme d'à côté a un chat."),
        ("It costs 2,500 euros.", "Ça coûte 2 500 euros."),
        ("There are 10,000 people.", "Il y a 10\u202f000 personnes."),
        ("It weighs 1,250.5 kilos.", "Ça pèse 1250,5 kilos."),
        ("A coffee costs €3.", "Un café coûte 3 euros."),
        ("I don't know.", "Je l'ignore."),
        ("I can't wait to see you!", "J'ai hâte de te voir !"),
        ("I cannot come.", "Je ne peux venir."),
        ("No, I don't.", "Non."),
        ("No vacancy.", "Complet."),
        ("pls help me", "Aide-moi, s'il te plaît."),
        ("Daisy likes jazz.", "Daisy aime le jazz."),
    ],
)
def test_a_right_translation_has_no_mark_however_free(shipped, source, french):
    found = gloss(shipped, source, french)
    assert (found.lost, found.added) == ((), ())


@pytest.mark.parametrize(
    ("source", "french", "lost"),
    [
        ("I do not like tea.", "J'aime le thé.", "not"),
        ("I don't like tea.", "Je n'aime le thé.", "don't"),
        ("i dont like tea", "J'aime le thé.", "dont"),
        ("He never eats fish.", "Il mange du poisson.", "never"),
        ("I have no money.", "J'ai de l'argent.", "no"),
        ("I don't know why she didn't come.", "Je ne sais pas pourquoi elle est venue.", "didn't"),
        ("It has 2,500,000 inhabitants.", "Elle a 2 500 habitants.", "2,500,000"),
        ("It weighs 3.75 kilos.", "Ça pèse 375 kilos.", "3.75"),
        ("I am at the train station.", "Je suis à la.", "station"),
    ],
)
def test_a_dropped_negation_number_or_compound_is_lost(shipped, source, french, lost):
    assert lost in gloss(shipped, source, french).lost


def test_a_word_left_in_english_is_marked(shipped):
    found = gloss(shipped, "The hedgehog sleeps.", "Le hedgehog dort.")
    assert [found.mark(j) for j in range(3)] == ["", "untranslated", ""] and found.added == ("hedgehog",)


@pytest.mark.parametrize(
    ("source", "french", "words", "meaning"),
    [
        ("She is ten years old.", "Elle a dix ans.", "ans", "years old"),
        ("Where is the train station?", "Où est la gare ?", "gare", "train station"),
        ("I like ice cream.", "J'aime la glace.", "glace", "ice cream"),
        ("I am fixing it.", "Je suis en train de le réparer.", "en train de", "in the middle of"),
        ("It is cold.", "Il fait froid.", "fait", "is"),
        ("Tea, please.", "Du thé, s'il vous plaît.", "s' il vous plaît", "please"),
        (None, "une pomme de terre", "pomme de terre", "potato"),
    ],
)
def test_an_expression_has_one_gloss(shipped, source, french, words, meaning):
    found = gloss(shipped, source, french)
    assert [
        word for word, said in zip(found.words, found.glosses, strict=True) if said == meaning
    ] == words.split()


def test_an_own_list_learns_expressions_from_its_pairs_and_quotes_none_that_it_met_once(tiny_folder):
    names = ["Tom", "Mary", "Paul", "Anna", "Marc", "Lucy"]
    verbs = {"sees": "voit", "eats": "mange", "buys": "achète", "wants": "veut", "sells": "vend"}
    things = {
        "bread": "pain",
        "milk": "lait",
        "tea": "thé",
        "rice": "riz",
        "ice cream": "glace",
        "ice": "glace",
    }
    pairs = [(f"{n} {v} {e}", f"{n} {verbs[v]} {things[e]}") for n in names for v in verbs for e in things]
    filler = [
        (f"e{i}x e{i // 2}y", f"f{i}x f{i // 2}y") for i in range(20000)
    ]  # or every word is a frequent one
    content = glossary.learn_word_list([*pairs, *filler, ("Tom sees rice milk", "Tom voit thé")])
    (tiny_folder / FILE).write_bytes(content)
    found = gloss(encdec.load(tiny_folder), "Mary buys ice cream", "Mary achète glace")
    assert (found.glosses[-1], found.lost) == ("ice cream", ())
    assert b"rice+milk" not in gzip.decompress(content)


def test_a_list_of_the_first_format_still_opens(tiny_folder):
    lines = ["s car\t3\t\t", "s red\t2\t\t", "t rouge\t2\t\tred 9", "t voiture\t4\t\tcar 9 drive 3"]
    (tiny_folder / FILE).write_bytes(
        gzip.compress("\n".join(["# encdec word list, format 1", *lines]).encode())
    )
    found = gloss(encdec.load(tiny_folder), "red car", "voiture")
    assert (found.glosses, found.lost) == (("car",), ("red",))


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


@pytest.mark.training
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
    assert (shipped.folder / FILE).stat().st_size <= 1_500_000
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
