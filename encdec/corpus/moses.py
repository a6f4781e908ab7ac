"""Moses phrase tables: `source ||| target ||| features`, and whatever follows, with tokenised phrases."""

import math
import re
from collections.abc import Callable, Iterator, Sequence

from encdec.base.errors import InputError
from encdec.base.text import normalise
from encdec.corpus.pairs import Pair
from encdec.corpus.table import Line, excerpt

FIELDS = "|||"
_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?", re.IGNORECASE)
_NAMED_FEATURE = re.compile(r"[A-Za-z]\w*[=:] ?[-+]?\d")  # "LM0= -4.2", "lm: -4.2" or "LanguageModel=-4.2"
# Moses escapes the bars and square brackets of a text, so bare ones are its own markup.
_FACTORED = re.compile(r"(?<!\S)[^\s|]+\|\S+")
_NONTERMINAL = re.compile(r"(?<!\S)(?:\[[A-Z][^\s\[\]]*\]){1,2}(?!\S)")
# The detokeniser rejoins "don 't" and "l' eau", but not what a tokeniser makes of a curly apostrophe, or of
# one in another language than its own: "don ' t", "l ' eau" and "l 'eau".
_SPLIT_APOSTROPHE = re.compile(
    r"(?i)(?<=\w) ' ?(?=(?:[stdm]|re|ve|ll|clock)\b)"
    r"|(?:(?<=\b[cdjlmnst])|(?<=qu)|(?<=aujourd)) ' ?(?=[^\W\d])"
)


class Detokeniser:
    """Gives back the text that Moses's tokeniser made a phrase from."""

    def __init__(self, language: str) -> None:
        from sacremoses import MosesDetokenizer  # slow to import, and absent from a site

        self._moses = MosesDetokenizer(re.split("[-_]", language)[0])

    def __call__(self, phrase: str) -> str:
        text = _SPLIT_APOSTROPHE.sub("'", normalise(self._moses.unescape_xml(phrase.replace("\0", ""))))
        return self._moses.detokenize(text.split(), unescape=False).replace(" ”", "”")


class PhraseTable:
    """Each line gains its probability as its last feature."""

    def __init__(self, head: Sequence[str], name: str, swap: bool, languages: tuple[str, str]) -> None:
        if _most(head, _is_hypothesis):
            raise InputError(
                f"{name} is an n-best list: its first field is a sentence's number, not its text. "
                "Give each translation beside its source, as TSV."
            )
        for fault in (_factors, _nonterminals):
            if _most(head, fault):
                raise InputError(f"{name} cannot be scored. {next(filter(None, map(fault, head)))}")
        self.notes = ["detokenised as a Moses phrase table"]
        self._swap = swap
        self._source, self._target = map(Detokeniser, languages)

    def records(self, lines: Iterator[Line]) -> Iterator[Line]:
        """A record is always one line."""
        return lines

    def pair(self, line: Line) -> Pair | None:
        """The source and target as plain text, or None for a blank line."""
        if not line.text.strip():
            return None
        fields = line.text.split(FIELDS)
        if len(fields) < 3:
            raise InputError(f"It has {len(fields)} of the 3 fields of source ||| target ||| features.")
        if not _has_features(line.text):
            raise InputError(f"Its third field, {excerpt(fields[2])}, holds no features.")
        if fault := _factors(line.text) or _nonterminals(line.text):
            raise InputError(fault)
        source, target = (fields[1], fields[0]) if self._swap else (fields[0], fields[1])
        return self._source(source), self._target(target)

    def scored(self, line: Line, log_prob: float | None) -> str:
        """The line with its new feature, or as it was if it has no score."""
        if log_prob is None:
            return line.text
        fields = line.text.split(FIELDS)
        features = fields[2].rstrip()
        fields[2] = f"{features} {math.exp(log_prob):.6g}{fields[2][len(features) :]}"
        return FIELDS.join(fields)


def is_moses(head: Sequence[str]) -> bool:
    """Whether these are the first lines of a phrase table, a grammar or an n-best list."""
    return _most(head, _has_features) or _most(head, _is_grammar_rule)


def _most(lines: Sequence[str], test: Callable[[str], object]) -> bool:
    filled = [line for line in lines if line.strip()]
    return 2 * sum(bool(test(line)) for line in filled) > len(filled)


def _has_features(line: str) -> bool:
    fields = line.split(FIELDS)
    features = fields[2].strip() if len(fields) > 2 else ""
    return bool(_NUMBER.fullmatch(features.partition(" ")[0]) or _NAMED_FEATURE.match(features))


def _is_hypothesis(line: str) -> bool:
    """number ||| translation ||| features ||| total. A phrase table has an alignment in place of the total."""
    fields = [field.strip() for field in line.split(FIELDS)]
    if len(fields) < 3 or not fields[0].isdecimal():
        return False
    has_total = len(fields) > 3 and _NUMBER.fullmatch(fields[3]) and _has_features(line)
    return bool(has_total or _NAMED_FEATURE.match(fields[2]))


def _is_grammar_rule(line: str) -> bool:
    """As Joshua and cdec write one: [X] ||| source ||| target ||| features."""
    return FIELDS in line and bool(_NONTERMINAL.fullmatch(line.partition(FIELDS)[0].strip()))


def _phrases(line: str) -> str:
    return " ".join(line.split(FIELDS)[:2])


def _factors(line: str) -> str | None:
    if word := _FACTORED.search(_phrases(line)):
        return f"It has factors, as in {excerpt(word[0])}, and the model reads only words. Remove them."
    return None


def _nonterminals(line: str) -> str | None:
    if symbol := _NONTERMINAL.search(_phrases(line)):
        return f"It is hierarchical, and {excerpt(symbol[0])} is no text. Give a phrase-based table."
    return None
