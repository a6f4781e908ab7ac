"""The Model tab: the diagram and equations, and what the model's own records say of it."""

from typing import Any

from markupsafe import Markup

from encdec.base.config import ARCHITECTURES
from encdec.comparison import TEST_SET
from encdec.plot import model_charts as charts
from encdec.publishing.card import CHALLENGE_SET_MAYBE_SEEN, challenge_set_held_out, upbringing
from encdec.store.records import CHALLENGE_SET, read_scores, training_data, training_rounds

from ...assets import read_static
from ...markup import bar, button, card, div, figures, fold, join, note, sets, span, table, tag
from ...scene import Scene, Tab, View

MOST_FAILURES = 200


def _headline(scene: Scene, scores: dict[str, Any]) -> Markup:
    config = scene.translator.config
    weights = scene.translator.network.weight_count
    entries = [
        (f"{weights / 1e6:.1f} M" if weights >= 10**6 else f"{weights:,}", "weights"),
        (f"{config.hidden_size:,}", "hidden units a side"),
        (f"{config.embedding_size:,} / {config.maxout_size:,}", "embedding / maxout"),
        (f"{config.source_vocabulary_size:,} / {config.target_vocabulary_size:,}", "source / target pieces"),
    ]
    for name, result in scores.items():
        where = f"{name}, beam {result['beam_size']}"
        if result.get("bleu_note"):
            entries.append((f"{result['chrf']:.1f}", f"chrF, {where}"))
        else:
            entries.append((f"{result['bleu']:.1f} / {result['chrf']:.1f}", f"BLEU / chrF, {where}"))
        if "exact" in result:
            entries.append((f"{result['exact']:.1%}", f"exact match, {where}"))
    reasons = dict.fromkeys(result["bleu_note"] for result in scores.values() if result.get("bleu_note"))
    return join([figures(*entries), *map(note, reasons)])


def _design(scene: Scene, scores: dict[str, Any]) -> Markup:
    architecture = scene.translator.config.architecture
    if architecture != "cho":
        line = (
            f"This is not the 2014 network, so its diagram is left out. It has {ARCHITECTURES[architecture]}."
        )
        return card("", tag("p", line), _headline(scene, scores))
    title = f"The network of Cho et al. (2014): {ARCHITECTURES['cho']}"
    diagram = card(title, Markup(read_static("diagram.html")), _headline(scene, scores))
    return join([diagram, Markup(read_static("equations.html"))])


def _quality(scene: Scene, scores: dict[str, Any]) -> Markup:
    name = max(scores, key=lambda name: (name == TEST_SET, scores[name]["sources"]))
    found = scores[name]["calibration"]
    reading = note(
        ""
        if scene.translator.config.architecture == "attention"
        else "This is the bottleneck. A sentence of any length must fit in the same one vector, and attention was "
        "invented to escape that. ",
        "Longer sentences also have rarer words and fewer references, and a bar of few sentences is noisy.",
    )
    calibration = card(
        "Do its probabilities mean anything?",
        figures(
            (f"{found['confidence']:.1%}", "mean probability of its top token"),
            (f"{found['accuracy']:.1%}", "how often that token is right"),
        ),
        note(f"On {name}, given the reference translation so far. The two agree when a model is calibrated."),
    )
    by_length = scene.show(charts.score_by_length(name, scores[name]))
    return div("pair", by_length, div("stack", card("Reading the bars", reading), calibration))


def _kinds(scene: Scene, found: dict[str, Any]) -> Markup:
    def miss(source: str, said: str) -> Markup:
        return button(
            join([source, span("note", f" → {said}")]), sets(text=source, tab="network"), css="link"
        )

    kinds = sorted(found["kinds"], key=lambda kind: -kind["right"] / kind["total"])
    rows = (
        div(
            "kind",
            span("", kind["kind"].capitalize()),
            bar(kind["right"] / kind["total"]),
            span("number", f"{kind['right']} of {kind['total']}"),
            miss(*kind["misses"][0]) if kind["misses"] else span("note", "No misses"),
        )
        for kind in kinds
    )
    columns = {key: [kind[key] for kind in kinds] for key in ("kind", "right", "total")}
    scene.offer_table("kinds", columns, "By kind of input")
    method = note(
        f"At beam {found['beam_size']}, on model-labelled lists of what a right translation must contain. A word-order "
        "item is a pair, and is right only in both orders. Beside each bar is one miss: choose it to watch it fail.",
        "" if challenge_set_held_out(training_rounds(scene.translator.folder)) else CHALLENGE_SET_MAYBE_SEEN,
    )
    return card("What it gets right, by kind of input", div("kinds", *rows), method)


def _failures(scene: Scene) -> Markup:
    additions = scene.shared.additions
    wrong = [output for output in additions.outputs if not output.exact]
    title = f"It gets {len(wrong):,} of {len(additions.outputs):,} wrong in {additions.tested}"
    if not wrong:
        return card(title)
    view = "network" if scene.translator.config.architecture == "cho" else "candidates"
    rows = (
        [
            button(
                output.source,
                sets(text=output.source, tab=view, beam=5, penalty=scene.translator.config.length_penalty),
                css="link",
            ),
            join([output.text, "" if output.finished else span("flag", "cut off")]),
            output.references[0],
        ]
        for output in wrong[:MOST_FAILURES]
    )
    sources, references, texts, _ = zip(*wrong, strict=True)
    columns = {"source": sources, "output": texts, "reference": [texts[0] for texts in references]}
    scene.offer_table("failures", columns, "Its failures")
    more = f" The first {MOST_FAILURES} are listed, and Download has them all." * (len(wrong) > MOST_FAILURES)
    listing = div("scrolling", table(["Source", "It wrote", "Wanted"], rows))
    return card(
        title,
        listing,
        note(f"Wrong means equal to no reference, at beam 5. Choose one to watch it fail.{more}"),
    )


def _data(rounds: list[dict[str, Any]]) -> Markup:
    rows = (
        [part["name"], f"{part['pairs']:,}", part["credit"] or "not stated"] for part in training_data(rounds)
    )
    return fold(
        "What it was trained on, with credits",
        card("", table(["Data", "Pairs", "Credit"], rows, numeric=(1,))),
    )


def draw(scene: Scene) -> Markup:
    translator = scene.translator
    rounds, recorded = (
        training_rounds(translator.folder),
        read_scores(translator.folder, translator.fingerprint),
    )
    scores = {name: result for name, result in recorded.items() if "bleu" in result}
    return join(
        [
            _failures(scene) if scene.shared.additions.tested else "",
            _design(scene, scores),
            _quality(scene, scores) if scores else "",
            _kinds(scene, recorded[CHALLENGE_SET]) if CHALLENGE_SET in recorded else "",
            join([note(upbringing(rounds)), _data(rounds)]) if rounds else "",
        ]
    )


TAB = Tab(
    "Model",
    [
        View(
            "model",
            "Model",
            "What this model is made of, how well it translates, and what it learned from.",
            draw,
        )
    ],
)
