"""A guide as Markdown: a heading or a link to the page starts a step, and the words below belong to it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from encdec import InputError
from encdec.store.disk import bundled

from .links import IsSetting, Link, page_addresses, read_link
from .tokens import Block, Line, read_blocks

MOST_STEPS = 100
LONGEST_WORDS = 1500  # characters
_JOINERS = " :–—-"  # which tie a link to the words beside it
_END_OF_SENTENCE = re.compile(r"[.!?:…][\"”»)\s]*$")


class Step(NamedTuple):
    title: str
    words: tuple[str, ...]  # paragraphs of plain text
    settings: dict[str, str]
    target: str  # a key of TARGETS, or ""
    line: int


@dataclass
class _Passage:
    """Running text with at most one link to the page, which stands between `before` and `after`."""

    line: int  # of the link, if there is one
    before: str = ""
    link: Link | None = None
    after: str = ""


@dataclass
class _Draft:
    """A step while it is being read."""

    title: str
    line: int
    address: str | None = None
    words: list[str] = field(default_factory=list)


def built_in(with_phrases: bool) -> list[Step]:
    """The steps of the bundled guide. Without its phrases, each shows the model's own."""
    steps = parse((bundled("assets") / "guide.md").read_text("utf-8"), "The guide")
    for step in steps:
        if not with_phrases and "task" not in step.settings:
            for key in ("text", "right", "watch"):
                step.settings.pop(key, None)
    return steps


def parse(markdown: str, name: str, is_setting: IsSetting = lambda key, value: False) -> list[Step]:
    """The steps, checked only for their form. `is_setting` tells a hosted copy of the page from another site."""
    blocks = read_blocks(markdown, name)
    links = [
        part for block in blocks for line in block.lines for part in line.parts if isinstance(part, Link)
    ]
    of_page = page_addresses([link.address for link in links], is_setting)
    if not of_page:
        raise InputError(
            f"{name} has no link to the page. Write a step as: [Its title](?text=Hello&tab=tree)"
        )

    drafts: list[_Draft] = []
    for block in blocks:
        marker = block.marker
        for passage in _passages(block, of_page, name):
            if block.is_heading:
                _add_heading(drafts, passage)
            else:
                _add_paragraph(drafts, passage, marker)
            marker = ""
    return _finish(drafts, name)


def _passages(block: Block, of_page: set[str], name: str) -> Iterator[_Passage]:
    """A block is one passage, unless several steps are written in it with no blank line between them."""
    passage, *others = (_passage_of(line, of_page, name) for line in block.lines)
    for line in others:
        stands_apart = not line.before.strip() and _END_OF_SENTENCE.search(passage.before)
        if line.link and (passage.link or stands_apart):
            yield passage
            passage = line
        elif line.link:
            passage = _Passage(line.line, f"{passage.before} {line.before}", line.link, line.after)
        elif passage.link:
            passage.after += f"\n{line.before}"
        else:
            passage.before += f" {line.before}"
    yield passage


def _passage_of(line: Line, of_page: set[str], name: str) -> _Passage:
    passage = _Passage(line.number)
    for part in line.parts:
        if isinstance(part, Link) and part.address in of_page:
            if passage.link:
                raise InputError(
                    f"{name}, line {line.number}: it has two links. Give each step a line of its own."
                )
            passage.link = part
            continue
        text = part.as_text() if isinstance(part, Link) else part
        if passage.link:
            passage.after += text
        else:
            passage.before += text
    return passage


def _add_heading(drafts: list[_Draft], heading: _Passage) -> None:
    if drafts and drafts[-1].address is None and not drafts[-1].words:
        drafts.pop()  # a heading with nothing of its own only groups the steps below it
    drafts.append(_Draft(_text(heading), heading.line, heading.link.address if heading.link else None))


def _add_paragraph(drafts: list[_Draft], passage: _Passage, marker: str) -> None:
    words = _text(passage)
    if not drafts:
        drafts.append(_Draft("", passage.line))
    if link := passage.link:
        if drafts[-1].address is not None:
            drafts.append(_Draft("", passage.line))
        step = drafts[-1]
        step.address, step.line = link.address, passage.line
        if not step.title and _label_is_title(passage):
            words, marker = " ".join(passage.after.split()).lstrip(_JOINERS), ""
        elif words == link.label:  # such as "open it", alone below a heading
            words = ""
        step.title = step.title or link.label
    if words:
        drafts[-1].words.append(f"{marker} {words}".lstrip())


def _label_is_title(passage: _Passage) -> bool:
    """Whether the link opens the passage and is no part of its first sentence, as in "[Gates](…): Look at z."."""
    following = passage.after.lstrip(" ")[:1]
    return not passage.before.strip() and (following in f"{_JOINERS}\n" or following.isupper())


def _text(passage: _Passage) -> str:
    """What is shown: a link's label stays in its sentence, and a bare address goes."""
    before, after = passage.before, passage.after
    if passage.link is None:
        text = before
    elif passage.link.label:
        text = before + passage.link.label + after
    else:
        if before[-1:] + after[:1] in ("()", '""', "“”"):
            before, after = before[:-1], after[1:]
        text = before.rstrip() + after if before.strip() else after.lstrip(f"{_JOINERS}.,;\n")
        if not after.strip():
            text = text.rstrip(_JOINERS)
    return " ".join(text.split())


def _finish(drafts: list[_Draft], name: str) -> list[Step]:
    """A step with no link keeps the state of the one before."""
    first = drafts[0]
    if not first.title and first.address is None:  # words above everything open the first step
        drafts = drafts[1:]
        drafts[0].words[:0] = first.words
    if len(drafts) > MOST_STEPS:
        raise InputError(f"{name} has {len(drafts):,} steps, and a guide takes {MOST_STEPS}.")
    steps: list[Step] = []
    settings: dict[str, str] = {}
    for draft in drafts:
        where, target = f"{name}, line {draft.line}", ""
        if len(draft.title + "".join(draft.words)) > LONGEST_WORDS:
            raise InputError(f"{where}: a step takes {LONGEST_WORDS:,} characters of words. Split it.")
        if draft.address is not None:
            settings, target = read_link(draft.address, where)
        steps.append(Step(draft.title, tuple(draft.words), dict(settings), target, draft.line))
    return steps
