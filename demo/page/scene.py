"""What a tab is, and what its views draw from: one visitor's settings, and the results that follow from them."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from markupsafe import Markup

from encdec import Hypothesis, InputError, SearchTree, Trace
from encdec.base.lazy import lazy
from encdec.export import Table, fits_csv, to_csv, to_npz, to_xlsx
from encdec.plot.chart import Chart, shorten

from .markup import button, chart_frame, div, notice, sets, tag
from .resources.lists import Upload
from .settings import Setting
from .shared import Shared


class Scene:
    def __init__(self, shared: Shared, settings: Mapping[str, Any], known: Mapping[str, Setting]) -> None:
        self.shared, self.translator, self._settings, self._known = shared, shared.translator, settings, known
        self.read: dict[str, Any] = {}  # the settings that the drawing has depended on
        self.widgets: dict[str, Any] = {}  # what the browser's scripts draw, by name
        self.downloads: dict[str, Callable[[], bytes]] = {}
        self.menu: dict[str, list[Markup]] = {}  # the Share menu's buttons, under their headings
        self.lead = ""  # set by a view whose usual one does not hold
        self.typing = False  # whether the phrase is still being typed, so that another request will follow
        self.poll = False  # set by a view that wants to be drawn again shortly

    def __getitem__(self, key: str) -> Any:
        self.read[key] = self._settings[key]
        return self.read[key]

    @property
    def settings(self) -> Mapping[str, Any]:
        self.read |= self._settings
        return self._settings

    @property
    def search_settings(self) -> tuple[int, float]:
        return self["beam"], self["penalty"]

    @lazy
    def tree(self) -> SearchTree:
        return self.shared.results.search(self["text"], *self.search_settings, prefix=self["prefix"])

    @lazy
    def fault(self) -> str:
        """Why the phrase cannot be translated; empty if it can."""
        try:
            _ = self.tree
        except InputError as error:
            return str(error)
        return ""

    @property
    def rank(self) -> int:
        """The chosen candidate's, from 0."""
        return self["candidate"] if self["candidate"] < len(self.tree.translation.hypotheses) else 0

    @property
    def chosen(self) -> Hypothesis:
        return self.tree.translation.hypotheses[self.rank]

    @property
    def own_best(self) -> Hypothesis:
        """What the network writes when nothing is forced or chosen."""
        return self.shared.results.search(self["text"], *self.search_settings).translation.hypotheses[0]

    @property
    def run(self) -> str:
        """Which run `chosen` is, for a caption. Empty for the network's own best."""
        parts = []
        if self.rank:
            parts.append(f"candidate {self.rank + 1}")
        if self["prefix"]:
            parts.append("with a forced start")
        return f" ({', '.join(parts)})" if parts else ""

    def run_notice(self) -> Markup:
        """For a view that draws `chosen`."""
        best = button("Show the best", sets(candidate=0, prefix=[]))
        return notice(f"This shows “{self.chosen.text}”{self.run}. ", best) if self.run else Markup()

    @property
    def trace(self) -> Trace:
        return self.shared.results.trace(self["text"], self.chosen)

    def control(self, key: str, value: Any = None) -> Markup:
        """A setting's control, showing its value or the one that the view used in its place."""
        draw = self._known[key].control
        return draw(self[key] if value is None else value) if draw else Markup()

    def widget(self, kind: str, data: Any, name: str = "", images: str = "") -> Markup:
        """A place that a widget fills from `data`. modules/entries/page.js lists the kinds.

        With `images`, a heading, the Share menu offers what its `save(format)` makes.
        """
        self.widgets[name or kind] = data
        if images:
            self._offer_images(name or kind, images)
        return div("", data_widget=kind, data_name=name or kind)

    def show(self, chart: Chart, files: Mapping[str, Callable[[], bytes]] | None = None) -> Markup:
        """A chart's place in the page. Its picture, its numbers and `files` join the Share menu."""
        if "candidate" in self.read and self.run:  # so that a saved picture says it too
            chart = replace(chart, source=shorten(chart.source, 90 - len(self.run)) + self.run)
        self.widgets[chart.name] = chart.payload()
        self._offer_images(chart.name, chart.title)
        self.offer_table(chart.name, chart.table, chart.title)
        self.offer(f"{chart.name}.npz", "NPZ", lambda: to_npz(chart.table), chart.title)
        for name, make in (files or {}).items():
            self.offer(name, name, make, chart.title)
        return chart_frame(chart)

    def offer(self, name: str, label: str, make: Callable[[], bytes], heading: str = "") -> None:
        """Add a file to the Share menu. It is made only when someone asks for it."""
        self.downloads[name] = make
        self.menu.setdefault(heading or name, []).append(
            button(label, json.dumps({"download": name}), css="")
        )

    def offer_table(self, stem: str, table: Table, heading: str) -> None:
        """As CSV, or as a workbook if it has text that a spreadsheet would take for a formula."""
        if fits_csv(table):
            self.offer(f"{stem}.csv", "CSV", lambda: to_csv(table), heading)
        else:
            self.offer(f"{stem}.xlsx", "XLSX", lambda: to_xlsx(table), heading)

    def _offer_images(self, name: str, heading: str) -> None:
        self.menu.setdefault(heading, []).extend(
            tag("button", kind.upper(), type="button", data_image=kind, data_of=name)
            for kind in ("svg", "png")
        )


def traces(scenes: list[Scene]) -> None:
    """For the `prefetch` of a view that reads `scene.trace`."""
    scenes[0].shared.results.trace_cache.many((scene["text"], scene.chosen) for scene in scenes)


# It gets a form's text or uploaded file, if there is one, and returns the settings to change.
Action = Callable[[Scene, Upload | None], Mapping[str, Any] | None]


@dataclass(frozen=True)
class View:
    key: str
    label: str
    lead: str  # one plain sentence on how to read it
    draw: Callable[[Scene], Markup]
    inputs: Sequence[Setting] = ()  # above the picture
    options: Sequence[Setting] = ()  # folded away below it
    hidden: Sequence[Setting] = ()  # set by clicks and links, or by controls that `draw` places itself
    # Other names that a link's `tab` may give it, each with the settings that show that part of it.
    sections: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    actions: Mapping[str, Action] = field(default_factory=dict)
    instant_actions: Sequence[str] = ()  # the actions that compute nothing, and so wait for nobody's
    # Each refuses what its action would, but sooner.
    prechecks: Mapping[str, Action] = field(default_factory=dict)
    # Answers the orders of a widget that keeps itself up to date. Each should take a fraction of a second.
    feed: Callable[[Scene, Mapping[str, Any]], dict[str, Any]] | None = None
    # Each fills a cache that `draw` reads, for several visitors' scenes in one batch.
    prefetch: Sequence[Callable[[list[Scene]], object]] = ()
    # It takes several searches. Such a view, like one with a long job, is drawn only when the typing pauses.
    slow: bool | Callable[[Scene], bool] = False
    searches_per_token: float = 0  # or more of them, the longer the phrase is
    has_long_job: Callable[[Scene], bool] | None = None  # to do before it draws, whatever the phrase
    ignores_prefix: bool = False  # it searches for itself, so the page says that a forced start is not used
    most_tokens: int = 120  # in any one phrase that it reads

    @property
    def settings(self) -> list[Setting]:
        return [*self.inputs, *self.options, *self.hidden]


@dataclass(frozen=True)
class Tab:
    label: str
    views: Sequence[View]
