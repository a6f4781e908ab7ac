"""The Ranked list view: what the search found, among any translations that were typed or drawn by chance."""

import math
from collections.abc import Callable
from functools import cache, partial
from html import escape

from markupsafe import Markup

from encdec import InputError, Node
from encdec.base.config import MAX_OUTPUT_TOKENS
from encdec.base.text import normalise
from encdec.candidates import SampleCount, Verdict, count_samples, rank_translations
from encdec.plot.pieces import label, number, percent

from ... import glossing, settings
from ...markup import bar, button, div, join, note, notice, sets, shading_key, span, tag
from ...scene import Scene, View
from .rows import Row, as_table, ranked

MOST_TYPED = 10
SAMPLES = 50
LONGEST_WITH_MORE = 120  # tokens, of a phrase that gets more rows than its candidates, and of a typed one
UNTEMPERED = " The probabilities are the model's own, before the temperature and top-k changed the dice."


def _alternative(node: Node, taken: bool) -> Markup:
    # Written out, and tersely, since a list has hundreds of these.
    name, share = "b" if taken else "i", f"{math.exp(node.token_log_prob):.1%}"
    return Markup(
        f"<p class=alternative style=--p:{share}><{name}>{escape(label(node.token))}</{name}>"
        f"<{name}>{escape(percent(node.token_log_prob))}</{name}>"
    )


def _alternatives(children: dict[tuple[int, ...], list[Node]], forced: int, ids: tuple[int, ...]) -> Markup:
    """For the last of `ids`."""
    rows = (
        _alternative(node, node.token_ids == ids)
        for place, node in enumerate(children[ids[:-1]])
        if place < 5 or node.token_ids == ids
    )
    return join([div("note", "You forced this token" if len(ids) <= forced else "Most probable here"), *rows])


def _ranking(penalty: float) -> Markup:
    if not penalty:
        return join(["The most probable comes first."])
    power = "" if penalty == 1 else tag("sup", f"{penalty:g}")
    rule = "The list is ranked by score, log-probability ÷ length"
    return join([rule, power, ", so a longer, less probable one can come first."])


def _outcome(scene: Scene, verdict: Verdict) -> str:
    mine, step, listed = verdict.hypothesis, verdict.left_at, len(scene.tree.translation.hypotheses)
    if step is None:
        return f"The search found yours: it is candidate {verdict.rank}."
    # The search has seen only its own candidates, so it cannot say what else lies between them and this.
    place = f"It scores higher than candidate {verdict.rank}."
    if verdict.rank > listed:
        place = f"It scores below {'the one candidate' if listed == 1 else f'all {listed} candidates'}."
    if step <= len(scene["prefix"]):
        return f"Ruled out at step {step} by the start that you forced. {place}"
    if verdict.needed is None:
        return f"The search had reached its length limit before step {step}. {place}"
    had = percent(sum(mine.token_log_probs[:step]))
    return (
        f"Left the beam of {scene['beam']} at step {step}, on “{label(mine.tokens[step - 1])}”: its path had {had}, "
        f"and the weakest one kept had {percent(verdict.needed)}. {place}"
    )


def _check_length(tokens: int) -> None:
    if tokens > LONGEST_WITH_MORE:
        raise InputError(
            f"Samples and translations of your own take up to {LONGEST_WITH_MORE} tokens, and one phrase here has "
            f"{tokens}. Shorten it."
        )


def _verdicts(scene: Scene) -> list[Verdict]:
    typed, model = [line for line in scene["mine"].splitlines() if line.strip()], scene.shared.model
    if not typed:
        return []
    if len(typed) > MOST_TYPED:
        raise InputError(
            f"That is {len(typed)} translations, and the limit is {MOST_TYPED}. Remove some lines."
        )
    _check_length(max(model.length(scene["text"]), *map(model.translation_length, typed)))
    return rank_translations(scene.translator, scene.tree, typed)


def _samples(scene: Scene) -> list[SampleCount]:
    if scene["samples"] == "off":
        return []
    _check_length(scene.shared.model.length(scene["text"]))
    if not scene["top_k"]:
        raise InputError("Top-k must be 1 or more. Empty its box, under Options, to draw from every token.")
    top_k = scene["top_k"] if scene["top_k"] > 0 else None
    return count_samples(
        scene.translator, scene["text"], SAMPLES, scene["seed"], scene["prefix"], scene["temperature"], top_k
    )


def _rows(scene: Scene) -> tuple[list[Row], list[str]]:
    """With why any were refused. That costs the list none of its others."""
    tree, verdicts, samples, faults = scene.tree, [], [], []
    try:
        verdicts = _verdicts(scene)
    except InputError as error:
        faults.append(str(error))
    try:
        samples = _samples(scene)
    except InputError as error:
        faults.append(str(error))
    return ranked(tree, verdicts, samples), list(dict.fromkeys(faults))


def _adders(scene: Scene) -> Markup:
    """The two ways to add rows."""
    if scene["samples"] == "off":
        why = "Instead of searching, the model rolls dice at each token"
        dice = [button(f"Add {SAMPLES} samples", sets(samples="on"), title=why, data_focus="samples")]
    else:
        dice = [
            scene.control("temperature"),
            button("Draw again", sets(seed=(scene["seed"] + 1) % 10**9), data_focus="again"),
            button("Remove samples", sets(samples="off"), data_focus="samples"),
        ]
    return div("adders", scene.control("mine"), div("compact dice", *dice), data_each_line=True)


