"""The Phrase map tab: the fixed map of phrases, and the map of words."""

from functools import lru_cache

import numpy as np
from markupsafe import Markup

from encdec.experiments import reading_path
from encdec.mapping import nearest_words, word_embeddings
from encdec.plot import map_charts as maps
from encdec.plot.chart import INK, YOURS, Chart, Json, shorten
from encdec.store.phrase_map import unit_length
from encdec.text import normalise

from .. import settings
from ..engine import Engine
from ..markup import button, div, join, note, sets, span, table, tag
from ..scene import Scene, Tab, View
from . import mapped, own_phrases, vector_views

MOST_RINGED = 1500


def matches(cloud: maps.Cloud, query: str) -> list[int]:
    """A whole category if the query names one; else whatever holds the query in its phrase or translation."""
    query = normalise(query).casefold()
    named = [i for i, group in enumerate(cloud.groups) if group.casefold() == query] if query else []
    texts = enumerate(zip(cloud.names, cloud.details, strict=True))
    return named or [i for i, both in texts if query and any(query in side.casefold() for side in both)]


def _results(cloud: maps.Cloud, found: list[int], key: str, search_key: str) -> Markup:
    rows = ([mapped.entry(cloud, i, **{key: i})] for i in found[: mapped.MOST_ROWS])
    heading = div("sides", tag("h3", f"{len(found):,} found"), button("Clear", sets(**{search_key: ""})))
    more = note(f"The first {mapped.MOST_ROWS} are listed.") if len(found) > mapped.MOST_ROWS else ""
    return join([heading, table(["Match"], rows) if found else note("Try a shorter word."), more])


def phrases(scene: Scene) -> Markup:
    engine, projection = scene.engine, scene["projection"]
    fixed, cloud = engine.phrase_map, mapped.fixed_cloud(engine, projection)
    found, point = matches(cloud, scene["search"]), scene["point"] if scene["point"] < len(fixed) else -1
    traces: list[Json] = []
    labels: list[Json] = []
    side = note("Type a phrase to see it on the map, or click a dot.")
    if not scene.fault:
        prefixes, vectors = reading_path(scene.translator, scene["text"])
        path = engine.pca(vectors) if projection == "pca" else fixed.locate_all(vectors)
        near = fixed.nearest(vectors[-1])
        if point < 0:
            traces += maps.spokes(path[-1], cloud.points[[n.index for n in near]], YOURS)
        labels.append(maps.label(shorten(prefixes[-1], 40), path[-1], strong=True, beside=True))
        if scene["path"] == "shown":
            traces.append(maps.trail(path, prefixes))
            steps = zip(prefixes[:-1], path, strict=False)
            labels += [
                maps.label(f"{shorten(prefix.split()[-1], 16)}…", at, yours=True, beside=True)
                for prefix, at in steps
            ]
        traces.append(maps.star(path[-1]))
        side = join(
            [
                tag("h3", span("yours", "★ Your phrase"), " and its neighbours"),
                mapped.neighbour_table(cloud, near),
            ]
        )
    if scene["search"].strip():
        traces.insert(0, maps.rings(cloud.points[found[:MOST_RINGED]], "matches", size=7))
        side = _results(cloud, found, "point", "search")
    if point >= 0:
        near = [n for n in fixed.nearest(fixed.vectors[point], 11) if n.index != point][:10]
        traces += maps.spokes(cloud.points[point], cloud.points[[n.index for n in near]], INK)
        traces.append(maps.rings(cloud.points[point], "chosen", size=16))
        labels.insert(1, maps.label(shorten(fixed.phrases[point], 40), cloud.points[point], beside=True))
        side = join(
            [
                span("side", fixed.categories[point]),
                tag("h3", fixed.phrases[point]),
                tag("p", fixed.translations[point], css="large"),
                div(
                    "row",
                    button("Use as input", sets(text=fixed.phrases[point])),
                    button("Back", sets(point=-1)),
                ),
                mapped.neighbour_table(cloud, near),
            ]
        )
    chosen = [i for i in scene["selection"] if i < len(fixed)]
    if chosen:
        traces.insert(0, maps.rings(cloud.points[chosen[:MOST_RINGED]], "selection", size=7))
    method = (
        f"PCA, which keeps {engine.pca.explained:.0%} of the variance"
        if projection == "pca"
        else fixed.method
    )
    base = mapped.fixed_base(scene, projection, scene["colour"])
    style = {"opacity": 0.35 if found else 1}
    drawn = maps.map_figure(
        cloud, traces, projection, labels, base=base, base_style=style, select="selection"
    )
    shade = {"confidence": fixed.confidence} if scene["colour"] == "confidence" else {}
    chart = Chart(
        "map", f"{len(fixed):,} phrases, by {method}", drawn, {**mapped.cloud_table(cloud), **shade}
    )
    placed = (
        "" if projection == "pca" else " Your phrase is placed by its neighbours; the map is not refitted."
    )
    return join(
        [
            div(
                "with-aside",
                scene.show(chart, True, mapped.cloud_files(cloud, fixed.vectors, method)),
                mapped.aside(side),
            ),
            mapped.selection(scene, cloud, "selection"),
            _legend(scene, cloud) if scene["colour"] == "category" else "",
            note(f"{mapped.CAVEAT}{placed} The dotted path joins the c of each word prefix."),
        ]
    )


