"""The One pair view: gradient steps on one translation, taken on a copy of the model."""

import math
from dataclasses import replace

from markupsafe import Markup

from encdec.base.text import check_phrase, normalise
from encdec.export import Table
from encdec.plot.pieces import label, percent
from encdec.practice import RATE, Practice

from ... import glossing, settings
from ...assets import read_static
from ...markup import (
    bar,
    button,
    card,
    counter,
    div,
    figures,
    fold,
    join,
    note,
    notice,
    picker,
    scrubber,
    sets,
    span,
    tag,
)
from ...resources.results import PRACTICE_STEPS, Exercise
from ...scene import Scene, View

MOST_MOVED = 5
STORED = (
    "This model is too large to train in a browser, so the steps below are a stored example, and not your pair. "
    "With the digits, or a network from the Playground, they are your own."
)
OWN_BEST = "The model already writes this, so there is little to learn. Type another translation."
RIGHT = settings.text("right", "The right translation", translation=True, made=True)
WATCH = settings.text("watch", "Another phrase to watch", "A similar one", phrase=True, made=True)
TAKEN = settings.whole("taken", 0, 0, PRACTICE_STEPS, outdated_by=("right",), made=True)
_ROLES = (
    {
        "source_embedding": "the vectors of the words read",
        "target_embedding": "the vectors of the words fed",
        "V": "the last state into c",
        "V'": "c into the decoder's start",
        "O_h": "the state into the output",
        "O_y": "the word fed into the output",
        "O_c": "c into the output",
        "G": "the output into each token's score",
    }
    | {
        f"{letter}{prime}{gate}": f"{side}: {given} into {into}"
        for prime, side in (("", "encoder"), ("'", "decoder"))
        for letter, given in (("W", "the word"), ("U", "the state"))
        for gate, into in (("_z", "z"), ("_r", "r"), ("", "the draft"))
    }
    | {"C_z": "decoder: c into z", "C_r": "decoder: c into r", "C": "decoder: c into the draft"}
)


def exercise(scene: Scene) -> Exercise:
    """What the visitor leaves blank comes from the example with their phrase, if there is one. It runs no model."""
    source = normalise(check_phrase(scene["text"]))
    examples = (example["settings"] for example in scene.shared.examples.practice)
    usual: dict[str, str] = next((one for one in examples if one["text"] == source), {})
    right = normalise(scene["right"]) or usual.get("right", "")
    if not right and scene.translator.config.copies_digits:
        right = source
    watch = normalise(scene["watch"]) or usual.get("watch") or scene.shared.examples.defaults.get("other")
    return Exercise(source, right, scene["rate"], (watch,) if watch else (), *scene.search_settings)


def _forcing(found: Practice, step: int) -> Markup:
    """A column for each token: its loss, the token, and what was fed in before it."""
    first, now, highest = (
        found.token_losses[0],
        found.token_losses[step],
        max(float(found.token_losses.max()), 3),
    )
    columns = (
        div(
            "forced",
            div(
                "well",
                tag("i", css="before", style=f"height:{was / highest:.1%}"),
                tag("i", tag("b", f"{abs(loss):.2f}"), style=f"height:{abs(loss) / highest:.1%}"),
            ),
            span("", percent(-loss)),
            span("wanted", label(token)),
            span("fed", label(fed) if fed else "⟨start⟩"),
        )
        for token, fed, was, loss in zip(found.tokens, ("", *found.tokens), first, now.tolist(), strict=False)
    )
    key = div(
        "forced rows", div("well", "−log p"), span("", "p"), span("wanted", "Wanted"), span("fed", "Fed in")
    )
    return div(
        "scroller forcing", key, *columns, tabindex=0, role="group", aria_label="The loss of each token"
    )


def _loss(found: Practice, step: int) -> Markup:
    loss, rest = abs(float(found.losses[step])), PRACTICE_STEPS - step
    highest = max(float(found.losses[: step + 1].max()), 1e-6)
    falling = (
        tag("i", style=f"height:{abs(x) / highest:.1%}", title=f"Step {n}: {x:.2f}")
        for n, x in enumerate(found.losses[: step + 1].tolist())
    )
    return div(
        "stack loss",
        figures(
            (f"{loss:.2f}", "cross-entropy: the mean −log p"),
            (f"{math.exp(min(loss, 20)):,.1f}", "perplexity"),
        ),
        div(
            "falling",
            *falling,
            *[tag("i", css="before")] * rest,
            role="img",
            aria_label="The loss after each step",
        ),
        note("The loss after each step"),
    )


def _change(scene: Scene, title: str, source: str, texts: list[str], step: int, *more: Markup) -> Markup:
    before = (
        [span("side", "Before"), glossing.sentence(scene, source, texts[0], "")]
        if texts[step] != texts[0]
        else []
    )
    return card(title, note(source), glossing.sentence(scene, source, texts[step]), *before, *more)


