"""The bundled model's word list, from the real pairs and the written data that it was trained on.

Run: python -m scripts.release.word_list DATA_FOLDER
"""

import gzip
import sys
from pathlib import Path

from encdec.base.negation import negations
from encdec.base.text import match_key
from encdec.base.words import folded, split_words
from encdec.corpus import Pair
from encdec.store.disk import bundled, write_files
from encdec.store.word_list import FILE
from encdec.training.glossary import learn_word_list

from ..teach import written

# Every so-manyth pair of each. Europarl's translations are loose, and would drown the rest.
FILES = {
    "tatoeba.train.tsv.gz": 1,
    "tatoeba-more.tsv.gz": 1,
    "diabla.tsv.gz": 1,
    "storybooks.tsv.gz": 1,
    "europarl-short.tsv.gz": 4,
}
DICTIONARIES = ("gatitos.tsv", "wiktionary.tsv.gz")
# English says these with no word of their own, so no dictionary has them.
GRAMMAR = [("in the middle of", "en train de"), ("it is", "il fait"), ("it's", "il fait")]


def rows(path: Path) -> list[list[str]]:
    content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return [line.split("\t") for line in content.decode().split("\n") if line]


def read_data(data: Path) -> tuple[list[Pair], list[Pair]]:
    """The sentences and the set phrases to learn from. Of the real ones, none is in a dev or test set."""
    held_out = {
        match_key(row[0]) for kind in ("dev", "test") for f in data.glob(f"*.{kind}.tsv") for row in rows(f)
    }

    def real(name: str, every: int = 1) -> list[Pair]:
        return [(row[0], row[1]) for row in rows(data / name)[::every] if match_key(row[0]) not in held_out]

    sentences = [pair for name, every in FILES.items() for pair in real(name, every)]
    set_phrases = [pair for name in DICTIONARIES for pair in real(name)]
    set_phrases += [(noun.english, noun.french) for noun in written.nouns()]
    return sentences, [*written.phrases_and_sentences(), *set_phrases]


def without_their_negation(pairs: list[Pair]) -> list[Pair]:
    """Such as "No vacancy." and "Complet.", which would be marked if they were not entries."""
    known = negations("en", "fr")
    assert known is not None
    found = []
    for pair in pairs:
        english, french = ([folded(word) for word in split_words(side)] for side in pair)
        answers = known.count(french)
        if sum(known.needs_answer(word, answers) for word in english) > answers:
            found.append(pair)
    return found


def spellings() -> dict[str, str]:
    """The standard form of each chat spelling and misspelling."""
    rules = [*written.spellings("misspellings").items(), *written.spellings("chat").items()]
    return {typed: standard for standard, variants in rules for typed in variants}


def remake(data: Path) -> None:
    sentences, set_phrases = read_data(data)
    wholes = [*GRAMMAR, *without_their_negation(set_phrases)]
    content = learn_word_list(sentences, set_phrases, wholes, spellings())
    write_files(bundled("checkpoints") / "en-fr", {FILE: content})


if __name__ == "__main__":
    remake(Path(sys.argv[1]))
