"""The beam's search tree: one column per step, with no crossing branches."""

import math
from collections.abc import Sequence
from itertools import groupby

from encdec.base.results import Node, SearchTree
from encdec.export import Table
from encdec.plot.chart import (
    ACCENT,
    INK,
    LINE,
    MUTED,
    PAPER,
    Chart,
    Json,
    axis,
    figure,
    shorten,
    text,
    width_of,
)
from encdec.plot.pieces import label, number, percent

PRUNED_SHOWN = 2  # per step: the nearest misses
MOST_STEPS = 60
TITLE = "Every path that survived a step, and the nearest misses"
ROW, BOX, GAP, TOP = 38, 33, 26, 22  # pixels: a row, its box, between columns, and above them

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


def caption(node: Node) -> str:
    """A node's token, with the candidate's number if it ends one."""
    if node.fate == "candidate":
        return f"{label(node.token)} #{(node.rank or 0) + 1}"
    return f"{label(node.token)} = #{(node.rank or 0) + 1}" if node.fate == "duplicate" else label(node.token)


def hover(node: Node) -> str:
    """A node's tooltip, as HTML."""
    fate = {
        "open": "Kept",
        "pruned": "Pruned",
        "candidate": "A candidate",
        "duplicate": "A duplicate: other pieces, but a better candidate's text",
    }[node.fate]
    chances = f"this token {percent(node.token_log_prob)}, whole path {percent(node.log_prob)}"
    return f"<b>{text(shorten(node.text, 60))}</b><br>{text(chances)}<br>{fate}"


class Layout:
    """Where each node that is drawn lies, in pixels, and what became of it."""

    def __init__(self, tree: SearchTree, chosen: int = 0, greedy: Ids = ()) -> None:
        columns, candidates = shown_nodes(tree, greedy), tree.translation.hypotheses
        self._best: dict[Ids, int] = {}  # for each path, the best candidate that it leads to
        for rank, candidate in enumerate(candidates):
            for step in range(len(candidate.token_ids)):
                self._best.setdefault(candidate.token_ids[: step + 1], rank)
        self._chosen, self._rows = candidates[chosen].token_ids, _rows(columns, self._best)
        self.nodes = [node for nodes in columns for node in nodes]
        self.widths = [
            round(max(40, *(width_of(caption(node), 13) for node in nodes))) + 16 for nodes in columns
        ]
        self.lefts = [sum(self.widths[:i]) + GAP * (i + 1) for i in range(len(columns))]
        self.width = self.lefts[-1] + self.widths[-1] + 4
        self.height = TOP + ROW * (max(self._rows.values()) + 1)

    def middle(self, path: Ids) -> float:
        """How far down the middle of a path's row is."""
        return TOP + ROW * (self._rows[path] + 0.5)

    def look(self, node: Node) -> str:
        """One of: on the "chosen" candidate's path, on another "candidate"'s, "kept" for a while, or "pruned"."""
        if node.token_ids == self._chosen[: node.step]:
            return "chosen"
        if node.fate == "pruned":
            return "pruned"
        return "candidate" if node.token_ids in self._best else "kept"


def node_table(nodes: Sequence[Node]) -> Table:
    """A row for each node."""
    return {
        "step": [node.step for node in nodes],
        "path": [node.text for node in nodes],
        "token": [label(node.token) for node in nodes],
        "token_log_prob": [node.token_log_prob for node in nodes],
        "log_prob": [node.log_prob for node in nodes],
        "fate": [node.fate for node in nodes],
    }


def _branches(layout: Layout, nodes: list[Node], colour: str, width: float, dash: str) -> Json:
    x: list[float | None] = []
    y: list[float | None] = []
    for node in nodes:
        top, bottom = layout.middle(node.token_ids[:-1]), layout.middle(node.token_ids)
        x += [*(round(layout.lefts[node.step - 1] - GAP * (1 - i / 8), 1) for i in range(9)), None]
        y += [*(round(top + (bottom - top) * (1 - math.cos(math.pi * i / 8)) / 2, 1) for i in range(9)), None]
    line = {"color": colour, "width": width, "dash": dash}
    return {"type": "scatter", "mode": "lines", "x": x, "y": y, "line": line, "hoverinfo": "skip"}


def _boxes(layout: Layout, nodes: list[Node], fill: str, ink: str, edge: str) -> Json:
    return {
        "type": "bar",
        "orientation": "h",
        "base": [layout.lefts[node.step - 1] for node in nodes],
        "x": [layout.widths[node.step - 1] for node in nodes],
        "y": [layout.middle(node.token_ids) for node in nodes],
        "width": BOX,
        "text": [f"<b>{text(caption(node))}</b><br>{number(node.log_prob)}" for node in nodes],
        "textposition": "inside",
        "insidetextanchor": "middle",
        "constraintext": "none",
        "textangle": 0,
        "textfont": {"color": ink, "size": 12.5},
        "marker": {"color": fill, "cornerradius": 6, "line": {"color": edge, "width": 1}},
        "hovertext": [hover(node) for node in nodes],
        "hoverinfo": "text",
    }


def search_tree(tree: SearchTree, chosen: int = 0) -> Chart:
    """The finished search, with the path of candidate `chosen` picked out."""
    layout = Layout(tree, chosen)
    faint, soft, mid = "var(--ed-faint)", "var(--ed-accent-soft)", "var(--ed-accent-mid)"
    styles = {  # fill, ink, edge; then the branch's colour, width and dash
        "pruned": ((PAPER, MUTED, LINE), (faint, 1, "dot")),
        "kept": ((LINE, INK, LINE), (faint, 1.5, "solid")),
        "candidate": ((soft, INK, mid), (mid, 2, "solid")),
        "chosen": ((ACCENT, PAPER, ACCENT), (ACCENT, 3, "solid")),
    }
    traces = []
    for name, (box, line) in styles.items():
        if nodes := [node for node in layout.nodes if layout.look(node) == name]:
            traces += [_branches(layout, nodes, *line), _boxes(layout, nodes, *box)]
    steps: Json = {
        "tickvals": [left + width / 2 for left, width in zip(layout.lefts, layout.widths, strict=True)],
        "ticktext": ["step 1", *map(str, range(2, len(layout.lefts) + 1))],
        "tickangle": 0,
        "tickfont": {"color": MUTED},
    }
    drawn = figure(
        traces,
        layout.height + 4,
        barmode="overlay",
        margin={"l": 0, "r": 0, "t": TOP, "b": 4, "autoexpand": False},
        xaxis=axis(range=[0, layout.width], side="top", showgrid=False, automargin=False, **steps),
        yaxis=axis(range=[layout.height, TOP], visible=False),
    )
    table = node_table(layout.nodes)
    return Chart("tree", TITLE, drawn, table, tree.translation.source, min_width=layout.width)
