"""The features of c on a map: colouring by one, and those that set a selection apart."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from markupsafe import Markup

from encdec import InputError
from encdec.features import Contrast, Feature, set_apart
from encdec.plot import map_charts as maps

from ... import settings
from ...markup import button, div, join, note, sets, span
from ...scene import Scene
from ...shared import Shared

PREFIX = "feature:"  # of a colour, before the feature's number
MOST_INSIDE, MOST_OUTSIDE, MOST_NAMED = 64, 128, 5
SETTING = settings.choice("apart", "", {"": "", "shown": ""})  # the visitor of a site has asked for them


def colouring_feature(scene: Scene) -> Feature | None:
    """The one that the setting `colour` names, if the model has it."""
    number = scene["colour"].removeprefix(PREFIX)
    if number == scene["colour"] or not (number.isascii() and number.isdigit() and len(number) < 10):
        return None
    try:
        scene.shared.model.load_features()
        return Feature(scene.translator, int(number))
    except InputError:
        return None


def shade(feature: Feature, vectors: np.ndarray) -> maps.Shade:
    """How strongly it responds to each vector."""
    responses = feature.responses_to(vectors)
    highest = float(f"{max(responses.max(), feature.strength, 0.01):.2g}")
    title = f"Response of the feature {feature.label}"
    return maps.Shade(title, responses, 0, highest, (maps.FAINT, "var(--ed-positive)"))


def _spread(rows: np.ndarray, most: int) -> np.ndarray:
    return rows[np.linspace(0, len(rows) - 1, min(most, len(rows))).astype(int)]


@lru_cache(maxsize=16)
def _contrasts(shared: Shared, cloud: maps.Cloud, rows: tuple[int, ...]) -> list[Contrast]:
    assert cloud.vectors is not None
    inside, outside = np.unique(rows), np.setdiff1d(np.arange(len(cloud.names)), rows)
    if not len(outside):
        return []
    samples = _spread(inside, MOST_INSIDE), _spread(outside, MOST_OUTSIDE)
    return set_apart(shared.translator, *(cloud.vectors[sample] for sample in samples))[:MOST_NAMED]


def setting_apart(scene: Scene, cloud: maps.Cloud, rows: Sequence[int]) -> Markup:
    """The features that these points have far more often than the others. A site asks before it fetches them."""
    model = scene.shared.model
    if cloud.vectors is None or not model.has_features:
        return Markup()
    if not (model.features_at_hand or scene["apart"]):
        return button("Which features set it apart?", sets(apart="shown"))
    try:
        model.load_features()
    except InputError as error:
        return note(str(error))
    chips = [
        button(
            join([one.feature.name, span("shares", f" {one.inside:.0%} to {one.outside:.0%}")]),
            sets(colour=f"{PREFIX}{one.feature.index}"),
            css="chip",
            title=f"In {one.inside:.0%} of a sample of the selection, and {one.outside:.0%} of the rest. Colour by it",
        )
        for one in _contrasts(scene.shared, cloud, tuple(rows))
    ]
    if not chips:
        return note("No named feature sets it apart.")
    return div("row apart", span("note", "Features that set it apart, here to elsewhere:"), *chips)
