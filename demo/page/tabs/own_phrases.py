"""The view of a visitor's own phrases: on the fixed map, or with a fit of their own."""

import json
import time
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from markupsafe import Markup

from encdec import InputError, Neighbour
from encdec.base.results import Array
from encdec.corpus import PhraseList
from encdec.mapping.build import UNLABELLED, Labelled
from encdec.mapping.projection import FEWEST_FOR_UMAP, STAGES, Pca, UmapSettings
from encdec.plot import map_charts as maps
from encdec.plot.chart import YOURS, Json
from encdec.store.phrase_map import unit_length

from .. import settings
from ..lists import MAX_BYTES, MAX_PHRASES, MAX_TOKENS, OwnList, Upload
from ..markup import bar, button, card, div, form, join, note, notice, sets, span, table, tag
from ..scene import Scene, View
from . import list_reading, mapped

LONGEST_TRANSLATED = 120  # tokens


def _screen(scene: Scene, given: Upload | None) -> None:
    upload = list_reading.within_limit(given)
    if not list_reading.question(upload, list_reading.AFRESH):
        _listed(scene, list_reading.read(upload, list_reading.AFRESH))


def _add(scene: Scene, given: Upload | None) -> dict[str, Any]:
    """Map pasted text or a file at once, or ask how to read it. A refused one leaves all as it was."""
    upload = list_reading.within_limit(given)
    asks = list_reading.question(upload, list_reading.AFRESH)
    changes = list_reading.AFRESH | ({} if asks else _map(scene, upload, list_reading.AFRESH))
    scene.shared.uploads.drop(scene["upload"])
    changes["upload"] = scene.shared.uploads.add(upload)
    return changes | {"read_as": "" if asks else list_reading.choice(changes)}


def _reread(scene: Scene, _: object) -> dict[str, Any]:
    if (upload := scene.shared.uploads.get(scene["upload"])) is None:
        raise InputError(
            f"That file is gone: {scene.shared.uploads.why_gone(scene['upload'])}. Add it again."
        )
    return _map(scene, upload, scene.settings) | {"read_as": list_reading.choice(scene)}


def _listed(scene: Scene, read: PhraseList) -> Labelled:
    if len(read.phrases) > MAX_PHRASES:
        raise InputError(
            f"That is {len(read.phrases):,} phrases, and the page takes {MAX_PHRASES:,}. Give fewer."
        )
    listed = Labelled.of(read.phrases, read.labels)
    if (tokens := sum(map(len, scene.translator.source_tokenizer.encode_all(listed.phrases)))) > MAX_TOKENS:
        raise InputError(f"That is {tokens:,} tokens, and the page takes {MAX_TOKENS:,}. Give fewer phrases.")
    return listed


def _map(scene: Scene, upload: Upload, chosen: Mapping[str, Any]) -> dict[str, Any]:
    read, tokenizer = list_reading.read(upload, chosen), scene.translator.source_tokenizer
    listed = _listed(scene, read)
    vectors = scene.translator.embed(listed.phrases)
    try:
        placed = scene.shared.phrase_map.locate_all(vectors)
    except InputError:
        placed = None
    summary = read.summary() + (f". Mapped {listed.summary()}" if listed.skipped else "") + "."
    if unknown := sum(bool(tokenizer.unknown_characters(p)) for p in listed.phrases):
        summary += f" The model does not know some characters in {unknown:,} of them."
    own = OwnList(listed, summary, vectors.astype(np.float16), Pca.fit(vectors)(vectors), placed)
    scene.shared.lists.drop(scene["own_list"])
    return {"own_list": scene.shared.lists.add(own), "own_point": -1, "own_selection": (), "category": ""}


def _fit(scene: Scene, _: object) -> None:
    if own := scene.shared.lists.get(scene["own_list"]):
        scene.shared.lists.start_fit(
            own, UmapSettings(scene["neighbours"], scene["min_distance"], scene["fit_seed"])
        )


def _cancel(scene: Scene, _: object) -> None:
    if own := scene.shared.lists.get(scene["own_list"]):
        own.cancel()


def _progress(own: OwnList) -> Markup:
    fit, send = own.fit, json.dumps({"action": "fit", "set": {"layout": "own"}})
    start = button("Fit UMAP again" if fit else "Fit UMAP", send, data_focus="fit")
    meanwhile = "the fit before it" if own.finished else "PCA"
    if len(own.vectors) < FEWEST_FOR_UMAP:
        return note(
            f"A UMAP fit needs {FEWEST_FOR_UMAP} different phrases; with fewer, their own layout is PCA."
        )
    if fit is None or fit.status == "done":
        return start
    if fit.status != "running":
        ended = "The fit was cancelled." if fit.status == "cancelled" else f"The fit failed: {fit.stage}"
        return join([start, note(f"{ended} Their own layout is still {meanwhile}.")])
    done = STAGES.index(fit.stage) + 1 if fit.stage in STAGES else 0
    status = f"{fit.stage}, {time.monotonic() - fit.started:.0f} s so far; {meanwhile} is shown meanwhile. {fit.remark}"
    cancel = button("Cancel", json.dumps({"action": "cancel"}), data_focus="fit")
    return join([cancel, span("note progress", status, bar(done / (len(STAGES) + 1)), role="status")])


