"""A UMAP fit of a visitor's list: its buttons, its progress and its settings."""

import json
import time

from markupsafe import Markup

from encdec.mapping.projection import FEWEST_FOR_UMAP, STAGES, UmapSettings

from ... import settings
from ...markup import bar, button, div, fold, join, note, span
from ...resources.lists import OwnList
from ...scene import Scene

SETTINGS = [
    settings.slider("neighbours", "UMAP neighbours", 15, 2, 100, 1),
    settings.slider("min_distance", "Minimum distance", 0.25, 0, 1, 0.05),
    settings.whole("fit_seed", 0, 0, 10**9, "UMAP seed"),
]


def fit(scene: Scene, _: object) -> None:
    """The action that starts one."""
    if own := scene.shared.visitors.lists.get(scene["own_list"]):
        scene.shared.visitors.lists.start_fit(
            own, UmapSettings(scene["neighbours"], scene["min_distance"], scene["fit_seed"])
        )


def cancel(scene: Scene, _: object) -> None:
    """The action that ends it."""
    if own := scene.shared.visitors.lists.get(scene["own_list"]):
        own.cancel()


def controls(scene: Scene) -> Markup:
    """Folded away."""
    fields = div("fields", *(scene.control(setting.key) for setting in SETTINGS))
    return fold("Settings of the next UMAP fit", fields, css="fit-settings")


def progress(own: OwnList) -> Markup:
    """The button for a fit, or how far the running one is."""
    latest, send = own.fit, json.dumps({"action": "fit", "set": {"layout": "own"}})
    start = button("Fit UMAP again" if latest else "Fit UMAP", send, data_focus="fit")
    meanwhile = "the fit before it" if own.finished else "PCA"
    if len(own.rows.vectors) < FEWEST_FOR_UMAP:
        return note(
            f"A UMAP fit needs {FEWEST_FOR_UMAP} different phrases; with fewer, their own layout is PCA."
        )
    if latest is None or latest.status == "done":
        return start
    if latest.status != "running":
        ended = (
            "The fit was cancelled." if latest.status == "cancelled" else f"The fit failed: {latest.stage}"
        )
        return join([start, note(f"{ended} Their own layout is still {meanwhile}.")])
    done = STAGES.index(latest.stage) + 1 if latest.stage in STAGES else 0
    seconds = time.monotonic() - latest.started
    status = f"{latest.stage}, {seconds:.0f} s so far; {meanwhile} is shown meanwhile. {latest.remark}"
    stop = button("Cancel", json.dumps({"action": "cancel"}), data_focus="fit")
    return join([stop, span("note progress", status, bar(done / (len(STAGES) + 1)), role="status")])
