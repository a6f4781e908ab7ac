"""A visitor's one sheet, which the map, a probe and a study all read, and their say in how each reads it."""

import json
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from markupsafe import Markup

from encdec import InputError
from encdec.corpus import AmbiguousFile, ReadOptions
from encdec.corpus.sheet import PASTED, Preview, Purpose, Sheet, open_sheet, paste_sheet
from encdec.plot.chart import shorten

from .. import settings
from ..findings import TooLarge
from ..markup import button, card, div, fold, join, note, notice, select, sets, span, table, tag
from ..resources.files import write
from ..resources.lists import MAX_BYTES, Upload
from ..scene import Action, Scene
from ..settings import Setting

T = TypeVar("T")
NO_COLUMN = "none"
MOST_CONDITIONS = 30  # that are offered to be left out
BETWEEN = "\x1f"  # the conditions that are left out, in their setting
AS_FOUND = {"": "As found"}
ANSWERS = {"": None, "yes": True, "no": False}
ENCODINGS = ("utf-8", "utf-16", "cp1252", "cp850", "mac_roman", "cp1251", "gb18030", "shift_jis")
FORMS = {
    "header": ("The first row", AS_FOUND | {"yes": "Is a header", "no": "Is not a header"}),
    "separator": ("Separator", AS_FOUND | {"tab": "Tab", ",": "Comma", ";": "Semicolon", "|": "Bar"}),
    "quoting": ("Quotation marks", AS_FOUND | {"yes": "Enclose cells", "no": "Are text"}),
    "encoding": ("Encoding", AS_FOUND | {name: name for name in ENCODINGS}),
}
CAPTIONS = {
    "phrase": "phrases",
    "label": "labels",
    "item": "items",
    "source": "sources",
    "right": "right translations",
    "wrong": "wrong translations",
    "condition": "conditions",
    "donor": "donors",
}

# What is said of the file itself holds for every use of it.
SHEET = [
    settings.text("upload", private=True),
    settings.text("sheet", private=True, outdated_by=("upload",)),
    *(
        settings.choice(
            name,
            "",
            choices,
            private=True,
            outdated_by=("upload", "sheet") if name == "header" else ("upload",),
        )
        for name, (_, choices) in FORMS.items()
    ),
]
ASKING = settings.text("asking", private=True)  # the verb of the use that has a question about the sheet
# While no use has read a new upload: the settings that bring back the sheet before it, as JSON.
EARLIER = settings.text("earlier_sheet", private=True)

Chosen = Any  # the settings: a mapping, or a `Scene`
Reader = Callable[[Scene, Sheet, list[str]], T]  # gets a sheet, and the conditions to leave out


def held(scene: Scene) -> Upload | None:
    """The visitor's sheet, if they have one."""
    return scene.shared.visitors.uploads.get(scene["upload"])


def within_limit(given: Upload | None) -> Upload:
    """What was given, unless it is too large."""
    upload = given or Upload("", b"")
    if len(upload.content) > MAX_BYTES:
        raise InputError(
            f"{upload.name or 'The pasted text'} is over the page's limit of {MAX_BYTES // 10**6} MB."
        )
    return upload


@lru_cache(maxsize=8)
def _open(
    upload: Upload, purpose: Purpose, options: ReadOptions, roles: tuple[tuple[str, str | None], ...]
) -> Sheet:
    if not upload.name:
        return paste_sheet(upload.content.decode(), purpose, options, dict(roles))
    with tempfile.TemporaryDirectory() as folder:
        write(path := Path(folder, upload.name), upload.content)
        return open_sheet(path, purpose, options, dict(roles))


