"""Which pairs are measured on, and which may be trained on."""

import hashlib
import re
import unicodedata
from collections.abc import Callable, Sequence
from typing import NamedTuple

from encdec.base.errors import InputError
from encdec.base.text import match_key, normalise, word_spans
from encdec.corpus import Pair

_SAMPLE = 2000


class Rules(NamedTuple):
    normalise: Callable[[str], str]
    key: Callable[[str], str]  # a training source may not share it with a dev or test source


def _normalise_in_format_2(text: str) -> str:
    folded = re.sub("[\u200b\u2060\ufeff]", " ", re.sub("[’‘ʼ]", "'", text))
    return " ".join(unicodedata.normalize("NFC", folded).split())


def _key_in_format_2(text: str) -> str:
    return re.sub(r"\W+", "", unicodedata.normalize("NFC", text).casefold()) or text


RULES = Rules(normalise, match_key)
# A saved run resumes on the pairs that it began with. One of format 1 or 2 chose them by these rules.
FORMAT_2_RULES = Rules(_normalise_in_format_2, _key_in_format_2)


def split_dev(pairs: Sequence[Pair], seen: set[str], key: Callable[[str], str]) -> list[Pair]:
    """All the pairs of one source in twenty, from 1 to 1,000 sources, whatever the order of the rows."""
    keys = [key(source) for source, _ in pairs]
    if (count := len(set(keys))) < 2:
        raise InputError("Training needs at least two different sources, one of them to measure progress on.")
    ordered = sorted(set(keys), key=lambda k: hashlib.sha256(k.encode(errors="replace")).digest())
    met, size = set(map(key, seen)), min(max(count // 20, 1), 1000)
    unseen = [k for k in ordered if k not in met]
    if not unseen:
        raise InputError(
            "The model in --start-from was trained on all these sources. Give new pairs as --dev."
        )
    # In place of those that were seen come others, but few: most new sources are there to be learnt.
    chosen = {*ordered[:size], *unseen[: min(max(len(unseen) // 4, 1), size)]} - met
    return [pair for pair, k in zip(pairs, keys, strict=True) if k in chosen]


def check_direction(name: str, pairs: Sequence[Pair], training: Sequence[Pair]) -> None:
    """Refuse pairs whose sources use the words of the training targets, and whose targets those of its sources."""
    (sources, targets), (firsts, seconds) = _words(training), _words(pairs)
    straight, crossed = (
        len(firsts & a) + len(seconds & b) for a, b in ((sources, targets), (targets, sources))
    )
    if crossed > 2 * straight + 4:
        raise InputError(
            f"The {name} pairs run the other way from the training pairs: their sources are in the targets' "
            "language. Exchange that file's columns."
        )


def _words(pairs: Sequence[Pair]) -> list[set[str]]:
    sample = pairs[:: len(pairs) // _SAMPLE + 1]
    return [{p[side][a:b].casefold() for p in sample for a, b in word_spans(p[side])} for side in (0, 1)]
