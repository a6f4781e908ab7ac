"""Concepts in c: found from two lists of phrases, measured beside controls, and turned like dials."""

from encdec.concepts.dials import Judge, concept_axes, edit, rate_dial, tune_dial
from encdec.concepts.finding import find_concept, named_units
from encdec.store.concept_file import Concept, Trial, save_concepts

__all__ = [
    "Concept",
    "Judge",
    "Trial",
    "concept_axes",
    "edit",
    "find_concept",
    "named_units",
    "rate_dial",
    "save_concepts",
    "tune_dial",
]
