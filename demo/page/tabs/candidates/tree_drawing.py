"""The search tree as SVG, with a button over each node for the mouse, the finger and the keyboard alike.

A node says when it appears and how long its path lives, which is all that stepping needs.
"""

from markupsafe import Markup

from encdec import Node
from encdec.plot.pieces import label, number, percent
from encdec.plot.tree_charts import BOX, GAP, MOST_STEPS, Ids, Layout, caption, hover

from ...markup import button, div, sets, tag


def draw(layout: Layout, greedy: Ids) -> Markup:
    """Branches and boxes, each with its `data-step`."""
    lives = _lives(layout.nodes)
    headings = (
        tag("text", f"step {step}" if step == 1 else str(step), css="heading", x=left + width / 2, y=13)
        for step, (left, width) in enumerate(zip(layout.lefts, layout.widths, strict=True), 1)
    )
    # The likeliest come last, so that their branches lie on top.
    nodes = (_node(layout, node, lives.get(node.token_ids, 0), greedy) for node in reversed(layout.nodes))
    drawing = tag("svg", *headings, *nodes, width=layout.width, height=layout.height, aria_hidden="true")
    spots = (_spot(layout, node, place == 0) for place, node in enumerate(layout.nodes))
    return div(
        "stage", drawing, div("spots", *spots, role="group", aria_label="The tree: use the arrow keys")
    )


def _lives(nodes: list[Node]) -> dict[Ids, int]:
    """For each path that was kept, the last step after which it leads to a place in the beam."""
    lives: dict[Ids, int] = {}
    for node in reversed(nodes):
        if node.fate != "pruned":
            own = node.step if node.rank is None else MOST_STEPS  # one that has ended keeps its place
            life = lives[node.token_ids] = max(own, lives.get(node.token_ids, 0))
            lives[node.token_ids[:-1]] = max(life, lives.get(node.token_ids[:-1], 0))
    return lives


def _node(layout: Layout, node: Node, life: int, greedy: Ids) -> Markup:
    left, width = layout.lefts[node.step - 1], layout.widths[node.step - 1]
    start, y, x = layout.middle(node.token_ids[:-1]), layout.middle(node.token_ids), left + width / 2
    names = [tag("text", label(node.token), css="name", x=x, y=y - 2)]
    if node.rank is not None:  # its number is known only when the search is over
        names = [
            tag("text", label(node.token), css="name early", x=x, y=y - 2),
            tag("text", caption(node), css="name late", x=x, y=y - 2),
        ]
    return tag(
        "g",
        tag("path", d=f"M{left - GAP} {start}C{left - GAP / 2} {start} {left - GAP / 2} {y} {left} {y}"),
        tag("rect", x=left, y=y - BOX / 2, width=width, height=BOX, rx=6),
        *names,
        tag("text", number(node.log_prob), css="total", x=x, y=y + 12),
        css="greedy" if node.token_ids == greedy[: node.step] else "",
        data_step=node.step,
        data_life=life,
        data_ends=layout.look(node),
    )


def _spot(layout: Layout, node: Node, is_first: bool) -> Markup:
    left, width = layout.lefts[node.step - 1], layout.widths[node.step - 1]
    return button(
        "",
        sets(prefix=node.token_ids) if node.rank is None else sets(candidate=node.rank),
        css="",
        style=f"left:{left}px;top:{layout.middle(node.token_ids) - BOX / 2}px;width:{width}px;height:{BOX}px",
        tabindex=0 if is_first else -1,
        aria_label=f"Step {node.step}, {node.fate}, {percent(node.log_prob)}: {node.text}",
        data_tip=f"{hover(node)}. Click to {'continue from here' if node.rank is None else 'choose it'}.",
        data_step=node.step,
    )