def _layout(scene: Scene, own: OwnList) -> tuple[str, Array, str]:
    """A key for the layout shown, its points and its description."""
    if scene["layout"] == "fixed" and own.placed is not None:
        return "fixed", own.placed, "placed on the fixed map by their neighbours"
    if fit := own.finished:
        used = fit.settings
        details = f" ({used.neighbours} neighbours, minimum distance {used.min_distance:g}, seed {used.seed})"
        return str(fit.started), fit.points, f"by {fit.method}" + details * (fit.method == "UMAP")
    return "pca", own.by_pca, "by PCA"


def _cloud(own: OwnList, layout: str, points: Array) -> maps.Cloud:
    if (cloud := own.clouds.get(layout)) is None:
        labels = own.listed.labels if set(own.listed.labels) != {UNLABELLED} else ()
        cloud = maps.cloud(own.listed.phrases, points, labels, vectors=own.vectors)
        cloud = cloud if labels else replace(cloud, hues=[YOURS])
        own.clouds = dict(list(own.clouds.items())[-1:]) | {layout: cloud}
    return cloud


def _details(scene: Scene, own: OwnList, cloud: maps.Cloud, point: int) -> tuple[Markup, list[Json]]:
    directions = unit_length(own.vectors)
    similarity = directions @ directions[point]
    order = [i for i in np.argsort(-similarity)[:11].tolist() if i != point][:10]
    near = [Neighbour(cloud.names[i], float(similarity[i]), i) for i in order]
    phrase = cloud.names[point]
    short = len(scene.translator.read(phrase).ids) <= LONGEST_TRANSLATED
    side = join(
        [
            tag("h3", phrase),
            tag("p", scene.translator.translate(phrase, *scene.search_settings).text, css="large")
            if short
            else "",
            div("row", button("Use as input", sets(text=phrase)), button("Back", sets(own_point=-1))),
            mapped.neighbour_table(cloud, near, "own_point") if near else "",
        ]
    )
    return side, maps.chosen(cloud.points[point], cloud.points[order], phrase)


def _mapped(scene: Scene, own: OwnList) -> Markup:
    scene.poll = own.fitting
    layout, points, method = _layout(scene, own)
    cloud, key = _cloud(own, layout, points), f"{scene['own_list']} {layout}"
    rows = ([mapped.entry(cloud, i, own_point=i)] for i in range(min(len(points), mapped.MOST_ROWS)))
    chosen = 0 <= scene["own_point"] < len(points)
    side, marks = (
        _details(scene, own, cloud, scene["own_point"]) if chosen else (table(["Your phrases"], rows), [])
    )
    under = {}
    if layout == "fixed":
        fixed = mapped.fixed_cloud(scene.shared)
        under = {"under": mapped.publish(scene.shared, "umap", fixed), "frame": fixed.frame}
    choices = {"fixed": "On the fixed map", "own": "Their own layout"} if own.placed is not None else {}
    switch = (
        button(name, sets(layout=k), css="chip", aria_pressed=str(scene["layout"] == k).lower())
        for k, name in choices.items()
    )
    body = mapped.explorer(
        scene,
        cloud,
        "your-phrases",
        f"{len(points):,} of yours, {method}",
        method.removeprefix("by "),
        side,
        div("row", *switch, _progress(own)),
        marks=marks,
        revision=key,
        address=mapped.publish(scene.shared, key, cloud),
        click="own_point",
        select="own_selection",
        **under,
    )
    return join([body, note(own.summary, " ", mapped.CAVEAT)])


def draw(scene: Scene) -> Markup:
    label = "Your phrases, one per line, with an optional label after a tab"
    adding = form("add", label, "Map these phrases", "Upload a file")
    if own := scene.shared.lists.get(scene["own_list"]):
        below = _mapped(scene, own)
    else:
        lost = notice(f"Your list is gone: {scene.shared.lists.why_gone(scene['own_list'])}. Add it again.")
        limits = (
            f"Text, TSV, CSV, JSON Lines or xlsx: up to {MAX_PHRASES:,} phrases in {MAX_BYTES // 10**6} MB."
        )
        privacy = "Other visitors cannot see them, and a link does not carry them."
        below = card("No phrases yet", lost if scene["own_list"] else "", note(f"{limits} {privacy}"))
    return join([adding, div("stack", list_reading.draw(scene)), below])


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
        settings.text("own_list", private=True),
        settings.whole("own_point", -1, -1, MAX_PHRASES, outdated_by=("text", "search"), private=True),
        settings.numbers("own_selection", MAX_PHRASES, private=True),
        *list_reading.SETTINGS,
    ],
    actions={"add": _add, "reread": _reread, "fit": _fit, "cancel": _cancel},
    light=("fit", "cancel"),
    screens={"add": _screen},
)
