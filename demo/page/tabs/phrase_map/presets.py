"""The places on the map that the paper's figures zoom in on."""

from functools import lru_cache

from markupsafe import Markup

from encdec.base.results import Array
from encdec.mapping.presets import Preset, densest
from encdec.plot import map_charts as maps

from ... import settings
from ...markup import button, div, sets, span, tag
from ...scene import Scene
from ...shared import Shared

SETTING = settings.text("preset", outdated_by=("search", "word_search", "category"))
_UNFILTERED = {"search": "", "word_search": "", "category": "", "selection": [], "word_selection": []}


def chosen(scene: Scene) -> Preset | None:
    """The one on show, if it is of the open layer."""
    if not scene["preset"] or scene["layer"] == "own":
        return None
    preset = scene.shared.model.presets.get(scene["preset"])
    return preset if preset and preset.on == scene["layer"] else None


def chips(scene: Scene) -> Markup:
    """A button for each, of whichever layer."""
    buttons = []
    for key, preset in scene.shared.model.presets.items():
        is_on = preset is chosen(scene)
        send = sets(preset="") if is_on else sets(preset=key, layer=preset.on, **_UNFILTERED)
        buttons.append(
            button(preset.label, send, css="chip", aria_pressed=str(is_on).lower(), data_focus=key)
        )
    return div("row presets", span("side", "Cho et al."), *buttons) if buttons else Markup()


@lru_cache(maxsize=16)
def members(shared: Shared, key: str, cloud: maps.Cloud) -> tuple[list[int], Array]:
    """Its points, and the places of those to zoom in on."""
    wanted = set(shared.model.presets[key].members)
    rows = [i for i, name in enumerate(cloud.names) if name in wanted]
    return rows, densest(cloud.points[rows])


def measured(preset: Preset, count: int) -> Markup:
    """How well its members gather, beside the controls."""
    return tag(
        "p",
        tag("b", f"{preset.label}. "),
        f"Of the ten nearest {preset.on} to each of these {count:,}, {preset.purity:.0%} are of their kind; "
        f"{preset.untrained_purity:.0%} in an untrained network, and {preset.chance:.0%} by chance. {preset.verdict}",
        css="callout",
    )