@dataclass(frozen=True)
class Chooser:
    """One use of the sheet. The keys of its own settings and actions begin with `prefix`."""

    purpose: Purpose
    prefix: str
    verb: str  # such as "Map"
    most_rows: int
    check: Reader[object]  # refuses what `use` would, but sooner
    use: Reader[dict[str, Any]]  # makes the result, and returns the settings that name it

    def key(self, name: str) -> str:
        """That of one of its own settings or actions."""
        return self.prefix + name

    @property
    def settings(self) -> list[Setting]:
        """All are private. Each is outdated by those that would give it another meaning."""
        of_cells = (
            settings.text(self.key(name), private=True, outdated_by=("upload", "sheet", "separator"))
            for name in (*(f"{role}_column" for role in self.purpose.roles), "left_out")
        )
        read_as = settings.text(self.key("read_as"), private=True)  # the `_choice` behind the result
        return [*SHEET, *of_cells, read_as, ASKING, EARLIER]

    @property
    def actions(self) -> dict[str, Action]:
        """For its view: "add" takes a new sheet, and "reread" uses the one that is held."""
        return {self.key("add"): self.add, self.key("reread"): self.reread}

    @property
    def afresh(self) -> dict[str, str]:
        """The settings for a file about which nothing has been said."""
        return {setting.key: "" for setting in self.settings if setting.outdated_by}

    def has_read(self, scene: Scene) -> bool:
        """Whether its result comes from the sheet that is held."""
        return bool(scene["upload"]) and scene["upload"] in scene[self.key("read_as")]

    def is_asking(self, scene: Scene) -> bool:
        """Whether it waits to be told how to read the sheet, or to read it as it is now chosen."""
        if held(scene) is None:
            return False
        if self.has_read(scene):
            return scene[self.key("read_as")] != self._choice(scene)
        return bool(scene["asking"] == self.verb)

    def is_ready(self, scene: Scene, upload: Upload, chosen: Chosen) -> bool:
        """Whether it can be used as it is chosen to be read. One that no choice could mend is refused."""
        seen = self.preview(upload, chosen)
        try:
            self.read(scene, upload, chosen, self.check)
        except InputError as error:
            if isinstance(error, TooLarge) and len(seen.conditions) < 2:
                raise
            return False
        return True

    def add(self, scene: Scene, given: Upload | None) -> dict[str, Any]:
        """Use a new sheet at once, or ask how to read it. A refused one leaves all as it was."""
        upload, uploads = within_limit(given), scene.shared.visitors.uploads
        if not self.is_ready(scene, upload, self.afresh):
            asked = {"asking": self.verb, "earlier_sheet": scene["earlier_sheet"] or _in_use(scene)}
            return self.afresh | asked | {"upload": uploads.add(upload)}
        changes = self.read(scene, upload, self.afresh, self.use)
        uploads.drop(scene["upload"])
        chosen = self.afresh | {"upload": uploads.add(upload)}
        return changes | chosen | self._settled(chosen)

    def reread(self, scene: Scene, _: object = None) -> dict[str, Any]:
        """Use the sheet that is held, as it is chosen to be read, or ask how to read it."""
        if (upload := held(scene)) is None:
            why = scene.shared.visitors.uploads.why_gone(scene["upload"])
            raise InputError(f"That file is gone: {why}. Add it again.")
        if not self.is_ready(scene, upload, scene):
            return {"asking": self.verb}
        return self.read(scene, upload, scene, self.use) | self._settled(scene)

    def preview(self, upload: Upload, chosen: Chosen) -> Preview:
        """With a question if it cannot yet be read."""
        try:
            return self._sheet(upload, chosen).preview()
        except AmbiguousFile as error:  # it cannot even be cut into cells
            return Preview(upload.name or PASTED, question=error.cause)

    def read(self, scene: Scene, upload: Upload, chosen: Chosen, reader: Reader[T]) -> T:
        """What `reader` makes of the sheet and of the conditions to leave out."""
        try:
            sheet = self._sheet(upload, chosen)
            return reader(scene, sheet, self._left_out(chosen, sheet.conditions))
        except AmbiguousFile as error:
            raise InputError(error.cause) from error

    def offer(self, scene: Scene) -> Markup:
        """A button for a sheet that was brought for another use."""
        upload = held(scene)
        if upload is None or self.has_read(scene) or self.is_asking(scene):
            return Markup()
        name = shorten(upload.name, 40) or "the pasted text"
        return button(f"{self.verb} {name}", json.dumps({"action": self.key("reread")}))

    def draw(self, scene: Scene) -> Markup:
        """Its question, while it is asking; afterwards, one line that says how the sheet was read."""
        upload, asking = held(scene), self.is_asking(scene)
        if upload is None or not (asking or self.has_read(scene)):
            return Markup()
        seen, question = self._examined(scene, upload)
        names = _column_names(seen)
        roles = {str(column): CAPTIONS[role] for role, column in seen.roles.items()}
        heads = [join([name, span("flag", roles[n]) if n in roles else ""]) for n, name in names.items()]
        rows = table(heads, ([shorten(cell, 60) for cell in row] for row in seen.rows)) if seen.rows else ""
        controls = [self._role_menus(scene, seen), self._conditions(scene, seen), self._form_menus(scene)]
        if not asking:
            return fold(self._summary(scene, seen), card("", rows, *controls), css="reading")
        if question:
            go = note("Choose above to go on, or mend the file and add it again.")
        else:
            go = button(f"{self.verb} it this way", json.dumps({"action": self.key("reread")}), css="primary")
        heading = div(
            "sides", tag("h3", f"How should {seen.name} be read?"), button("Dismiss", self._dismissal(scene))
        )
        return div(
            "reading",
            card("", heading, notice(question) if question else "", rows, *controls, div("row", go)),
            data_reveal=scene["upload"],
        )

    def _choice(self, chosen: Chosen) -> str:
        """The upload and all that was said about it, as one text."""
        return json.dumps({key: chosen[key] for key in ("upload", *self.afresh)})

    def _settled(self, chosen: Chosen) -> dict[str, str]:
        return {self.key("read_as"): self._choice(chosen), "asking": "", "earlier_sheet": ""}

    def _dismissal(self, scene: Scene) -> str:
        """Back to how things stood before the question: the earlier sheet, or the earlier way to read this one."""
        earlier = scene[self.key("read_as")] if self.has_read(scene) else scene["earlier_sheet"]
        return sets(**_settings_in(earlier) | {"asking": "", "earlier_sheet": ""})

    def _sheet(self, upload: Upload, chosen: Chosen) -> Sheet:
        form: dict[str, Any] = {name: chosen[name] or None for name in ("sheet", "separator", "encoding")}
        form |= {name: ANSWERS[chosen[name]] for name in ("header", "quoting")}
        columns = {role: chosen[self.key(f"{role}_column")] for role in self.purpose.roles}
        roles = tuple((role, None if n == NO_COLUMN else n) for role, n in columns.items() if n)
        return _open(
            upload, self.purpose, ReadOptions(**form, max_bytes=MAX_BYTES, max_rows=self.most_rows), roles
        )

    def _left_out(self, chosen: Chosen, conditions: tuple[str, ...]) -> list[str]:
        named = chosen[self.key("left_out")].split(BETWEEN)
        return [condition for condition in conditions if condition in named]

    def _examined(self, scene: Scene, upload: Upload) -> tuple[Preview, str | None]:
        """Its preview, and what stands in the way of using it."""
        seen = Preview(upload.name or PASTED)
        try:
            seen = self.preview(upload, scene)
            if self.is_asking(scene):
                self.read(scene, upload, scene, self.check)
        except InputError as error:
            return seen, str(error)
        return seen, seen.question

    def _summary(self, scene: Scene, seen: Preview) -> str:
        names = _column_names(seen)
        took = [f"{CAPTIONS[role]} from “{names.get(str(n), n)}”" for role, n in seen.roles.items()]
        if left_out := self._left_out(scene, seen.conditions):
            took.append(f"without {shorten(', '.join(left_out), 60)}")
        where = f", sheet {seen.sheet}" if seen.sheet else ""
        return f"{seen.name}{where}: {', '.join(took)}. See its first rows, or change"

    def _role_menus(self, scene: Scene, seen: Preview) -> Markup:
        menus = []
        if len(seen.sheets) > 1:
            sheet = scene["sheet"] or (seen.sheet if seen.roles else "") or ""
            menus.append(_menu("sheet", "Sheet", {name: name for name in seen.sheets}, sheet))
        for place, role in enumerate(self.purpose.roles):
            key, columns = self.key(f"{role}_column"), _column_names(seen)
            column = scene[key] or str(seen.roles.get(role, ""))
            if place >= self.purpose.needed:
                columns = {NO_COLUMN: "None"} | columns
                if not column and not seen.question:
                    column = NO_COLUMN
                elif not column and not seen.roles.keys() >= set(self.purpose.roles[: self.purpose.needed]):
                    columns = AS_FOUND | columns  # it is looked for once those are settled
            menus.append(_menu(key, CAPTIONS[role].capitalize(), columns, column))
        return div("fields", *menus)

    def _form_menus(self, scene: Scene) -> Markup:
        menus = (select(name, *form, scene[name]) for name, form in FORMS.items())
        return div("fields", *menus)

    def _conditions(self, scene: Scene, seen: Preview) -> Markup:
        if not 1 < len(seen.conditions) <= MOST_CONDITIONS:
            return Markup()
        left_out = set(self._left_out(scene, seen.conditions))
        chips = (
            button(
                shorten(condition, 30),
                sets(**{self.key("left_out"): BETWEEN.join(sorted(left_out ^ {condition}))}),
                css="chip",
                aria_pressed=str(condition in left_out).lower(),
                data_focus=f"leave out {place}",
            )
            for place, condition in enumerate(seen.conditions)
        )
        return div("row", span("side", "Leave out"), *chips, role="group", aria_label="Leave out")


def _in_use(scene: Scene) -> str:
    """The sheet that is held and how each use has read it, as the settings that would bring those back."""
    chosen = {"upload": scene["upload"]}
    for key, read_as in scene.settings.items():
        if key.endswith("read_as") and scene["upload"] and scene["upload"] in read_as:
            chosen |= _settings_in(read_as)
    return json.dumps(chosen)


def _settings_in(written: str) -> dict[str, str]:
    """The browser holds the text, so it may be anything."""
    try:
        found = json.loads(written)
    except ValueError:
        return {}
    return found if isinstance(found, dict) else {}


def _column_names(seen: Preview) -> dict[str, str]:
    """By number from 1."""
    width = len(seen.header or next(iter(seen.rows), ()))
    names = {str(i + 1): f"Column {i + 1}" for i in range(width)}
    for i, cell in enumerate(seen.header or ()):
        if cell:
            names[str(i + 1)] = f"{i + 1}: {shorten(cell, 20)}"
    return names


def _menu(key: str, label: str, options: dict[str, str], chosen: str) -> Markup:
    """It reads "Choose" until one of its options is chosen."""
    if chosen not in options:
        options, chosen = {"": "Choose"} | options, ""
    return select(key, label, options, chosen)
