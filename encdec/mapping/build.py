"""Building a phrase map from a list of phrases."""

import csv
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

import numpy as np

from encdec import survey
from encdec.base.config import MAX_CHARACTERS, check_integer
from encdec.base.errors import InputError
from encdec.base.results import Array, Translation
from encdec.base.text import character_classes, normalise, word_spans
from encdec.base.words import folded
from encdec.mapping.projection import UmapSettings, leading, leading_axes, project, stressed
from encdec.model.tokenizer import WORD_START
from encdec.store import origins
from encdec.store.disk import all_or_none, bundled
from encdec.store.phrase_map import Neighbour, PhraseMap, unit_length
from encdec.translator import Translator

UNLABELLED = "unlabelled"
MAX_LABEL = 60
MOST_SURVEYED = 4000
WORD_DIRECTIONS = 50  # the rest of an embedding is mostly its random start, which would blur the word map
Report = Callable[[str], None]


@dataclass(frozen=True)
class Labelled:
    """Usable rows, no two alike: a phrase, its label and any other columns. With a count of those left out."""

    phrases: list[str]
    labels: list[str]
    skipped: dict[str, int]
    columns: dict[str, list[str]] = field(default_factory=dict)

    @classmethod
    def of(
        cls,
        phrases: Sequence[str],
        labels: Sequence[str] | None = None,
        columns: Mapping[str, Sequence[str]] | None = None,
    ) -> "Labelled":
        columns = columns or {}
        if isinstance(phrases, str) or any(
            len(x) != len(phrases) for x in (labels, *columns.values()) if x is not None
        ):
            raise InputError("Give a list of phrases and, if they have labels, one label for each.")
        kept: dict[tuple[str, ...], None] = {}
        skipped = dict.fromkeys(["blank", f"over {MAX_CHARACTERS:,} characters", "repeated"], 0)
        named = (normalise(label)[:MAX_LABEL] or UNLABELLED for label in labels or [""] * len(phrases))
        for row in zip(map(normalise, phrases), named, *columns.values(), strict=True):
            faults = (not row[0], len(row[0]) > MAX_CHARACTERS, row in kept)
            if any(faults):
                skipped[list(skipped)[faults.index(True)]] += 1
            else:
                kept[row] = None
        if not kept:
            raise InputError(
                f"There are no phrases to map. Give at least one, of up to {MAX_CHARACTERS:,} characters."
            )
        texts, names, *rest = map(list, zip(*kept, strict=True))
        return cls(
            texts, names, {why: n for why, n in skipped.items() if n}, dict(zip(columns, rest, strict=True))
        )

    def summary(self) -> str:
        reasons = ", ".join(f"{count:,} {reason}" for reason, count in self.skipped.items())
        found = f"{len(self.phrases):,} phrase{'s' if self.phrases[1:] else ''}"
        return f"{found}; left out {reasons}" if reasons else found


def collection(parts: Sequence[str] = ("free", "families", "topics")) -> Labelled:
    """The project's own English phrases, with model-labelled categories."""
    rows: list[dict[str, str]] = []
    for part in parts:
        with (bundled("assets") / "collection" / f"{part}.tsv").open(encoding="utf-8", newline="") as file:
            rows += csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
    return Labelled.of([row["phrase"] for row in rows], [row["category"] for row in rows])


def build_map(
    translator: Translator,
    phrases: Labelled,
    out: Path | None = None,
    settings: UmapSettings | None = None,
    report: Report = lambda message: None,
    *,
    origin: str = origins.GIVEN,
) -> PhraseMap:
    """Translate, embed and fit. Given `out`, save the map there with a survey of the units.

    With the `origin` "corpus", the map is left out when its model is published.
    """
    with nullcontext() if out is None else all_or_none(Path(out), [survey.FILE]) as fresh:
        return _built(translator, phrases, fresh, settings, report, origin)


