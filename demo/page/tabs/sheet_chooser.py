"""A visitor's file or pasted text: its first rows, and their say in its sheet, its columns and its conditions."""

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
from ..markup import button, card, div, fold, join, note, notice, select, sets, span, table
from ..resources.files import write
from ..resources.lists import MAX_BYTES, Upload
from ..scene import Scene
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

Chosen = Any  # the settings: a mapping, or a `Scene`
Check = Callable[[Sheet, list[str]], object]  # refuses a sheet, without those conditions, that cannot be used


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
    """One view's. Its settings' keys begin with `prefix`, and the view has an action "reread" for its button."""

    purpose: Purpose
    prefix: str
    button: str
    most_rows: int

    def key(self, name: str) -> str:
        """That of one of its settings."""
        return self.prefix + name

    @property
    def settings(self) -> list[Setting]:
        """All are private. Each is outdated by those that would give it another meaning."""
        upload, sheet, separator = map(self.key, ("upload", "sheet", "separator"))
        outdated_by = dict.fromkeys(FORMS, (upload,)) | {"header": (upload, sheet)}
        forms = (
            settings.choice(self.key(name), "", choices, private=True, outdated_by=outdated_by[name])
            for name, (_, choices) in FORMS.items()
        )
        of_cells = (
            settings.text(self.key(name), private=True, outdated_by=(upload, sheet, separator))
            for name in (*(f"{role}_column" for role in self.purpose.roles), "left_out")
        )
        return [
            settings.text(upload, private=True),
            settings.text(sheet, private=True, outdated_by=(upload,)),
            *forms,
            *of_cells,
            settings.text(self.key("read_as"), private=True),  # the `choice` behind what the view shows
        ]

    @property
    def afresh(self) -> dict[str, str]:
        """The settings for a file about which nothing has been said."""
        return {setting.key: "" for setting in self.settings if setting.outdated_by}

    def choice(self, chosen: Chosen) -> str:
        """The upload and all that was said about it, as one text."""
        return json.dumps([chosen[key] for key in (self.key("upload"), *self.afresh)])

    def is_settled(self, scene: Scene) -> bool:
        """Whether what the view shows comes from the file as it is now chosen to be read."""
        return scene[self.key("read_as")] == self.choice(scene)

    def upload(self, scene: Scene) -> Upload:
        """The file that is being chosen for."""
        key = scene[self.key("upload")]
        if (upload := scene.shared.visitors.uploads.get(key)) is None:
            raise InputError(
                f"That file is gone: {scene.shared.visitors.uploads.why_gone(key)}. Add it again."
            )
        return upload

    def keep(self, scene: Scene, upload: Upload, was_read: bool) -> dict[str, str]:
        """Hold a new upload in place of the last. Returns the changes to the settings."""
        scene.shared.visitors.uploads.drop(scene[self.key("upload")])
        changes = self.afresh | {self.key("upload"): scene.shared.visitors.uploads.add(upload)}
        return changes | {self.key("read_as"): self.choice(changes) if was_read else ""}

    def preview(self, upload: Upload, chosen: Chosen) -> Preview:
        """With a question if it cannot yet be read."""
        try:
            return self._sheet(upload, chosen).preview()
        except AmbiguousFile as error:  # it cannot even be cut into cells
            return Preview(upload.name or PASTED, question=error.cause)

    def read(self, upload: Upload, chosen: Chosen, reader: Callable[[Sheet, list[str]], T]) -> T:
        """What `reader` makes of the sheet and of the conditions to leave out."""
        try:
            sheet = self._sheet(upload, chosen)
            return reader(sheet, self._left_out(chosen, sheet.conditions))
        except AmbiguousFile as error:
            raise InputError(error.cause) from error

    def draw(self, scene: Scene, check: Check | None = None) -> Markup:
        """Open while the view does not show the file as chosen; afterwards, one line that says how it was read."""
        if (upload := scene.shared.visitors.uploads.get(scene[self.key("upload")])) is None:
            return Markup()
        seen, question = self._examined(scene, upload, check)
        names = _column_names(seen)
        roles = {str(column): CAPTIONS[role] for role, column in seen.roles.items()}
        heads = [join([name, span("flag", roles[n]) if n in roles else ""]) for n, name in names.items()]
        rows = table(heads, ([shorten(cell, 60) for cell in row] for row in seen.rows)) if seen.rows else ""
        controls = [self._role_menus(scene, seen), self._conditions(scene, seen), self._form_menus(scene)]
        if self.is_settled(scene) and not question:
            return fold(self._summary(scene, seen), card("", rows, *controls), css="reading")
        go = div("row", button(self.button, json.dumps({"action": "reread"}), css="primary"))
        return div(
            "reading",
            card(
                f"How should {seen.name} be read?",
                notice(question) if question else "",
                rows,
                *controls,
                note("Choose above to go on, or mend the file and add it again.") if question else go,
            ),
            data_reveal=scene[self.key("upload")],
        )

    def _sheet(self, upload: Upload, chosen: Chosen) -> Sheet:
        form: dict[str, Any] = {
            name: chosen[self.key(name)] or None for name in ("sheet", "separator", "encoding")
        }
        form |= {name: ANSWERS[chosen[self.key(name)]] for name in ("header", "quoting")}
        columns = {role: chosen[self.key(f"{role}_column")] for role in self.purpose.roles}
        roles = tuple((role, None if n == NO_COLUMN else n) for role, n in columns.items() if n)
        return _open(
            upload, self.purpose, ReadOptions(**form, max_bytes=MAX_BYTES, max_rows=self.most_rows), roles
        )

    def _left_out(self, chosen: Chosen, conditions: tuple[str, ...]) -> list[str]:
        named = chosen[self.key("left_out")].split(BETWEEN)
        return [condition for condition in conditions if condition in named]

    def _examined(self, scene: Scene, upload: Upload, check: Check | None) -> tuple[Preview, str | None]:
        """Its preview, and what stands in the way of using it."""
        seen = Preview(upload.name or PASTED)
        try:
            seen = self.preview(upload, scene)
            if check and not self.is_settled(scene):
                self.read(upload, scene, check)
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
            sheet = scene[self.key("sheet")] or (seen.sheet if seen.roles else "") or ""
            menus.append(_menu(self.key("sheet"), "Sheet", {name: name for name in seen.sheets}, sheet))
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
        menus = (select(self.key(name), *form, scene[self.key(name)]) for name, form in FORMS.items())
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
