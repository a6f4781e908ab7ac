"""Remake the bundled model's map, survey, concepts and presets, and their tables in the docs.

scripts.ship calls `remake`. Alone: python -m scripts.release.bundle_map
"""

from contextlib import suppress

import numpy as np
from babel import Locale

import encdec
from encdec import InputError, PhraseMap, Translator
from encdec.concepts import Concept, Judge, find_concept, rate_dial, save_concepts, tune_dial
from encdec.mapping import build_map, collection, word_embeddings
from encdec.mapping.presets import Preset, measure_preset, save_presets
from encdec.mapping.projection import UmapSettings

from ..tables import markdown, write_block
from .concept_lists import FUNCTION_WORDS, RECIPES, pairs

LAYOUT = UmapSettings(neighbours=20, min_distance=0.05, crowded=True)


def judge(name: str) -> Judge:
    return Judge(RECIPES[name].shows, FUNCTION_WORDS)


def measure_concepts(translator: Translator) -> list[Concept]:
    concepts = []
    for name in RECIPES:
        without, with_ = zip(*pairs(name, "find"), strict=True)
        concept = find_concept(translator, with_, without, name)
        concept = tune_dial(translator, concept, pairs(name, "tune"), judge(name))
        concepts.append(rate_dial(translator, concept, pairs(name, "rate"), judge(name)))
    return concepts


def measure_presets(translator: Translator, fixed: PhraseMap) -> list[Preset]:
    """The kinds of word and phrase that the paper's figures zoom in on."""
    control = translator.untrained
    trained, blank = (word_embeddings(model, fixed.words)[1] for model in (translator, control))
    words = fixed.words, trained, blank
    phrases = fixed.phrases, fixed.vectors, control.embed(fixed.phrases)
    english = Locale("en")
    places = {*english.territories.values(), *english.languages.values()} - {"world"}

    def family(category: str) -> set[str]:
        return {
            phrase for phrase, other in zip(fixed.phrases, fixed.categories, strict=True) if other == category
        }

    questions = {phrase for phrase in fixed.phrases if phrase.endswith("?")}
    return [
        measure_preset("places", "Fig. 4: place words", "words", places, *words),
        measure_preset("durations", "Fig. 5: durations", "phrases", family("durations"), *phrases),
        measure_preset("countries", "Fig. 5: countries", "phrases", family("countries"), *phrases),
        measure_preset("syntax", "Fig. 5: questions", "phrases", questions, *phrases),
    ]


def write_tables(concepts: list[Concept], presets: list[Preset]) -> None:
    header = [
        "Concept",
        "Probe",
        "Untrained",
        "Shuffled",
        "Best unit",
        "Untrained",
        "Strength",
        "Gained",
        "Works",
    ]
    rows = []
    for k in concepts:
        scores = (k.auc, k.untrained_auc, k.shuffled_auc, k.unit_auc, k.untrained_unit_auc)
        gained = np.mean([judge(k.name).gained(trial.plain, trial.steered) for trial in k.trials])
        rows.append(
            [k.name, *(f"{auc:.2f}" for auc in scores), f"{k.strength:g}", f"{gained:.0%}", f"{k.rate:.0%}"]
        )
    write_block("concepts", markdown([header, *rows]))
    rows = [
        [p.label, f"{len(p.members)} {p.on}", *(f"{x:.0%}" for x in (p.purity, p.untrained_purity, p.chance))]
        for p in presets
    ]
    write_block("presets", markdown([["Preset", "Members", "Purity", "Untrained", "Chance"], *rows]))


def remake(translator: Translator) -> None:
    """The map and survey are kept if they are these weights' and the collection's, since history keeps each version."""
    assert translator.folder is not None
    fixed = None
    with suppress(InputError):
        fixed = PhraseMap.load(translator.folder, translator.fingerprint)
    if fixed is None or fixed.phrases != collection().phrases:
        fixed = build_map(translator, collection(), translator.folder, LAYOUT, print)
        fixed.save(translator.folder, compact=True)
        fixed = PhraseMap.load(translator.folder)
    print("Finding, tuning and rating the concepts")
    concepts, presets = measure_concepts(translator), measure_presets(translator, fixed)
    save_concepts(translator.folder, concepts)
    save_presets(translator.folder, fixed, presets)
    write_tables(concepts, presets)


if __name__ == "__main__":
    remake(encdec.load())
