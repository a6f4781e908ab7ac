"""Small pieces of HTML. Whatever is not already `Markup` is escaped, so users' text stays text."""

import html
import json
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from markupsafe import Markup

from encdec import Hypothesis
from encdec.model.tokenizer import END_PIECE, UNKNOWN_PIECE, WORD_START
from encdec.plot.chart import Chart
from encdec.plot.map_charts import MOST_GROUPS, Grouping
from encdec.plot.pieces import continues, percent, piece

Content = Markup | str
Dress = Callable[
    [list[str], list[Markup]], Iterable[Markup]
]  # gets each word's text and markup, and adds to the markup


def _escaped(parts: Iterable[Content]) -> str:
    return "".join([part if isinstance(part, Markup) else html.escape(part) for part in parts])


def join(parts: Iterable[Content]) -> Markup:
    return Markup(_escaped(parts))


def tag(name: str, /, *children: Content, css: str = "", **attributes: Any) -> Markup:
    """`data_x=…` becomes `data-x="…"`. Attributes that are None or empty are left out."""
    written = f' class="{html.escape(css)}"' if css else ""
    for key, value in attributes.items():
        if value not in (None, ""):
            written += f' {key.replace("_", "-")}="{html.escape(str(value))}"'
    return Markup(f"<{name}{written}>" + ("" if name == "input" else f"{_escaped(children)}</{name}>"))


def div(css: str, *children: Content, **attributes: Any) -> Markup:
    return tag("div", *children, css=css, **attributes)


def span(css: str, *children: Content, **attributes: Any) -> Markup:
    return tag("span", *children, css=css, **attributes)


def sets(**settings: Any) -> str:
    """The `data-send` of something that changes settings when clicked."""
    return json.dumps({"set": settings})


def script_json(value: object) -> str:
    """JSON to stand inside a script element. With no "<" left, no phrase can close the script."""
    return json.dumps(value, separators=(",", ":")).replace("<", "\\u003c")


def button(label: Content, send: str, css: str = "action", **attributes: Any) -> Markup:
    return tag("button", label, css=css, type="button", data_send=send, **attributes)


def counter(
    settings: Mapping[str, Any], key: str, most: int, moves: Mapping[str, int], css: str = "action"
) -> Markup:
    """Buttons that send `settings` with `key` moved by so much, from 0 to `most`.

    modules/core/counters.js counts the presses, so none is lost while an answer is on its way.
    """
    buttons = (
        button(label, "{}", css=css, data_by=by, data_focus=f"{key} {by}") for label, by in moves.items()
    )
    return span("row", *buttons, data_counts=key, data_most=most, data_from=json.dumps(settings))


def fold(summary: Content, *children: Content, css: str = "") -> Markup:
    """Folded away until it is opened, and then open across redraws."""
    return tag("details", tag("summary", summary), *children, css=css)


def picker(summary: str, choices: Mapping[str, str]) -> Markup:
    """A menu whose choices may each set several settings. `choices` maps a label to its `data-send`."""
    buttons = (button(label, send, css="") for label, send in choices.items())
    return fold(summary, div("choices", *buttons), css="picker")


def form(action: str, label: str, submit: str, upload: str = "", placeholder: str = "") -> Markup:
    """A box of text for one of the view's actions and, if `upload` names it, a button for a file instead."""
    box = tag("textarea", rows=2, data_given=action, placeholder=placeholder, dir="auto")
    file = tag("button", upload, css="action", type="button", data_upload=action) if upload else ""
    go = button(submit, json.dumps({"action": action}), css="primary")
    return div("card entry form", tag("label", span("label", label), box, css="field"), div("row", go, file))


def select(key: str, label: str, options: Mapping[str, str], chosen: str) -> Markup:
    """A menu for a setting whose choices depend on what is shown. `options` maps each value to its caption."""
    entries = (
        Markup('<option value="{}"{}>{}</option>').format(
            value, " selected" if value == chosen else "", caption
        )
        for value, caption in options.items()
    )
    return tag("label", span("label", label), tag("select", *entries, data_key=key), css="field")


def scrubber(key: str, label: str, at: int, last: int, shown: str) -> Markup:
    """A live slider from 0 to `last`, for a setting whose range depends on what is drawn."""
    reach: dict[str, Any] = {"min": 0, "max": last, "value": at, "aria_valuetext": shown}
    track = tag("input", type="range", data_key=key, data_live=True, aria_label=label, **reach)
    # The page writes a slider's value into the element after it, but this one says more than a number.
    return div("slider scrubber", track, span("", hidden=True), tag("b", shown))


def card(title: Content, *children: Content) -> Markup:
    return tag("section", tag("h3", title) if title else "", *children, css="card")


def note(*children: Content) -> Markup:
    return tag("p", *children, css="note")


