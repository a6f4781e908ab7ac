"""The view of a visitor's own phrases: on the fixed map, or with a fit of their own."""

import json
import time
from pathlib import Path
from typing import Any

import numpy as np
from markupsafe import Markup

from encdec import InputError, Neighbour
from encdec.corpus import ReadOptions, parse_phrases, read_phrases
from encdec.mapping.build import UNLABELLED, Labelled
from encdec.mapping.projection import FEWEST_FOR_UMAP, STAGES, Pca, UmapSettings
from encdec.mapping.worker import Fit
from encdec.plot import map_charts as maps
from encdec.plot.chart import INK, PAPER, Chart, Json, shorten
from encdec.results import Array
from encdec.store.phrase_map import unit_length

from .. import settings
from ..lists import MAX_BYTES, MAX_PHRASES, OwnList
from ..markup import bar, button, card, div, form, join, note, notice, sets, span, table, tag
from ..scene import Scene, View
from . import mapped


def add(scene: Scene, given: str | Path | None) -> dict[str, Any]:
    """Read pasted text or an uploaded file. A refused list leaves the one before it in place."""
    options = ReadOptions(max_bytes=MAX_BYTES)
    if isinstance(given, Path):
        read = read_phrases(given, options)
    elif len((given or "").encode(errors="replace")) > MAX_BYTES:
        raise InputError(f"The pasted text is over {MAX_BYTES // 10**6} MB. Paste less, or use `encdec map`.")
    else:
        read = parse_phrases(given or "", options)
    if len(read.phrases) > MAX_PHRASES:
        raise InputError(
            f"That is {len(read.phrases):,} phrases, and the page takes {MAX_PHRASES:,}. Use `encdec map` for more."
        )
    listed = Labelled.of(read.phrases, read.labels)
    vectors = scene.translator.embed(listed.phrases)
    try:
        placed = scene.engine.phrase_map.locate_all(vectors)
    except InputError:
        placed = None
    summary = read.summary() + (f". Mapped {listed.summary()}" if listed.skipped else "") + "."
    if unknown := sum(bool(scene.translator.source_tokenizer.unknown_characters(p)) for p in listed.phrases):
        summary += f" The model does not know some characters in {unknown:,} of them."
    own = OwnList(listed, summary, vectors.astype(np.float16), Pca.fit(vectors), placed)
    scene.engine.lists.drop(scene["own_list"])
    scene.engine.lists.add(own)
    return {"own_list": own.key, "own_point": -1, "own_selection": ()}


def _fit(scene: Scene, _: object) -> None:
    if own := scene.engine.lists.get(scene["own_list"]):
        scene.engine.lists.start_fit(
            own, UmapSettings(scene["neighbours"], scene["min_distance"], scene["fit_seed"])
        )


def _cancel(scene: Scene, _: object) -> None:
    if own := scene.engine.lists.get(scene["own_list"]):
        own.cancel()


def _progress(fit: Fit | None, count: int) -> Markup:
    start = button(
        "Fit UMAP again" if fit else "Fit UMAP", json.dumps({"action": "fit", "set": {"layout": "own"}})
    )
    if count < FEWEST_FOR_UMAP:
        return note(
            f"A UMAP fit needs at least {FEWEST_FOR_UMAP} different phrases; with fewer, their own layout is PCA."
        )
    if fit is None or fit.status == "done":
        return start
    if fit.status != "running":
        return join(
            [
                start,
                note(
                    "The fit was cancelled." if fit.status == "cancelled" else f"The fit failed: {fit.stage}"
                ),
            ]
        )
    done = STAGES.index(fit.stage) + 1 if fit.stage in STAGES else 0
    status = f"{fit.stage}, {time.monotonic() - fit.started:.0f} s so far. A server's first fit can take a few minutes."
    return join(
        [
            button("Cancel", json.dumps({"action": "cancel"})),
            span("note progress", status, bar(done / (len(STAGES) + 1)), role="status"),
        ]
    )


def _layout(scene: Scene, own: OwnList) -> tuple[str, Array, str]:
    """A key for the layout shown, its points and its description."""
    if scene["layout"] == "fixed" and own.placed is not None:
        return "fixed", own.placed, "placed on the fixed map by their neighbours"
    if own.fit and own.fit.status == "done":
        used = own.fit.settings
        details = f" ({used.neighbours} neighbours, minimum distance {used.min_distance:g}, seed {used.seed})"
        return (
            str(own.fit.started),
            own.fit.points,
            f"by {own.fit.method}" + details * (own.fit.method == "UMAP"),
        )
    return "pca", own.pca(own.vectors), "by PCA"


