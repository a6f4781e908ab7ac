"""In the Gates view: the encoder units that tell a concept, and one of them on the visitor's words."""

from markupsafe import Markup

from encdec import Trace
from encdec.concepts import Concept, named_units
from encdec.plot.pieces import label, number

from ...markup import button, div, note, select, sets, tag, token, words
from ...scene import Scene
from ..phrase_map.colouring import concepts_of
from .inspector import Cell


def menu(scene: Scene, cell: Cell | None) -> Markup:
    """Empty for a model with no such units."""
    names = {
        str(unit): f"{', '.join(concept.name for concept in told)} ({unit})"
        for unit, told in named_units(concepts_of(scene).values()).items()
    }
    shown = str(cell.unit) if cell and cell.side == "encoder" else ""
    return select("named", "Named units", {"-1": "Choose one", **names}, shown) if names else Markup()


def concept_of(scene: Scene, cell: Cell | None) -> Concept | None:
    """The concept among whose best units this one ranks highest."""
    if cell is None or cell.side != "encoder":
        return None
    told = [concept for concept in concepts_of(scene).values() if cell.unit in concept.units]
    return min(told, key=lambda concept: concept.units.index(cell.unit), default=None)


def reading(trace: Trace, unit: int, concept: Concept) -> Markup:
    """The unit's value after each token, and how well it tells its concept."""
    seen, rank = trace.encoder, concept.units.index(unit)
    drawn = [
        token(
            name,
            tag("b", f"{label(name)}: h = {number(value)}"),
            css="shaded valued",
            style=f"--p:{abs(value):.3f};--hue:var(--ed-{'negative' if value < 0 else 'positive'})",
            data_value=number(value),
        )
        for name, value in zip(seen.tokens, seen.hidden[:, unit].tolist(), strict=True)
    ]
    way = "higher" if concept.unit_signs[rank] > 0 else "lower"
    standing = "best" if rank == 0 else f"number {rank + 1}"
    return div(
        "card",
        tag("h3", f"Encoder unit {unit}: {standing} at telling {concept.name}"),
        div("", words(seen.tokens, drawn)),
        note(
            f"Its value after each token, from −1 to 1. Left alone, it ends {way} with {concept.name}. "
            f"The best unit tells that with a held-out AUC of {number(concept.unit_auc)}, against "
            f"{number(concept.untrained_unit_auc)} in an untrained network."
        ),
        div(
            "row",
            button(f"Silence the {len(concept.units)} best", sets(silence="best")),
            button("Colour the map by it", sets(tab="map", layer="phrases", colour="unit", map_unit=unit)),
        ),
        data_reveal=f"encoder {unit}",
    )
