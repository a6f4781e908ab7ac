"""Views that decode vectors no phrase produced: a walk between two phrases, and analogies."""

from markupsafe import Markup

from encdec import InputError
from encdec.base.text import check_phrase
from encdec.experiments import analogy, walk
from encdec.export import Table
from encdec.plot.pieces import percent

from ... import glossing, settings
from ...markup import button, card, div, join, note, notice, sets, span, table, tag
from ...scene import Scene, View
from . import map_parts


def _warnings(scene: Scene, *phrases: str) -> Markup:
    return join(notice(warning) for phrase in phrases for warning in scene.translator.read(phrase).warnings)


def walking(scene: Scene) -> Markup:
    first, second = check_phrase(scene["text"]), check_phrase(scene["towards"], "The phrase to walk to")
    stops = walk(scene.translator, first, second, scene["stops"], *scene.search_settings)
    best = [stop.translation.hypotheses[0] for stop in stops]
    rows = (
        [
            f"{stop.fraction:.0%}",
            glossing.sentence(scene, None, h.text, "" if i and h.text == best[i - 1].text else "strong"),
            percent(h.log_prob),
        ]
        for i, (stop, h) in enumerate(zip(stops, best, strict=True))
    )
    numbers: Table = {
        "fraction": [s.fraction for s in stops],
        "text": [h.text for h in best],
        "log_prob": [h.log_prob for h in best],
    }
    scene.offer_table("walk-stops", numbers, "What each stop decodes as")
    listing = card("", table(["Way", "Decoded", "Probability"], rows, numeric=(0, 2)))
    return join(
        [_warnings(scene, second), listing, note("The line is straight in c. A change of words is in bold.")]
    )


def analogies(scene: Scene) -> Markup:
    a = check_phrase(scene["text"])
    b, d = (
        check_phrase(scene["minus"], "The phrase to subtract"),
        check_phrase(scene["plus"], "The phrase to add"),
    )
    vector, result = analogy(scene.translator, a, b, d, *scene.search_settings)
    best = result.hypotheses[0]
    parts = [
        tag("p", "c(", span("yours", a), ") − c(", tag("b", b), ") + c(", tag("b", d), ") decodes as"),
        glossing.outcome(scene, None, best),
        note(f"probability {percent(best.log_prob)}"),
        div(
            "row runners",
            *(
                div(
                    "row",
                    span("note", f"or, at {percent(h.log_prob)}:"),
                    glossing.sentence(scene, None, h.text, ""),
                )
                for h in result.hypotheses[1:3]
            ),
        ),
    ]
    try:
        cloud, near = map_parts.fixed_cloud(scene.shared), scene.shared.model.phrase_map.nearest(vector, 5)
        nearest = card(
            "The map's phrases nearest to the result",
            div("neighbours", map_parts.neighbour_table(cloud, near, tab="map")),
        )
    except InputError as error:
        nearest = card("", note(str(error)))
    tries = [
        button(example["label"], sets(**example["settings"]), css="chip")
        for example in scene.shared.examples.analogies
    ]
    return join(
        [
            _warnings(scene, b, d),
            div("row", span("side", "Try"), *tries) if tries else "",
            div("pair", card("", *parts), nearest),
            note("Nothing trained the network to make this work, and it often does not."),
        ]
    )


WALK = View(
    "walk",
    "Walk",
    "Step along the line from your phrase's vector to another's, and read what the decoder writes at each stop.",
    walking,
    slow=True,
    most_tokens=40,
    ignores_prefix=True,
    inputs=[settings.text("towards", "Walk from your phrase to", phrase=True)],
    options=[settings.slider("stops", "Stops", 9, 3, 21, 1)],
)
ANALOGY = View(
    "analogy",
    "Analogy",
    "Take your phrase's vector, subtract one phrase and add another, then decode the result.",
    analogies,
    slow=True,
    ignores_prefix=True,
    inputs=[
        settings.text("minus", "Your phrase, minus", phrase=True),
        settings.text("plus", "plus", phrase=True),
    ],
)