def _legend(scene: Scene, cloud: maps.Cloud) -> Markup:
    entries = (
        button(
            join([span("swatch", style=f"background:{colour}"), group]),
            sets(search="" if scene["search"] == group else group),
            css="chip",
            aria_pressed=str(scene["search"] == group).lower(),
        )
        for group, colour in list(cloud.colours.items())[: maps.MOST_GROUPS]
    )
    return div("row", *entries)


@lru_cache(maxsize=2)
def _word_cloud(engine: Engine) -> maps.Cloud:
    return maps.cloud(engine.phrase_map.words, engine.phrase_map.word_points)


def _best_connected(scene: Scene, cloud: maps.Cloud, typed: list[int]) -> int:
    """Of the typed words, the one with the most to show: its three nearest are the closest."""
    directions = unit_length(word_embeddings(scene.translator, cloud.names)[1])
    return max(typed, key=lambda i: np.sort(directions @ directions[i])[-4:].sum(), default=-1)


def words(scene: Scene) -> Markup:
    cloud = _word_cloud(scene.engine)
    if not cloud.names:
        return note("This model's vocabulary has no whole words to map.")
    places = {word: i for i, word in enumerate(cloud.names)}
    tokens = () if scene.fault else scene.tree.translation.source_tokens
    typed = list(dict.fromkeys(places[word] for token in tokens if (word := token.lstrip("▁")) in places))
    query = normalise(scene["word_search"])
    found = matches(cloud, query)
    focus = scene["word"] if 0 <= scene["word"] < len(places) else places.get(query, -1)
    if focus < 0 and not query:
        focus = _best_connected(scene, cloud, typed)
    traces = [maps.dots(cloud.points[typed], {"size": 10, "color": YOURS}) | {"name": "yours"}]
    labels = [maps.label(cloud.names[i], cloud.points[i], strong=True, beside=True) for i in typed]
    side = (
        _results(cloud, found, "word", "word_search") if query else note("Click a dot, or search for a word.")
    )
    if focus >= 0:
        near = nearest_words(scene.translator, cloud.names[focus], among=cloud.names)
        traces += maps.spokes(cloud.points[focus], cloud.points[[n.index for n in near]], INK)
        around = [i for i in (focus, *(n.index for n in near)) if i not in typed]
        labels += [maps.label(cloud.names[i], cloud.points[i], beside=True) for i in around]
        chance = min(np.sqrt(2 * np.log(len(places)) / scene.translator.config.embedding_size), 1)
        side = join(
            [
                tag("h3", f"Words near “{cloud.names[focus]}”"),
                mapped.neighbour_table(cloud, near, "word"),
                note(f"Among this many random vectors, cosines up to about {chance:.2f} come by chance."),
            ]
        )
    elif found:
        traces.append(maps.rings(cloud.points[found], "matches"))
    base = mapped.publish(scene, "words", lambda: [cloud.trace("word") | {"text": list(cloud.names)}])
    drawn = maps.map_figure(
        cloud, traces, "words", labels, base=base, base_style={"opacity": 0.5}, name_points=True
    )
    chart = Chart(
        "words",
        f"{len(places):,} words that are one piece of the vocabulary",
        drawn,
        mapped.cloud_table(cloud),
    )
    caveat = note(
        "The map uses the embeddings' 50 strongest directions, and neighbours use all. Zoom in for more labels."
    )
    return join([div("with-aside", scene.show(chart, tools=True), mapped.aside(side)), caveat])


TAB = Tab(
    "Phrase map",
    [
        View(
            "map",
            "Phrases",
            "Each dot is a phrase's vector c, and the star is yours: phrases the network finds alike lie together.",
            phrases,
            inputs=[
                settings.text("search", "Search", "A word in either language, or a category"),
                settings.choice(
                    "colour", "Colour by", {k: k.capitalize() for k in ("category", "length", "confidence")}
                ),
            ],
            options=[
                settings.choice("projection", "Projection", {"umap": "UMAP", "pca": "PCA, as a cross-check"}),
                settings.choice(
                    "path", "Your phrase's path, word by word", {"shown": "Shown", "hidden": "Hidden"}
                ),
            ],
            hidden=[
                settings.whole("point", -1, -1, 10**7, outdated_by=("text", "search")),
                settings.numbers("selection", 200_000),
            ],
        ),
        View(
            "words",
            "Words",
            "Each dot is a source word's embedding, learned from translation alone: click one for its neighbours.",
            words,
            inputs=[settings.text("word_search", "Find a word", "A common word of the source language")],
            hidden=[settings.whole("word", -1, -1, 10**7, outdated_by=("text", "word_search"))],
        ),
        own_phrases.VIEW,
        vector_views.WALK,
        vector_views.ANALOGY,
    ],
)
