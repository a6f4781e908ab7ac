"""From a sheet to what a study or a probe finds in it, within the page's limits."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from encdec import InputError, Translator
from encdec.corpus import MinimalPair, ReadOptions, preview_file, read_minimal_pairs, read_phrases
from encdec.plot import study_charts
from encdec.plot.chart import Chart
from encdec.probing import Probe, probe, probe_words
from encdec.studies import study

from .lists import MAX_BYTES

MOST_ROWS, MOST_TOKENS, LONGEST = 500, 20_000, 120
MOST_WORDS = 12  # for a probe at each word
_READING = ReadOptions(max_bytes=MAX_BYTES, max_rows=4 * MOST_ROWS)


@dataclass(frozen=True)
class Finding:
    """It holds no model, so a site can store it."""

    name: str  # of an uploaded file
    charts: Sequence[Chart]
    pairs: Sequence[tuple[MinimalPair, float]] = ()  # of a study, with their margins
    probe: Probe | None = None
    about: str = ""


def _check_size(translator: Translator, rows: Sequence[Sequence[str]]) -> None:
    lengths = [len(translator.source_tokenizer.encode(text[:2000])) for row in rows for text in row]
    if len(rows) > MOST_ROWS or sum(lengths) > MOST_TOKENS or max(lengths) > LONGEST:
        raise InputError(
            f"The page takes {MOST_ROWS} rows in {MOST_TOKENS:,} tokens, and {LONGEST} tokens in a sentence. "
            f"This has {len(rows):,} rows in {sum(lengths):,} tokens, and its longest sentence {max(lengths):,}."
        )


def _study(translator: Translator, path: Path, name: str) -> Finding:
    pairs = read_minimal_pairs(path, _READING)
    _check_size(translator, [pair[:3] for pair in pairs])
    found = study(translator, pairs)
    return Finding(
        name, [study_charts.study(found)], list(zip(found.pairs, found.margins.tolist(), strict=True))
    )


def _probe(translator: Translator, path: Path, name: str) -> Finding:
    """The columns are found as for any list of phrases, unless the header names them."""
    seen = preview_file(path, _READING)
    places = {cell.casefold(): place for place, cell in enumerate(seen.header or (), 1)}

    def beside(column: int | None) -> ReadOptions:
        phrases = places.get("source") or places.get("phrase") or next(iter(seen.columns), None)
        return replace(_READING, columns=f"{phrases},{column}" if phrases and column else None)

    listed = read_phrases(path, beside(places.get("label")))
    if listed.labels is None:
        raise InputError(f"{listed.name} has no labels. Give each phrase one, in a column headed label.")
    grouping = next((word for word in ("item", "group") if word in places and "label" in places), "")
    groups = read_phrases(path, beside(places[grouping])).labels if grouping else None
    _check_size(translator, [[phrase] for phrase in listed.phrases])
    found = probe(translator, listed.phrases, listed.labels, groups)
    charts = [replace(study_charts.probe(found), title="Read from c, with 95% intervals")]
    if max(len(phrase.split()) for phrase in listed.phrases) <= MOST_WORDS:
        by_word = study_charts.probe(probe_words(translator, listed.phrases, listed.labels, groups))
        charts.append(replace(by_word, name="probe-words", title="Read from the state after each word"))
    classes = ", ".join(str(label)[:30] for label in found.classes[:8]) + " …" * (len(found.classes) > 8)
    apart = f"each {grouping}" if groups else "each phrase"
    about = f"{len(listed.phrases):,} phrases, labelled {classes}. The splits keep {apart} on one side."
    return Finding(name, charts, probe=found, about=about)


FINDERS: dict[str, Callable[[Translator, Path, str], Finding]] = {"study": _study, "probe": _probe}
