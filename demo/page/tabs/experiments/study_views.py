"""The Study and Probe views: a bundled or an uploaded sheet, beside the controls."""

from functools import partial
from typing import Any

from markupsafe import Markup

from encdec import InputError
from encdec.challenge_set import LANGUAGES
from encdec.corpus import MinimalPair
from encdec.plot.pieces import number
from encdec.studies import BUNDLED

from ... import settings
from ...findings import FINDERS, MOST_ROWS, Finding, TooLarge
from ...markup import button, card, div, join, note, notice, sets, span, table, tag
from ...resources.lists import Upload
from ...scene import Scene, View
from ..sheet_chooser import Chooser, Chosen, within_limit

COLUMNS = {
    "study": "source, right and wrong, and optionally condition and donor",
    "probe": "phrase and label, and optionally item, for phrases that a split must keep together",
}
# They read more rows than the page takes, since some may be left out.
CHOOSERS = {
    kind: Chooser(finder.purpose, f"{kind}_", f"{kind.capitalize()} it this way", 4 * MOST_ROWS)
    for kind, finder in FINDERS.items()
}
STORED = "These are stored examples: this site cannot fit a probe to a sheet of your own."


def _can_upload(kind: str, scene: Scene) -> bool:
    return kind == "study" or scene.shared.abilities.fits_probes


def _is_ready(kind: str, scene: Scene, upload: Upload) -> bool:
    """Whether a new upload can be run as it is. One that no choice of the visitor's could mend is refused."""
    chooser = CHOOSERS[kind]
    seen = chooser.preview(upload, chooser.afresh)
    try:
        chooser.read(upload, chooser.afresh, partial(FINDERS[kind].check, scene.translator))
    except InputError as error:
        if isinstance(error, TooLarge) and len(seen.conditions) < 2:
            raise
        return False
    return True


def _find(kind: str, scene: Scene, upload: Upload, chosen: Chosen) -> dict[str, Any]:
    found = CHOOSERS[kind].read(upload, chosen, partial(FINDERS[kind].find, scene.translator))
    scene.shared.visitors.findings.drop(scene[f"own_{kind}"])
    return {f"own_{kind}": scene.shared.visitors.findings.add(found)}


def _upload(kind: str, scene: Scene, given: Upload | None) -> dict[str, Any]:
    """Run a sheet at once, or ask how to read it."""
    upload, chooser = within_limit(given), CHOOSERS[kind]
    if not upload.name or not _can_upload(kind, scene):
        raise InputError(STORED if upload.name else "Choose a file.")
    ready = _is_ready(kind, scene, upload)
    changes = _find(kind, scene, upload, chooser.afresh) if ready else {}
    return changes | chooser.keep(scene, upload, was_read=ready)


def _reread(kind: str, scene: Scene, _: object) -> dict[str, Any]:
    chooser = CHOOSERS[kind]
    changes = _find(kind, scene, chooser.upload(scene), scene)
    return changes | {chooser.key("read_as"): chooser.choice(scene)}


def _is_asking(kind: str, scene: Scene) -> bool:
    """Whether there is an upload that has not been run as it is now chosen to be read."""
    chooser = CHOOSERS[kind]
    return bool(scene.shared.visitors.uploads.get(scene[chooser.key("upload")])) and not chooser.is_settled(
        scene
    )


def _bundled_names(scene: Scene) -> tuple[str, ...]:
    return BUNDLED if tuple(scene.translator.config.languages) == LANGUAGES else ()


def _sheets(kind: str, scene: Scene, own: Finding | None) -> Markup:
    """The row that chooses a sheet. While an upload is asked about, the chip of the last one leads back to it."""
    asking, names = _is_asking(kind, scene), _bundled_names(scene)
    no_own = {"own_study": "", "own_probe": "", "study_upload": "", "probe_upload": ""}
    chips = [
        button(
            name.capitalize(),
            sets(study=name, **no_own),
            css="chip",
            aria_pressed=str(not own and not asking and name == scene["study"]).lower(),
        )
        for name in names
    ]
    if own:
        back = sets(**{CHOOSERS[kind].key("upload"): ""}) if asking else "{}"
        chips.append(button(own.name, back, css="chip", aria_pressed=str(not asking).lower()))
    if _can_upload(kind, scene):
        chips.append(tag("button", "Upload a sheet", css="action", type="button", data_upload=kind))
        hint = f"Its columns are {COLUMNS[kind]}. Up to {MOST_ROWS} rows."
    else:
        hint = STORED if names else "This site cannot fit a probe."
    return div("row", span("side", "Sheet"), *chips, span("note", hint))


def _chosen(scene: Scene, kind: str) -> tuple[Markup, Finding | None]:
    """What chooses a sheet and its columns, and what was found in it. Nothing was while that is being asked."""
    shared, key = scene.shared, scene[f"own_{kind}"]
    own = shared.visitors.findings.get(key)
    parts = [_sheets(kind, scene, own)]
    if key and not own:
        parts.append(
            notice(f"Your sheet is gone: {shared.visitors.findings.why_gone(key)}. Upload it again.")
        )
    if own or _is_asking(kind, scene):
        parts.append(CHOOSERS[kind].draw(scene, partial(FINDERS[kind].check, scene.translator)))
    choice = div("stack", *parts)
    if _is_asking(kind, scene):
        return choice, None
    if own is None and _bundled_names(scene):
        return choice, shared.results.finding(kind, scene["study"])
    return choice, own


def _has_long_job(kind: str, scene: Scene) -> bool:
    bundled = bool(_bundled_names(scene)) and not scene[f"own_{kind}"] and not _is_asking(kind, scene)
    return bundled and (kind, scene["study"]) not in scene.shared.results.finding_cache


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
        *CHOOSERS["study"].settings,
    ],
    actions={"study": partial(_upload, "study"), "reread": partial(_reread, "study")},
    has_long_job=partial(_has_long_job, "study"),
)
PROBE = View(
    "probe",
    "Probe",
    "Can a label be read from what the encoder holds, and better than from the bare words?",
    probing,
    hidden=[settings.text("own_probe", private=True), *CHOOSERS["probe"].settings],
    actions={"probe": partial(_upload, "probe"), "reread": partial(_reread, "probe")},
    has_long_job=partial(_has_long_job, "probe"),
)
