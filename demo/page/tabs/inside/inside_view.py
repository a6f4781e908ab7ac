"""Inside c: one vector, the ways to edit it, and one translation."""

from markupsafe import Markup

from encdec import InputError

from ... import settings
from ...markup import button, div, join, note, notice, sets, tag
from ...scene import Scene, View
from . import analogy, concept_cards, dials, output, part_edits, parts, squeeze, walk
from .editing import Edit, Panels, Way

# In the order in which their changes apply. Only the last depends on those before it.
WAYS = {way.key: way for way in (parts.WAY, dials.WAY, walk.WAY, analogy.WAY, squeeze.WAY)}


def _open_way(scene: Scene) -> Way:
    return WAYS[scene["way"] or ("parts" if scene.shared.model.has_features else "dials")]


def _edit(scene: Scene) -> tuple[Edit, list[str]]:
    """A way that cannot make its changes says why, and the others go on."""
    changes, faults = {}, []
    for key, way in WAYS.items():
        try:
            changes[key] = way.changes(scene)
        except InputError as error:
            changes[key] = []
            faults.append(str(error))
    return Edit(scene, changes, n_best=1 if _open_way(scene) is parts.WAY else None), faults


def _pills(scene: Scene, edit: Edit, shown: Way) -> Markup:
    pills = (
        button(
            way.label,
            sets(way=way.key),
            css="in-use" if edit.by_way[way.key] else "",
            aria_pressed=str(way is shown).lower(),
        )
        for way in WAYS.values()
        if way is not parts.WAY or way is shown or scene.shared.model.has_features
    )
    return div("pills ways", *pills, role="group", aria_label="Ways to edit c")


def draw(scene: Scene) -> Markup:
    """The translation of the edited c, over the open way's tool."""
    if scene.translator.config.looks_back:
        return note(
            "This model has attention, so no one vector c stands for a phrase, and there is none to edit."
        )
    way = _open_way(scene)
    scene.lead = way.lead
    edit, faults = _edit(scene)
    try:
        panels = way.draw(scene, edit)
    except InputError as error:
        boxes = (scene.control(setting.key) for setting in way.settings if setting.phrase)
        panels = Panels(div("fields", *boxes))
        faults.append(str(error))
    bench = div(
        "card bench",
        output.translation(scene, edit),
        _pills(scene, edit, way),
        div("stack", *(notice(fault, error=True) for fault in dict.fromkeys(faults))),
        div("tool", panels.tool, data_name=way.key),
        data_picture=True,
        # On a phone, a feature is added from far below. An open card is brought into sight instead.
        data_reveal=" ".join(part_edits.parse(scene["added"])) if scene["feature"] < 0 else None,
    )
    return join([div("inside", bench, tag("aside", panels.side, css="stack")), panels.below])


VIEW = View(
    "inside",
    "Inside c",
    "Edit the vector c, and read what the decoder writes from it.",
    draw,
    options=[walk.STOPS],
    hidden=[
        settings.choice("way", "", dict.fromkeys(["", *WAYS], "")),
        *(setting for way in WAYS.values() for setting in way.settings),
    ],
    sections={
        "concepts": {"way": "dials"},
        "walk": {"way": "walk"},
        "analogy": {"way": "analogy"},
        "components": {"way": "squeeze"},
    },
    actions={"find": concept_cards.find},
    slow=lambda scene: scene["way"] in ("walk", "squeeze"),
    ignores_prefix=True,
)
