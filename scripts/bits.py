"""Train and bundle the network of four units that reverses up to four bits. It needs no data, and takes seconds.

Run: python -m scripts.bits
"""

import sys
import tempfile
from itertools import product
from pathlib import Path

import encdec
from encdec.corpus import Pair
from encdec.engines.pytorch import checkpoint
from encdec.mapping import Labelled, build_map
from encdec.model.fixed_vocabulary import fixed_vocabulary
from encdec.model.tokenizer import tokenizers
from encdec.publishing.card import write_card
from encdec.store import origins
from encdec.store.records import EXAMPLES, write_record
from encdec.training import loop
from encdec.training.data.mix import Mix, Part
from encdec.training.package import score_set
from encdec.training.recipe import Recipe, read_recipe

from .ship import BUNDLED, bundle
from .tables import ROOT

LONGEST = 4
HELD_OUT = [("1 0 1 1 0", "0 1 1 0 1"), ("0 0 0 1 1", "1 1 0 0 0")]  # longer than any that it trains on
LESSON = (
    f"This network has four units, and writes up to {LONGEST} bits backwards. "
    "Open any step for all of its arithmetic."
)
OPENING = {
    "origin": origins.GIVEN,
    "defaults": {"text": "1 1 0", "other": "1 0 0", "towards": "0 0 1", "minus": "1 0 0", "plus": "0 0 0"},
    "examples": [{"label": "By hand", "lesson": LESSON, "settings": {"text": "1 1 0", "tab": "network"}}],
}


def every_pair() -> list[Pair]:
    """Each string of bits, with its reverse."""
    strings = (bits for length in range(1, LONGEST + 1) for bits in product("01", repeat=length))
    return [(" ".join(bits), " ".join(reversed(bits))) for bits in strings]


def train(recipe: Recipe, run: Path) -> encdec.Translator:
    """Its weights are then rounded to one decimal, so that a worksheet prints them exactly."""
    part = Part("Strings of bits", every_pair(), credit=f"Made by program: all of up to {LONGEST} bits")
    vocabulary = fixed_vocabulary(["▁0", "▁1", "0", "1"])
    mix = Mix([part], HELD_OUT, frozenset(), vocabularies=tokenizers(recipe.model, vocabulary, vocabulary))
    loop.train(mix, recipe, run)
    trained = checkpoint.load(run)
    for weight in trained.model.parameters():
        weight.data.round_(decimals=1)
    checkpoint.save(trained, run, recipe.precision)
    return encdec.load(run)


def mistakes(translator: encdec.Translator) -> list[str]:
    """The inputs that it gets wrong."""
    return [source for source, target in every_pair() if translator.translate(source).text != target]


def main() -> None:
    recipe, _ = read_recipe(ROOT / "recipes" / "bits.toml")
    with tempfile.TemporaryDirectory() as run:
        if wrong := mistakes(train(recipe, Path(run))):
            sys.exit(
                f"It gets {', '.join(wrong)} wrong, so it was not bundled. Try another seed in the recipe."
            )
        bundle(Path(run), folder := BUNDLED.with_name("bits"))
    translator, sources = encdec.load(folder), [source for source, _ in every_pair()]
    write_card(translator, "mit")
    score_set(translator, "Every input", every_pair())
    write_record(folder, EXAMPLES, OPENING)
    build_map(translator, Labelled.of(sources, [f"ends with {source[-1]}" for source in sources]), folder)


if __name__ == "__main__":
    main()
