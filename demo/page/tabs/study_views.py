"""The Study and Probe views: a bundled or an uploaded sheet, beside the controls."""

import tempfile
from functools import partial
from pathlib import Path
from typing import Any

from markupsafe import Markup

from encdec import InputError
from encdec.corpus import AmbiguousFile, MinimalPair
from encdec.kinds import LANGUAGES
from encdec.plot.pieces import number
from encdec.studies import BUNDLED

from .. import settings
from ..files import write
from ..findings import FINDERS, MOST_ROWS, Finding
from ..lists import Upload
from ..markup import button, card, div, join, note, notice, sets, span, table, tag
from ..scene import Scene, View
from .list_reading import within_limit

COLUMNS = {
    "study": "source, right and wrong, and optionally condition and donor",
    "probe": "phrase and label, and optionally item, for phrases that a split must keep together",
}
STORED = "These are stored examples: this site cannot fit a probe to a sheet of your own."


def _upload(kind: str, scene: Scene, given: Upload | None) -> dict[str, Any]:
    upload = within_limit(given)
    if not upload.name or (kind == "probe" and not scene.shared.fits_probes):
        raise InputError(STORED if upload.name else "Choose a file.")
    with tempfile.TemporaryDirectory() as folder:
        write(path := Path(folder, upload.name), upload.content)
        try:
            found = FINDERS[kind](scene.translator, path, upload.name)
        except AmbiguousFile as error:
            raise InputError(f"{error.cause} Its header should name {COLUMNS[kind]}.") from error
    scene.shared.findings.drop(scene[f"own_{kind}"])
    return {f"own_{kind}": scene.shared.findings.add(found)}


def _chosen(scene: Scene, kind: str) -> tuple[Markup, Finding | None]:
    """The row that chooses a sheet, and what was found in it."""
    shared, key = scene.shared, scene[f"own_{kind}"]
    own, names = shared.findings.get(key), BUNDLED * (tuple(scene.translator.config.languages) == LANGUAGES)
    chips = [
        button(
            name.capitalize(),
            sets(study=name, own_study="", own_probe=""),
            css="chip",
            aria_pressed=str(not own and name == scene["study"]).lower(),
        )
        for name in names
    ]
    can_upload = kind == "study" or shared.fits_probes
    upload = tag("button", "Upload a sheet", css="action", type="button", data_upload=kind)
    hint = f"Its header names {COLUMNS[kind]}. Up to {MOST_ROWS} rows."
    row = div(
        "row",
        span("side", "Sheet"),
        *chips,
        button(own.name, "{}", css="chip", aria_pressed="true") if own else "",
        upload if can_upload else "",
        span("note", hint if can_upload else STORED * bool(names) or "This site cannot fit a probe."),
    )
    lost = (
        notice(f"Your sheet is gone: {shared.findings.why_gone(key)}. Upload it again.")
        if key and not own
        else ""
    )
    return div("stack", row, lost), own or (shared.finding(kind, scene["study"]) if names else None)


def _unready(kind: str, scene: Scene) -> bool:
    bundled = tuple(scene.translator.config.languages) == LANGUAGES and not scene[f"own_{kind}"]
    return bundled and (kind, scene["study"]) not in scene.shared.bundled_findings


def _pair(pair: MinimalPair, margin: float) -> list[Markup | str]:
    shows = {"tab": "compare", "other": pair.donor} if pair.donor else {"tab": "network"}
    source = button(pair.source, sets(text=pair.source, **shows), css="link")
    both = join([div("", pair.right), span("note", "not: ", pair.wrong)])
    return [source, both, join([number(margin, 1, sign=True), span("flag", "wrong") if margin <= 0 else ""])]


def studying(scene: Scene) -> Markup:
    choice, found = _chosen(scene, "study")
    if found is None:
        return choice
    pairs, margins = zip(*found.pairs, strict=True)
    columns: dict[str, Any] = dict(zip(MinimalPair._fields, zip(*pairs, strict=True), strict=True))
    scene.offer_table("pairs", columns | {"margin": margins}, "Each pair and its margin")
    rows = (_pair(*scored) for scored in sorted(found.pairs, key=lambda scored: scored[1]))
    reading = note(
        "The margin is log p(right) − log p(wrong), and a pair is right if it is above zero. ",
        "" if found.name else "This sheet is small and model-written. ",
        "Choose a sentence to look inside it.",
    )
    listing = div("scrolling", table(["Sentence", "Right translation", "Margin"], rows, numeric=(2,)))
    return join(
        [choice, div("pair", scene.show(found.charts[0]), card("Its pairs, worst first", listing, reading))]
    )


def probing(scene: Scene) -> Markup:
    choice, found = _chosen(scene, "probe")
    if found is None or found.probe is None:
        return choice
    verdict = tag("p", tag("b", found.probe.verdict), " ", found.about, css="lesson")
    caveat = note("A probe shows that a label can be read from the state, not that the network uses it.")
    return join([choice, verdict, div("pair", *map(scene.show, found.charts)), caveat])


STUDY = View(
    "study",
    "Study",
    "Of two translations that differ in one thing, is the right one the likelier?",
    studying,
    hidden=[
        settings.choice("study", "", dict.fromkeys(BUNDLED, "")),
        settings.text("own_study", private=True),
    ],
    actions={"study": partial(_upload, "study")},
    unready=partial(_unready, "study"),
)
PROBE = View(
    "probe",
    "Probe",
    "Can a label be read from what the encoder holds, and better than from the bare words?",
    probing,
    hidden=[settings.text("own_probe", private=True)],
    actions={"probe": partial(_upload, "probe")},
    unready=partial(_unready, "probe"),
)
