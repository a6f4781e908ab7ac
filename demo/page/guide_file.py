"""A guide as Markdown: links to the page, each with its words. A heading above a link is its step's title."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

from encdec import InputError
from encdec.store.disk import bundled

MOST_STEPS, LONGEST_WORDS = 100, 1500  # characters
# What a link's #fragment can put a ring round.
TARGETS = {
    "input": "#ed-source",
    "translation": "#ed-answer .said",
    "player": ".network .transport",
    "encoder": '[data-river="encoder"]',
    "z": '[data-vector="z"]',
    "c": "[data-context]",
    "rivals": '[data-rivals="0"]',
    "outcome": '[data-view="intervene"] > .pair',
    "map": '[data-widget][data-name="map"]',
    "stepper": ".stepper",
    "models": ".contenders",
}
_BARE_LINK = re.compile(r"(?<!\S)(?:https?://\S+|/?\?\w+=\S*)")
_OF_THE_ADDRESS = ("embed", "guide")  # which a copied link may hold, and a step does not set


class Step(NamedTuple):
    title: str
    words: tuple[str, ...]  # paragraphs of plain text
    settings: dict[str, str]
    target: str  # a key of TARGETS, or ""
    line: int


class _Line(NamedTuple):
    number: int
    heading: bool
    opens: bool  # a paragraph
    words: str
    links: list[list[str]]  # each one's address and label


def built_in(with_phrases: bool) -> list[Step]:
    """Without its phrases, each step shows the model's own."""
    steps = parse((bundled("assets") / "guide.md").read_text("utf-8"), "The guide")
    for step in (step for step in steps if not with_phrases and "task" not in step.settings):
        for key in ("text", "right", "watch"):
            step.settings.pop(key, None)
    return steps


def parse(markdown: str, name: str) -> list[Step]:
    """Only the form is checked here. Words above the first link, and under no heading of a step, open the first."""
    steps: list[Step] = []
    heading, waiting = None, list[str]()
    for line in _lines(markdown):
        if line.heading:
            _check_followed(heading if steps and waiting else None, name)  # a bare one only groups some steps
            heading = line
        if re.search(r"\]\s*\(\S*\?", line.words):
            raise InputError(
                f"{name}, line {line.number}: the link is broken. Write a space in it as +, and close it."
            )
        if line.links[1:]:
            raise InputError(
                f"{name}, line {line.number}: it has two links. Give each step a line of its own."
            )
        for address, label in line.links:
            title = " ".join(filter(None, [heading.words, label * line.heading])) if heading else label
            steps.append(
                Step(title, tuple(waiting), *_link(address, f"{name}, line {line.number}"), line.number)
            )
            heading, waiting = None, []
        if line.words and not line.heading:
            words = waiting if heading or not steps else list(steps[-1].words)
            words.append(
                line.words if line.opens or line.links or not words else f"{words.pop()} {line.words}"
            )
            if words is not waiting:
                steps[-1] = steps[-1]._replace(words=tuple(words))
    if not steps:
        raise InputError(
            f"{name} has no link to the page. Write a step as: [Its title](?text=Hello&tab=tree)"
        )
    _check_followed(heading, name)
    if len(steps) > MOST_STEPS:
        raise InputError(f"{name} has {len(steps):,} steps, and a guide takes {MOST_STEPS}.")
    for step in (step for step in steps if len(step.title + "".join(step.words)) > LONGEST_WORDS):
        raise InputError(
            f"{name}, line {step.line}: a step takes {LONGEST_WORDS:,} characters of words. Split it."
        )
    return steps


def _check_followed(heading: _Line | None, name: str) -> None:
    if heading:
        raise InputError(
            f"{name}, line {heading.number}: “{heading.words[:60]}” has no link to the page under it."
        )


def _link(address: str, where: str) -> tuple[dict[str, str], str]:
    """Its settings and its target. Its host does not count, so a link copied from any copy of the page will do."""
    try:
        parts = urlsplit(address)
        pairs = parse_qsl(parts.query, keep_blank_values=True, errors="strict")
    except ValueError as error:
        raise InputError(f"{where}: the link cannot be read ({error}).") from None
    of_page = parts.query or not parts.path or parts.path.endswith(("/", "index.html"))
    if parts.scheme not in ("", "http", "https") or not of_page:
        raise InputError(
            f"{where}: {address[:60]} is no link to the page. Put any other address in `backticks`."
        )
    if parts.fragment and parts.fragment not in TARGETS:
        raise InputError(
            f"{where}: nothing is called #{parts.fragment[:40]}. Choose from: {', '.join(TARGETS)}."
        )
    return {k: v for k, v in pairs if k not in _OF_THE_ADDRESS and not k.startswith("__")}, parts.fragment


def _lines(markdown: str) -> Iterator[_Line]:
    from markdown_it import MarkdownIt  # which a browser lacks

    parser = MarkdownIt("commonmark", {"html": False})
    parser.validateLink = lambda url: True  # type: ignore[method-assign]  # so that a bad one is refused, not skipped
    blocks = parser.parse(markdown)
    for before, block in zip([None, *blocks], blocks, strict=False):
        if block.type in ("fence", "code_block") and block.map:
            yield _Line(block.map[0] + 1, False, True, block.content.strip(), [])
        if not (block.type == "inline" and before and block.map):
            continue
        rows: list[tuple[list[str], list[list[str]]]] = [([], [])]
        linking = False
        for token in block.children or ():
            words, links = rows[-1]
            if token.type in ("softbreak", "hardbreak"):
                rows.append(([], []))
                linking = False
            elif token.type in ("link_open", "link_close"):
                linking = token.type == "link_open"
                links += [[str(token.attrs["href"]), ""]] if linking else []
            elif linking:
                links[-1][1] += _BARE_LINK.sub("", token.content)
            elif token.type == "text":
                links += [[address, ""] for address in _BARE_LINK.findall(token.content)]
                words.append(_BARE_LINK.sub("", token.content))
            else:
                words.append(token.content)
        for i, (words, links) in enumerate(rows):
            text = "".join(words).strip(" :–—-" if links else " ")
            yield _Line(block.map[0] + 1 + i, before.type == "heading_open", not i, text, links)
