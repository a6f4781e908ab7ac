"""The Why attention? view: the visitor's sentence without gates, with them, and with attention as well."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from markupsafe import Markup

from encdec import Hypothesis, Translator, digits
from encdec.base.text import check_phrase, strip_final_punctuation
from encdec.comparison import CLAUSES, LABELS, TEST_SET, Reach, lengthen, reach
from encdec.corpus.table import counted
from encdec.plot import comparison_charts as charts
from encdec.plot.pieces import percent
from encdec.store.records import read_scores, training_rounds

from ... import glossing, settings
from ...markup import card, div, figures, join, note, scrubber, shading_key, span, tag
from ...scene import Scene, View

OWN = "This page's model"
LENGTHEN = settings.whole("clauses", -1, -1, len(CLAUSES))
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


def _lengthened(scene: Scene, clauses: int) -> str:
    if scene.translator.config.copies_digits:
        return digits.lengthen(scene.translator.read(scene["text"]).text, clauses)
    return lengthen(scene["text"], clauses)


def contest(scene: Scene) -> tuple[int, str, dict[str, Hypothesis]]:
    """The clauses added, the sentence, and each model's best. Unless asked, it grows until no two of them agree."""
    for clauses in range(len(CLAUSES) + 1) if scene["clauses"] < 0 else [scene["clauses"]]:
        source, trio = _lengthened(scene, clauses), scene.shared.model.trio
        best = {key: t.translate(source, *scene.search_settings).hypotheses[0] for key, t in trio.items()}
        if len({one.text for one in best.values()}) == len(best):
            break
    return clauses, source, best


def _sentence(scene: Scene, source: str, clauses: int) -> Markup:
    copies, typed = scene.translator.config.copies_digits, _lengthened(scene, 0)
    start = strip_final_punctuation(typed) if clauses else typed
    sentence = tag("p", start, span("yours", source.removeprefix(start)), css="large")
    added = f"+{4 * clauses} digits" if copies else f"+{counted(clauses, 'clause')}"
    return div("sentence", scrubber(LENGTHEN.key, "Lengthen it", clauses, len(CLAUSES), added), sentence)


def _row(scene: Scene, place: int, name: str, about: str, source: str, best: Hypothesis) -> Markup:
    swatch = span("swatch", style=f"background:{charts.LOOKS[place][0]}")
    return div(
        "contender",
        div("", tag("h3", swatch, name), span("note", about)),
        glossing.shaded(scene, source, best),
        div("number", tag("b", percent(best.log_prob)), span("note", "probability")),
    )


def _fading(found: Mapping[str, tuple[Reach, Reach]]) -> Markup:
    """What training changed, from the first word's reach."""
    plain, plain_trained, gated, gated_trained = (
        max(float(one.norms[0]), 1e-30) for key in ("ungated", "cho") for one in found[key]
    )

    def times(ratio: float) -> str:
        factor = float(f"{max(ratio, 1 / ratio):.2g}")
        return (
            "about the same"
            if factor < 1.2
            else f"{factor:,.15g} times {'larger' if ratio > 1 else 'smaller'}"
        )

    purpose = "That is what they are for: a network learns only from a gradient that arrives. "
    caution = "So the trained network without gates now reacts more to that word, which is not to remember it better. "
    return note(
        tag("b", "Before training"),
        f" (dashed), gates make the first word's reach {times(gated / plain)}. ",
        purpose if gated > 2 * plain else "",
        tag("b", "Training"),
        f" made it {times(plain_trained / plain)} without gates, and {times(gated_trained / gated)} with them. ",
        caution if plain_trained > gated_trained else "",
        "Reach is how far a small change in a word moves the last state.",
    )


