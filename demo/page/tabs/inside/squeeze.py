"""Squeeze: c keeps only its first k principal components."""

from markupsafe import Markup

from encdec.export import Table

from ... import glossing, settings
from ...markup import bar, button, card, div, figures, join, note, scrubber, sets, table
from ...scene import Scene
from .editing import MOST_LADDER_TOKENS, TOO_LONG, Change, Edit, Panels, Way

RUNGS = (300, 100, 30, 10, 3, 0)
ALL = -1
METHOD = (
    "The principal components are the directions in which the map's phrases differ most, strongest first. "
    "Along the rest, c gets the average phrase's value. The decoder never trained on such a c."
)


def _kept(scene: Scene) -> int:
    size = scene.translator.config.hidden_size
    return size if scene["keep"] == ALL else min(scene["keep"], size)


def _squeezed(scene: Scene, k: int) -> list[Change]:
    if k == scene.translator.config.hidden_size:
        return []
    components = scene.shared.model.components
    return [Change(f"squeezed to {k:,}", lambda vector: components.keep(vector, k), {"keep": ALL})]


def _rungs(scene: Scene, edit: Edit, held: list[float]) -> Markup:
    if edit.tokens > MOST_LADDER_TOKENS:
        return note(TOO_LONG)
    size = scene.translator.config.hidden_size
    counts = [size, *(n for n in RUNGS if n < size)]
    results = edit.ladder([edit.instead("squeeze", _squeezed(scene, n)) for n in counts])
    best = [result.hypotheses[0] for result in results]
    rows = (
        [
            button(
                f"{n:,}",
                sets(keep=n),
                css="chip",
                aria_pressed=str(n == _kept(scene)).lower(),
                aria_label=f"Keep {n}",
            ),
            glossing.changed(scene, scene["text"], said, edit.usual.text, css="", with_gone=False),
            join([f"{held[n]:.0%}", bar(held[n])]),
        ]
        for n, said in zip(counts, best, strict=True)
    )
    numbers: Table = {
        "components": counts,
        "variance": [held[n] for n in counts],
        "text": [h.text for h in best],
    }
    scene.offer_table("components", numbers, "What each count decodes as")
    return div("ladder", table(["Kept", "Decoded", "Variance"], rows, numeric=(2,)))


def _draw(scene: Scene, edit: Edit) -> Panels:
    k, size = _kept(scene), scene.translator.config.hidden_size
    held = scene.shared.model.components.explained.tolist()
    slider = scrubber("keep", "Components kept", k, size, f"{k:,} of {size:,}")
    share = figures((f"{held[k]:.0%}", f"of how the map's phrases vary is in the first {k:,} components"))
    return Panels(join([slider, _rungs(scene, edit, held)]), card("", share, note(METHOD)))


WAY = Way(
    "squeeze",
    "Squeeze",
    "Keep only the first few principal components of c, and see which parts of the meaning go first.",
    lambda scene: _squeezed(scene, _kept(scene)),
    _draw,
    [settings.whole("keep", ALL, ALL, 10**6)],
)
