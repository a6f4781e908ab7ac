"""The view of a visitor's own phrases: on the fixed map, or with a fit of their own."""

import json
import time
from dataclasses import replace
from typing import Any

import numpy as np
from markupsafe import Markup

from encdec import Neighbour
from encdec.base.results import Array
from encdec.mapping.build import UNLABELLED
from encdec.mapping.projection import FEWEST_FOR_UMAP, STAGES, UmapSettings
from encdec.plot import map_charts as maps
from encdec.plot.chart import YOURS, Json
from encdec.store.phrase_map import place_among, unit_length

from ... import glossing, settings
from ...markup import bar, button, card, div, form, join, note, notice, sets, span, table, tag
from ...resources.lists import MAX_BYTES, MAX_PHRASES, OwnList, Rows
from ...scene import Scene, View
from . import list_making, map_parts
from .list_making import CHOOSER

LONGEST_TRANSLATED = 120  # tokens
TRANSLATED_AT_ONCE, BATCH = 100, 25  # phrases
MOMENT = 2  # seconds


def _fit(scene: Scene, _: object) -> None:
    if own := scene.shared.visitors.lists.get(scene["own_list"]):
        scene.shared.visitors.lists.start_fit(
            own, UmapSettings(scene["neighbours"], scene["min_distance"], scene["fit_seed"])
        )


def _cancel(scene: Scene, _: object) -> None:
    if own := scene.shared.visitors.lists.get(scene["own_list"]):
        own.cancel()


def _progress(own: OwnList) -> Markup:
    fit, send = own.fit, json.dumps({"action": "fit", "set": {"layout": "own"}})
    start = button("Fit UMAP again" if fit else "Fit UMAP", send, data_focus="fit")
    meanwhile = "the fit before it" if own.finished else "PCA"
    if len(own.rows.vectors) < FEWEST_FOR_UMAP:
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


def _layout(scene: Scene, own: OwnList, rows: Rows) -> tuple[str, Array, str]:
    """A key for the layout shown, its points and its description. A fit lacks the phrases that were typed since."""
    if scene["layout"] == "fixed" and rows.placed is not None:
        return "fixed", rows.placed, "placed on the fixed map by their neighbours"
    if fit := own.finished:
        used = fit.settings
        details = f" ({used.neighbours} neighbours, minimum distance {used.min_distance:g}, seed {used.seed})"
        return str(fit.started), fit.points, f"by {fit.method}" + details * (fit.method == "UMAP")
    return "pca", rows.by_pca, "by PCA"


def _untranslated(own: OwnList) -> list[str]:
    return [phrase for phrase in dict.fromkeys(own.rows.listed.phrases) if phrase not in own.translations]


def _translating(scene: Scene) -> bool:
    """A short list is translated at once, and a long one when it is first searched."""
    own = scene.shared.visitors.lists.get(scene["own_list"])
    left = len(_untranslated(own)) if own else 0
    return bool(left and (scene["search"].strip() or left <= TRANSLATED_AT_ONCE))


def _translate_some(scene: Scene, own: OwnList) -> None:
    """For a moment only, so that the page can show how far it is, and others get their turn."""
    waiting, until = _untranslated(own), time.monotonic() + MOMENT
    while waiting and time.monotonic() < until:
        batch, waiting = waiting[:BATCH], waiting[BATCH:]
        short = [phrase for phrase in batch if scene.shared.model.length(phrase) <= LONGEST_TRANSLATED]
        said = (result.text for result in scene.translator.translate_batch(short, n_best=1))
        own.translations |= dict.fromkeys(batch, "") | dict(zip(short, said, strict=True))


def _cloud(own: OwnList, rows: Rows, layout: str, points: Array) -> maps.Cloud:
    if (cloud := rows.clouds.get(key := f"{layout} {len(own.translations)}")) is None:
        if len(points) < len(rows.vectors):
            fitted, later = np.split(unit_length(rows.vectors), [len(points)])
            points = np.vstack([points, place_among(points, later, lambda block: block @ fitted.T)])
        listed = rows.listed
        labels = listed.labels if set(listed.labels) != {UNLABELLED} else ()
        details = [own.translations.get(phrase, "") for phrase in listed.phrases]
        cloud = maps.cloud(listed.phrases, points, labels, details, rows.vectors)
        cloud = replace(cloud, columns=listed.columns, hues=maps.HUES if labels else [YOURS])
        rows.clouds.clear()
        rows.clouds[key] = cloud
    return cloud