def _copying(scene: Scene, models: Mapping[str, Translator]) -> Markup:
    scores = {name: read_scores(t.folder, t.fingerprint)[digits.BY_LENGTH] for name, t in models.items()}
    limits = (
        (
            str(
                max(
                    (n for n, right in zip(one["lengths"], one["right"], strict=True) if right >= 0.5),
                    default=0,
                )
            ),
            name,
        )
        for name, one in scores.items()
    )
    gated = models[LABELS["cho"]]
    reading = card(
        "The longest tested string that it gets right half the time",
        figures(*limits),
        tag(
            "p",
            f"Every digit is as easy as any other, and all three trained on every length up to {digits.LONGEST}. "
            f"What runs out is room: without attention, the whole string must pass through the "
            f"{gated.config.hidden_size} numbers of c. This is the bottleneck.",
        ),
        note(
            f"{scores[LABELS['cho']]['strings']} random strings of each length, at beam 5. Short ones repeat training "
            "strings. Each model was trained once, on the same batches, and longer training would move the curves.",
        ),
    )
    return div("pair", scene.show(charts.right_by_length(scores)), reading)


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
    source, models = check_phrase(scene["text"]), {OWN: scene.translator, **scene.shared.additions.rivals}
    scene.lead = "The same phrase through each model, and how strongly each word reaches its last state."
    best = {name: t.translate(source, *scene.search_settings).hypotheses[0] for name, t in models.items()}
    rows = [
        _row(
            scene,
            place,
            name,
            f"{LABELS[t.config.architecture]}, {t.config.hidden_size:,} units",
            source,
            best[name],
        )
        for place, (name, t) in enumerate(models.items())
    ]
    pictures = [charts.reach({name: reach(t, source) for name, t in models.items()})]
    for name, t in [(name, t) for name, t in models.items() if t.config.looks_back][:1]:
        pictures.append(replace(charts.attention(t.trace(source, best[name])), title=f"Where {name} looks"))
    caveat = note("A model can be sure and wrong.")
    return join(
        [
            div("card contenders", *rows, div("sides", caveat, shading_key()), data_picture=True),
            div("pair", *map(scene.show, pictures)),
        ]
    )


def draw(scene: Scene) -> Markup:
    own, copies = scene.translator, scene.translator.config.copies_digits
    if scene.shared.additions.rivals:
        return _own_models(scene)
    if not (trio := scene.shared.model.trio):
        return note(
            "The three models to compare translate English to French, and this page's model does not. "
            "Switch to digits to see three that need no language."
        )
    clauses, source, best = contest(scene)
    rows = [_row(scene, place, LABELS[key], ABOUT[key], source, best[key]) for place, key in enumerate(trio)]
    models = {LABELS[key]: translator for key, translator in trio.items()}
    trained_alike, own_row = div("", _sentence(scene, source, clauses), *rows, data_picture=True), Markup()
    if all(own.fingerprint != translator.fingerprint for translator in trio.values()):
        said = scene.shared.results.search(source, *scene.search_settings).translation.hypotheses[0]
        own_row = _row(scene, len(trio), OWN, _how_it_differs(own, trio["cho"]), source, said)
        models |= {} if copies else {OWN: own}
    found = scene.shared.results.reach(source)
    reaching = charts.reach(
        {LABELS[key]: pair[1] for key, pair in found.items()}, [pair[0] for pair in found.values()]
    )
    caveat = note("A model can be sure and wrong.")
    looking = note(
        "Each row shows which source states that model drew on to write one token. The others have no such thing. "
        "Its encoder reads only forwards, unlike Bahdanau's, so the look can fall a word late."
    )
    return join(
        [
            div(
                "card contenders",
                trained_alike,
                own_row,
                div("sides", caveat, shading_key()),
            ),
            _copying(scene, models) if copies else "",
            div(
                "pair explained",
                div("stack", scene.show(reaching), _fading(found)),
                div(
                    "stack",
                    scene.show(charts.attention(trio["attention"].trace(source, best["attention"]))),
                    looking,
                ),
            ),
            "" if copies else _scores(scene, models),
        ]
    )


VIEW = View(
    "architectures",
    "Why attention?",
    "Three small networks, trained alike: gates carry a sentence further, and attention further still.",
    draw,
    hidden=[LENGTHEN],
    slow=True,
    ignores_prefix=True,
    most_tokens=60,
)
