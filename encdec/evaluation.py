"""How good a model is: BLEU and chrF, BLEU by length, loss and calibration."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest
from typing import Any, NamedTuple

import numpy as np
from sacrebleu.metrics import BLEU, CHRF, BLEUScore

from encdec.base.config import MAX_CHARACTERS
from encdec.base.errors import InputError
from encdec.base.text import casual, normalise, word_spans
from encdec.corpus import Pair
from encdec.model import search
from encdec.translator import Translator

LENGTH_BUCKETS = ((1, 3), (4, 5), (6, 7), (8, 9), (10, 12), (13, 16), (17, MAX_CHARACTERS))
_HAN = re.compile("[\u3400-\u9fff]")
# Kana, Thai, Lao, Tibetan, Burmese and Khmer, for which sacreBLEU has no tokeniser without a dictionary.
_OTHER_UNSPACED = re.compile("[\u3040-\u30ff\u0e00-\u109f\u1780-\u17ff]")
_BATCH_TOKENS = 2000
RESAMPLES = 500
TOO_SHORT_FOR_BLEU = (
    "BLEU has no meaning here: it counts runs of four words, and most references are shorter."
)
# A model writes only normalised text, so the references are normalised too. sacreBLEU alone would not.
NORMALISED = "normalised:nfc,apostrophes,spaces,ligatures"


@dataclass(frozen=True)
class Bucket:
    words: str  # source length, such as "4–5"
    sources: int
    bleu: float
    chrf: float = 0.0
    interval: tuple[float, float] = (0.0, 100.0)  # of BLEU: 95%, by resampling the sources


@dataclass(frozen=True)
class Evaluation:
    bleu: float
    chrf: float
    pairs: int  # rows scored
    sources: int  # distinct sources among them
    skipped: int  # rows that were blank or over the length limit
    bleu_signature: str
    chrf_signature: str
    beam_size: int
    length_penalty: float
    by_length: list[Bucket]
    bleu_note: str = ""  # why BLEU has no meaning on this set, if it has none
    exact: float = 0.0  # the share of sources whose output is one of their references
    cut: int = 0  # outputs that the length limit cut off


class Output(NamedTuple):
    source: str
    references: list[str]
    text: str
    finished: bool

    @property
    def exact(self) -> bool:
        return self.finished and self.text in self.references


@dataclass(frozen=True)
class Calibration:
    """Next-token prediction with the reference as the history. Calibrated means confidence = accuracy."""

    loss: float  # nats per token
    confidence: float  # mean probability of the most probable token
    accuracy: float  # how often that token is the reference's


def references(pairs: Sequence[Pair]) -> dict[str, list[str]]:
    """Rows with the same source are alternative references."""
    grouped: dict[str, list[str]] = {}
    for source, target in _scorable(pairs):
        grouped.setdefault(source, []).append(target)
    return grouped


def outputs(
    translator: Translator,
    pairs: Sequence[Pair],
    beam_size: int = 5,
    length_penalty: float | None = None,
    type_sources: Callable[[str], str] = str,
) -> list[Output]:
    """The best translation of each distinct source, beside its references."""
    grouped = references(pairs)
    results = translator.translate_batch(map(type_sources, grouped), beam_size, length_penalty, n_best=1)
    return [
        Output(*given, result.text, result.hypotheses[0].finished)
        for given, result in zip(grouped.items(), results, strict=True)
    ]


def evaluate(
    translator: Translator,
    pairs: Sequence[Pair],
    beam_size: int = 5,
    length_penalty: float | None = None,
    type_sources: Callable[[str], str] = str,
    fold_targets: Callable[[str], str] = str,
    made: Sequence[Output] | None = None,
) -> Evaluation:
    """Translate each distinct source and score it. The two functions rewrite the text on the way in and out.

    `made` is what `outputs` gave for the same arguments, if that is at hand.
    """
    made = made or outputs(translator, pairs, beam_size, length_penalty, type_sources)
    texts = [fold_targets(output.text) for output in made]
    wanted = [[fold_targets(target) for target in output.references] for output in made]
    tokenize = _tokeniser([targets[0] for targets in wanted], translator.config.languages[1])
    # This one averages only the n-gram orders that occur, so that perfect short phrases do not score 0.
    lenient = BLEU(tokenize=tokenize, force=True, effective_order=True)
    short = sum(len(lenient.tokenizer(targets[0]).split()) < 4 for targets in wanted) > len(wanted) / 2

    def score(metric: BLEU | CHRF, rows: Sequence[int]) -> float:
        columns = list(zip_longest(*(wanted[i] for i in rows)))
        return metric.corpus_score([texts[i] for i in rows], columns).score

    lengths = [max(len(word_spans(output.source)), 1) for output in made]
    buckets = []
    for low, high in LENGTH_BUCKETS:
        if rows := [i for i, length in enumerate(lengths) if low <= length <= high]:
            label = f"{low}+" if high == MAX_CHARACTERS else f"{low}–{high}"
            interval = _interval([lenient.sentence_score(texts[i], wanted[i]) for i in rows])
            buckets.append(Bucket(label, len(rows), score(lenient, rows), score(CHRF(), rows), interval))
    bleu = lenient if short else BLEU(tokenize=tokenize, force=True)
    chrf, scored = CHRF(), sum(map(len, wanted))
    return Evaluation(
        bleu=score(bleu, range(len(made))),
        chrf=score(chrf, range(len(made))),
        pairs=scored,
        sources=len(made),
        skipped=len(pairs) - scored,
        bleu_signature=f"{bleu.get_signature()}|{NORMALISED}",
        chrf_signature=f"{chrf.get_signature()}|{NORMALISED}",
        beam_size=beam_size,
        length_penalty=translator.config.penalty(length_penalty),
        by_length=buckets,
        bleu_note=TOO_SHORT_FOR_BLEU if short else "",
        exact=sum(o.finished and text in right for o, text, right in zip(made, texts, wanted, strict=True))
        / len(made),
        cut=sum(not output.finished for output in made),
    )


def _interval(sentences: Sequence[BLEUScore]) -> tuple[float, float]:
    counts = np.array([[*s.counts, *s.totals, s.sys_len, s.ref_len] for s in sentences])
    random, scores = np.random.default_rng(0), []
    for _ in range(RESAMPLES):
        *grams, written, wanted = counts[random.integers(len(counts), size=len(counts))].sum(axis=0).tolist()
        scores.append(BLEU.compute_bleu(grams[:4], grams[4:], written, wanted, "exp", None, True).score)
    low, high = np.quantile(scores, [0.025, 0.975]).tolist()
    return low, high


def headline(scores: Mapping[str, Any]) -> str:
    """The fields of an `Evaluation` in a sentence, without BLEU where it has no meaning."""
    if scores.get("bleu_note"):
        return f"chrF {scores['chrf']:.1f}. {exactness(scores)} {scores['bleu_note']}"
    return f"BLEU {scores['bleu']:.1f}, chrF {scores['chrf']:.1f}. {exactness(scores)}"


def exactness(scores: Mapping[str, Any]) -> str:
    cut = f" The length limit cut off {scores['cut']:,} of {scores['sources']:,}." if scores["cut"] else ""
    return f"Exact match {scores['exact']:.1%}.{cut}"


def _tokeniser(targets: list[str], language: str) -> str | None:
    """sacreBLEU's tokeniser for the script that most targets are in, whatever the model calls its languages."""
    han, other = ([bool(script.search(text)) for text in targets] for script in (_HAN, _OTHER_UNSPACED))
    if sum(map(max, han, other)) <= len(targets) / 2:
        return "zh" if language.startswith("zh") else None
    return "char" if sum(other) > len(targets) / 10 else "zh"  # many Japanese phrases are all Han


