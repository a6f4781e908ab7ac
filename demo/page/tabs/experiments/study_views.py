"""The Study and Probe views: a bundled or an uploaded sheet, beside the controls."""

from functools import partial
from typing import Any

from markupsafe import Markup

from encdec import InputError
from encdec.challenge_set import LANGUAGES
from encdec.corpus import MinimalPair
from encdec.corpus.sheet import Sheet
from encdec.plot.pieces import number
from encdec.studies import BUNDLED

from ... import settings
from ...findings import FINDERS, MOST_ROWS, Finding
from ...markup import button, card, div, join, note, notice, sets, span, table, tag
from ...scene import Scene, View
from ..sheet_chooser import Chooser

COLUMNS = {
    "study": "source, right and wrong, and optionally condition and donor",
    "probe": "phrase and label, and optionally item, for phrases that a split must keep together",
}
STORED = "These are stored examples: this site cannot fit a probe to a sheet of your own."


def _can_upload(kind: str, scene: Scene) -> bool:
    return kind == "study" or scene.shared.abilities.fits_probes


def _check(kind: str, scene: Scene, sheet: Sheet, leave_out: list[str]) -> None:
    if not _can_upload(kind, scene):
        raise InputError(STORED)
    FINDERS[kind].check(scene.translator, sheet, leave_out)


def _find(kind: str, scene: Scene, sheet: Sheet, leave_out: list[str]) -> dict[str, Any]:
    found = FINDERS[kind].find(scene.translator, sheet, leave_out)
    scene.shared.visitors.findings.drop(scene[f"own_{kind}"])
    return {f"own_{kind}": scene.shared.visitors.findings.add(found), "own_shown": "yes"}


# They read more rows than the page takes, since some may be left out.
CHOOSERS = {
    kind: Chooser(
        finder.purpose,
        f"{kind}_",
        kind.capitalize(),
        4 * MOST_ROWS,
        partial(_check, kind),
        partial(_find, kind),
    )
    for kind, finder in FINDERS.items()
}
OWN_SHOWN = settings.text("own_shown", private=True)  # empty during a look at a bundled sheet


def _bundled_names(scene: Scene) -> tuple[str, ...]:
    return BUNDLED if tuple(scene.translator.config.languages) == LANGUAGES else ()


def _own(kind: str, scene: Scene) -> Finding | None:
    return scene.shared.visitors.findings.get(scene[f"own_{kind}"])


def _shows_bundled(kind: str, scene: Scene) -> bool:
    if not _bundled_names(scene):
        return False
    if _own(kind, scene) and scene["own_shown"]:
        return False
    return CHOOSERS[kind].has_read(scene) or not CHOOSERS[kind].is_asking(scene)


def _sheets(kind: str, scene: Scene) -> Markup:
    """The row that chooses a sheet."""
    names, own, bundled = _bundled_names(scene), _own(kind, scene), _shows_bundled(kind, scene)
    chips = [
        button(
            name.capitalize(),
            sets(study=name, own_shown="", asking=""),
            css="chip",
            aria_pressed=str(bundled and name == scene["study"]).lower(),
        )
        for name in names
    ]
    if own:
        pressed = not bundled and not CHOOSERS[kind].is_asking(scene)
        chips.append(
            button(own.name, sets(own_shown="yes", asking=""), css="chip", aria_pressed=str(pressed).lower())
        )
    if _can_upload(kind, scene):
        chips.append(CHOOSERS[kind].offer(scene))
        chips.append(tag("button", "Upload a sheet", css="action", type="button", data_upload=f"{kind}_add"))
        hint = f"Its columns are {COLUMNS[kind]}. Up to {MOST_ROWS} rows."
    else:
        hint = STORED if names else "This site cannot fit a probe."
    return div("row", span("side", "Sheet"), *chips, span("note", hint))


def _chosen(scene: Scene, kind: str) -> tuple[Markup, Finding | None]:
    """What chooses a sheet and its columns, and what was found in it. Nothing was while that is being asked."""
    key, own, parts = scene[f"own_{kind}"], _own(kind, scene), [_sheets(kind, scene)]
    if key and not own:
        why = scene.shared.visitors.findings.why_gone(key)
        parts.append(notice(f"Your sheet is gone: {why}. Upload it again."))
    if _shows_bundled(kind, scene):
        return div("stack", *parts), scene.shared.results.finding(kind, scene["study"])
    choice = div("stack", *parts, CHOOSERS[kind].draw(scene))
    return choice, None if CHOOSERS[kind].is_asking(scene) else own


def _has_long_job(kind: str, scene: Scene) -> bool:
    return _shows_bundled(kind, scene) and (kind, scene["study"]) not in scene.shared.results.finding_cache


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
    verdict = tag("p", tag("b", found.probe.verdict), " ", found.about, css="callout")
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
        OWN_SHOWN,
        *CHOOSERS["study"].settings,
    ],
    actions=CHOOSERS["study"].actions,
    has_long_job=partial(_has_long_job, "study"),
)
PROBE = View(
    "probe",
    "Probe",
    "Can a label be read from what the encoder holds, and better than from the bare words?",
    probing,
    hidden=[settings.text("own_probe", private=True), OWN_SHOWN, *CHOOSERS["probe"].settings],
    actions=CHOOSERS["probe"].actions,
    has_long_job=partial(_has_long_job, "probe"),
)
