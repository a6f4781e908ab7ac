"""What a view draws from: one visitor's settings, and the results that follow from them."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from markupsafe import Markup

from encdec import Hypothesis, InputError, SearchTree, Trace
from encdec.export import Table, to_csv, to_npz

from .controls import Setting
from .engine import Engine
from .figures import Chart, Json
from .markup import button, chart_frame, span


@dataclass
class Visit:
    """One open page. It holds settings only; results are computed again or found in the engine."""

    settings: dict[str, Any] = field(default_factory=dict)
    views: dict[str, str] = field(default_factory=dict)  # the view last open in each tab
    own_list: str = ""  # a key of the engine's lists
    ticket: str = ""  # its name in the lane


class Scene:
    def __init__(self, engine: Engine, visit: Visit) -> None:
        self.engine, self.translator, self.visit = engine, engine.translator, visit
        self.settings = dict(visit.settings)
        self.charts: dict[str, Json] = {}
        self.downloads: dict[str, Callable[[], bytes]] = {}
        self.poll = False  # set by a view that wants to be drawn again shortly

    def __getitem__(self, key: str) -> Any:
        return self.settings[key]

    @property
    def search_settings(self) -> tuple[int, float]:
        return self["beam"], self["penalty"]

    @cached_property
    def tree(self) -> SearchTree:
        return self.engine.search(self["text"], *self.search_settings, prefix=self["prefix"])

    @cached_property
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
    def trace(self) -> Trace:
        return self.engine.trace(self["text"], self.chosen)

    def show(
        self, chart: Chart, tools: bool = False, files: Mapping[str, Callable[[], bytes]] | None = None
    ) -> Markup:
        """A chart's place in the page, under its title and download buttons."""
        self.charts[chart.name] = chart.figure
        saves = [self.offer(f"{chart.name}.csv", "CSV", lambda: to_csv(chart.table))]
        saves += [self.offer(f"{chart.name}.npz", "NPZ", lambda: to_npz(chart.table))]
        saves += [self.offer(name, name, make) for name, make in (files or {}).items()]
        return chart_frame(chart, saves, tools)

    def offer(self, name: str, label: str, make: Callable[[], bytes]) -> Markup:
        self.downloads[name] = make
        return button(label, json.dumps({"download": name}), css="")

    def offer_table(self, stem: str, table: Table) -> Markup:
        return span("saves", self.offer(f"{stem}.csv", "CSV", lambda: to_csv(table)))


@dataclass(frozen=True)
class View:
    key: str
    label: str
    lead: str  # one plain sentence on how to read it
    draw: Callable[[Scene], Markup]
    inputs: Sequence[Setting] = ()  # above the picture
    options: Sequence[Setting] = ()  # folded away below it
    hidden: Sequence[Setting] = ()  # set by clicks and links
    actions: Mapping[str, Callable[[Scene], None]] = field(default_factory=dict)


@dataclass(frozen=True)
class Tab:
    label: str
    views: Sequence[View]
