"""The beam's search tree: one column per step, with no crossing branches."""

import math
from itertools import groupby

from encdec.base.results import Node, SearchTree
from encdec.plot.chart import ACCENT, INK, MUTED, Chart, Json, Spot, axis, figure, shorten, text, width_of
from encdec.plot.pieces import label, number, percent

PRUNED_SHOWN = 2  # per step: the nearest misses
MOST_STEPS = 60
ROW, GAP, TOP = 40, 26, 26  # pixels
MOVES = ("expand", "score", "prune")  # of each step
GREEDY = "var(--ed-negative)"

Ids = tuple[int, ...]


def shown_nodes(tree: SearchTree, greedy: Ids = ()) -> list[list[Node]]:
    """Each step's surviving paths and its most probable pruned ones, with the greedy one if the beam weighed it."""
    columns = []
    for _, group in groupby(tree.nodes, key=lambda node: node.step):
        nodes = list(group)
        most = sum(node.fate != "pruned" for node in nodes) + PRUNED_SHOWN
        columns.append(
            [node for i, node in enumerate(nodes) if i < most or node.token_ids == greedy[: node.step]]
        )
    return columns[:MOST_STEPS]


def _rows(columns: list[list[Node]], best: dict[Ids, int]) -> dict[Ids, int]:
    """Children follow their parents' order, so no branches cross, and stay level with them where there is room."""
    height, rows = max(map(len, columns)), dict[Ids, int]({(): 0})
    for nodes in columns:
        ordered = sorted(
            nodes, key=lambda node: (rows[node.token_ids[:-1]], best.get(node.token_ids, math.inf))
        )
        free = 0
        for i, node in enumerate(ordered):
            rows[node.token_ids] = max(free, min(rows[node.token_ids[:-1]], height - (len(ordered) - i)))
            free = rows[node.token_ids] + 1
    return rows


def _caption(node: Node) -> str:
    if node.fate == "candidate":
        return f"{label(node.token)} #{(node.rank or 0) + 1}"
    return f"{label(node.token)} = #{(node.rank or 0) + 1}" if node.fate == "duplicate" else label(node.token)


def _hover(node: Node) -> str:
    fate = {
        "open": "Kept",
        "pruned": "Pruned",
        "candidate": "A candidate",
        "duplicate": "A duplicate: other pieces, but a better candidate's text",
    }[node.fate]
    chances = f"this token {percent(node.token_log_prob)}, whole path {percent(node.log_prob)}"
    return f"<b>{text(shorten(node.text, 60))}</b><br>{text(chances)}<br>{fate}"


def _alive(nodes: list[Node], step: int) -> set[Ids]:
    """The paths that have a place in the beam after a step, and all that lead to them."""
    ends = (node for node in nodes if node.fate != "pruned" and (node.step == step or node.rank is not None))
    return {node.token_ids[: i + 1] for node in ends if node.step <= step for i in range(node.step)}


