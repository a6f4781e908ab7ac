"""What a map's points are coloured by: the control, the shade and its legend."""

from functools import lru_cache

from markupsafe import Markup

from encdec import InputError
from encdec.concepts import Concept
from encdec.features import Feature
from encdec.plot import map_charts as maps
from encdec.plot.chart import shorten

from ... import settings
from ...markup import join, map_legend, select, span, tag
from ...scene import Scene
from ...shared import Shared
from . import features_on_map

OWN = "yours"  # stands for the visitor's own concept, whatever they called it
GROUPINGS = {"shape": "Sentence shape", "category": "Category"}
PLAIN = {"length": "Length", "confidence": "Confidence", "unit": "One unit"}
SETTINGS = [
    settings.text("colour"),  # a key of those, "concept:" and a concept's key, or "feature:" and a number
    settings.whole("map_unit", -1, -1, 10**6, "Unit"),
    settings.text("category", outdated_by=("search",)),
    settings.text("own_concept", private=True),
]


def concepts_of(scene: Scene) -> dict[str, Concept]:
    """The model's concepts by name, and the visitor's own if they have one."""
    own = scene.shared.visitors.concepts.get(scene["own_concept"])
    return scene.translator.concepts | ({OWN: own} if own else {})


def _choices(scene: Scene, cloud: maps.Cloud) -> dict[str, str]:
    plain = {key: name for key, name in PLAIN.items() if key != "confidence" or cloud.confidence is not None}
    if feature := features_on_map.colouring_feature(scene):
        plain[scene["colour"]] = f"Feature: {shorten(feature.label, 24)}"
    return (
        {key: GROUPINGS[key] for key in cloud.groupings}
        | plain
        | {f"concept:{key}": f"Concept: {shorten(k.name, 24)}" for key, k in concepts_of(scene).items()}
    )


def _unit(scene: Scene) -> int:
    """Until one is chosen, the unit that best tells the first concept."""
    first = next((concept.units[0] for concept in concepts_of(scene).values()), 0)
    return first if scene["map_unit"] < 0 else scene["map_unit"]


def controls(scene: Scene, cloud: maps.Cloud) -> Markup:
    """None for words, which have no c to be coloured by."""
    if cloud.vectors is None:
        return Markup()
    choices = _choices(scene, cloud)
    chosen = scene["colour"] if scene["colour"] in choices else next(iter(choices))
    unit = scene.control("map_unit", _unit(scene)) if chosen == "unit" else ""
    return join([select("colour", "Colour by", choices, chosen), unit])


def shade(scene: Scene, cloud: maps.Cloud) -> tuple[maps.Shade | None, str]:
    """The shade, or None for categories; and why it is not the one asked for, if it is not."""
    colour = scene["colour"]
    if cloud.vectors is None:
        return None, ""
    if colour and colour not in _choices(scene, cloud):
        return None, f"These points cannot be coloured by {colour!r:.40}, so they show their usual colours."
    try:
        by = _unit(scene) if colour == "unit" else concepts_of(scene).get(colour.partition(":")[2], colour)
        return shade_by(scene.shared, cloud, features_on_map.colouring_feature(scene) or by), ""
    except InputError as error:
        return None, str(error)


@lru_cache(maxsize=16)
def shade_by(shared: Shared, cloud: maps.Cloud, by: str | int | Concept | Feature) -> maps.Shade | None:
    assert cloud.vectors is not None
    if isinstance(by, Feature):
        return features_on_map.shade(by, cloud.vectors)
    if isinstance(by, Concept):
        return maps.by_concept(by, cloud.vectors)
    if isinstance(by, int):
        return maps.by_unit(by, shared.model.last_states(cloud.vectors, by))
    if by == "confidence" and cloud.confidence is not None:
        return maps.by_confidence(cloud.confidence)
    return maps.by_length(cloud.names) if by == "length" else None


def ramp(shown: maps.Shade) -> Markup:
    colours = span("ramp", style=f"background:linear-gradient(90deg,{','.join(shown.ramp)})")
    return tag("p", f"{shown.title}: {shown.ends[0]}", colours, shown.ends[1], css="key")


def legend(scene: Scene, cloud: maps.Cloud, shown: maps.Shade | None) -> Markup:
    return ramp(shown) if shown else map_legend(cloud.grouping(scene["colour"]), scene["category"])
