"""The Search tree view: the finished search, or the algorithm one move at a time.

Every move is sent at once, and modules/widgets/tree.js steps through them, so that no press waits for the host.
"""

from markupsafe import Markup

from encdec import Hypothesis
from encdec.export import to_npz
from encdec.plot.pieces import number
from encdec.plot.tree_charts import MOST_STEPS, PRUNED_SHOWN, TITLE, Layout, node_table

from ... import glossing, settings
from ...markup import div, join, note, span, tag
from ...scene import Scene, View
from . import moves, tree_drawing

FINISHED = -1
STAGE = settings.whole("stage", FINISHED, FINISHED, 10**4, outdated_by=("text", "beam", "penalty", "prefix"))


def _stepper() -> Markup:
    def control(label: Markup | str, go: str, css: str) -> Markup:
        return tag("button", label, css=css, type="button", data_go=go)

    first = join([span("when-finished", "Step through the search"), span("when-stepping", "Next move")])
    return div(
        "stepper compact",
        control(first, "next", "primary"),
        control("Previous", "previous", "action when-stepping"),
        control("Skip to the end", "end", "action when-stepping"),
        div(
            "pills when-stepping",
            *(control(name.capitalize(), str(place), "") for place, name in enumerate(moves.MOVES)),
        ),
    )


def _key() -> Markup:
    def entry(look: str, meaning: str, css: str = "") -> Markup:
        return span(css, tag("i", data_look=look), meaning)

    return div(
        "tree-key note",
        entry("chosen", "Chosen", "when-finished"),
        entry("candidate", "Other candidates", "when-finished"),
        entry("candidate", "Alive", "when-stepping"),
        entry("kept", "Died later"),
        entry("pruned", "Pruned"),
        entry("greedy", "Greedy path"),
        span("", "Number: the path's log p"),
    )


def _contest(scene: Scene, greedy: Hypothesis) -> Markup:
    best = scene.tree.translation.hypotheses[0]
    if best.text == greedy.text:
        return tag(
            "p", "Here greedy search, which takes the likeliest token each time, finds the same translation."
        )

    def side(css: str, name: str, one: Hypothesis) -> Markup:
        each = number(one.log_prob / len(one.tokens))
        heading = span(css, f"{name}: log p {number(one.log_prob)}, or {each} a token")
        return div("", heading, glossing.outcome(scene, scene["text"], one))

    return div(
        "contest", side("note greedy", "Greedy", greedy), side("note", f"Beam of {scene['beam']}", best)
    )


def draw(scene: Scene) -> Markup:
    """The tree's widget, with the beam's width beside it."""
    tree, results = scene.tree, scene.shared.results
    greedy = results.search(scene["text"], 1, scene["penalty"], scene["prefix"]).translation.hypotheses[0]
    layout = Layout(tree, scene.rank, greedy.token_ids)
    steps = len(layout.lefts)
    stage = min(scene["stage"], steps * len(moves.MOVES) - 1)
    picture = div("scroller", tree_drawing.draw(layout, greedy.token_ids))
    payload = {
        "html": join([_stepper(), _key(), div("grown", picture, div("told", aria_live="polite"))]),
        "finished": _contest(scene, greedy),
        "steps": moves.each_step(scene, steps, greedy.token_ids),
        "stage": stage,
        "title": f"The beam search of “{tree.translation.source}”{scene.run}",
    }
    place = scene.widget("tree", payload, images=TITLE)

    last = steps if stage == FINISHED else stage // len(moves.MOVES) + 1
    numbers = node_table([node for node in layout.nodes if node.step <= last])
    scene.offer_table("tree", numbers, TITLE)
    scene.offer("tree.npz", "NPZ", lambda: to_npz(numbers), TITLE)
    cut = f" Only the first {MOST_STEPS} steps are drawn." if tree.nodes[-1].step > MOST_STEPS else ""
    more = note(
        f"Click a token to continue from it; the arrow keys move through the tree. Of the pruned paths, the "
        f"{PRUNED_SHOWN} likeliest of each step are drawn. A dot marks a piece that carries on a word.{cut}"
    )
    return div("card search", place, div("compact width", scene.control("beam")), more)


VIEW = View(
    "tree",
    "Search tree",
    "The translation is written a token at a time, and the beam keeps only the likeliest few paths.",
    draw,
    hidden=[STAGE, settings.BEAM],
)