def search_tree(tree: SearchTree, chosen: int = 0, greedy: Ids = (), stage: int | None = None) -> Chart:
    """With `stage`, only what the search knew after so many of its `MOVES`, counted from 0."""
    columns, candidates = shown_nodes(tree, greedy), tree.translation.hypotheses
    now, move = (
        (len(columns) + 1, "prune") if stage is None else (stage // len(MOVES) + 1, MOVES[stage % len(MOVES)])
    )
    everything = [node for nodes in columns[:now] for node in nodes]
    alive = _alive(everything, now if move == "prune" else now - 1)
    best: dict[Ids, int] = {}  # for each path, the best candidate that it leads to
    for rank, candidate in enumerate(candidates):
        for step in range(len(candidate.token_ids)):
            best.setdefault(candidate.token_ids[: step + 1], rank)
    rows, path = _rows(columns, best), candidates[chosen].token_ids
    widths = [max(max(width_of(_caption(node), 13), 40) for node in nodes) + 14 for nodes in columns]
    lefts = [sum(widths[:i]) + GAP * (i + 1) for i in range(len(columns))]

    def undecided(node: Node) -> bool:
        return node.step == now and move != "prune"

    def written(node: Node) -> str:
        total = "…" if node.step == now and move == "expand" else number(node.log_prob)
        return f"<b>{text(_caption(node) if stage is None else label(node.token))}</b><br>{total}"

    def kind(node: Node) -> str:
        if undecided(node):
            return "weighed"
        if stage is not None and node.fate != "pruned":
            return "candidate" if node.token_ids in alive else "kept"
        if node.token_ids == path[: node.step]:
            return "chosen"
        return "pruned" if node.fate == "pruned" else "candidate" if node.token_ids in best else "kept"

    def branches(nodes: list[Node], colour: str, width: float, dash: str) -> Json:
        x: list[float | None] = []
        y: list[float | None] = []
        for node in nodes:
            top, bottom = rows[node.token_ids[:-1]], rows[node.token_ids]
            x += [*(round(lefts[node.step - 1] - GAP * (1 - i / 8), 1) for i in range(9)), None]
            y += [
                *(round(top + (bottom - top) * (1 - math.cos(math.pi * i / 8)) / 2, 3) for i in range(9)),
                None,
            ]
        line = {"color": colour, "width": width, "dash": dash}
        return {"type": "scatter", "mode": "lines", "x": x, "y": y, "line": line, "hoverinfo": "skip"}

    def boxes(nodes: list[Node], fill: str, ink: str, edge: str) -> Json:
        marked = [node.token_ids == greedy[: node.step] for node in nodes]
        line = {"color": [GREEDY if x else edge for x in marked], "width": [3 if x else 1 for x in marked]}
        return {
            "type": "bar",
            "orientation": "h",
            "base": [lefts[node.step - 1] for node in nodes],
            "x": [widths[node.step - 1] for node in nodes],
            "y": [rows[node.token_ids] for node in nodes],
            "width": 0.86,
            "text": [written(node) for node in nodes],
            "textposition": "inside",
            "insidetextanchor": "middle",
            "constraintext": "none",
            "textangle": 0,
            "textfont": {"color": ink, "size": 12.5},
            "marker": {"color": fill, "cornerradius": 6, "line": line},
            "hovertext": ["" if undecided(node) else _hover(node) for node in nodes],
            "hoverinfo": "text",
        }

    faint, card = "var(--ed-faint)", "var(--ed-card)"
    styles = {  # fill, ink, edge; then the branch's colour, width and dash
        "pruned": ((card, MUTED, "var(--ed-line)"), (faint, 1, "dot")),
        "weighed": ((card, INK, MUTED), (MUTED, 1, "solid")),
        "kept": (("var(--ed-line)", INK, "var(--ed-line)"), (faint, 1.5, "solid")),
        "candidate": (
            ("var(--ed-accent-soft)", INK, "var(--ed-accent-mid)"),
            ("var(--ed-accent-mid)", 2, "solid"),
        ),
        "chosen": ((ACCENT, card, ACCENT), (ACCENT, 3, "solid")),
    }
    traces = []
    for name, (box, line) in styles.items():
        if nodes := [node for node in everything if kind(node) == name]:
            traces += [branches(nodes, *line), boxes(nodes, *box)]
    total, height = lefts[-1] + widths[-1] + 4, max(rows.values()) + 1
    steps: Json = {"tickvals": [x + w / 2 for x, w in zip(lefts, widths, strict=True)], "tickangle": 0}
    steps["ticktext"] = ["step 1", *map(str, range(2, len(columns) + 1))]
    drawn = figure(
        traces,
        ROW * height + TOP + 4,
        barmode="overlay",
        margin={"l": 0, "r": 0, "t": TOP, "b": 4, "autoexpand": False},
        xaxis=axis(
            range=[0, total], side="top", showgrid=False, tickfont={"color": MUTED}, automargin=False, **steps
        ),
        yaxis=axis(range=[height - 0.5, -0.5], visible=False),
    )
    table: Json = {
        "step": [node.step for node in everything],
        "path": [node.text for node in everything],
        "token": [label(node.token) for node in everything],
        "token_log_prob": [node.token_log_prob for node in everything],
        "log_prob": [node.log_prob for node in everything],
        "fate": [node.fate for node in everything],
    }
    spots = [
        Spot(
            (
                lefts[node.step - 1] / total,
                widths[node.step - 1] / total,
                TOP + ROW * (rows[node.token_ids] + 0.07),
                ROW * 0.86,
            ),
            f"Step {node.step}, {node.fate}, {percent(node.log_prob)}: {node.text}",
            f"{_hover(node)}. Click to {'continue from here' if node.rank is None else 'choose it'}.",
            {"prefix": node.token_ids} if node.rank is None else {"candidate": node.rank},
        )
        for node in everything
        if not undecided(node)
    ]
    title = (
        "Every path that survived a step, and the nearest misses" if stage is None else "The search so far"
    )
    in_view = 0 if stage is None else lefts[now - 1] + widths[now - 1]
    return Chart(
        "tree", title, drawn, table, tree.translation.source, spots, min_width=round(total), in_view=in_view
    )
