"""The Model tab: the diagram and equations, and what the model's own records say of it."""

from typing import Any

from markupsafe import Markup

from encdec.plot import model_charts as charts
from encdec.store.records import read_scores, training_data, training_history, training_rounds

from ..assets import read_static
from ..markup import card, div, figures, join, note, table
from ..scene import Scene, Tab, View


def _headline(scene: Scene, scores: dict[str, Any]) -> Markup:
    config = scene.translator.config
    weights = sum(parameter.numel() for parameter in scene.translator.model.parameters())
    entries = [
        (f"{weights / 1e6:.1f} M" if weights >= 10**6 else f"{weights:,}", "weights"),
        (f"{config.hidden_size:,}", "hidden units a side"),
        (f"{config.embedding_size:,} / {config.maxout_size:,}", "embedding / maxout"),
        (f"{config.source_vocabulary_size:,} / {config.target_vocabulary_size:,}", "source / target pieces"),
    ]
    for name, result in scores.items():
        entries.append(
            (
                f"{result['bleu']:.1f} / {result['chrf']:.1f}",
                f"BLEU / chrF, {name}, beam {result['beam_size']}",
            )
        )
    return figures(*entries)


def _calibration(scores: dict[str, Any]) -> Markup:
    name, result = next(iter(scores.items()))
    found = result["calibration"]
    return card(
        "Do its probabilities mean anything?",
        figures(
            (f"{found['confidence']:.1%}", "mean probability of its top token"),
            (f"{found['accuracy']:.1%}", "how often that token is right"),
        ),
        note(f"On {name}, given the reference translation so far. The two agree when a model is calibrated."),
    )


def draw(scene: Scene) -> Markup:
    translator = scene.translator
    rounds = training_rounds(translator.folder)
    scores = {
        name: r for name, r in read_scores(translator.folder, translator.fingerprint).items() if "bleu" in r
    }
    parts = [
        card("", div("scroller", Markup(read_static("diagram.svg"))), _headline(scene, scores)),
        Markup(read_static("equations.html")),
    ]
    if scores:
        name = max(scores, key=lambda name: scores[name]["sources"])
        bottleneck = note(
            "A sentence of any length must fit in the same one vector, and attention was invented to escape that. "
            "Longer sentences also have rarer words and fewer references, and a bar with a small n is noisy."
        )
        by_length = scene.show(charts.bleu_by_length(name, scores[name]["by_length"]))
        parts.append(
            div("pair", by_length, div("stack", card("Reading the bars", bottleneck), _calibration(scores)))
        )
    if rounds:
        history = training_history(rounds)
        parts.append(
            div("pair", scene.show(charts.loss_curve(history)), scene.show(charts.bleu_curve(history)))
        )
        if len(rounds) > 1:
            parts.append(
                note(
                    "A dotted line starts a new round, which raises the learning rate again and can change the data."
                )
            )
        rows = (
            [part["name"], f"{part['pairs']:,}", part["credit"] or "not stated"]
            for part in training_data(rounds)
        )
        title = f"Trained for {history[-1]['step']:,} steps, {round(history[-1]['minutes'], 1):g} minutes, on"
        parts.append(card(title, table(["Data", "Pairs", "Credit"], rows, numeric=(1,))))
    return join(parts)


TAB = Tab(
    "Model",
    [
        View(
            "model",
            "Model",
            "The encoder reads the phrase into one vector, c, and the decoder writes from that alone: "
            "the network of Cho et al. (2014), with no attention.",
            draw,
        )
    ],
)
