"""The Phrase map tab: the fixed map of phrases, and the map of words."""

from functools import lru_cache
from typing import Any

import numpy as np
from markupsafe import Markup

from encdec.base.results import Array
from encdec.base.text import normalise
from encdec.experiments import reading_path
from encdec.mapping import nearest_words, word_embeddings
from encdec.plot import map_charts as maps
from encdec.plot.chart import YOURS, Chart, Json, shorten
from encdec.store.phrase_map import Placement, unit_length

from ... import glossing, settings
from ...markup import button, div, join, note, sets, span, tag
from ...scene import Scene, Tab, View
from ...shared import Shared
from ..inside import inside_view
from . import colouring, map_parts, own_phrases

READING = "Directions mean nothing. A grey label names what most phrases there share."


@lru_cache(maxsize=64)
def _placed(
    shared: Shared, text: str, projection: str, whole_path: bool
) -> tuple[list[str], Array, Placement]:
    """A phrase's word prefixes, or just itself; their points; and its own placement."""
    translator, fixed = shared.translator, shared.model.phrase_map
    prefixes, vectors = (
        reading_path(translator, text)
        if whole_path
        else ([translator.read(text).text], translator.embed([text]))
    )
    placement = fixed.placement(vectors[-1])
    if projection == "pca":  # which is exact
        return prefixes, shared.model.pca(vectors), placement._replace(far=False, scattered=False)
    return prefixes, np.vstack([fixed.locate_all(vectors[:-1]), placement.point]), placement


def _looseness(placement: Placement) -> Markup:
    reasons = ["even its nearest phrase is unlike it"] * placement.far
    reasons += ["its neighbours lie in different parts of the map"] * placement.scattered
    return note(tag("b", "Loosely placed: "), " and ".join(reasons), ".") if reasons else Markup()


def phrases(scene: Scene) -> Markup:
    shared, projection = scene.shared, scene["projection"]
    fixed, cloud = shared.model.phrase_map, map_parts.fixed_cloud(shared, projection)
    point = scene["point"] if scene["point"] < len(fixed) else -1
    zoomed, measured = map_parts.preset(scene, cloud)
    marks: list[Json] = []
    labels: list[Json] = []
    side = note("Type a phrase to see it on the map, or click a dot.")
    if not scene.fault:
        prefixes, path, placement = _placed(
            shared, scene["text"], projection, scene["path"] == "shown" and not zoomed
        )
        near, loose = placement.neighbours, placement.loose
        if point < 0 and not zoomed:
            marks += maps.spokes(path[-1], cloud.points[[n.index for n in near]], YOURS)
        marks += [maps.trail(path, prefixes), maps.star(path[-1], loose)]
        labels.append(maps.label(shorten(prefixes[-1], 42) + " (loose)" * loose, path[-1], "strong"))
        steps = zip(prefixes[:-1], path, strict=False)
        labels += [maps.label(f"{shorten(prefix.split()[-1], 16)}…", at, "yours") for prefix, at in steps]
        heading = tag("h3", span("yours", "★ Your phrase"), " and its neighbours")
        side = join([heading, _looseness(placement), map_parts.neighbour_table(cloud, near)])
    if point >= 0:
        near = [n for n in fixed.nearest(fixed.vectors[point], 11) if n.index != point][:10]
        marks += maps.chosen(cloud.points[point], cloud.points[[n.index for n in near]], fixed.phrases[point])
        labels.insert(1, maps.label(fixed.phrases[point], cloud.points[point]))
        buttons = button("Use as input", sets(text=fixed.phrases[point])), button("Back", sets(point=-1))
        side = join(
            [
                span("side", fixed.categories[point]),
                tag("h3", fixed.phrases[point]),
                glossing.sentence(scene, fixed.phrases[point], fixed.translations[point], ""),
                div("row", *buttons),
                map_parts.neighbour_table(cloud, near),
            ]
        )
    by_pca = projection == "pca"
    method = f"PCA, which keeps {shared.model.pca.explained:.0%} of the variance" if by_pca else fixed.method
    body = map_parts.explorer(
        scene,
        cloud,
        "map",
        f"{len(fixed):,} phrases, by {method}",
        method,
        join([measured, side]),
        below=map_parts.preset_chips(scene),
        marks=marks,
        labels=labels,
        revision=shared.translator.fingerprint + projection,
        address=map_parts.publish(shared, projection, cloud),
        click="point",
        select="selection",
        **zoomed,
    )
    placed = "" if by_pca else " Your phrase is placed by its neighbours; the map is not refitted."
    trailed = " The dotted path joins the c of each word prefix." * (scene["path"] == "shown")
    return join(
        [
            body,
            note(f"{map_parts.CAVEAT}{placed}{trailed} {READING}"),
        ]
    )


