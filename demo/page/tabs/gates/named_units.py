"""In the Gates view: the encoder units that tell a concept, and one of them on the visitor's words."""

from markupsafe import Markup

from encdec import InputError, Intervention
from encdec.concepts import Concept, named_units
from encdec.experiments import intervene
from encdec.plot.pieces import label, number, percent

from ... import glossing, settings
from ...markup import button, card, div, join, note, plain_tokens, sets, span, table, tag, token, words
from ...scene import Scene
from ..phrase_map.colouring import concepts_of

SETTINGS = [
    settings.whole("named", -1, -1, 10**6),
    settings.choice(
        "silence",
        "Silence",
        {"none": "Nothing", "unit": "This unit", "best": "The ten best"},
        outdated_by=("named",),
    ),
]


def draw(scene: Scene) -> Markup:
    concepts, unit = list(concepts_of(scene).values()), scene["named"]
    chips = [
        button(
            join([", ".join(concept.name for concept in told), span("note", f" {other}")]),
            sets(named=-1 if other == unit else other),
            css="chip",
            aria_pressed=str(other == unit).lower(),
            data_focus=f"named {other}",
        )
        for other, told in named_units(concepts).items()
    ]
    row = div("row named-units", span("side", "Named units"), *chips) if chips else Markup()
    ranked = sorted((k for k in concepts if unit in k.units), key=lambda k: k.units.index(unit))
    return join([row, _chosen(scene, unit, ranked[0]) if ranked else ""])


def _chosen(scene: Scene, unit: int, concept: Concept) -> Markup:
    seen, rank = scene.trace.encoder, concept.units.index(unit)
    held = (
        None
        if scene["silence"] == "none"
        else Intervention(silence=[unit] if scene["silence"] == "unit" else concept.units)
    )
    values = (
        (scene.translator.trace(scene["text"], scene.chosen, held).encoder if held else seen)
        .hidden[:, unit]
        .tolist()
    )
    drawn = [
        token(
            name,
            tag("b", f"{label(name)}: h = {number(value)}"),
            css="shaded valued",
            style=f"--p:{abs(value):.3f};--hue:var(--ed-{'negative' if value < 0 else 'positive'})",
            data_value=number(value),
        )
        for name, value in zip(seen.tokens, values, strict=True)
    ]
    way = "higher" if concept.unit_signs[rank] > 0 else "lower"
    standing = (
        f"Alone, the best unit tells it with a held-out AUC of {number(concept.unit_auc)}, against "
        f"{number(concept.untrained_unit_auc)} in an untrained network."
    )
    reading = card(
        f"Encoder unit {unit}: {'best' if rank == 0 else f'number {rank + 1}'} at telling {concept.name}",
        div("large", words(seen.tokens, drawn)),
        note(
            "Silenced, it stays at 0. The heatmaps below are of the run with nothing silenced. "
            if held
            else f"Its value after each token, from −1 to 1. It ends {way} with {concept.name}. ",
            standing,
        ),
        div(
            "row",
            button("See its arithmetic", sets(side="encoder", unit=unit, step=_largest_move(values))),
            button("Colour the map by it", sets(tab="map", colour="unit", map_unit=unit)),
        ),
    )
    return div("trio named-unit", reading, _silenced(scene, held), _movers(scene, unit))


def _largest_move(values: list[float]) -> int:
    return max(range(len(values)), key=lambda step: abs(values[step] - [0, *values][step]))


def _silenced(scene: Scene, held: Intervention | None) -> Markup:
    if held is None:
        return card(
            "",
            scene.control("silence"),
            note("Hold it at zero while the encoder reads, and translate again."),
        )
    best = scene.tree.translation.hypotheses[0]
    effect = intervene(scene.translator, scene["text"], held, *scene.search_settings, best, scene["prefix"])
    usual = "the translation with your forced start" if scene["prefix"] else "the usual translation"
    same = "The translation stands: other units carry what is needed. " * (
        effect.changed.text == effect.original.text
    )
    before, after = percent(effect.original.log_prob), percent(effect.replayed.log_prob)
    return card(
        "",
        scene.control("silence"),
        glossing.outcome(scene, scene["text"], effect.changed),
        note(f"{same}The probability of {usual} goes from {before} to {after}."),
    )


def _movers(scene: Scene, unit: int) -> Markup:
    title = "Phrases that move it most"
    try:
        movers = scene.shared.model.survey.movers("encoder", unit)
    except InputError as error:
        return card(title, note(str(error)))
    rows = (
        [button(plain_tokens(m.tokens, m.step), sets(text=m.phrase), css="link"), number(m.change, sign=True)]
        for m in movers
    )
    return card("", table([title, "Δh"], rows, numeric=(1,)))