def notice(*children: Content, error: bool = False) -> Markup:
    return tag("p", *children, css="notice error" if error else "notice", role="alert" if error else "status")


def figures(*entries: tuple[str, Content]) -> Markup:
    """A row of headline numbers, each as (value, caption)."""
    return div("figures", *(div("figure", tag("b", value), span("", caption)) for value, caption in entries))


def table(
    header: Sequence[Content], rows: Iterable[Sequence[Content]], numeric: Sequence[int] = ()
) -> Markup:
    def row(cells: Sequence[Content], name: str) -> Markup:
        return tag(
            "tr", *(tag(name, cell, css="number" if i in numeric else "") for i, cell in enumerate(cells))
        )

    return div(
        "table",
        tag("table", tag("thead", row(header, "th")), tag("tbody", *(row(r, "td") for r in rows))),
        tabindex=0,
    )


def bar(share: float) -> Markup:
    return span("bar", tag("i", style=f"width:{min(max(share, 0), 1):.1%}"))


def words(tokens: Sequence[str], drawn: Sequence[Markup], dress: Dress | None = None) -> Markup:
    """Lay out drawn tokens so that the pieces of one word touch."""
    groups: list[list[Markup]] = []
    texts: list[str] = []
    for token, markup in zip(tokens, drawn, strict=True):
        if not (groups and continues(token)):
            groups.append([])
            texts.append("")
        groups[-1].append(markup)
        texts[-1] += " " if token in (END_PIECE, UNKNOWN_PIECE) else token.removeprefix(WORD_START)
    whole = [span("word", *group) for group in groups]
    return span("words", Markup(" ").join(dress(texts, whole) if dress else whole))


def token(name: str, *tip: Content, css: str = "", **attributes: Any) -> Markup:
    special = "special" if piece(name).startswith("⟨") else ""
    css = " ".join(filter(None, ["token", special, css]))
    return span(css, piece(name), data_tip=_escaped(tip), **attributes)  # parsed only when it is shown


def plain_tokens(tokens: Sequence[str], marked: int | None = None) -> Markup:
    return words(tokens, [token(name, css="marked" if i == marked else "") for i, name in enumerate(tokens)])


def shaded_tokens(
    hypothesis: Hypothesis,
    tips: Sequence[Content] = (),
    marked: int | None = None,
    focusable: bool = False,
    dress: Dress | None = None,
) -> Markup:
    """A translation with each token shaded by its probability."""
    drawn = [
        token(
            name,
            tips[i] if tips else tag("b", f"{piece(name)}: {percent(log_prob)}"),
            css="shaded marked" if i == marked else "shaded",
            style=f"--p:{math.exp(log_prob):.3f}",
            tabindex=0 if focusable else None,
        )
        for i, (name, log_prob) in enumerate(zip(hypothesis.tokens, hypothesis.token_log_probs, strict=True))
    ]
    return join(
        [words(hypothesis.tokens, drawn, dress), "" if hypothesis.finished else span("flag", "cut off")]
    )


def shading_key() -> Markup:
    return span("key", "Token probability 0", span("ramp"), "1")


def map_legend(grouping: Grouping, picked: str = "") -> Markup:
    """A map's categories. A click on an entry dims all other points."""
    entries = []
    for place, style in enumerate(grouping.styles):
        name, swatch = style["name"], span("swatch", style=f"background:{style['colour']}")
        if place == MOST_GROUPS:
            entries.append(span("", swatch, f"{name} categories, not told apart"))
        elif name:
            send, pressed = sets(category="" if name == picked else name), str(name == picked).lower()
            entries.append(
                button(join([swatch, name]), send, css="", aria_pressed=pressed, data_focus=f"legend {place}")
            )
    return div("map-legend", *entries, role="group", aria_label="Categories") if entries else Markup()


def _map_tools(chart: Chart) -> Markup:
    tools = [("lasso", "Lasso", "")] if chart.figure["select"] else []
    tools += [("in", "+", "Zoom in"), ("out", "−", "Zoom out"), ("reset", "Reset", "")]
    buttons = (
        tag("button", label, type="button", data_tool=tool, data_of=chart.name, aria_label=name, title=name)
        for tool, label, name in tools
    )
    return span("tools", *buttons)


def chart_frame(chart: Chart) -> Markup:
    """A chart's card: its caption, and the place that its kind of widget fills."""
    is_map = chart.kind == "map"
    place = div(
        "chart",
        data_widget=chart.kind,
        data_name=chart.name,
        role="group" if is_map else "img",
        aria_label=chart.title,
    )
    caption = tag("figcaption", tag("h3", chart.title), _map_tools(chart) if is_map else "")
    scrolls = chart.min_width > 0 and chart.kind != "heatmaps"  # by the keyboard too; heatmaps take its keys
    return tag("figure", caption, div("scroller", place, tabindex=0 if scrolls else None), css="card")
