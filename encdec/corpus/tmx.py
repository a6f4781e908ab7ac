"""TMX translation memories, as records of text by language."""

import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from encdec.base.errors import InputError
from encdec.corpus.headings import language_of_code

# Tools write control characters, raw or by number, although XML forbids them.
_CONTROL = re.compile(
    r"(?i)[\x01-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|&#xfff[ef];|&#x0*(?:1?[0-8bcef]|1[9ad]);|&#0*(?:[0-8]|1[124-9]|2\d|3[01]);"
)
_CODES = ("bpt", "ept", "ph", "it", "ut", "x", "br", "note", "prop")  # formatting and remarks
_BREAK = re.compile(
    r"(?i)<(?:w:)?(?:br|tab|/p|/li|/td|/div)\b|\\(?:n|t|line|par|tab)\b|\n|^(?:x-)?(?:[lpc]b|br)\b"
)
MOST_VARIANTS = 100  # records from one unit


class _Unit(NamedTuple):
    source: str  # the code of its source language
    sides: list[tuple[str, str]]  # code and text


def records(text: str, name: str) -> Iterator[tuple[int, object]]:
    """The source language comes first. A unit with several translations gives a record for each."""
    if "<tmx" not in text[:100_000]:
        raise InputError(f"{name} is a web page, or XML other than TMX. Save the data as TSV, CSV or TMX.")
    units = list(_units(_CONTROL.sub(" ", text), name))
    keys = _keys(units)
    declared = Counter(keys.get(unit.source) or _language(unit.source) for unit in units)
    for number, unit in enumerate(units, 1):
        texts: dict[str, list[str]] = {}
        for code, segment in sorted(unit.sides, key=lambda side: -declared[keys[side[0]]]):
            texts.setdefault(keys[code], []).append(segment)
        for count, chosen in enumerate(product(*texts.values())):
            if count == MOST_VARIANTS:
                raise InputError(f"{name}, unit {number}: over {MOST_VARIANTS} translations. Remove some.")
            yield number, dict(zip(texts, chosen, strict=True))


def _language(code: str) -> str:
    return language_of_code(code) or code.partition("-")[0]


def _keys(units: list[_Unit]) -> dict[str, str]:
    """Regions are one language, unless most units set two of them side by side, as in en-GB to en-US."""
    languages = {code: _language(code) for code in {code for unit in units for code, _ in unit.sides}}
    shapes, doubled = Counter(frozenset(code for code, _ in unit.sides) for unit in units), Counter[str]()
    for codes, count in shapes.items():
        doubled.update(
            {language: count for language, n in Counter(map(languages.__getitem__, codes)).items() if n > 1}
        )
    apart = {language for language, count in doubled.items() if 2 * count > len(units)}
    return {code: code if language in apart else language for code, language in languages.items()}


def _units(text: str, name: str) -> Iterator[_Unit]:
    from defusedxml import DefusedXmlException, ElementTree

    source = ""
    try:
        for _, element in ElementTree.iterparse(io.StringIO(text)):
            element.tag = element.tag.rpartition("}")[2]
            element.attrib = {k.rpartition("}")[2]: v.lower().replace("_", "-") for k, v in element.items()}
            if element.tag == "header":
                source = element.get("srclang", "")
            elif element.tag in _CODES:
                described = f"{element.get('type') or element.get('ctype', element.tag)} {element.text or ''}"
                element.text = " " if _BREAK.search(described) else ""
                del element[:]
            elif element.tag == "tu":
                sides = [(side.get("lang", ""), "".join(side.itertext())) for side in element.iterfind("tuv")]
                yield _Unit(element.get("srclang", source), sides)
                element.clear()
    except DefusedXmlException:
        raise InputError(f"{name} declares XML entities, which can grow without end. Remove them.") from None
    except ElementTree.ParseError as error:
        raise InputError(f"{name} is not valid XML ({error}). Download or save it again.") from None
