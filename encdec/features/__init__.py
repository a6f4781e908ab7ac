"""The features of c: the parts that a phrase's vector is made of, and what the decoder writes without one."""

from encdec.features.contrast import Contrast, set_apart
from encdec.features.edits import adding, without
from encdec.features.feature import Feature, find
from encdec.features.splitting import Part, Split, parts, split
from encdec.store.feature_file import FeatureSet

__all__ = [
    "Contrast",
    "Feature",
    "FeatureSet",
    "Part",
    "Split",
    "adding",
    "find",
    "parts",
    "set_apart",
    "split",
    "without",
]
