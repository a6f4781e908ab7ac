"""Reading assets/article.md, whose first lines give its few rules. A site's Python has no library for Markdown."""

import re
from collections.abc import Callable, Iterator, Mapping, Set
from functools import cache
from typing import NamedTuple

from markupsafe import Markup

from encdec.store.disk import bundled

from ..markup import join, tag
from . import mathml

_HEADING = re.compile(r"## (?P<title>.+) \{#(?P<key>[a-z]+)\}")
_CONDITIONS = re.compile(r"(?:@[a-z-]+ )*")
_PASSAGE = re.compile(r"<!-- article: ([a-z]+) -->\s*(.+?)\s*(?:<!-- end -->|\n\n|\Z)", re.DOTALL)
_LETTER = re.compile(r"(?<= )[zrc]\b")  # the guide is plain text, and the article typesets these
_INLINE = re.compile(
    r"\$(?P<math>[^$]+)\$(?P<after>[.,:;]?)|\*\*(?P<strong>[^*]+)\*\*|\*(?P<em>[^*]+)\*"
    r"|\[(?P<label>[^\]]+)\]\((?P<address>[^)]+)\)|\{(?P<value>[a-z]+)\}"
)

Link = Callable[[Markup, str], Markup]  # makes one from its label and its address


class Block(NamedTuple):
    """A paragraph, or the name of a figure."""

    conditions: frozenset[str]
    text: str


class Section(NamedTuple):
    key: str
    title: str
    blocks: list[Block]

    def texts(self, facts: Set[str]) -> Iterator[str]:
        """Those of its blocks that hold for a model of which these `facts` are true."""
        return (block.text for block in self.blocks if block.conditions <= facts)


def _read(name: str) -> str:
    return (bundled("assets") / name).read_text("utf-8")


@cache
def sections() -> list[Section]:
    """In order, with the passages that they quote from the guide written out."""
    passages = {name: _LETTER.sub(r"$\g<0>$", words) for name, words in _PASSAGE.findall(_read("guide.md"))}
    source = _read("article.md").partition("-->")[2]
    source = re.sub(r"\{guide: ([a-z]+)\}", lambda quote: passages[quote[1]], source)
    found: list[Section] = []
    for written in source.strip().split("\n\n"):
        text = " ".join(written.split())
        if heading := _HEADING.fullmatch(text):
            found.append(Section(heading["key"], heading["title"], []))
        else:
            rest = _CONDITIONS.sub("", text, count=1)
            conditions = frozenset(text.removesuffix(rest).replace("@", "").split())
            found[-1].blocks.append(Block(conditions, rest))
    return found


def running_text(text: str, values: Mapping[str, str], link: Link) -> Markup:
    """The inside of a paragraph, as HTML."""
    parts: list[Markup | str] = []
    start = 0
    for match in _INLINE.finditer(text):
        parts.append(text[start : match.start()])
        start = match.end()
        if match["math"]:
            parts.append(mathml.inline(match["math"], match["after"]))
        elif match["value"]:
            parts.append(values[match["value"]])
        elif match["label"]:
            parts.append(link(running_text(match["label"], values, link), match["address"].format(**values)))
        else:
            parts.append(tag("strong" if match["strong"] else "em", match["strong"] or match["em"]))
    return join([*parts, text[start:]])
