"""The Compare tab: the visitor's sentence without gates, with them, and with attention as well."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from markupsafe import Markup

from encdec import Hypothesis, Translator
from encdec.base.text import check_phrase, strip_final_punctuation
from encdec.comparison import CLAUSES, LABELS, TEST_SET, Reach, lengthen, reach
from encdec.kinds import LANGUAGES
from encdec.plot import comparison_charts as charts
from encdec.plot.pieces import percent
from encdec.store.records import read_scores, training_rounds

from .. import settings
from ..markup import card, div, figures, join, note, notice, shaded_tokens, shading_key, span, tag
from ..scene import Scene, Tab, View

OWN = "This page's model"
STORED = "A stored example, not your sentence: this site cannot compute a gradient."
LENGTHEN = settings.slider("clauses", "Lengthen it by clauses", 0, 0, len(CLAUSES), 1, live=True)
ABOUT = {
    "ungated": "Before 2014: plain tanh units",
    "cho": "Cho et al. 2014: z, r and one c",
    "attention": "Bahdanau et al. 2015: a c for each step",
}


def _tokens_seen(translator: Translator) -> int:
    return sum(record["tokens"] for record in training_rounds(translator.folder))


def _how_it_differs(own: Translator, small: Translator) -> str:
    if own.network.weight_count > small.network.weight_count and _tokens_seen(own) > _tokens_seen(small):
        return "Larger and trained longer, so no fair rival"
    return "Not trained as one of the three"


def _sentence(scene: Scene, source: str) -> Markup:
    typed = check_phrase(scene["text"])
    start = strip_final_punctuation(typed) if scene["clauses"] else typed
    sentence = tag("p", start, span("added", source.removeprefix(start)), css="large", lang="en")
    return div("sentence", scene.control(LENGTHEN.key), sentence)


def _row(scene: Scene, place: int, name: str, about: str, best: Hypothesis, clauses: int) -> Markup:
    added = CLAUSES[:clauses]
    kept = sum(clause.accepts(best.text) for clause in added)
    swatch = span("swatch", style=f"background:{charts.LOOKS[place][0]}")
    return div(
        "contender",
        div("", tag("h3", swatch, name), span("note", about)),
        div("said", shaded_tokens(best), lang=scene.translator.config.languages[1]),
        div(
            "number",
            tag("b", percent(best.log_prob)),
            span("note", f"clauses kept: {kept} of {len(added)}" if added else "probability"),
        ),
    )


def _fading(found: Mapping[str, Reach]) -> Markup:
    norms = [found[LABELS[key]].norms.clip(1e-30) for key in ("cho", "ungated")]
    gated, ungated = (percent(math.log(x[0] / x.max())) for x in norms)
    return note(
        f"Here the first word has {gated} of the strongest word's effect with gates, and {ungated} without. "
        * (len(norms[0]) > 1),
        "Textbooks expect less reach without gates, yet here most words have more. "
        * bool((norms[1] > norms[0]).mean() > 0.5),
        "The norm is how far a small change in a word's embedding moves the last state. It says that a word has an "
        "effect, not that the effect is of use.",
    )


def _verdict(scores: Mapping[str, Any], better: str, worse: str, change: str) -> str:
    """What a change does at each length, where the intervals can tell."""
    pairs = list(zip(scores[LABELS[better]]["by_length"], scores[LABELS[worse]]["by_length"], strict=True))
    ahead = sum(a["interval"][0] > b["interval"][1] for a, b in pairs)
    behind = sum(a["interval"][1] < b["interval"][0] for a, b in pairs)
    (short, long) = (
        f"{b['bleu']:.0f} to {a['bleu']:.0f} at {a['words']} words" for a, b in (pairs[0], pairs[-1])
    )
    return (
        f"{change} takes BLEU from {short}, and from {long}. It is clearly ahead at {ahead} of {len(pairs)} lengths"
        f"{f' and clearly behind at {behind}' if behind else ''}."
    )


def _scores(scene: Scene, models: Mapping[str, Translator]) -> Markup:
    recorded = {name: read_scores(t.folder, t.fingerprint).get(TEST_SET) for name, t in models.items()}
    scores = {
        name: found for name, found in recorded.items() if found and "interval" in found["by_length"][0]
    }
    small = models[LABELS["cho"]]
    reading = card(
        "What was measured",
        figures(*((f"{found['bleu']:.1f}", name) for name, found in scores.items())),
        tag("p", _verdict(scores, "cho", "ungated", "Adding gates")),
        tag("p", _verdict(scores, "attention", "cho", "Adding attention")),
        note(
            f"BLEU on {scores[LABELS['cho']]['sources']:,} unseen sentences, at beam 5. The three have "
            f"{small.config.hidden_size} units, one vocabulary, the same {_tokens_seen(small) / 1e6:.1f} million "
            "training tokens in the same order, and each its own learning rate. Each was trained once, and "
            "mostly on short sentences. Long ones also have rarer words.",
        ),
    )
    return div("pair", scene.show(charts.by_length(scores)), reading)


def _own_models(scene: Scene) -> Markup:
    """In place of the trio. Nothing is known of how they were trained, so nothing is claimed."""
    source, models = check_phrase(scene["text"]), {OWN: scene.translator, **scene.shared.task.rivals}
    scene.lead = "The same phrase through each model, and how strongly each word reaches its last state."
    best = {name: t.translate(source, *scene.search_settings).hypotheses[0] for name, t in models.items()}
    rows = [
        _row(
            scene,
            place,
            name,
            f"{LABELS[t.config.architecture]}, {t.config.hidden_size:,} units",
            best[name],
            0,
        )
        for place, (name, t) in enumerate(models.items())
    ]
    pictures = [charts.reach({name: reach(t, source) for name, t in models.items()})]
    for name, t in [(name, t) for name, t in models.items() if t.config.looks_back][:1]:
        pictures.append(replace(charts.attention(t.trace(source, best[name])), title=f"Where {name} looks"))
    caveat = note("A model can be sure and wrong.")
    return join(
        [
            div("card contenders", *rows, div("sides", caveat, shading_key())),
            div("pair", *map(scene.show, pictures)),
        ]
    )


def draw(scene: Scene) -> Markup:
    own = scene.translator
    if scene.shared.task.rivals:
        return _own_models(scene)
    if tuple(own.config.languages) != LANGUAGES:
        return note(
            "The three models to compare translate English to French, and this page's model does not."
        )
    source, trio = lengthen(scene["text"], scene["clauses"]), scene.shared.trio
    best = {key: t.translate(source, *scene.search_settings).hypotheses[0] for key, t in trio.items()}
    rows = [
        _row(scene, place, LABELS[key], ABOUT[key], best[key], scene["clauses"])
        for place, key in enumerate(trio)
    ]
    models = {LABELS[key]: translator for key, translator in trio.items()}
    if all(own.fingerprint != translator.fingerprint for translator in trio.values()):
        said = scene.shared.search(source, *scene.search_settings).translation.hypotheses[0]
        rows.append(_row(scene, len(trio), OWN, _how_it_differs(own, trio["cho"]), said, scene["clauses"]))
        models[OWN] = own
    reached, found = scene.shared.reach(source)
    stored = notice(STORED) if reached != source else ""
    kept = " A clause is kept if its key words, model-labelled, are in the French." * bool(scene["clauses"])
    caveat = note("A model can be sure and wrong.", kept)
    looking = note(
        "Each row shows which source states that model drew on to write one token. The others have no such thing. "
        "Its encoder reads only forwards, unlike Bahdanau's, so the look can fall a word late."
    )
    return join(
        [
            div("card contenders", _sentence(scene, source), *rows, div("sides", caveat, shading_key())),
            div(
                "pair explained",
                div("stack", scene.show(charts.reach(found)), stored, _fading(found)),
                div(
                    "stack",
                    scene.show(charts.attention(trio["attention"].trace(source, best["attention"]))),
                    looking,
                ),
            ),
            _scores(scene, models),
        ]
    )


TAB = Tab(
    "Compare",
    [
        View(
            "architectures",
            "Compare",
            "Why gates, and why attention came next: three networks, trained alike, that differ in one thing each.",
            draw,
            hidden=[LENGTHEN],
            slow=True,
            ignores_prefix=True,
            most_tokens=60,
        )
    ],
)