@lru_cache(maxsize=2)
def _word_cloud(shared: Shared) -> maps.Cloud:
    return maps.cloud(shared.model.phrase_map.words, shared.model.phrase_map.word_points)


def _best_connected(scene: Scene, cloud: maps.Cloud, typed: list[int]) -> int:
    """Of the typed words, the one with the most to show: its three nearest are the closest."""
    directions = unit_length(word_embeddings(scene.translator, cloud.names)[1])
    return max(typed, key=lambda i: np.sort(directions @ directions[i])[-4:].sum(), default=-1)


def words(scene: Scene) -> Markup:
    cloud = _word_cloud(scene.shared)
    if not cloud.names:
        return note("This model's vocabulary has no whole words to map.")
    places = {word: i for i, word in enumerate(cloud.names)}
    tokens = () if scene.fault else scene.tree.translation.source_tokens
    typed = list(dict.fromkeys(places[word] for token in tokens if (word := token.lstrip("▁")) in places))
    query = normalise(scene["word_search"])
    found, (options, measured) = cloud.find(query), map_parts.preset(scene, cloud)
    focus = (
        scene["word"] if 0 <= scene["word"] < len(places) else places.get(query, found[0] if found else -1)
    )
    if focus < 0 and not query and not options:
        focus = _best_connected(scene, cloud, typed)
    marks = [maps.dots(cloud.points[typed], "yours")]
    labels = [maps.label(cloud.names[i], cloud.points[i], "strong") for i in typed]
    side = note("Click a dot, or search for a word.")
    if focus >= 0:
        near = nearest_words(scene.translator, cloud.names[focus], among=cloud.names)
        marks += maps.chosen(cloud.points[focus], cloud.points[[n.index for n in near]], cloud.names[focus])
        around = [i for i in (focus, *(n.index for n in near)) if i not in typed]
        labels += [maps.label(cloud.names[i], cloud.points[i]) for i in around]
        chance = min(np.sqrt(2 * np.log(len(places)) / scene.translator.config.embedding_size), 1)
        side = join(
            [
                tag("h3", f"Words near “{cloud.names[focus]}”"),
                map_parts.neighbour_table(cloud, near, "word"),
                note(f"Among this many random vectors, cosines up to about {chance:.2f} come by chance."),
            ]
        )
    look: dict[str, Any] = {"ordered": True, **options}
    look |= {"lit": found} if found[1:] else {}
    address = map_parts.publish(scene.shared, "words", cloud)
    drawn = maps.map_figure(
        cloud, marks, f"words {scene.translator.fingerprint}", labels, address=address, click="word", **look
    )
    title = f"{len(places):,} words that are one piece of the vocabulary"
    listed = (
        map_parts.matches(cloud, query, found, "word", "word_search") if query and len(found) != 1 else ""
    )
    return map_parts.lay_out(
        scene.show(Chart("words", title, drawn, map_parts.cloud_table(cloud), kind="map")),
        [scene.control("word_search")],
        [listed, measured, side],
        map_parts.preset_chips(scene),
        note("The map uses the embeddings' 50 strongest directions, and neighbours use all."),
    )


TAB = Tab(
    "Phrase map",
    [
        View(
            "map",
            "Phrases",
            "Each dot is a phrase's vector c, and the star is yours. Zoom in to read more.",
            phrases,
            options=[
                settings.choice("projection", "Projection", {"umap": "UMAP", "pca": "PCA, as a cross-check"}),
                settings.choice(
                    "path", "Your phrase's path, word by word", {"hidden": "Hidden", "shown": "Shown"}
                ),
            ],
            hidden=[
                settings.text("search", "Search", "A word in either language", outdated_by=("category",)),
                *colouring.SETTINGS,
                settings.text("preset", outdated_by=("search", "word_search", "category")),
                settings.whole("point", -1, -1, 10**7, outdated_by=("text", "search", "preset")),
                settings.numbers("selection", 200_000),
            ],
        ),
        View(
            "words",
            "Words",
            "Each dot is a word's embedding, learned from translation: click one for its neighbours.",
            words,
            hidden=[
                settings.text("word_search", "Find a word", "A common word"),
                settings.whole("word", -1, -1, 10**7, outdated_by=("text", "word_search", "preset")),
            ],
        ),
        own_phrases.VIEW,
        inside_view.VIEW,
    ],
)
