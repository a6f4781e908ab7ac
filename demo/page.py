"""The Gradio page. Every action changes some settings and, in one round trip, redraws the open view."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import gradio as gr
from markupsafe import Markup

from encdec import InputError
from encdec.config import MAX_OUTPUT_TOKENS

from . import chart, controls, header
from .controls import Setting
from .engine import Engine
from .lane import Lane
from .markup import join, note, notice
from .scene import Scene, Tab, View, Visit
from .tabs import candidates, experiments, gates, model, own_phrases, phrase_map

TABS = [candidates.TAB, gates.TAB, phrase_map.TAB, experiments.TAB, model.TAB]
VIEWS = {view.key: view for tab in TABS for view in tab.views}
TAB_OF = {view.key: tab for tab in TABS for view in tab.views}

TEXT = controls.text("text")
SEARCH = [
    controls.slider("beam", "Beam width", 5, 1, 12, 1, "How many partial translations survive each step."),
    controls.slider(
        "penalty", "Length penalty", 1.0, 0, 2, 0.1, "0 ranks by probability; higher favours length."
    ),
]
SETTINGS = {
    setting.key: setting
    for setting in (
        TEXT,
        controls.choice("tab", "", {key: key for key in VIEWS}),
        controls.numbers("prefix", MAX_OUTPUT_TOKENS),
        *SEARCH,
        *(s for view in VIEWS.values() for s in (*view.inputs, *view.options, *view.hidden)),
    )
}
# What stops making sense when a setting changes, unless it is set along with it.
OUTDATES = {
    "text": ("candidate", "prefix", "point", "own_point", "word", "step", "unit"),
    "beam": ("candidate",),
    "penalty": ("candidate",),
    "prefix": ("candidate",),
    "search": ("point",),
    "word_search": ("word",),
}
EVENT: dict[str, Any] = {
    "api_visibility": "private",
    "show_progress": "hidden",
    "trigger_mode": "always_last",
    "concurrency_id": "page",
    "concurrency_limit": 2,
}

Updates = dict[Any, Any]


class Page:
    """Build inside a `gr.Blocks`."""

    def __init__(self, blocks: gr.Blocks, engine: Engine) -> None:
        self.engine, self.lane = engine, Lane()
        self.defaults = {key: setting.default for key, setting in SETTINGS.items()} | engine.examples[
            "defaults"
        ]
        self.widgets: dict[str, Any] = {}
        self.panels: dict[str, Any] = {}
        self.navigation: dict[str, Any] = {}
        self.shown_with: dict[Any, str] = {}  # a block of controls, and the view that it belongs to
        self.visit = gr.State(Visit(), delete_callback=lambda visit: engine.lists.drop(visit.own_list))
        self._lay_out()
        self._wire(blocks)

    def _lay_out(self) -> None:
        chart.component("masthead", header.masthead())
        with gr.Row(elem_id="hero", equal_height=True):
            with gr.Column(min_width=300):
                self.widgets["text"] = gr.Textbox(
                    self.defaults["text"],
                    label=self.engine.languages[0],
                    placeholder="Type a phrase and press Enter",
                    max_lines=4,
                    submit_btn="Translate",
                    elem_id="source",
                )
            with gr.Column(min_width=300):
                self.answer = chart.component("answer", calls=[self.lane.entrance(self.typed)])
        self.chips = chart.component("chips", header.chips(self.engine))
        with gr.Tabs(elem_id="tabs") as self.tabs:
            self.tab_blocks = [self._lay_out_tab(tab) for tab in TABS]
        with gr.Accordion("Search settings", open=False, elem_classes="options"):
            self._row(SEARCH)

    def _lay_out_tab(self, tab: Tab) -> gr.Tab:
        name, first = tab.views[0].key, tab.views[0]
        with gr.Tab(tab.label, id=tab.label) as block:
            self.navigation[tab.label] = chart.component(f"navigation-{name}", header.navigation(tab, first))
            for view in tab.views:
                if view.inputs or view is own_phrases.VIEW:
                    with gr.Column(visible=view is first, elem_classes="inputs") as inputs:
                        if view is own_phrases.VIEW:
                            self.form = own_phrases.Form()
                        self._row(view.inputs)
                    self.shown_with[inputs] = view.key
            self.panels[tab.label] = chart.component(f"panel-{name}")
            for view in tab.views:
                if view.options:
                    with gr.Accordion(
                        "Options", open=False, visible=view is first, elem_classes="options"
                    ) as options:
                        self._row(view.options)
                    self.shown_with[options] = view.key
        return block

    def _row(self, settings: Sequence[Setting]) -> None:
        if settings:
            with gr.Row():
                self.widgets |= {s.key: s.widget(self.defaults[s.key]) for s in settings if s.widget}

    def _wire(self, blocks: gr.Blocks) -> None:
        drawn = [self.answer]
        everything = [*drawn, *self.widgets.values(), *self.shown_with, self.tabs]
        blocks.load(self.opened, self.visit, everything, **EVENT)
        for source in (self.answer, self.chips, *self.panels.values(), *self.navigation.values()):
            source.click(self.clicked, self.visit, everything, **EVENT)
        for tab, block in zip(TABS, self.tab_blocks, strict=True):
            block.select(
                None, js=f"() => encdec.openTab({tab.label!r}, {TABS.index(tab)})", api_visibility="private"
            )
        groups = [[TEXT], SEARCH, *([*view.inputs, *view.options] for view in VIEWS.values())]
        for keys in ([setting.key for setting in group] for group in groups if group):
            widgets = [self.widgets[key] for key in keys]
            triggers = [w.submit if isinstance(w, gr.Textbox) else w.input for w in widgets]
            # Without preprocessing, a value out of range gets our own message, in the page.
            gr.on(triggers, self.on_edit(keys), [self.visit, *widgets], drawn, preprocess=False, **EVENT)
        slow: dict[str, Any] = EVENT | {
            "concurrency_id": "lists",
            "concurrency_limit": 1,
            "show_progress": "minimal",
        }
        panel = self.panels[TAB_OF[own_phrases.VIEW.key].label]
        self.form.place.click(
            self.added, [self.visit, self.form.pasted], drawn, show_progress_on=panel, **slow
        )
        self.form.upload.upload(
            self.uploaded, [self.visit, self.form.upload], drawn, show_progress_on=panel, **slow
        )

    def opened(self, request: gr.Request, visit: Visit) -> Updates:
        visit.settings.clear()
        return self._answer(request, visit, switch=True, admit=True) | self._frame(visit, self.defaults)

    # A closure, because Gradio finds `request` by its annotation and a `partial` has none.
    def on_edit(self, keys: list[str]) -> Callable[..., Updates]:
        def edited(request: gr.Request, visit: Visit, *values: Any) -> Updates:
            return self._answer(
                request, visit, dict(zip(keys, values, strict=True)), admit=keys == [TEXT.key]
            )

        return edited

    def typed(self, visit: Visit, text: object) -> str:
        return self._redraw(visit, self._change(visit, {"text": text}))

    def added(self, request: gr.Request, visit: Visit, given: str | Path | None) -> Updates:
        return self._answer(request, visit, act=partial(own_phrases.add, given=given))

    def uploaded(self, request: gr.Request, visit: Visit, path: str | None) -> Updates:
        return self.added(request, visit, path and Path(path))

    def clicked(self, request: gr.Request, event: gr.EventData, visit: Visit) -> Updates:
        message = event._data if isinstance(event._data, dict) else {}
        changes = message["set"] if isinstance(message.get("set"), dict) else {}
        self._restore(request, visit)
        for tab in TABS:
            if message.get("open") == tab.label:  # the browser has already switched to it
                return self._answer(request, visit, {"tab": visit.views.get(tab.label, tab.views[0].key)})
        before = dict(visit.settings)
        act = VIEWS[before["tab"]].actions.get(str(message.get("action")))
        switch = TAB_OF.get(str(changes.get("tab"))) not in (None, TAB_OF[before["tab"]])
        updates = self._answer(request, visit, changes, act, str(message.get("download", "")), switch=switch)
        return updates | self._frame(visit, before, also=list(changes))

    def _restore(self, request: gr.Request, visit: Visit) -> list[str]:
        """A new visit starts from its link. So does one that the server has forgotten, since the link keeps up."""
        if visit.settings:
            return []
        visit.settings.update(self.defaults)
        return [
            f"Part of the link was ignored. {fault}"
            for fault in self._change(visit, dict(request.query_params))
        ]

    def _change(self, visit: Visit, changes: Mapping[str, Any]) -> list[str]:
        checked, faults = {}, []
        for key in changes.keys() & SETTINGS.keys():
            try:
                checked[key] = SETTINGS[key].check(changes[key])
            except InputError as error:
                faults.append(str(error))
        changed = [key for key, value in checked.items() if value != visit.settings[key] or key == "text"]
        visit.settings.update(
            {old: self.defaults[old] for key in changed for old in OUTDATES.get(key, ())} | checked
        )
        visit.views[TAB_OF[visit.settings["tab"]].label] = visit.settings["tab"]
        return faults

    def _answer(
        self,
        request: gr.Request,
        visit: Visit,
        changes: Mapping[str, Any] | None = None,
        act: Callable[[Scene], None] | None = None,
        download: str = "",
        *,
        switch: bool = False,
        admit: bool = False,
    ) -> Updates:
        """`switch` tells the browser that this answer opens its tab, and `admit` that it may use the lane."""
        faults = self._restore(request, visit) + self._change(visit, changes or {})
        with self.lane.answering():
            if act:
                try:
                    act(Scene(self.engine, visit))
                except InputError as error:
                    faults.append(str(error))
            told = {"tab": TAB_OF[visit.settings["tab"]].label} if switch else {}
            told |= {"ticket": self.lane.ticket(visit)} if admit else {}
            return {self.answer: self._redraw(visit, faults, download, **told)}

    def _redraw(self, visit: Visit, faults: list[str], download: str = "", **told: str) -> str:
        serial, scene = chart.next_serial(), Scene(self.engine, visit)
        view = VIEWS[scene["tab"]]
        body = _draw(view, scene)
        if download in scene.downloads:
            told["download"] = self.engine.files.publish(download, scene.downloads[download])
        link, tab = controls.to_link(scene.settings, self.defaults), TAB_OF[view.key]
        errors = join(notice(fault, error=True) for fault in faults)
        # The answer carries the other panels' content, since each output of an event costs the browser time.
        others = {
            self.navigation[tab.label].elem_id: {"html": header.navigation(tab, view)},
            self.panels[tab.label].elem_id: {
                "html": errors + body,
                "charts": scene.charts,
                "poll": scene.poll,
            },
        }
        return chart.payload(header.answer(scene), serial, link=link, others=others, **told)

    def _frame(self, visit: Visit, before: Mapping[str, Any], also: Sequence[str] = ()) -> Updates:
        """Bring widgets and tabs in line with settings that a click or a link has changed."""
        now = visit.settings
        updates: Updates = {
            w: gr.update(value=now[key])
            for key, w in self.widgets.items()
            if now[key] != before[key] or key in also
        }
        if now["tab"] != before["tab"]:
            tab = TAB_OF[now["tab"]]
            updates[self.tabs] = gr.update(selected=tab.label)
            for block, key in self.shown_with.items():
                if TAB_OF[key] is tab:
                    updates[block] = gr.update(visible=key == now["tab"])
        return updates


def _draw(view: View, scene: Scene) -> Markup:
    try:
        return view.draw(scene)
    except InputError as error:
        scene.charts.clear()
        if str(error) == scene.fault:  # already said at the top of the page
            return note("Nothing to show until there is a phrase to translate.")
        return notice(str(error), error=True)
