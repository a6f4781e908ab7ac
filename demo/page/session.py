"""A visitor's actions in; new settings and a view out. Nothing here knows of Gradio or of a browser.

The browser keeps the settings. With each request it sends those of the last answer that it drew and every change
since, so the server remembers nothing of a visitor, and a request that is dropped or lost costs no change.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any
from urllib.parse import urlencode

from markupsafe import Markup

from encdec import InputError

from . import frame, settings, share_menu
from .article import page as article
from .exports import lesson
from .guide import dock
from .markup import div, join, note, notice
from .resources.lists import Upload
from .resources.results import Search
from .scene import Scene, View
from .settings import SEARCH
from .shared import Shared
from .state import SETTINGS, apply_changes, defaults_of, has_visitors_data, starting_state
from .tabs import TAB_OF, VIEWS

SLOW_SEARCHES = 8  # what a slow view is taken to cost
LONG_JOB = 1000  # effort


class Session:
    def __init__(self, shared: Shared, link: Mapping[str, Any] | None = None, typing: bool = False) -> None:
        """While the visitor is `typing`, the phrase may be half a one, and another request will follow."""
        self.home, self.typing = shared, typing
        self.settings, faults = apply_changes(shared, defaults_of(shared), link or {})
        self.faults = [f"Part of the link was ignored. {fault}" for fault in faults]

    @property
    def shared(self) -> Shared:
        """That of the model on show."""
        return self.home.for_task(self.settings["task"])

    @property
    def defaults(self) -> dict[str, Any]:
        return defaults_of(self.shared)

    @property
    def view(self) -> View:
        return VIEWS[self.settings["tab"]]

    @property
    def needs(self) -> list[tuple[Callable[[list[Any]], object], Any]]:
        """What drawing will ask for that can be made in a batch with other visitors', as server/jobs.py takes it."""
        if self._cached() or not self.shared.model.length(self.settings["text"]):
            return []
        search = Search(*(self.settings[key] for key in ("text", "beam", "penalty", "prefix")))
        prefetch = () if self._waits() else self.view.prefetch
        return [(self.shared.results.search_cache.many, search), *((make, self.scene()) for make in prefetch)]

    @property
    def effort(self) -> float:
        """An estimate of the work of drawing, as server/jobs.py counts it."""
        if self._cached():
            return 0
        tokens, searches = max(self._longest(), len(self.settings["prefix"])), 1.0
        if not self._waits():
            if self._has_long_job():
                return LONG_JOB
            searches = (SLOW_SEARCHES if self._is_slow() else 1) + self.view.searches_per_token * tokens
        return tokens * max(self.settings["beam"] / 5, 1) * searches

    def change(self, changes: Mapping[str, Any]) -> "Session":
        """A value that is refused leaves its setting as it was, and a fault."""
        self.settings, faults = apply_changes(self.home, self.settings, changes)
        self.faults += [f"{fault} Nothing was changed." for fault in faults]
        return self

    def scene(self) -> Scene:
        scene = Scene(self.shared, self.settings, SETTINGS)
        scene.typing = self.typing
        return scene

    def draw(self) -> dict[str, Any]:
        """All that the browser needs to show the page. With no "html", the view waits for the typing to end."""
        scene, (linked, unlinked) = self.scene(), self._link()
        drawn = None if self._waits() else self._drawn()
        return {
            "answer": frame.answer(scene),
            "pieces": frame.pieces(scene),
            **(self._framed(*drawn, unlinked) if drawn else {"html": None, "widgets": {}, "poll": False}),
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
        with suppress(InputError):
            self._body(scene)
        if name not in scene.downloads:
            article.draw(scene)  # which has files of its own
        if name not in scene.downloads:
            raise InputError("That file is not part of what is shown now. Choose it again under Share.")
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
        if (length := sum(map(self.shared.model.length, phrases))) > lesson.MOST_TOKENS_IN_PAGE:
            raise InputError(
                f"A lesson made here holds {lesson.MOST_TOKENS_IN_PAGE} tokens in all, and these phrases have "
                f"{length}. Save them as two lessons."
            )
        return self.lesson(phrases).encode()

    def _is_slow(self) -> bool:
        slow = self.view.slow
        return slow(self.scene()) if callable(slow) else slow

    def _has_long_job(self) -> bool:
        return self.view.has_long_job is not None and self.view.has_long_job(self.scene())

    def _waits(self) -> bool:
        """Whether the view is too slow to follow the typing."""
        return self.typing and (self._is_slow() or self._has_long_job())

    def _longest(self) -> int:
        """The most tokens in any one phrase or translation that the open view reads."""
        lengths = [self.shared.model.length(self.settings["text"])]
        for setting in self.view.settings:
            if setting.phrase or setting.translation:
                measure = self.shared.model.length if setting.phrase else self.shared.model.translation_length
                lengths += map(measure, set(self.settings[setting.key].splitlines()[:200]))
        return max(lengths)

    def _cached(self) -> tuple[Scene, Markup] | None:
        """The open view as it was drawn for an example, if nothing that it depended on differs."""
        scene, body, removed = self.shared.results.view_cache.get(
            (self.settings["text"], self.view.key), (None, None, None)
        )
        same = scene and removed == self.shared.files.removed and scene.read.items() <= self.settings.items()
        return (scene, body) if same else None

    def _framed(self, scene: Scene, body: Markup, unlinked: Mapping[str, str]) -> dict[str, Any]:
        view = replace(self.view, lead=scene.lead) if scene.lead else self.view
        share = share_menu.draw(scene.menu, share_menu.left_out(has_visitors_data(scene.read), unlinked))
        outer = self.scene()  # since `scene` may be a cached one
        html = frame.around(outer, TAB_OF[view.key], view, body, share, dock.draw(outer, self.home))
        return {"html": html, "widgets": scene.widgets | outer.widgets, "poll": scene.poll}

    def _drawn(self) -> tuple[Scene, Markup] | None:
        """Nothing, if the view cannot show a phrase that is still being typed."""
        if cached := self._cached():
            return cached
        scene, text = self.scene(), self.settings["text"]
        try:
            body = self._body(scene)
        except InputError as error:
            if self.typing:
                return None
            body = self._refusal(scene, error)
        if text in self.shared.examples.texts and not self.typing and not has_visitors_data(scene.read):
            self.shared.results.view_cache[text, self.view.key] = scene, body, self.shared.files.removed
        return scene, body

    def _body(self, scene: Scene) -> Markup:
        self.check_length()
        body = self.view.draw(scene)
        if self.view.key in lesson.SHOWN:
            scene.offer("lesson.html", "HTML", self._own_lesson, lesson.HEADING)
        return body

    def _refusal(self, scene: Scene, error: InputError) -> Markup:
        """In place of the view. The controls that it places itself stay if they are set, since one may be the cause."""
        scene.widgets, scene.downloads, scene.menu = {}, {}, {}
        scene.read |= self.settings
        if str(error) == scene.fault:  # already said at the top of the page
            return div("vacant", note("Nothing to show until there is a phrase to translate."))
        keys = [setting.key for setting in self.view.hidden if setting.control]
        controls = (scene.control(key) for key in keys if self.settings[key] != self.defaults[key])
        return join([div("fields inputs", *controls), notice(str(error), error=True)])

    def _link(self) -> tuple[dict[str, str], dict[str, str]]:
        """Whatever differs from the start, as text: what fits in a link, and what is too long."""
        step, task = self.settings["guide"], self.settings["task"]
        start = starting_state(self.home, step, task)
        start.update(guide=0, task=starting_state(self.home, step)["task"])  # so that the link names these
        written = {
            key: ".".join(map(str, value)) if isinstance(value, tuple) else str(value)
            for key, value in self.settings.items()
            if value != start.get(key, value)
        }
        long = {key: value for key, value in written.items() if len(value) > settings.LONGEST_LINK_VALUE}
        return {key: value for key, value in written.items() if key not in long}, long
