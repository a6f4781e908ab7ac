"""Signs that a corpus has been through a program that changed its text."""

import re
from collections.abc import Sequence

from encdec.corpus.table import excerpt

_SAMPLE = 5000
_ESCAPE = re.compile(r"&(?:amp|apos|quot|lt|gt|nbsp|[a-z]acute|#\d+|#x[0-9a-fA-F]+);")
_GARBLED = re.compile(r"(?<![A-Z])Ã[\xa1-\xbf]|â€")


def flaws(texts: Sequence[str]) -> list[str]:
    """A warning for each, to go in the summary. The text itself is kept as it is."""
    sample = texts[:: len(texts) // _SAMPLE + 1]
    found, joined = [], "\n".join(sample)
    if escape := _ESCAPE.search(joined):
        found.append(f"the text holds HTML escapes such as {escape[0]}, which a model takes for words")
    if garbled := _GARBLED.search(joined):
        found.append(f"{excerpt(garbled[0])} looks like UTF-8 that was read as another encoding")
    stopped = [text for text in sample if text.endswith(".")]
    if sum(text.endswith(" .") for text in stopped) * 3 > len(stopped):
        found.append("the text looks tokenised, with a space before each full stop, which lowers BLEU")
    return [f"warning: {flaw}" for flaw in found]
