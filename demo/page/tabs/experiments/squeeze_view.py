"""The Squeeze c view: what the decoder writes from only the first k principal components of c."""

from functools import lru_cache

from markupsafe import Markup

from encdec import Hypothesis
from encdec.components import squeeze
from encdec.export import Table
from encdec.plot.pieces import percent

from ... import glossing, settings
from ...markup import bar, button, card, div, join, note, scrubber, sets, table
from ...scene import Scene, View
from ...shared import Shared

RUNGS = (300, 100, 30, 10, 3, 0)
KEEP = settings.whole("keep", -1, -1, 10**6)  # −1 is a tenth of them


@lru_cache(maxsize=128)
def _best(shared: Shared, text: str, counts: tuple[int, ...], beam: int, penalty: float) -> list[Hypothesis]:
    return [
        one.hypotheses[0]
        for one in squeeze(shared.translator, text, shared.model.components, counts, beam, penalty)
    ]


def draw(scene: Scene) -> Markup:
    if scene.translator.config.looks_back:
        return note(
            "This model has attention, so no one vector c stands for a phrase, and there is none to squeeze."
        )
    shared, text, size = scene.shared, scene["text"], scene.translator.config.hidden_size
    k, counts = (
        size // 10 if scene["keep"] < 0 else min(scene["keep"], size),
        (size, *(n for n in RUNGS if n < size)),
    )
    ladder, held = (
        _best(shared, text, counts, *scene.search_settings),
        shared.model.components.explained.tolist(),
    )
    best = ladder[counts.index(k)] if k in counts else _best(shared, text, (k,), *scene.search_settings)[0]
    dial = card(
        "",
        scrubber(KEEP.key, "Components kept", k, size, f"{k:,} of {size:,}"),
        glossing.outcome(scene, text, best, aria_live="polite"),
        note(
            f"Probability {percent(best.log_prob)}. These hold {held[k]:.0%} of how the map's phrases vary."
        ),
    )
    rows = (
        [
            button(
                f"{n:,}", sets(keep=n), css="chip", aria_pressed=str(n == k).lower(), aria_label=f"Keep {n}"
            ),
            glossing.sentence(scene, text, said.text, "", cut=not said.finished),
            join([f"{held[n]:.0%}", bar(held[n])]),
        ]
        for n, said in zip(counts, ladder, strict=True)
    )
    numbers: Table = {
        "components": counts,
        "variance": [held[n] for n in counts],
        "text": [h.text for h in ladder],
    }
    scene.offer_table("components", numbers, "What each count decodes as")
    method = note(
        "The principal components are the directions in which the map's phrases differ most, strongest first. "
        "Along the rest, c gets the average phrase's value. The decoder never trained on such a c."
    )
    listing = card("", table(["Kept", "Decoded", "Variance"], rows, numeric=(2,)))
    return div("pair squeezing", div("stack", dial, method), listing)


VIEW = View(
    "components",
    "Squeeze c",
    "Keep only the first few principal components of c, and see which parts of the meaning go first.",
    draw,
    hidden=[KEEP],
    slow=True,
    ignores_prefix=True,
    most_tokens=40,
)
