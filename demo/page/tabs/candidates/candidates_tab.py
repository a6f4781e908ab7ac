"""The Candidates tab: the ranked list, the search tree, typed translations and samples."""

import math
from functools import cache, partial
from html import escape

from markupsafe import Markup

from encdec import InputError, Node
from encdec.base.config import MAX_OUTPUT_TOKENS
from encdec.candidates import Verdict, count_samples, rank_translations
from encdec.export import Table
from encdec.plot.candidate_charts import candidate_bars
from encdec.plot.pieces import label, number, percent

from ... import glossing, settings
from ...markup import bar, button, card, div, join, note, notice, sets, shading_key, span, table, tag
from ...scene import Scene, Tab, View
from . import beam_view

MOST_TYPED = 10
SAMPLES = 50
UNTEMPERED = "The probabilities are the model's own, before the temperature and top-k changed the dice."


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


def ranked_list(scene: Scene) -> Markup:
    result = scene.tree.translation
    children: dict[tuple[int, ...], list[Node]] = {}
    for node in scene.tree.nodes:
        children.setdefault(node.token_ids[:-1], []).append(node)
    tip = cache(partial(_alternatives, children, len(scene["prefix"])))  # candidates share their starts
    detailed = scene["numbers"] == "all"
    columns = ("Probability", "Normalised score", "Share of this list")[: 3 if detailed else 1]
    rows = [
        div("candidate heading", span(""), shading_key(), *(span("number", column) for column in columns))
    ]
    for rank, (hypothesis, share) in enumerate(zip(result.hypotheses, result.shares, strict=True)):
        chosen, choose = rank == scene.rank, sets(candidate=rank)
        tips = [tip(hypothesis.token_ids[: step + 1]) for step in range(len(hypothesis.token_ids))]
        rows.append(
            div(
                "candidate chosen" if chosen else "candidate",
                button(
                    str(rank + 1),
                    choose,
                    css="rank",
                    aria_pressed=str(chosen).lower(),
                    aria_label=f"Choose {hypothesis.text}",
                ),
                glossing.shaded(scene, scene["text"], hypothesis, tips=tips, focusable=chosen),
                span("number", percent(hypothesis.log_prob), bar(hypothesis.probability)),
                *([span("number", number(hypothesis.score, 3)), _share(share)] if detailed else []),
                data_send=None if chosen else choose,
            )
        )
    explanation = note("Probability is out of every possible translation. ", _ranking(scene["penalty"]))
    more = button(
        "Hide scores" if detailed else "Show scores",
        sets(numbers="one" if detailed else "all"),
        data_focus="scores",
    )
    scene.offer_table("candidates", candidate_bars(result).table, "The ranked list")
    css = "card candidates detailed" if detailed else "card candidates"
    return tag("section", *rows, div("sides", explanation, more), css=css)


def _share(share: float) -> Markup:
    return span("number", percent(math.log(max(share, 1e-300))), bar(share))


def _outcome(scene: Scene, verdict: Verdict) -> str:
    mine, step, listed = verdict.hypothesis, verdict.left_at, len(scene.tree.translation.hypotheses)
    if step is None:
        return f"The search found it: candidate {verdict.rank}."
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


def why_not(scene: Scene) -> Markup:
    search = scene.tree
    typed = [line for line in scene["mine"].splitlines() if line.strip()]
    if len(typed) > MOST_TYPED:
        raise InputError(
            f"That is {len(typed)} translations, and the limit is {MOST_TYPED}. Remove some lines."
        )
    best = search.translation.hypotheses[0]
    verdicts = rank_translations(scene.translator, search, typed)
    if all(verdict.hypothesis != best for verdict in verdicts):
        verdicts = sorted(
            [*verdicts, Verdict(best, 1, "candidate", None, None, ())], key=lambda v: -v.hypothesis.log_prob
        )
    rows = []
    for verdict in verdicts:
        mine = verdict.hypothesis
        first = (
            "The first choice after the start that you forced."
            if scene["prefix"]
            else "The model's own first choice."
        )
        outcome = first if mine == best else _outcome(scene, verdict)
        tokens = glossing.shaded(
            scene, scene["text"], mine, marked=verdict.left_at and verdict.left_at - 1, focusable=True
        )
        said = join([div("large", tokens), note(outcome), *map(notice, verdict.warnings)])
        rows.append([said, percent(mine.log_prob), number(mine.score, 3)])
    numbers = {
        name: [getattr(v.hypothesis, name) for v in verdicts] for name in ("text", "log_prob", "score")
    }
    numbers |= {"candidates_above": [v.rank - 1 for v in verdicts]}
    numbers |= {"left_at_step": [v.left_at or "" for v in verdicts]}
    scene.offer_table("translations", numbers, "The translations and their scores")
    return card(
        "",
        table(["Translation, most probable first", "Probability", "Score"], rows, numeric=(1, 2)),
        shading_key(),
    )


def samples(scene: Scene) -> Markup:
    temperature, top_k = scene["temperature"], scene["top_k"] if scene["top_k"] > 0 else None
    if not scene["top_k"]:
        raise InputError("Top-k must be 1 or more. Empty its box to draw from every token.")
    counts = count_samples(
        scene.translator, scene["text"], SAMPLES, scene["seed"], scene["prefix"], temperature, top_k
    )
    rows = (
        [
            glossing.shaded(scene, scene["text"], sample),
            join([f"{drawn} of {SAMPLES}", bar(drawn / SAMPLES)]),
            percent(sample.log_prob),
        ]
        for sample, drawn in counts
    )
    numbers: Table = {
        "text": [sample.text for sample, _ in counts],
        "drawn": [drawn for _, drawn in counts],
        "log_prob": [sample.log_prob for sample, _ in counts],
    }
    scene.offer_table("samples", numbers, "The samples")
    title = f"{len(counts)} different translation{'s' * (len(counts) > 1)} in {SAMPLES} draws, seed {scene['seed']}"
    title += ", all from the start that you forced" if scene["prefix"] else ""
    return card(
        "",
        div(
            "sides",
            tag("h3", title),
            button("Draw again", sets(seed=(scene["seed"] + 1) % 10**9), data_focus="again"),
        ),
        table(["Sample", "Drawn", "Probability"], rows, numeric=(1, 2)),
        div("sides", shading_key(), note(UNTEMPERED) if top_k or temperature != 1 else ""),
    )


TAB = Tab(
    "Candidates",
    [
        View(
            "candidates",
            "Ranked list",
            "What the search found: point at or tap a word for its rivals, and choose a row for the other views.",
            ranked_list,
            hidden=[settings.choice("numbers", "", {"one": "", "all": ""})],
            most_tokens=MAX_OUTPUT_TOKENS,
        ),
        beam_view.VIEW,
        View(
            "why-not",
            "Why not mine?",
            "Type your own translations to see how the model rates each token, and where the search dropped them.",
            why_not,
            inputs=[
                settings.text(
                    "mine",
                    "Your translations, one per line (Shift+Enter scores them)",
                    "How would you say it?",
                    lines=2,
                    translation=True,
                    outdated_by=("text",),
                )
            ],
            slow=True,
        ),
        View(
            "samples",
            "Samples",
            "Instead of searching, the model rolls dice at each token, so probable translations come up more often.",
            samples,
            inputs=[
                settings.slider("temperature", "Temperature: low is safe, high is wild", 1.0, 0.1, 2, 0.1),
                settings.whole("top_k", -1, -1, 10**6, "Top-k, or all"),
            ],
            options=[settings.whole("seed", 0, 0, 10**9, "Seed")],
            slow=True,
        ),
    ],
)