def _details(scene: Scene, rows: Rows, cloud: maps.Cloud, point: int) -> tuple[Markup, list[Json]]:
    directions = unit_length(rows.vectors)
    similarity = directions @ directions[point]
    order = [i for i in np.argsort(-similarity)[:11].tolist() if i != point][:10]
    near = [Neighbour(cloud.names[i], float(similarity[i]), i) for i in order]
    phrase = cloud.names[point]
    short = scene.shared.model.length(phrase) <= LONGEST_TRANSLATED
    said = scene.shared.results.search(phrase, *scene.search_settings).translation.text if short else ""
    side = join(
        [
            span("side", cloud.groups[point]) if cloud.groups[point] else "",
            tag("h3", phrase),
            glossing.sentence(scene, phrase, said, "") if short else "",
            div("row", button("Use as input", sets(text=phrase)), button("Back", sets(own_point=-1))),
            map_parts.neighbour_table(cloud, near, "own_point") if near else "",
        ]
    )
    return side, maps.chosen(cloud.points[point], cloud.points[order], phrase)


def _mapped(scene: Scene, own: OwnList) -> Markup:
    if _translating(scene):
        _translate_some(scene, own)
    rows, scene.poll = own.rows, own.fitting or _translating(scene)
    layout, points, method = _layout(scene, own, rows)
    cloud, count, left = _cloud(own, rows, layout, points), len(rows.vectors), len(_untranslated(own))
    entries = ([map_parts.entry(cloud, i, own_point=i)] for i in range(min(count, map_parts.MOST_ROWS)))
    point = scene["own_point"] if scene["own_point"] < count else -1
    side, marks = (
        _details(scene, rows, cloud, point) if point >= 0 else (table(["Your phrases"], entries), [])
    )
    under: dict[str, Any] = {}
    if layout == "fixed":
        fixed = map_parts.fixed_cloud(scene.shared)
        under = {"under": map_parts.publish(scene.shared, "umap", fixed), "frame": fixed.frame}
    choices = {"fixed": "On the fixed map", "own": "Their own layout"} if rows.placed is not None else {}
    switch = (
        button(name, sets(layout=k), css="chip", aria_pressed=str(scene["layout"] == k).lower())
        for k, name in choices.items()
    )
    behind = (
        notice(f"Translating, to search that too: {left:,} phrases to go.") if _translating(scene) else ""
    )
    body = map_parts.explorer(
        scene,
        cloud,
        "your-phrases",
        f"{count:,} of yours, {method}",
        method.removeprefix("by "),
        join([behind, side]),
        div("row", *switch, _progress(own)),
        marks=marks,
        labels=[maps.label(cloud.names[point], cloud.points[point])] * (point >= 0),
        revision=f"{scene['own_list']} {layout}",
        address=map_parts.publish(scene.shared, f"{rows.key} {layout} {not left}", cloud),
        click="own_point",
        select="own_selection",
        **under,
    )
    typed = f" You have added {count - rows.from_file:,}." * (0 < rows.from_file < count)
    said = note(rows.summary, typed, " ", map_parts.CAVEAT)
    settled = not CHOOSER.is_asking(scene)  # or else it is the question that should be seen
    clear = button("Remove the list", json.dumps({"action": "clear"}))
    return join([div("", body, data_reveal=rows.key if settled else None), div("sides", said, clear)])


def draw(scene: Scene) -> Markup:
    own = scene.shared.visitors.lists.get(scene["own_list"])
    joins = ". They join your file's" * bool(own and own.rows.from_file)
    label = f"Your phrases, one per line, with an optional label after a tab{joins}"
    lost = notice(
        f"Your list is gone: {scene.shared.visitors.lists.why_gone(scene['own_list'])}. Add it again."
    )
    limits = f"Text, TSV, CSV, JSON Lines or xlsx: up to {MAX_PHRASES:,} phrases in {MAX_BYTES // 10**6} MB."
    privacy = "Other visitors cannot see them, and a link does not carry them."
    return join(
        [
            div("stack", _mapped(scene, own) if own else ""),
            div("stack", CHOOSER.offer(scene), CHOOSER.draw(scene)),
            form("add", label, "Map these phrases", "Upload a file"),
            ""
            if own
            else card("No phrases yet", lost if scene["own_list"] else "", note(f"{limits} {privacy}")),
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
        settings.text("own_list", private=True),
        settings.whole("own_point", -1, -1, MAX_PHRASES, outdated_by=("text", "search"), private=True),
        settings.numbers("own_selection", MAX_PHRASES, private=True),
        *CHOOSER.settings,
    ],
    actions={
        "add": list_making.add,
        "reread": CHOOSER.reread,
        "clear": list_making.clear,
        "fit": _fit,
        "cancel": _cancel,
    },
    instant_actions=("fit", "cancel", "clear"),
    prechecks={"add": list_making.precheck},
    has_long_job=_translating,
)
