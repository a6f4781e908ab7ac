"""The Search tree view: the finished search, or the algorithm one move at a time."""

from itertools import groupby

from markupsafe import Markup

from encdec import Hypothesis, Node
from encdec.plot.pieces import label, number
from encdec.plot.tree_charts import MOST_STEPS, MOVES, PRUNED_SHOWN, search_tree

from ... import glossing, settings
from ...markup import button, card, div, join, note, sets, span, tag
from ...scene import Scene, View

OPTIONS_SHOWN = 3  # for each path, besides any that are kept
STAGE = settings.whole(
    "stage", -1, -1, 10**4, outdated_by=("text", "beam", "penalty", "prefix")
)  # −1: finished


def _stepper(scene: Scene, stage: int, last: int) -> Markup:
    if stage < 0:
        controls = [button("Step through the search", sets(stage=0), css="primary", data_focus="next move")]
    else:
        step, move = divmod(stage, len(MOVES))
        moves = (
            button(
                name.capitalize(), sets(stage=stage - move + i), css="", aria_pressed=str(i == move).lower()
            )
            for i, name in enumerate(MOVES)
        )
        controls = [
            button(
                "Next move",
                sets(stage=stage + 1 if stage < last else -1),
                css="primary",
                data_focus="next move",
            ),
            button("Previous", sets(stage=stage - 1), data_focus="previous move"),
            button("Skip to the end", sets(stage=-1)),
            span("row", tag("b", f"Step {step + 1}"), div("pills", *moves)),
        ]
    return div("stepper compact", *controls, scene.control("beam"))


def _narration(scene: Scene, move: str, nodes: list[Node]) -> str:
    paths, kept = (
        len({node.token_ids[:-1] for node in nodes}),
        [node for node in nodes if node.fate != "pruned"],
    )
    if nodes[0].step <= len(scene["prefix"]):
        return "You forced this token, so there is nothing to choose."
    if move == "expand":
        whose = f"Each of the {paths} paths" if paths > 1 else "The one path"
        size = len(scene.translator.target_tokenizer)
        return f"{whose} can go on with any of {size:,} tokens. These are the likeliest, each with its log p."
    if move == "score":
        return "Add each token's log p to its path's. The sum is the log-probability of the longer path; 0 is certain."
    ended, done = sum(node.rank is not None for node in kept), scene["beam"] - len(kept)
    return (
        f"Keep the best {len(kept)} over all paths, and drop the rest for good."
        + f" {done} of the beam's {scene['beam']} places {'are' if done > 1 else 'is'} already finished."
        * (done > 0)
        + f" {ended} {'end' if ended > 1 else 'ends'} here." * bool(ended)
    )


def _option(node: Node, move: str, greedy: Hypothesis) -> Markup:
    fate = "" if move != "prune" else " pruned" if node.fate == "pruned" else " kept"
    own = number(node.token_log_prob)
    value = {"expand": [own], "score": [span("note", f"{own} → "), number(node.log_prob)]}
    return span(
        f"option{fate}{' greedy' * (node.token_ids == greedy.token_ids[: node.step])}",
        tag("s" if fate == " pruned" else "b", label(node.token)),
        span("number", *value.get(move, [number(node.log_prob)])),
    )


def _move(scene: Scene, stage: int, greedy: Hypothesis) -> Markup:
    step, move = stage // len(MOVES) + 1, MOVES[stage % len(MOVES)]
    nodes = [node for node in scene.tree.nodes if node.step == step]
    paths = {node.token_ids: node for node in scene.tree.nodes if node.step == step - 1}
    place = {ids: i for i, ids in enumerate(paths)}
    rows = []
    for ids, own in groupby(
        sorted(nodes, key=lambda n: place.get(n.token_ids[:-1], 0)), lambda n: n.token_ids[:-1]
    ):
        shown = (node for i, node in enumerate(own) if i < OPTIONS_SHOWN or node.fate != "pruned")
        text, total = (paths[ids].text, paths[ids].log_prob) if ids else ("", 0)
        path = span("", text) if text else span("note", "Nothing written yet")
        options = div("row", *(_option(node, move, greedy) for node in shown))
        rows.append(div("path", path, span("number", number(total)), options))
    said = tag("p", tag("b", f"{move.capitalize()}. "), _narration(scene, move, nodes), aria_live="polite")
    return join([said, div("paths", *rows)])


def _contest(scene: Scene, greedy: Hypothesis) -> Markup:
    best = scene.tree.translation.hypotheses[0]
    if best.text == greedy.text:
        return note(
            "Here greedy search, which takes the likeliest token each time, finds the same translation."
        )
    sides = (
        div(
            "",
            span(
                css,
                f"{name}: log p {number(one.log_prob)}, or {number(one.log_prob / len(one.tokens))} a token",
            ),
            glossing.outcome(scene, scene["text"], one),
        )
        for css, name, one in (("note greedy", "Greedy", greedy), ("note", f"Beam of {scene['beam']}", best))
    )
    return div("pair contest", *sides)


def draw(scene: Scene) -> Markup:
    tree, steps = scene.tree, scene.tree.nodes[-1].step
    greedy = scene.shared.results.search(
        scene["text"], 1, scene["penalty"], scene["prefix"]
    ).translation.hypotheses[0]
    last = min(steps, MOST_STEPS) * len(MOVES) - 1
    stage = min(scene["stage"], last)
    colours = (
        "Solid green is the chosen candidate and pale green the others."
        if stage < 0
        else "Green paths are alive."
    )
    cut = f" Only the first {MOST_STEPS} steps are drawn." if steps > MOST_STEPS else ""
    key = note(
        f"Each number is the running log-probability of its path. {colours} Grey paths survived a step and died "
        f"later. Faded ones were pruned at once: the {PRUNED_SHOWN} most probable at each step. ",
        span("greedy", "A purple edge marks the greedy path."),
        f" A dot marks a piece that carries on a word. The arrow keys move through the tree.{cut}",
    )
    told = _contest(scene, greedy) if stage < 0 else _move(scene, stage, greedy)
    chart = search_tree(tree, scene.rank, greedy.token_ids, None if stage < 0 else stage)
    return join([card("", _stepper(scene, stage, last), told), scene.show(chart), key])


VIEW = View(
    "tree",
    "Search tree",
    "The beam keeps the most probable paths as it grows: step through it, or click a token to continue from it.",
    draw,
    hidden=[STAGE, settings.BEAM],
)