def _moved(found: Practice, step: int) -> Markup:
    if not step:
        return card("The weights that moved most", note("None has moved yet. Take a step."))
    most = sorted(found.moved, key=lambda name: -found.moved[name][step])[:MOST_MOVED]
    farthest = max(max(float(distances.max()) for distances in found.moved.values()), 1e-9)

    def row(name: str) -> Markup:
        letter, _, index = name.replace("'", "′").partition("_")
        symbol = span("math", "e") if index == "embedding" else span("math", letter, tag("sub", index))
        role = _ROLES.get(name, "a bias" if letter[0] == "b" else "attention")
        return div("moved", symbol, span("", span("note", role), bar(found.moved[name][step] / farthest)))

    return card(
        "The weights that moved most", *map(row, most), note("By each matrix's distance from its start.")
    )


def _stepper(step: int) -> Markup:
    take = counter({TAKEN.key: step}, TAKEN.key, PRACTICE_STEPS, {"Take a gradient step": 1}, "primary")
    again = button("Start again", sets(taken=0), css="primary", data_focus="taken 1")
    return div(
        "stepper compact",
        take if step < PRACTICE_STEPS else again,
        scrubber(TAKEN.key, "Steps taken", step, PRACTICE_STEPS, f"{step} of {PRACTICE_STEPS} steps"),
    )


def _written(scene: Scene, found: Practice, step: int) -> Markup:
    """What the steps have changed is the visitor's doing, so it is marked as new and not as wrong."""
    before, now = found.translations[0], found.translations[step]
    if now == before:
        return glossing.sentence(scene, found.source, now)
    return glossing.changed(scene, found.source, replace(scene.own_best, text=now, finished=True), before)


def _steps(scene: Scene, found: Practice, step: int) -> Markup:
    """The steps, with what they have done to the loss and to the translation."""
    said = note(
        tag("b", "Teacher forcing: "), "the decoder is fed the right token, whatever it would have written."
    )
    tool = div(
        "stack practice",
        _stepper(step),
        _forcing(found, step),
        div("now-writes", span("side", "It now writes"), _written(scene, found, step), aria_live="polite"),
        data_picture=True,
    )
    return div("with-aside", div("stack", tool, said), _loss(found, step))


def _side_effects(scene: Scene, found: Practice, step: int) -> Markup:
    others = (
        _change(
            scene,
            "Another phrase, not practised",
            other.source,
            other.translations,
            step,
            note(
                f"The loss of its first translation: {other.losses[0]:z.2f}",
                f" → {other.losses[step]:z.2f}" if step else "",
            ),
        )
        for other in found.others
    )
    return div("trio even", *others, _moved(found, step))


def _has_long_job(scene: Scene) -> bool:
    if not (scene["taken"] and scene.shared.model.length(scene["text"])):
        return False
    return exercise(scene) not in scene.shared.results.practice_cache


def draw(scene: Scene) -> Markup:
    """The pair, and the steps taken on it so far."""
    asked, step, shared = exercise(scene), scene["taken"], scene.shared
    tries = {one["label"]: sets(**one["settings"], rate=RATE, taken=0) for one in shared.examples.practice}
    target = asked.target or scene.own_best.text
    inputs = div("teaching", scene.control("right", target), picker("Examples", tries) if tries else "")
    told = [note(OWN_BEST)] if target == scene.own_best.text else []
    if shared.abilities.practises(scene.translator) and not step:
        done, found = asked, shared.results.run_exercise(asked, 0)
    else:
        done, found = shared.results.practice(asked)
    if done != asked:
        own = shared.results.run_exercise(asked._replace(others=()), 0)
        told += [
            card("Your pair, before any step", _forcing(own, 0)),
            notice(STORED, f" It is “{found.source}”"),
        ]
    steps = range(step + 1)
    numbers: Table = {
        "step": [n for n in steps for _ in found.tokens],
        "token": [label(token) for _ in steps for token in found.tokens],
        "loss": found.token_losses[: step + 1].ravel(),
    }
    scene.offer_table("losses", numbers, "The loss of each token, step by step")
    return join(
        [
            card("", inputs, div("stack", *told), _steps(scene, found, step)),
            _side_effects(scene, found, step),
            fold("What training does", Markup(read_static("objective.html"))),
        ]
    )


VIEW = View(
    "practice",
    "One pair",
    "Give the right translation, then take gradient steps on a copy of the model and watch the loss fall.",
    draw,
    options=[
        WATCH,
        settings.slider("rate", "Learning rate", RATE, 0.01, 1, 0.01, "Too large a step overshoots."),
    ],
    hidden=[RIGHT, TAKEN],
    has_long_job=_has_long_job,
    slow=True,
    ignores_prefix=True,
    most_tokens=40,
)
