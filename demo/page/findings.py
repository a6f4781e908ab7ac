"""From a sheet to what a study or a probe finds in it, within the page's limits."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from encdec import InputError, Translator
from encdec.corpus import PROBE, STUDY, MinimalPair, PhraseList, ReadOptions
from encdec.corpus.minimal_pairs import minimal_pairs
from encdec.corpus.phrase_list import phrase_list
from encdec.corpus.sheet import Purpose, Sheet, open_sheet
from encdec.plot import study_charts
from encdec.plot.chart import Chart
from encdec.probing import Probe, check_probe, probe, probe_words
from encdec.studies import BUNDLED, BUNDLED_FOR_PROBES, bundled_sheet, check_pairs, study

MOST_ROWS, MOST_TOKENS, LONGEST = 500, 20_000, 120
MOST_WORDS, MOST_STATES = 30, 6000  # for a probe at each word: in the longest phrase, and that times the rows
# What a bundled sheet asks, where its labels do not say it.
QUESTIONS = {
    "length": "Does c hold how many words a sentence has?",
    "word-content": "Does c hold which of five nouns is in a sentence?",
    "word-order": "Does c hold which of two nouns came first? Both orders have the same words.",
}


@dataclass(frozen=True)
class Finding:
    """It holds no model, so a site can store it."""

    name: str  # of an uploaded file
    charts: Sequence[Chart]
    pairs: Sequence[tuple[MinimalPair, float]] = ()  # of a study, with their margins
    probe: Probe | None = None
    about: str = ""


class TooLarge(InputError):
    """A sheet that is over the page's limits."""


def _check_size(translator: Translator, sources: Sequence[str], translations: Sequence[str] = ()) -> None:
    lengths = [len(translator.source_tokenizer.encode(text[:2000])) for text in sources]
    lengths += [len(translator.target_tokenizer.encode(text[:2000])) for text in translations]
    if len(sources) > MOST_ROWS or sum(lengths) > MOST_TOKENS or max(lengths) > LONGEST:
        raise TooLarge(
            f"The page takes {MOST_ROWS} rows in {MOST_TOKENS:,} tokens, and {LONGEST} tokens in a sentence. This "
            f"has {len(sources):,} rows in {sum(lengths):,} tokens, and its longest sentence {max(lengths):,}."
        )


def _usable_pairs(translator: Translator, sheet: Sheet, leave_out: Collection[str]) -> list[MinimalPair]:
    pairs = minimal_pairs(sheet, leave_out)
    translations = [text for pair in pairs for text in (pair.right, pair.wrong)]
    _check_size(translator, [pair.source for pair in pairs], translations)
    return check_pairs(translator, pairs)


def _study(translator: Translator, sheet: Sheet, leave_out: Collection[str]) -> Finding:
    found = study(translator, _usable_pairs(translator, sheet, leave_out))
    scored = list(zip(found.pairs, found.margins.tolist(), strict=True))
    return Finding(sheet.table.name, [study_charts.study(found)], scored)


def _usable_list(translator: Translator, sheet: Sheet, leave_out: Collection[str]) -> PhraseList:
    listed = phrase_list(sheet, leave_out)
    _check_size(translator, listed.phrases)
    check_probe(translator, listed.phrases, listed.labels or [], listed.items)
    return listed


def _probe(translator: Translator, sheet: Sheet, leave_out: Collection[str]) -> Finding:
    listed = _usable_list(translator, sheet, leave_out)
    labelled = listed.phrases, listed.labels or [], listed.items
    found = probe(translator, *labelled)
    charts = [replace(study_charts.probe(found), title="Read from c, with 95% intervals")]
    words = max(len(phrase.split()) for phrase in listed.phrases)
    if words <= MOST_WORDS and words * len(listed.phrases) <= MOST_STATES:
        by_word = study_charts.probe(probe_words(translator, *labelled))
        charts.append(replace(by_word, name="probe-words", title="Read from the state after each word"))
    return Finding(listed.name, charts, probe=found, about=_about(listed, found))


def _labelling(found: Probe) -> str:
    if found.numeric:
        return "each with a number. R² is 1 if that is read exactly, and 0 for always guessing the mean"
    classes = [str(label)[:30] for label in found.classes[:8]]
    if len(found.classes) > len(classes):
        classes.append("…")
    return f"labelled {', '.join(classes)}"


def _about(listed: PhraseList, found: Probe) -> str:
    sentences = [f"{len(listed.phrases):,} phrases, {_labelling(found)}."]
    if listed.skipped:
        reasons = ", ".join(f"{count:,} {reason}" for reason, count in listed.skipped.items())
        sentences.append(f"Rows not used: {reasons}.")
    if listed.items:
        sentences.append(f"There are {len(set(listed.items)):,} items, and a split keeps each item whole.")
    else:
        sentences.append(
            "With no items, a split can part two versions of one sentence, which flatters a probe."
        )
    return " ".join(sentences)


class Finder(NamedTuple):
    """Its functions take a model, a sheet, and the conditions to leave out."""

    purpose: Purpose
    check: Callable[[Translator, Sheet, Collection[str]], object]  # refuses what `find` would, but sooner
    find: Callable[[Translator, Sheet, Collection[str]], Finding]
    bundled: tuple[str, ...]  # the names of the sheets that it can be run on


FINDERS = {
    "study": Finder(STUDY, _usable_pairs, _study, BUNDLED),
    "probe": Finder(PROBE, _usable_list, _probe, BUNDLED + BUNDLED_FOR_PROBES),
}


def bundled_finding(translator: Translator, kind: str, name: str) -> Finding:
    """What a study or a probe finds in a bundled sheet."""
    sheet = open_sheet(bundled_sheet(name), FINDERS[kind].purpose, ReadOptions())
    return replace(FINDERS[kind].find(translator, sheet, ()), name="")