def _details(scene: Scene, own: OwnList, cloud: maps.Cloud, point: int) -> tuple[Markup, list[Json]]:
    directions = unit_length(own.vectors)
    similarity = directions @ directions[point]
    order = [i for i in np.argsort(-similarity)[:11].tolist() if i != point][:10]
    near = [Neighbour(cloud.names[i], float(similarity[i]), i) for i in order]
    phrase = cloud.names[point]
    side = join(
        [
            tag("h3", phrase),
            tag("p", scene.translator.translate(phrase, *scene.search_settings).text, css="large"),
            div("row", button("Use as input", sets(text=phrase)), button("Back", sets(own_point=-1))),
            mapped.neighbour_table(cloud, near, "own_point") if near else "",
        ]
    )
    return side, [
        *maps.spokes(cloud.points[point], cloud.points[order], INK),
        maps.rings(cloud.points[point], "chosen", size=18),
    ]


def draw(scene: Scene) -> Markup:
    label = "Your phrases, one per line, with an optional label after a tab"
    return join([form("add", label, "Map these phrases", "Upload a file"), _mapped(scene)])


def _mapped(scene: Scene) -> Markup:
    own = scene.engine.lists.get(scene["own_list"])
    if own is None:
        dropped = (
            notice("The server needed the room, and has let go of your list. Add it again.")
            if scene["own_list"]
            else ""
        )
        limits = (
            f"Text, TSV, CSV, JSON Lines or xlsx: up to {MAX_PHRASES:,} phrases in {MAX_BYTES // 10**6} MB."
        )
        return card(
            "No phrases yet",
            dropped,
            note(f"{limits} Other visitors cannot see them, and a link does not carry them."),
        )
    scene.poll = bool(own.fit and own.fit.status == "running")
    layout, points, method = _layout(scene, own)
    labelled = set(own.listed.labels) != {UNLABELLED}
    cloud = maps.cloud(own.listed.phrases, points, own.listed.labels if labelled else ())
    under = mapped.fixed_cloud(scene.engine) if layout == "fixed" else cloud

    def base() -> list[Json]:
        trace = cloud.trace("own_point")
        if layout != "fixed":
            return [trace]
        trace["marker"] |= {
            "size": trace["marker"]["size"] + 2,
            "opacity": 1,
            "line": {"color": PAPER, "width": 1},
        }
        return [maps.dots(under.points, {"size": 4, "color": "var(--ed-faint)", "opacity": 0.4}), trace]

    listing = table(
        ["Your phrases"],
        ([mapped.entry(cloud, i, own_point=i)] for i in range(min(len(points), mapped.MOST_ROWS))),
    )
    side, traces = (
        _details(scene, own, cloud, scene["own_point"])
        if 0 <= scene["own_point"] < len(points)
        else (listing, [])
    )
    few = len(points) <= 40
    labels = (
        [
            maps.label(shorten(n, 30), at, yours=True, beside=True)
            for n, at in zip(cloud.names, points, strict=True)
        ]
        if few
        else []
    )
    key = f"{own.key} {layout}"
    labels += [label | {"yours": True} for label in cloud.group_labels] if layout == "fixed" else []
    drawn = maps.map_figure(
        under, traces, key, labels, base=mapped.publish(scene, key, base), select="own_selection"
    )
    chart = Chart("your-phrases", f"{len(points):,} of yours, {method}", drawn, mapped.cloud_table(cloud))
    choices = {"fixed": "On the fixed map", "own": "Their own layout"} if own.placed is not None else {}
    switch = (
        button(name, sets(layout=k), css="chip", aria_pressed=str(scene["layout"] == k).lower())
        for k, name in choices.items()
    )
    legend = (
        span("note", span("swatch", style=f"background:{c}"), g)
        for g, c in list(cloud.colours.items())[: maps.MOST_GROUPS]
        if g
    )
    return join(
        [
            div("row", *switch, _progress(own.fit, len(points))),
            div(
                "with-aside",
                scene.show(chart, True, mapped.cloud_files(cloud, own.vectors, method.removeprefix("by "))),
                mapped.aside(side),
            ),
            mapped.selection(scene, cloud, "own_selection"),
            div("row legend", *legend) if labelled else "",
            note(own.summary, " ", mapped.CAVEAT),
        ]
    )


VIEW = View(
    "your-phrases",
    "Your phrases",
    "Paste or upload a list to see where the network puts it.",
    draw,
    options=[
        settings.slider("neighbours", "UMAP neighbours", 15, 2, 100, 1),
        settings.slider("min_distance", "Minimum distance", 0.25, 0, 1, 0.05),
        settings.whole("fit_seed", 0, 0, 10**9, "UMAP seed"),
    ],
    hidden=[
        settings.choice("layout", "", {"fixed": "", "own": ""}),
        settings.whole("own_point", -1, -1, MAX_PHRASES, outdated_by=("text",)),
        settings.text("own_list", private=True),
        settings.numbers("own_selection", MAX_PHRASES),
    ],
    actions={"add": add, "fit": _fit, "cancel": _cancel},
)
