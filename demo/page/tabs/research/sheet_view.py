"""The Your sheet view: a study or a probe of the visitor's sheet or of a bundled one, beside the controls."""

from functools import partial
from typing import Any

from markupsafe import Markup

from encdec import InputError
from encdec.challenge_set import LANGUAGES
from encdec.corpus import MinimalPair
from encdec.corpus.sheet import Sheet
from encdec.plot.pieces import number
from encdec.probing import Probe

from ... import settings
from ...findings import FINDERS, MOST_ROWS, QUESTIONS, Finding
from ...markup import button, card, div, join, note, notice, picker, sets, span, table, tag
from ...scene import Scene, View
from ..sheet_chooser import Chooser

COLUMNS = {
    "study": "source, right and wrong, and optionally condition and donor",
    "probe": "phrase and label (a class or a number), and optionally item, for phrases that must stay together",
}
LEADS = {
    "study": "Of two translations that differ in one thing, does the network find the right one likelier?",
    "probe": "Can a phrase's label be read from what the encoder holds, and better than from the bare words?",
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
    return {f"own_{kind}": scene.shared.visitors.findings.add(found), "own_shown": "yes", "test": kind}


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


def _bundled_names(kind: str, scene: Scene) -> tuple[str, ...]:
    return FINDERS[kind].bundled if tuple(scene.translator.config.languages) == LANGUAGES else ()


def _bundled_name(kind: str, scene: Scene) -> str:
    """The chosen sheet. Some have no translations, so a study shows its first in their place."""
    names = FINDERS[kind].bundled
    return scene["study"] if scene["study"] in names else names[0]


def _caption(name: str) -> str:
    return name.replace("-", " ").capitalize()


def _own(kind: str, scene: Scene) -> Finding | None:
    return scene.shared.visitors.findings.get(scene[f"own_{kind}"])


def _shows_bundled(kind: str, scene: Scene) -> bool:
    if not _bundled_names(kind, scene):
        return False
    if _own(kind, scene) and scene["own_shown"]:
        return False
    return CHOOSERS[kind].has_read(scene) or not CHOOSERS[kind].is_asking(scene)


def _sheets(kind: str, scene: Scene) -> Markup:
    """The row that chooses the test and the sheet."""
    own, bundled = _own(kind, scene), _shows_bundled(kind, scene)
    choices = {
        _caption(name): sets(study=name, own_shown="", asking="") for name in _bundled_names(kind, scene)
    }
    shown = _caption(_bundled_name(kind, scene)) if bundled else "Sheets"
    if own:
        choices[own.name or "Your text"] = sets(own_shown="yes", asking="")
        shown = shown if bundled else own.name or "Your text"
    parts = [scene.control("test"), picker(shown, choices) if choices else Markup()]
    if _can_upload(kind, scene):
        parts.append(CHOOSERS[kind].offer(scene))
        parts.append(tag("button", "Upload a sheet", css="action", type="button", data_upload=f"{kind}_add"))
    return div("compact sheet-bar", *parts)


def _hint(kind: str, scene: Scene) -> Markup:
    if not _can_upload(kind, scene):
        return note(STORED if _bundled_names(kind, scene) else "This site cannot fit a probe.")
    return note(
        f"To {kind} a sheet of your own, give it the columns {COLUMNS[kind]}, and up to {MOST_ROWS} rows. "
        "The map reads the same sheet."
    )


def _chosen(scene: Scene, kind: str) -> tuple[Markup, Finding | None]:
    """What chooses a sheet and its columns, and what was found in it. Nothing was while that is being asked."""
    key, own, parts = scene[f"own_{kind}"], _own(kind, scene), [_sheets(kind, scene)]
    if key and not own:
        why = scene.shared.visitors.findings.why_gone(key)
        parts.append(notice(f"Your sheet is gone: {why}. Upload it again."))
    if _shows_bundled(kind, scene):
        return div("stack", *parts), scene.shared.results.finding(kind, _bundled_name(kind, scene))
    choice = div("stack", *parts, CHOOSERS[kind].draw(scene))
    return choice, None if CHOOSERS[kind].is_asking(scene) else own


def _has_long_job(scene: Scene) -> bool:
    kind = scene["test"]
    is_known = (kind, _bundled_name(kind, scene)) in scene.shared.results.finding_cache
    return _shows_bundled(kind, scene) and not is_known


def _pair(pair: MinimalPair, margin: float) -> list[Markup | str]:
    shows = {"tab": "compare", "row": "second", "other": pair.donor} if pair.donor else {"tab": "network"}
    source = button(pair.source, sets(text=pair.source, **shows), css="link")
    both = join([div("", pair.right), span("note", "not: ", pair.wrong)])
    return [source, both, join([number(margin, 1, sign=True), span("flag", "wrong") if margin <= 0 else ""])]


def _study(scene: Scene, found: Finding) -> Markup:
    pairs, margins = zip(*found.pairs, strict=True)
    columns: dict[str, Any] = dict(zip(MinimalPair._fields, zip(*pairs, strict=True), strict=True))
    scene.offer_table("pairs", columns | {"margin": margins}, "Each pair and its margin")
    rows = (_pair(*scored) for scored in sorted(found.pairs, key=lambda scored: scored[1]))
    reading = note(
        "The margin is log p(right) − log p(wrong), and a pair is right if it is above zero. ",
        "" if found.name else "This sheet is small and model-written. ",
        "Choose a sentence to look inside it.",
    )
    listing = div("scrolling pairs", table(["Sentence", "Right translation", "Margin"], rows, numeric=(2,)))
    chart = div("", scene.show(found.charts[0]), data_picture=True)
    return div("pair", chart, card("Its pairs, worst first", listing, reading))


def _probe(scene: Scene, found: Finding, probe: Probe) -> Markup:
    caveat = " A probe shows that a label can be read from the state, not that the network uses it."
    verdict = tag("p", tag("b", probe.verdict), " ", found.about, caveat, css="callout")
    on_c, *by_word = map(scene.show, found.charts)
    return join([div("pair", div("", on_c, data_picture=True), *by_word), verdict])


def draw(scene: Scene) -> Markup:
    """The sheet's chooser, and what the chosen test finds."""
    kind = scene["test"]
    scene.lead = LEADS[kind]
    if _shows_bundled(kind, scene):
        scene.lead = QUESTIONS.get(_bundled_name(kind, scene), LEADS[kind])
    choice, found = _chosen(scene, kind)
    if found is None:
        return div("card finding", choice, _hint(kind, scene))
    result = _probe(scene, found, found.probe) if found.probe else _study(scene, found)
    return div("card finding", choice, result, _hint(kind, scene))


_CHOSEN = {setting.key: setting for chooser in CHOOSERS.values() for setting in chooser.settings}
VIEW = View(
    "study",
    "Your sheet",
    LEADS["study"],
    draw,
    hidden=[
        settings.choice("test", "Test", {"study": "Study", "probe": "Probe"}),
        settings.choice("study", "", dict.fromkeys(FINDERS["probe"].bundled, "")),
        *(settings.text(f"own_{kind}", private=True) for kind in CHOOSERS),
        OWN_SHOWN,
        *_CHOSEN.values(),
    ],
    sections={"probe": {"test": "probe"}},
    actions=CHOOSERS["study"].actions | CHOOSERS["probe"].actions,
    has_long_job=_has_long_job,
)