def _badge(scene: Scene, row: Row) -> Markup:
    if row.rank is None:
        return span("origin", "yours" if row.verdict else "dice")
    pressed, name = str(row.rank == scene.rank).lower(), f"Choose {row.hypothesis.text}"
    return button(
        str(row.rank + 1), sets(candidate=row.rank), css="rank", aria_pressed=pressed, aria_label=name
    )


def _words(scene: Scene, row: Row, rivals: Callable[[tuple[int, ...]], Markup]) -> Markup:
    """The translation, and under a typed one what the search made of it."""
    ids, verdict = row.hypothesis.token_ids, row.verdict
    words = glossing.shaded(
        scene,
        scene["text"],
        row.hypothesis,
        tips=[] if row.rank is None else [rivals(ids[: step + 1]) for step in range(len(ids))],
        marked=verdict.left_at - 1 if verdict and verdict.left_at else None,
        focusable=bool(verdict) or row.rank == scene.rank,
    )
    if verdict is None:
        return words
    return div("judged", words, note(_outcome(scene, verdict)), *map(notice, verdict.warnings))


def _numbers(row: Row, sampled: bool, detailed: bool) -> list[Markup]:
    cells = [span("number", percent(row.hypothesis.log_prob), bar(row.hypothesis.probability))]
    if sampled:
        cells.append(span("number drawn", f"{row.drawn} of {SAMPLES}", bar(row.drawn / SAMPLES)))
    if detailed:
        share = [] if row.share is None else [percent(math.log(max(row.share, 1e-300))), bar(row.share)]
        cells += [span("number", number(row.hypothesis.score, 3)), span("number", *share)]
    return cells


def _sampling(scene: Scene, rows: list[Row]) -> str:
    different = sum(row.drawn > 0 for row in rows)
    start = ", all from the start that you forced" if scene["prefix"] else ""
    return (
        "A sample rolls dice at each token, so probable translations come up more often: "
        f"{different} different in {SAMPLES} draws{start}, with seed {scene['seed']}."
    )


def draw(scene: Scene) -> Markup:
    """One list, best first."""
    rows, faults = _rows(scene)
    children: dict[tuple[int, ...], list[Node]] = {}
    for node in scene.tree.nodes:
        children.setdefault(node.token_ids[:-1], []).append(node)
    rivals = cache(partial(_alternatives, children, len(scene["prefix"])))  # candidates share their starts
    sampled, detailed = any(row.drawn for row in rows), scene["numbers"] == "all"
    columns = ["Probability"]
    if sampled:
        columns.append("Drawn")
    if detailed:
        columns += ["Normalised score", "Share of the candidates"]

    lines = [div("candidate heading", span(""), shading_key(), *(span("number", name) for name in columns))]
    last_typed = normalise(scene["mine"].strip().rpartition("\n")[2]).replace(" ", "")
    newest = next((r for r in rows if r.verdict and r.hypothesis.text.replace(" ", "") == last_typed), None)
    for row in rows:
        chosen = row.rank == scene.rank
        lines.append(
            div(
                "candidate" + (" chosen" if chosen else "") + (" typed" if row.verdict else ""),
                _badge(scene, row),
                _words(scene, row, rivals),
                *_numbers(row, sampled, detailed),
                data_reveal=row.hypothesis.text if row is newest else None,
                data_send=None if chosen or row.rank is None else sets(candidate=row.rank),
            )
        )
    scene.offer_table("candidates", as_table(rows), "The ranked list")
    return tag(
        "section",
        _adders(scene),
        div(
            "stack",
            *(notice(fault, error=True) for fault in faults),
            note(_sampling(scene, rows)) if sampled else "",
        ),
        div("listed wide" if columns[1:] else "listed", *lines, data_picture=True),
        note(
            "Probability is out of every possible translation. ",
            _ranking(scene["penalty"]),
            UNTEMPERED if sampled and (scene["top_k"] > 0 or scene["temperature"] != 1) else "",
            " Choose a numbered row to see it in the other views.",
        ),
        css="card candidates",
    )


VIEW = View(
    "candidates",
    "Ranked list",
    "The translations that the network weighed, best first: point at or tap a word to see its rivals.",
    draw,
    options=[
        settings.choice("numbers", "Numbers", {"one": "Probability", "all": "Also scores"}),
        settings.whole("top_k", -1, -1, 10**6, "Samples' top-k"),
        settings.whole("seed", 0, 0, 10**9, "Samples' seed"),
    ],
    hidden=[
        settings.text(
            "mine",
            "Your translations, one per line",
            "Add your own",
            lines=2,
            translation=True,
            made=True,
        ),
        settings.choice("samples", "", {"off": "", "on": ""}),
        settings.slider("temperature", "Temperature", 1.0, 0.1, 2, 0.1, "Low is safe, high is wild."),
    ],
    sections={"why-not": {}, "samples": {"samples": "on"}},
    slow=lambda scene: scene["samples"] == "on" or bool(scene["mine"].strip()),
    most_tokens=MAX_OUTPUT_TOKENS,
)
