"""What each step of the search does, in words and numbers. The styles show one of its three moves at a time."""

from itertools import groupby

from markupsafe import Markup

from encdec import Node
from encdec.plot.pieces import label, number
from encdec.plot.tree_charts import Ids

from ...markup import div, join, span, tag
from ...scene import Scene

MOVES = ("expand", "score", "prune")
OPTIONS_SHOWN = 3  # for each path, besides any that are kept


def each_step(scene: Scene, steps: int, greedy: Ids) -> list[Markup]:
    """For the first so many steps."""
    columns = [list(nodes) for _, nodes in groupby(scene.tree.nodes, key=lambda node: node.step)][:steps]
    return [
        join([*(_said(scene, move, nodes) for move in MOVES), _paths(before, nodes, greedy)])
        for before, nodes in zip([[], *columns], columns, strict=False)
    ]


def _said(scene: Scene, move: str, nodes: list[Node]) -> Markup:
    return tag("p", tag("b", f"Step {nodes[0].step}: {move}. "), _narration(scene, move, nodes), css=move)


def _narration(scene: Scene, move: str, nodes: list[Node]) -> str:
    if nodes[0].step <= len(scene["prefix"]):
        return "You forced this token, so there is nothing to choose."
    if move == "expand":
        paths, size = len({node.token_ids[:-1] for node in nodes}), len(scene.translator.target_tokenizer)
        whose = f"Each of the {paths} paths" if paths > 1 else "The one path"
        return f"{whose} can go on with any of {size:,} tokens. These are the likeliest, each with its log p."
    if move == "score":
        return "Add each token's log p to its path's. The sum is the log-probability of the longer path; 0 is certain."
    kept = [node for node in nodes if node.fate != "pruned"]
    said = f"Keep the best {len(kept)} over all paths, and drop the rest for good."
    if (done := scene["beam"] - len(kept)) > 0:
        said += (
            f" {done} of the beam's {scene['beam']} places {'are' if done > 1 else 'is'} already finished."
        )
    if ended := sum(node.rank is not None for node in kept):
        said += f" {ended} {'end' if ended > 1 else 'ends'} here."
    return said


def _paths(before: list[Node], nodes: list[Node], greedy: Ids) -> Markup:
    """Each path that the step begins with, and its likeliest next tokens."""
    paths = {node.token_ids: node for node in before}
    options: dict[Ids, list[Node]] = {ids: [] for ids in paths}
    for node in nodes:
        options.setdefault(node.token_ids[:-1], []).append(node)
    rows = []
    for ids, own in options.items():
        if shown := [node for i, node in enumerate(own) if i < OPTIONS_SHOWN or node.fate != "pruned"]:
            text, total = (paths[ids].text, paths[ids].log_prob) if ids else ("", 0)
            path = span("", text) if text else span("note", "Nothing written yet")
            choices = div("row", *(_option(node, greedy) for node in shown))
            rows.append(div("path", path, span("number", number(total)), choices))
    return div("paths", *rows)


def _option(node: Node, greedy: Ids) -> Markup:
    css = "option pruned" if node.fate == "pruned" else "option kept"
    if node.token_ids == greedy[: node.step]:
        css += " greedy"
    own, total = span("own", number(node.token_log_prob)), span("total", number(node.log_prob))
    return span(css, tag("b", label(node.token)), span("number", own, total))
