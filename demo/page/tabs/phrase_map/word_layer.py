"""The layer of words. Their embeddings are a space of their own, so they have a layout of their own."""

from functools import lru_cache

import numpy as np

from encdec.base.text import normalise
from encdec.mapping import nearest_words, word_embeddings
from encdec.plot import map_charts as maps
from encdec.store.phrase_map import unit_length

from ... import settings
from ...markup import join, note, tag
from ...resources.model import NotStored
from ...scene import Scene
from ...shared import Shared
from . import map_parts, presets
from .layer import Layer, Readout

LEAD = "Each dot is a word's embedding, learned from translation: click one for its neighbours."
SETTINGS = [
    settings.text("word_search", "Search", "A common word"),
    settings.whole("word", -1, -1, 10**7, outdated_by=("text", "word_search", "preset", "word_selection")),
    settings.numbers("word_selection", 200_000),
]


@lru_cache(maxsize=2)
def _cloud(shared: Shared) -> maps.Cloud:
    return maps.cloud(shared.model.phrase_map.words, shared.model.phrase_map.word_points)


def _best_connected(scene: Scene, cloud: maps.Cloud, typed: list[int]) -> int:
    """Of the typed words, the one with the most to show: its three nearest are the closest."""
    directions = unit_length(word_embeddings(scene.translator, cloud.names)[1])
    return max(typed, key=lambda i: np.sort(directions @ directions[i])[-4:].sum(), default=-1)


def _focus(scene: Scene, cloud: maps.Cloud, places: dict[str, int], typed: list[int]) -> int:
    """The word whose neighbours are shown, or −1."""
    if 0 <= scene["word"] < len(places):
        return int(scene["word"])
    if query := normalise(scene["word_search"]):
        return places.get(query, next(iter(cloud.find(query)), -1))
    return -1 if presets.chosen(scene) else _best_connected(scene, cloud, typed)


def _readout(scene: Scene, cloud: maps.Cloud) -> Readout:
    places = {word: i for i, word in enumerate(cloud.names)}
    tokens = () if scene.fault else scene.tree.translation.source_tokens
    typed = list(dict.fromkeys(places[word] for token in tokens if (word := token.lstrip("▁")) in places))
    marks = [maps.dots(cloud.points[typed], "yours")]
    labels = [maps.label(cloud.names[i], cloud.points[i], "strong") for i in typed]
    if (focus := _focus(scene, cloud, places, typed)) < 0:
        return Readout(note("Click a dot, or search for a word."), marks, labels)
    near = nearest_words(scene.translator, cloud.names[focus], among=cloud.names)
    marks += maps.chosen(cloud.points[focus], cloud.points[[n.index for n in near]], cloud.names[focus])
    around = [i for i in (focus, *(n.index for n in near)) if i not in typed]
    labels += [maps.label(cloud.names[i], cloud.points[i]) for i in around]
    chance = min(np.sqrt(2 * np.log(len(places)) / scene.translator.config.embedding_size), 1)
    panel = [
        tag("h3", f"Words near “{cloud.names[focus]}”"),
        map_parts.neighbour_table(cloud, near, "word"),
        note(f"Among this many random vectors, cosines up to about {chance:.2f} come by chance."),
    ]
    return Readout(join(panel), marks, labels, picked=focus == scene["word"])


def layer(scene: Scene) -> Layer:
    """The words that are one piece of the vocabulary, with those of the visitor's phrase marked."""
    cloud = _cloud(scene.shared)
    if not cloud.names:
        raise NotStored("This model's vocabulary has no whole words to map.")
    figure = {
        "revision": f"words {scene.translator.fingerprint}",
        "address": map_parts.publish(scene.shared, "words", cloud),
        "ordered": True,
    }
    caveat = "The layout uses the embeddings' 50 strongest directions, and neighbours use all."
    return Layer(
        cloud,
        f"{len(cloud.names):,} words that are one piece of the vocabulary",
        _readout(scene, cloud),
        figure,
        point_key="word",
        selection_key="word_selection",
        search_key="word_search",
        below=[presets.chips(scene), note(caveat)],
    )
