"""A visitor's actions in; new settings and a view out. Nothing here knows of Gradio or of a browser.

The browser keeps the settings. With each request it sends those of the last answer that it drew and every change
since, so the server remembers nothing of a visitor, and a request that is dropped or lost costs no change.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any
from urllib.parse import urlencode

from markupsafe import Markup

from encdec import InputError

from . import frame, guide, lesson, settings
from .lists import Upload
from .markup import note, notice
from .scene import Scene, View
from .settings import SEARCH
from .shared import LONGEST_OUTPUT, Search, Shared
from .tabs import TAB_OF, VIEWS

SLOW_SEARCHES = 8  # what a slow view is taken to cost
LONG_JOB = 1000  # effort
WORDS, DIGITS = "words", "digits"
_TASKS = {WORDS: "", DIGITS: ""}
_ACROSS_TASKS = ("tab", "guide", "gloss", "beam")


def _check_aside(value: Any) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise InputError("aside is not for a link to set.")
    return {key: SETTINGS[key].check(value[key]) for key in _OWN if key in value}


SETTINGS = {
    setting.key: setting
    for setting in (
        settings.text("text", phrase=True),
        settings.choice("tab", "", {key: key for key in VIEWS}),
        settings.numbers("prefix", LONGEST_OUTPUT - 10, outdated_by=("text",)),
        settings.whole("candidate", 0, 0, 49, outdated_by=("text", "beam", "penalty", "prefix")),
        *SEARCH,
        guide.SETTING,
        settings.choice("gloss", "", {"on": "", "off": ""}),
        settings.choice("task", "", _TASKS),
        # A visitor's lists belong to one model. Those of the other are set aside until it is back.
        settings.choice("owner", "", _TASKS, private=True),
        settings.Setting("aside", {}, _check_aside, private=True),
        *(setting for view in VIEWS.values() for setting in view.settings),
    )
}
_OWN = [key for key, setting in SETTINGS.items() if setting.private and key not in ("owner", "aside")]
_DEFAULTS = {key: setting.default for key, setting in SETTINGS.items()}


class Session:
    def __init__(self, shared: Shared, link: Mapping[str, Any] | None = None) -> None:
        self.home, self.settings = shared, _DEFAULTS | shared.examples["defaults"]
        self.faults = [f"Part of the link was ignored. {fault}" for fault in self._apply(link or {})]

    @property
    def shared(self) -> Shared:
        """That of the model on show."""
        return self._of(self.settings["task"])

    @property
    def defaults(self) -> dict[str, Any]:
        return _DEFAULTS | self.shared.examples["defaults"]

    @property
    def view(self) -> View:
        return VIEWS[self.settings["tab"]]

    @property
    def needs(self) -> list[tuple[Callable[[list[Any]], object], Any]]:
        """What drawing will ask for that can be made in a batch with other visitors', as workers.py takes it."""
        if self._kept() or not self.shared.length(self.settings["text"]):
            return []
        search = Search(*(self.settings[key] for key in ("text", "beam", "penalty", "prefix")))
        return [(self.shared.searches.many, search), *((make, self.scene()) for make in self.view.ahead)]

    @property
    def effort(self) -> float:
        """An estimate of the work of drawing, as workers.py counts it."""
        if self._kept():
            return 0
        if self.view.unready and self.view.unready(self.scene()):
            return LONG_JOB
        tokens = max(self._longest(), len(self.settings["prefix"]))
        searches = (SLOW_SEARCHES if self.view.slow else 1) + self.view.searches_per_token * tokens
        return tokens * max(self.settings["beam"] / 5, 1) * searches

    def change(self, changes: Mapping[str, Any]) -> "Session":
        """A value that is refused leaves its setting as it was, and a fault."""
        self.faults += [f"{fault} Nothing was changed." for fault in self._apply(changes)]
        return self

    def scene(self) -> Scene:
        return Scene(self.shared, self.settings, SETTINGS)

    def draw(self) -> dict[str, Any]:
        """All that the browser needs to show the page as it now stands."""
        (scene, body), view = self._drawn(), self.view
        view = replace(view, lead=scene.lead) if scene.lead else view
        frame_scene = self.scene()
        linked, unlinked = self._link()
        return {
            "answer": frame.answer(frame_scene),
            "pieces": frame.pieces(frame_scene),
            "html": frame.around(
                frame_scene, TAB_OF[view.key], view, body, scene.menu, guide.dock(frame_scene, self.home)
            ),
            "widgets": scene.widgets | frame_scene.widgets,
            "poll": scene.poll,
            "faults": list(dict.fromkeys(self.faults)),
            "settings": self.settings,
            "link": urlencode(linked),
            "unlinked": unlinked,
            "private": {key: value for key, value in self.settings.items() if SETTINGS[key].private},
        }

    def act(self, name: str, given: Upload | None = None) -> dict[str, Any]:
        """Run one of the open view's actions. Returns the changes that it asks for."""
        if name not in self.view.actions:
            raise InputError("That button belongs to another view. Open it again.")
        return dict(self.view.actions[name](self.scene(), given) or {})

    def download(self, name: str) -> bytes:
        scene = self.scene()
        self._body(scene)
        if name not in scene.downloads:
            raise InputError("That file is not part of what is shown now. Choose it again under Download.")
        return scene.downloads[name]()

    def lesson(self, phrases: Sequence[str], with_map: bool = True) -> str:
        """A lesson file of `phrases`, searched as this session searches."""
        start = self.defaults | {setting.key: self.settings[setting.key] for setting in SEARCH}
        return lesson.lesson_page(lambda **set: Scene(self.shared, start | set, SETTINGS), phrases, with_map)

    def check_length(self) -> None:
        if (longest := self._longest()) > self.view.most_tokens:
            raise InputError(
                f"This view takes phrases of up to {self.view.most_tokens} tokens, and one here has "
                f"{longest}. Shorten it."
            )

    def _own_lesson(self) -> bytes:
        phrases = [self.settings["text"], *filter(str.strip, self.settings["lesson"].splitlines())]
        if (length := sum(map(self.shared.length, phrases))) > lesson.MOST_TOKENS_IN_PAGE:
            raise InputError(
                f"A lesson made here holds {lesson.MOST_TOKENS_IN_PAGE} tokens in all, and these phrases have "
                f"{length}. Save them as two lessons."
            )
        return self.lesson(phrases).encode()

    def _of(self, task: str) -> Shared:
        return self.home.digits if task == DIGITS else self.home

    def _start(self, step: int, task: str | None = None) -> dict[str, Any]:
        """All that a link can hold, as a step of the guide sets it, or step 0. Another task keeps only its view."""
        shows = self._checked(self.home.guide[step - 1].settings)[0] if step else {}
        if (task := task or shows.get("task", WORDS)) != shows.get("task", WORDS):
            shows = {key: shows[key] for key in _ACROSS_TASKS if key in shows}
        start = _DEFAULTS | self._of(task).examples["defaults"] | shows | {"guide": step, "task": task}
        return {key: value for key, value in start.items() if not SETTINGS[key].private}

    def _checked(self, changes: Mapping[str, Any]) -> tuple[dict[str, Any], list[str]]:
        checked, faults = {}, []
        for key in filter(SETTINGS.__contains__, changes):
            try:
                checked[key] = SETTINGS[key].check(changes[key])
            except InputError as error:
                faults.append(str(error))
        if checked.get("guide") and checked["guide"] > len(self.home.guide):
            faults.append(f"The guide has no step {checked.pop('guide')}: it has {len(self.home.guide)}.")
        return checked, faults

    def _apply(self, changes: Mapping[str, Any]) -> list[str]:
        (checked, faults), now = self._checked(changes), self.settings
        if checked.get("guide", 0) not in (0, now["guide"]):
            start = self._start(checked["guide"], checked.get("task"))
            # A step with no phrase of its own keeps the visitor's, and one that is silent on the gloss, their choice.
            kept = {"text": start["text"] or now["text"]} | (
                {"gloss": "off"} if now["gloss"] == "off" else {}
            )
            checked = start | kept | checked
        elif checked.get("task", now["task"]) != now["task"]:
            checked = self._start(0, checked["task"]) | {key: now[key] for key in _ACROSS_TASKS} | checked
        shared = self._of(checked.get("task", now["task"]))
        if max(checked.get("prefix", ()), default=0) >= len(shared.translator.target_tokenizer):
            faults.append("The forced start has a token that this model does not.")
            del checked["prefix"]
        # Entering the same phrase again starts afresh too.
        changed = {key for key, value in checked.items() if value != now[key] or key == "text"}
        outdated = (key for key, setting in SETTINGS.items() if changed.intersection(setting.outdated_by))
        defaults = _DEFAULTS | shared.examples["defaults"]
        self.settings = now = now | {key: defaults[key] for key in outdated} | checked
        if now["owner"] != now["task"]:
            aside = {key: now[key] for key in _OWN if now[key] != defaults[key]}
            now |= (
                {key: defaults[key] for key in _OWN} | now["aside"] | {"owner": now["task"], "aside": aside}
            )
        return faults

    def _longest(self) -> int:
        """The most tokens in any one phrase or translation that the open view reads."""
        lengths = [self.shared.length(self.settings["text"])]
        for setting in self.view.settings:
            if setting.phrase or setting.translation:
                measure = self.shared.length if setting.phrase else self.shared.translation_length
                lengths += map(measure, set(self.settings[setting.key].splitlines()[:200]))
        return max(lengths)

    def _kept(self) -> tuple[Scene, Markup] | None:
        """The open view as it was drawn for an example, if nothing that it depended on differs."""
        scene, body, removed = self.shared.drawn.get(
            (self.settings["text"], self.view.key), (None, None, None)
        )
        same = scene and removed == self.shared.files.removed and scene.read.items() <= self.settings.items()
        return (scene, body) if same else None

    def _drawn(self) -> tuple[Scene, Markup]:
        if kept := self._kept():
            return kept
        scene, text = self.scene(), self.settings["text"]
        body = self._body(scene)
        own = any(scene.read.get(key, _DEFAULTS[key]) != _DEFAULTS[key] for key in (*_OWN, "aside"))
        if text in self.shared.example_texts and not own:
            self.shared.drawn[text, self.view.key] = scene, body, self.shared.files.removed
        return scene, body

    def _body(self, scene: Scene) -> Markup:
        try:
            self.check_length()
            body = self.view.draw(scene)
            if self.view.key in lesson.SHOWN:
                scene.offer("lesson.html", "HTML", self._own_lesson, lesson.HEADING)
            return body
        except InputError as error:
            scene.widgets, scene.downloads, scene.menu = {}, {}, {}
            scene.read |= self.settings
            if str(error) == scene.fault:  # already said at the top of the page
                return note("Nothing to show until there is a phrase to translate.")
            return notice(str(error), error=True)

    def _link(self) -> tuple[dict[str, str], dict[str, str]]:
        """Whatever differs from the start, as text: what fits in a link, and what is too long."""
        step, task = self.settings["guide"], self.settings["task"]
        start = self._start(step, task) | {"guide": 0, "task": self._start(step)["task"]}
        written = {
            key: ".".join(map(str, value)) if isinstance(value, tuple) else str(value)
            for key, value in self.settings.items()
            if value != start.get(key, value)
        }
        long = {key: value for key, value in written.items() if len(value) > settings.LONGEST_LINK_VALUE}
        return {key: value for key, value in written.items() if key not in long}, long
