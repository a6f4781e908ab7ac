"""Find, tune and rate the bundled model's concepts, and measure its map's presets. Called by scripts.ship."""

from encdec import Translator
from encdec.concepts import Concept, Judge, find_concept, rate_dial, tune_dial
from encdec.survey import untrained

from .concept_lists import FUNCTION_WORDS, RECIPES, pairs


def judge(name: str) -> Judge:
    return Judge(RECIPES[name].shows, FUNCTION_WORDS)


def measure_concepts(translator: Translator) -> list[Concept]:
    control, concepts = untrained(translator), []
    for name in RECIPES:
        without, with_ = zip(*pairs(name, "find"), strict=True)
        concept = find_concept(translator, with_, without, name, control=control)
        concept = tune_dial(translator, concept, pairs(name, "tune"), judge(name))
        concepts.append(rate_dial(translator, concept, pairs(name, "rate"), judge(name)))
    return concepts