def _built(
    translator: Translator,
    phrases: Labelled,
    out: Path | None,
    settings: UmapSettings | None,
    report: Report,
    origin: str,
) -> PhraseMap:
    total = len(phrases.phrases)
    surveyed = set(Random(0).sample(range(total), min(total, MOST_SURVEYED)))
    vectors = np.empty((total, translator.config.hidden_size), dtype=np.float16)
    best, sample = [], list[Translation]()
    for start in range(0, total, 2000):
        report(f"Translating phrases {start + 1:,} to {min(start + 2000, total):,} of {total:,}")
        chunk = phrases.phrases[start : start + 2000]
        vectors[start : start + 2000] = translator.embed(chunk)
        for i, result in enumerate(translator.translate_batch(chunk, n_best=1), start):
            best.append((result.text, np.exp(np.mean(result.hypotheses[0].token_log_probs))))
            if i in surveyed:
                sample.append(result)
    axes = leading_axes(vectors) if settings and settings.crowded else None
    points, method = project(vectors if axes is None else stressed(vectors, axes), settings, report)
    report("Mapping the words")
    words, embeddings = word_embeddings(translator, _whole_words(translator, phrases.phrases))
    phrase_map = PhraseMap(
        phrases=phrases.phrases,
        categories=phrases.labels,
        translations=[text for text, _ in best],
        confidence=np.array([confidence for _, confidence in best], dtype=np.float32),
        vectors=vectors,
        points=points,
        words=words,
        word_points=project(leading(embeddings, WORD_DIRECTIONS), None if axes is not None else settings)[0]
        if words
        else np.zeros((0, 2), dtype=np.float32),
        method=method,
        fingerprint=translator.fingerprint,
        columns=phrases.columns,
        leading=axes,
        origin=origin,
    )
    if out is not None:
        if translator.config.gated:
            report("Surveying the units")
            survey.survey_units(translator, sample).save(out)
        phrase_map.save(out)
    return phrase_map


def _word_pieces(translator: Translator) -> dict[str, int]:
    """The source pieces that begin a word, commonest first, and their ids."""
    chosen: dict[str, int] = {}
    for i, piece in enumerate(translator.source_tokenizer.vocabulary):
        word = piece.removeprefix(WORD_START)
        unspaced = character_classes(word[:1]) == "u" and word.isalpha()
        if unspaced or (word != piece and word_spans(word) == [(0, len(word))] and len(word) > 1):
            chosen.setdefault(word, i)
    return chosen


def _whole_words(translator: Translator, phrases: Sequence[str]) -> list[str]:
    """Leaves out stubs such as "kn" and "galler", unless one of the phrases has them as a word.

    A stub begins a longer piece, or is in a spaced script and not in the model's word list.
    """
    pieces = _word_pieces(translator)
    stubs = {word[:end] for word in pieces for end in range(1, len(word))}
    if listed := translator.word_list:
        entries = {
            word: listed.find("s", folded(word)) for word in pieces if character_classes(word[:1]) != "u"
        }
        stubs |= {word for word, entry in entries.items() if not entry or entry.word != folded(word)}
    seen = {phrase[start:end] for phrase in phrases for start, end in word_spans(phrase)}
    return [word for word in pieces if word in seen or word not in stubs]


def word_embeddings(translator: Translator, words: Sequence[str] | None = None) -> tuple[list[str], Array]:
    """Words that are single pieces, by default every piece that begins a word, and their embeddings."""
    pieces = _word_pieces(translator)
    words = list(pieces) if words is None else [word for word in words if word in pieces]
    rows = translator.network.weight("source_embedding", [pieces[word] for word in words])
    return words, rows * np.float32(translator.config.embedding_scale)


def nearest_words(
    translator: Translator, word: str, k: int = 10, among: Sequence[str] | None = None
) -> list[Neighbour]:
    """The words whose embeddings are closest to this word's, by cosine."""
    k = check_integer("k", k, 1, 10**9)
    words, embeddings = word_embeddings(translator, among)
    if word not in words:
        raise InputError(f"{word!r:.60} is not a single piece of the source vocabulary. Try a commoner word.")
    directions = unit_length(embeddings)
    similarity = directions @ directions[words.index(word)]
    order = [i for i in np.argsort(-similarity)[: k + 1].tolist() if words[i] != word]
    return [Neighbour(words[i], float(similarity[i]), i) for i in order[:k]]
