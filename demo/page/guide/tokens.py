"""From markdown-it's tokens to headings and paragraphs of plain text and links, with comments left out."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from encdec import InputError
from encdec.corpus.decoding import MARKED, encoding_of
from encdec.corpus.unpack import tidy

from .links import Link, split_bare_links

if TYPE_CHECKING:
    from markdown_it.token import Token

_COMMENT = re.compile(r"(?<!`)<!--.*?-->", re.DOTALL)  # after a backtick it is quoted
_FRONT_MATTER = re.compile(r"\A---\n\w+:.*?\n---(?=\n)", re.DOTALL)
_BROKEN_LINK = re.compile(r"\]\s*\(\S*\?\w+=")  # what is left as text when an address has a space


class Line(NamedTuple):
    number: int
    parts: list[str | Link]


class Block(NamedTuple):
    """A heading or a paragraph."""

    lines: list[Line]
    is_heading: bool = False
    marker: str = ""  # the number or bullet of the list item that it opens


def read_markdown(path: Path) -> str:
    """The text of a file, which is UTF-8 unless it has a byte-order mark."""
    data = path.read_bytes()
    try:
        return tidy(data.decode(encoding_of(data[:4], MARKED)))
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None


def without_comments(markdown: str) -> str:
    """The text with each comment emptied, so that the blocks around it stay as they are."""
    return _COMMENT.sub("<!-- -->", markdown)


def read_blocks(markdown: str, name: str) -> list[Block]:
    """The blocks of a document, in order. `name` is for errors."""
    markdown = markdown.replace("\r\n", "\n").replace("\r", "\n")
    return list(_blocks(_FRONT_MATTER.sub(_line_ends, markdown), name, first_line=1, html=True))


def _line_ends(match: re.Match[str]) -> str:
    """What stands in for removed text, so that the lines below keep their numbers."""
    return "\n" * match[0].count("\n")


def _blocks(markdown: str, name: str, first_line: int, html: bool) -> Iterator[Block]:
    from markdown_it import MarkdownIt  # which a browser lacks

    parser = MarkdownIt("commonmark", {"html": html}).disable("code")  # people indent without meaning code
    parser.validateLink = lambda url: True  # type: ignore[method-assign]  # no address is ever followed
    numbers: list[int | None] = []  # of the next item in each open list, or None for bullets
    marker, in_heading = "", False
    for token in parser.parse(markdown):
        number = first_line + (token.map[0] if token.map else 0)
        match token.type:
            case "heading_open" | "heading_close":
                in_heading = token.type == "heading_open"
            case "ordered_list_open":
                numbers.append(int(token.attrs.get("start", 1)))
            case "bullet_list_open":
                numbers.append(None)
            case "ordered_list_close" | "bullet_list_close":
                numbers.pop()
            case "list_item_open" if numbers[-1] is None:
                marker = "•"
            case "list_item_open" if numbers[-1] is not None:
                marker = f"{numbers[-1]}."
                numbers[-1] += 1
            case "list_item_close":
                marker = ""
            case "fence":
                for i, code in enumerate(token.content.splitlines(), 1):
                    yield Block([Line(number + i, [code])])
            case "html_block":  # a guide has no HTML but comments, so any other tags are its text
                yield from _blocks(_COMMENT.sub(_line_ends, token.content), name, number, html=False)
            case "inline":
                yield Block(_lines(token.children or (), number, name), in_heading, marker)
                marker = ""


def _lines(tokens: Sequence["Token"], number: int, name: str) -> list[Line]:
    lines = [Line(number, [])]
    link: Link | None = None  # while its label is being read
    for token in tokens:
        is_break = token.type in ("softbreak", "hardbreak")
        if is_break:
            number += 1
        elif token.type == "html_inline":
            number += token.content.count("\n")

        if token.type == "html_inline" and token.content.startswith("<!--"):
            continue
        if token.type == "link_open":
            link = Link(str(token.attrs["href"]), "")
        elif link and token.type == "link_close":
            label = "".join(part for part in split_bare_links(link.label) if isinstance(part, str))
            lines[-1].parts.append(Link(link.address, label.strip()))
            link = None
        elif link:
            link = Link(link.address, link.label + (" " if is_break else token.content))
        elif is_break:
            lines.append(Line(number, []))
        elif token.type == "text":
            _check_text(token.content, f"{name}, line {number}")
            lines[-1].parts.extend(split_bare_links(token.content))
        else:
            lines[-1].parts.append(token.content)
    return lines


def _check_text(text: str, where: str) -> None:
    """Refuse what was meant as markup, and would be shown."""
    if "<!--" in text:
        raise InputError(
            f"{where}: the comment would be shown. Start it on a new line, and close it with -->."
        )
    if _BROKEN_LINK.search(text):
        raise InputError(f"{where}: the link is broken. Write a space in it as +, and close it.")
