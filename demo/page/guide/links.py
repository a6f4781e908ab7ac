"""The links of a guide: where a bare one ends, which of them lead to the page, and what they set there."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

from encdec import InputError

# What a link's #fragment can put a ring round.
TARGETS = {
    "input": "#ed-source",
    "translation": "#ed-answer .said",
    "player": ".network .transport",
    "encoder": '[data-river="encoder"]',
    "z": '[data-vector="z"]',
    "c": "[data-context]",
    "rivals": '[data-rivals="0"]',
    "outcome": ".held-outcome",
    "map": '[data-widget][data-name="map"]',
    "parts": ".tiles",
    "stepper": ".stepper",
    "models": ".contenders",
}
_BARE_LINK = re.compile(r"(?<![^\s(\"“«:])(?:https?://\S+|/?\?\w+=\S*)", re.IGNORECASE)
_CLOSING = r",;:\"'”’»>\]"
_THIS_MACHINE = re.compile(
    r"(?:https?://(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\])(?::\d+)?)?(?:/|/?index\.html)?"
)

IsSetting = Callable[[str, str], bool]  # whether the page takes a parameter of this name and value


class Link(NamedTuple):
    address: str
    label: str  # empty if the address itself is what was written

    def as_text(self) -> str:
        """How a link to another site is shown."""
        return f"{self.label} ({self.address})" if self.label else self.address


def split_bare_links(text: str) -> Iterator[str | Link]:
    """The text, with a link in place of each address that is written out in it."""
    start = 0
    for match in _BARE_LINK.finditer(text):
        address = _without_punctuation(match[0])
        yield text[start : match.start()]
        yield Link(address, "")
        start = match.start() + len(address)
    yield text[start:]


def _without_punctuation(written: str) -> str:
    """Punctuation after an address is the writer's, but for the mark that ends a phrase in it."""
    closing = _CLOSING if written.count(")") <= written.count("(") else _CLOSING + ")"
    address = re.sub(rf"[.!?…{closing}]{{1,9}}$", "", written)
    ends_in_phrase = re.search(r"[?&](?:text=|\w+=(?:[A-Z]|[^&#]*(?:\+|%20)))[^&#]*$", address)
    if ends_in_phrase and (mark := re.match(r"\.\.\.|\+?[!?]+|[.…]", written[len(address) :])):
        return address + mark[0]
    return address


def page_addresses(addresses: Sequence[str], is_setting: IsSetting) -> set[str]:
    """Those that lead to a copy of the page: one on this machine, or wherever a link has the page's parameters."""
    places = {_place(address) for address in addresses if _has_settings(address, is_setting)}
    return {a for a in addresses if _place(a) in places or _THIS_MACHINE.fullmatch(_place(a))}


def _place(address: str) -> str:
    return re.split("[?#]", address)[0].lower()


def _has_settings(address: str, is_setting: IsSetting) -> bool:
    """Half of its parameters are enough, so that a misspelt one is reported."""
    parameters = _own(parse_qsl(address.partition("#")[0].partition("?")[2], keep_blank_values=True))
    known = sum(is_setting(key, value) for key, value in parameters.items())
    return known > 0 and 2 * known >= len(parameters)


def _own(parameters: list[tuple[str, str]]) -> dict[str, str]:
    """Without those that a host or a frame adds to a copied link."""
    return {key: value for key, value in parameters if key != "embed" and not key.startswith("__")}


def read_link(address: str, where: str) -> tuple[dict[str, str], str]:
    """The settings and the target of a link to the page."""
    try:
        parts = urlsplit(address)
        parameters = parse_qsl(parts.query, keep_blank_values=True, errors="strict")
    except ValueError as error:
        raise InputError(f"{where}: the link cannot be read ({error}).") from None
    if parts.fragment and parts.fragment not in TARGETS:
        raise InputError(
            f"{where}: nothing is called #{parts.fragment[:40]}. Choose from: {', '.join(TARGETS)}."
        )
    return _own(parameters), parts.fragment
