"""The guide in the page: its button, and the open step at the foot of the window."""

from markupsafe import Markup

from .. import settings
from ..markup import button, div, sets, span, tag
from ..scene import Scene
from ..shared import Shared
from .links import TARGETS
from .parse import MOST_STEPS

SETTING = settings.whole("guide", 0, 0, MOST_STEPS)  # the step that is open, from 1
ATTEMPT = "Try it:"


def _opens(shared: Shared, number: int) -> str:
    """The number sets the step's whole state. Its phrase goes too, so that the box shows it at once."""
    step = shared.guide[number - 1].settings
    text = step.get("text") or (shared.examples.defaults.get("text") if "task" not in step else "")
    return sets(guide=number, text=text) if text else sets(guide=number)


def _finishes(scene: Scene) -> str:
    """A guide that ends on another model leads back to the page's own, as the visitor left it."""
    if scene["task"] == "words":
        return sets(guide=0)
    return sets(guide=0, task="words", tab="network")


def starter(shared: Shared) -> Markup:
    """The button that opens the first step, if there is a guide."""
    if not shared.guide:
        return Markup()
    name = "Start the lesson" if shared.additions.guide else "New here? Take the guide"
    label = Markup().join(
        [span("long", name), span("short", "Lesson" if shared.additions.guide else "Guide")]
    )
    return button(label, _opens(shared, 1), css="action start-guide", aria_label=name)


def _paragraph(words: str) -> Markup:
    rest = words.removeprefix(ATTEMPT)
    return tag("p", tag("b", ATTEMPT) if rest != words else "", rest)


def draw(scene: Scene, shared: Shared) -> Markup:
    """The open step, with its buttons. `shared` is that of the page's own model, whichever is on show."""
    if not (number := scene["guide"]):
        return Markup()
    step, last = shared.guide[number - 1], number == len(shared.guide)
    back = button("Back", _opens(shared, number - 1), data_focus="guide back") if number > 1 else ""
    onwards = _finishes(scene) if last else _opens(shared, number + 1)
    return tag(
        "section",
        scene.widget("pointer", {"step": number, "target": TARGETS.get(step.target)}),
        div(
            "words",
            tag("h2", span("count", f"{number} of {len(shared.guide)}"), " ", step.title),
            *map(_paragraph, step.words),
            aria_live="polite",
            tabindex=0,
        ),
        div(
            "row",
            back,
            button("Finish" if last else "Next", onwards, css="action onwards", data_focus="guide next"),
        ),
        button("×", sets(guide=0), css="leave", aria_label="Leave the guide"),
        css="guide",
        aria_label="Guide",
    )
