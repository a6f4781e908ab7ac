"""Any spot on the map speaks: the decoder is given a blend of the phrases around it."""

import math
from functools import lru_cache
from typing import Any

from encdec import Hypothesis, InputError
from encdec.export import Table
from encdec.plot import map_charts as maps
from encdec.plot.chart import Json, shorten
from encdec.plot.pieces import percent
from encdec.store.phrase_map import Blend, blend_among

from ... import glossing
from ...markup import bar, button, div, join, note, sets, table, tag
from ...scene import Scene
from ...settings import Setting
from ...shared import Shared
from . import map_parts
from .layer import Readout

FARTHEST = 1e6
_OTHER_CHOICES = ("point", "own_point", "selection", "own_selection")


def _check(value: Any) -> str:
    if value not in ("", None) and _position(value) is None:
        raise InputError("spot must be two numbers, such as 3.5,-2.")
    return value or ""


def _position(value: Any) -> tuple[float, float] | None:
    try:
        x, y = map(float, value.split(","))
    except (AttributeError, ValueError):
        return None
    return (x, y) if math.hypot(x, y) < FARTHEST else None


SETTING = Setting(
    "spot",
    "",
    _check,
    outdated_by=("text", "search", "preset", "layer", "projection", "layout", *_OTHER_CHOICES),
)


def options(scene: Scene) -> Json:
    """For `map_figure`. A model with attention has no one vector to decode."""
    if scene.translator.config.looks_back:
        return {}
    return {"speaks": SETTING.key, "spot": _position(scene["spot"])}


@lru_cache(maxsize=16)
def _spoken(
    shared: Shared, cloud: maps.Cloud, at: tuple[float, float], search: tuple[int, float]
) -> tuple[Blend, Hypothesis]:
    assert cloud.vectors is not None
    blend = blend_among(cloud.points, cloud.vectors, *at)
    (result,) = shared.translator.decode_batch([blend.vector], *search, n_best=1)
    return blend, result.hypotheses[0]


def readout(scene: Scene, cloud: maps.Cloud, point_key: str) -> Readout | None:
    """What the chosen spot among these points decodes as, if one is chosen."""
    if (at := options(scene).get("spot")) is None:
        return None
    blend, best = _spoken(scene.shared, cloud, at, scene.search_settings)
    numbers: Table = {
        "phrase": [cloud.names[i] for i in blend.rows],
        "share": blend.shares,
        "the blend decodes as": [best.text] * len(blend.rows),
    }
    scene.offer_table("blend", numbers, "The blend")
    shown = [(i, share) for i, share in zip(blend.rows, blend.shares, strict=True) if share >= 0.005]
    rows = (
        [map_parts.entry(cloud, i, **{point_key: i}), join([f"{share:.0%}", bar(share)])]
        for i, share in shown
    )
    panel = [
        div("sides", tag("h3", "This spot decodes as"), button("Back", sets(spot=""))),
        div("spoken", glossing.outcome(scene, None, best), aria_live="polite"),
        note(
            f"Probability {percent(best.log_prob)}. The map has no inverse, so this is a blend of the phrases "
            "around the spot, and often nonsense. Drag the ring."
        ),
        table(["Blended from", "Share"], rows, numeric=(1,)),
    ]
    label = maps.label(f"blend: {shorten(best.text, 44)}", at, "blend")
    return Readout(join(panel), maps.blend(at, cloud.points[[i for i, _ in shown]]), [label], picked=True)
