"""The Training run view: what training recorded at some of its steps, beside its curves."""

from typing import Any

from markupsafe import Markup

from encdec.plot import model_charts
from encdec.plot.map_charts import HUES
from encdec.store.records import LEARNING, read_record, training_history, training_rounds

from ... import settings
from ...markup import card, div, join, note, scrubber, span, table, tag
from ...scene import Scene, View

FRAME = settings.whole("frame", -1, -1, 10**4)  # −1 is the last
TAUGHT = (
    " Its training pairs are mostly a teacher's translations, which are easier to predict than people's:"
    " the gap between the two losses is not all overfitting."
)


def _gates(gates: dict[str, list[float]]) -> Markup:
    rows = (
        div(
            "spread",
            span("", f"{side.capitalize()} ", span(gate, gate)),
            span(
                f"range {gate}",
                tag("i"),
                tag("b"),
                style=f"--low:{low:.1%};--middle:{middle:.1%};--high:{high:.1%}",
            ),
            span("number", f"{middle:.2f}"),
        )
        for name, (low, middle, high) in gates.items()
        for side, gate in [name.split()]
    )
    return join([*rows, note("Each gate from 0 to 1: its median, and the middle 80% of its values.")])


def _cloud(scene: Scene, record: dict[str, Any], points: list[list[int]]) -> Markup:
    groups = {group: HUES[i % len(HUES)] for i, group in enumerate(dict.fromkeys(record["categories"]))}
    names = zip(record["map_phrases"], record["categories"], strict=True)
    dots = {
        "names": [f"{phrase} ({group})" if group else phrase for phrase, group in names],
        "colours": [groups[group] for group in record["categories"]],
        "points": points,
    }
    key = "Flattened by PCA and coloured by category. Each frame is turned and scaled to match the others."
    return card(f"The c of {len(points[0]):,} phrases", scene.widget("cloud", dots), note(key))


def _watched(scene: Scene, history: list[dict[str, Any]]) -> Markup:
    """Empty for a model whose training recorded none."""
    record = read_record(scene.translator.folder, LEARNING)
    if not (frames := record.get("frames")):
        return Markup()
    at = min(scene[FRAME.key], len(frames) - 1) % len(frames)
    frame, steps = frames[at], [frame["step"] for frame in frames]
    start = (
        f"from step {steps[0]:,}, as earlier ones were not recorded" if steps[0] else "from random weights"
    )
    vocabulary = len(scene.translator.target_tokenizer)
    said = table(scene.shared.model.languages, zip(record["phrases"], frame["translations"], strict=True))
    return div(
        "stack learning",
        card(
            "",
            scrubber(FRAME.key, "Training step", at, len(steps) - 1, f"Step {steps[at]:,}"),
            note(f"{len(frames)} moments of training, {start}."),
        ),
        div(
            "trio even",
            card(
                "What it said then",
                div("", said, data_picture=True),
                _gates(frame["gates"]) if frame["gates"] else "",
            ),
            scene.show(model_charts.loss_over_moments(history, frames, frame["step"], vocabulary)),
            _cloud(scene, record, frame["points"]) if frame["points"] else "",
        ),
    )


def draw(scene: Scene) -> Markup:
    """One moment of the run, above its curves."""
    if not (rounds := training_rounds(scene.translator.folder)):
        return note("This model has no record of its training.")
    history = training_history(rounds)
    watched = _watched(scene, history)
    loss = None if "loss" in scene.widgets else model_charts.loss_curve(history)
    shown = [scene.show(curve) for curve in (loss, model_charts.score_curve(history)) if curve]
    length = f"The model took {history[-1]['step']:,} steps, in {round(history[-1]['minutes'], 1):g} minutes."
    again = " A dotted line starts a new round, which raises the learning rate again and can change the data."
    had_teacher = any("teacher" in record for record in rounds)
    said = note(length, again if rounds[1:] else "", TAUGHT if had_teacher else "")
    return join([watched, div("pair" if shown[1:] else "stack", *shown), said])


VIEW = View(
    "training",
    "Training run",
    "Drag through the real training run, and read what the network said at each moment.",
    draw,
    hidden=[FRAME],
)
