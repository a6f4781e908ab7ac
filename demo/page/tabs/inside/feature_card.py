"""Beside the parts: the search of all features, one feature's card, and how the fit compares with its control."""

from functools import lru_cache

from markupsafe import Markup

from encdec import Translation
from encdec.base.text import normalise
from encdec.features import Feature, adding, find
from encdec.features.scoring import score_table

from ... import glossing, settings
from ...markup import button, card, div, join, note, sets, span, table, tag
from ...scene import Scene
from ...shared import Shared
from ..phrase_map.features_on_map import PREFIX
from .part_edits import ADDED, LEAST, with_factor

MOST_FOUND, STRONGEST, TRIED, NEAREST = 40, 5, 3, 5
SETTINGS = [
    settings.text("feature_search", "Add a feature to c", "Search by name"),
    settings.whole("feature", -1, -1, 10**7, outdated_by=("feature_search",)),
]


def _how_often(feature: Feature) -> str:
    if feature.frequency >= 0.02:
        return f"{feature.frequency:.0%}"
    return f"1 in {float(f'{1 / feature.frequency:.2g}'):,.0f}" if feature.frequency else "none"


def _add(scene: Scene, feature: Feature, label: str, css: str = "action") -> Markup:
    send = sets(**with_factor(scene, ADDED, str(feature.index), LEAST), feature=-1)
    return button(
        label, send, css, aria_label=f"Add “{feature.label}” to c", data_focus=f"add {feature.index}"
    )


def _found(scene: Scene, query: str) -> Markup:
    found = find(scene.translator, query)
    if not found:
        return note(f"No feature's name holds “{query[:40]}”. A rare word has none: its spelling carries it.")
    rows = (
        [
            button(
                join([one.label, span("note", f"#{one.index} {one.detail}")]),
                sets(feature=one.index),
                css="link",
            ),
            _how_often(one),
            _add(scene, one, "Add"),
        ]
        for one in found[:MOST_FOUND]
    )
    more = note(f"The first {MOST_FOUND} of {len(found):,} are listed.") if found[MOST_FOUND:] else ""
    return div("found", table(["Feature", "In phrases", "To c"], rows, numeric=(1, 2)), more)


def _is_plain(shared: Shared, text: str) -> bool:
    """A short sentence whose words the vocabulary holds whole. Its stop and its end are a token each."""
    words = len(text.split())
    return 4 <= words <= 7 and text.endswith(".") and shared.model.length(text) <= words + 2


@lru_cache(maxsize=64)
def _tried(
    shared: Shared, index: int, beam_size: int, penalty: float
) -> list[tuple[Translation, Translation]]:
    """A few of the page's examples, as they are and with the feature added."""
    plain = [text for text in shared.examples.texts if _is_plain(shared, text)]
    sources = sorted(plain or shared.examples.texts, key=lambda text: (len(text), text))[:TRIED]
    feature = Feature(shared.translator, index)
    return [
        (
            shared.results.search(source, beam_size, penalty).translation,
            adding(shared.translator, source, feature, None, beam_size, penalty),
        )
        for source in sources
    ]


def _effects(scene: Scene, feature: Feature) -> Markup:
    rows = [
        div(
            "tried",
            span("note", usual.source, " No change." if changed.text == usual.text else ""),
            glossing.changed(scene, usual.source, changed.hypotheses[0], usual.text, css="", with_gone=False),
        )
        for usual, changed in _tried(scene.shared, feature.index, *scene.search_settings)
    ]
    return join([span("side", "Added to other sentences"), *rows]) if rows else Markup()


def _strongest(scene: Scene, feature: Feature) -> Markup:
    if not scene.shared.model.has_map:
        return Markup()
    fixed = scene.shared.model.phrase_map
    phrases = [fixed.phrases[row] for row in feature.strongest(fixed, STRONGEST)]
    links = (
        tag("li", button(phrase, sets(text=phrase), css="link", title="Use as input")) for phrase in phrases
    )
    listing = tag("ul", *links) if phrases else note("It fires on none of them.")
    return join([span("side", "Strongest phrases of the map"), listing])


def _trust(scene: Scene, feature: Feature) -> str:
    features = scene.translator.features
    if not feature.name:
        return "No name held on phrases that it was not chosen from."
    right, shown = features.checks[feature.index].tolist()
    control = "has such a name too" if feature.name in features.untrained_names else "has no such name"
    return (
        f"The name was true {right:,} of the {shown:,} times that it showed on phrases it was not chosen from. "
        f"The fit on an untrained network {control}."
    )


def _card(scene: Scene, feature: Feature) -> Markup:
    strongest = _strongest(scene, feature)  # first, since a site may have to fetch the map
    mostly = f", mostly {feature.detail}" if feature.detail else ""
    colour = button(
        "Colour the map by it", sets(tab="map", layer="phrases", colour=f"{PREFIX}{feature.index}")
    )
    near = (
        button(join([other.label, span("cosine", f" {cosine:.2f}")]), sets(feature=other.index), css="chip")
        for other, cosine in feature.nearest(NEAREST)
    )
    head = div(
        "stack",
        div(
            "sides",
            tag("h3", feature.name or "Unnamed", span("cosine", f" #{feature.index}")),
            button("Close", sets(feature=-1)),
        ),
        tag("p", f"Fires strongly in {_how_often(feature)} of the phrases{mostly}."),
        div(
            "row",
            _add(scene, feature, "Add it to c", "primary"),
            colour if scene.shared.model.has_map else "",
        ),
        strongest,
        data_reveal=f"feature {feature.index}",
    )
    return div(
        "card feature",
        head,
        _effects(scene, feature),
        span("side", "Nearest features, by cosine"),
        div("row", *near),
        note(_trust(scene, feature)),
    )


def _control(scene: Scene) -> Markup:
    header, *rows = score_table(scene.translator.features)
    return card(
        "Beside an untrained network",
        table(header, rows, numeric=(1, 2)),
        note("The same fit, on the c of each. Words leave a trace even where nothing has been learned."),
    )


def side(scene: Scene) -> Markup:
    """The search, and under it the open card, or else what was found, or else the control."""
    query, search = normalise(scene["feature_search"]), scene.control("feature_search")
    if 0 <= scene["feature"] < len(scene.translator.features):
        return join([card("", search), _card(scene, Feature(scene.translator, scene["feature"]))])
    if query:
        return card("", search, _found(scene, query))
    return join([card("", search), _control(scene)])