def casual_typing(translator: Translator, pairs: Sequence[Pair], beam_size: int = 5) -> tuple[float, float]:
    """BLEU for sources as written, and lower-cased without final punctuation. Both runs fold targets alike."""
    written = evaluate(translator, pairs, beam_size, fold_targets=casual)
    return written.bleu, evaluate(translator, pairs, beam_size, type_sources=casual, fold_targets=casual).bleu


def calibration(translator: Translator, pairs: Sequence[Pair]) -> Calibration:
    totals, count = np.zeros(3), 0
    for batch in _batches(translator, _scorable(pairs)):
        sources, targets = zip(*batch, strict=True)
        for _, tokens, arrays in search.follow(translator.network.begin(sources)[0], targets):
            log_probs = arrays["log_probs"]
            loss = -log_probs[np.arange(len(tokens)), tokens].sum()
            totals += loss, np.exp(log_probs.max(axis=1)).sum(), (log_probs.argmax(axis=1) == tokens).sum()
            count += len(tokens)
    return Calibration(*(totals / count).tolist())


def _batches(translator: Translator, pairs: Iterator[Pair]) -> Iterator[list[tuple[list[int], list[int]]]]:
    """Token ids in batches of about one size, so that memory follows neither the file nor its longest lines."""
    while window := list(islice(pairs, 1000)):
        sources, targets = zip(*window, strict=True)
        ids = translator.source_tokenizer.encode_all(sources), translator.target_tokenizer.encode_all(targets)
        batch, tokens = list[tuple[list[int], list[int]]](), 0
        for pair in sorted(zip(*ids, strict=True), key=lambda pair: len(pair[1])):
            if tokens >= _BATCH_TOKENS:
                yield batch
                batch, tokens = [], 0
            batch.append(pair)
            tokens += max(map(len, pair))
        yield batch


def _scorable(pairs: Sequence[Pair]) -> Iterator[Pair]:
    found = False
    for source, target in pairs:
        clean = normalise(source), normalise(target)
        if all(0 < len(side) <= MAX_CHARACTERS for side in clean):
            found = True
            yield clean
    if not found:
        raise InputError(f"There are no pairs to score. Each side needs 1 to {MAX_CHARACTERS:,} characters.")
