"""How good a model is: BLEU and chrF, BLEU by length, loss and calibration."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import zip_longest

import torch
from sacrebleu.metrics import BLEU, CHRF

from encdec.config import MAX_CHARACTERS
from encdec.corpus import Pair
from encdec.errors import InputError
from encdec.model.batch import Batch
from encdec.text import UNSPACED, casual, normalise, word_spans
from encdec.translator import Translator

LENGTH_BUCKETS = ((1, 3), (4, 5), (6, 7), (8, 9), (10, 12), (13, 16), (17, MAX_CHARACTERS))
_UNSPACED = re.compile(f"[{UNSPACED}]")


@dataclass(frozen=True)
class Bucket:
    words: str  # source length, such as "4–5"
    sources: int
    bleu: float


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


def evaluate(
    translator: Translator,
    pairs: Sequence[Pair],
    beam_size: int = 5,
    length_penalty: float = 1.0,
    type_sources: Callable[[str], str] = str,
    fold_targets: Callable[[str], str] = str,
) -> Evaluation:
    """Translate each distinct source and score it. The two functions rewrite the text on the way in and out."""
    grouped = references(pairs)
    results = translator.translate_batch(map(type_sources, grouped), beam_size, length_penalty)
    outputs = [fold_targets(result.text) for result in results]
    wanted = [[fold_targets(target) for target in targets] for targets in grouped.values()]
    # Chinese has no spaces to cut at, whatever the model calls its languages.
    unspaced = sum(bool(_UNSPACED.search(targets[0])) for targets in wanted) > len(wanted) / 2
    tokenize = "zh" if unspaced or translator.config.languages[1].startswith("zh") else None

    def score(metric: BLEU | CHRF, rows: Sequence[int]) -> float:
        columns = list(zip_longest(*(wanted[i] for i in rows)))
        return metric.corpus_score([outputs[i] for i in rows], columns).score

    lengths = [max(len(word_spans(source)), 1) for source in grouped]
    buckets = []
    for low, high in LENGTH_BUCKETS:
        if rows := [i for i, length in enumerate(lengths) if low <= length <= high]:
            label = f"{low}+" if high == MAX_CHARACTERS else f"{low}–{high}"
            buckets.append(Bucket(label, len(rows), score(BLEU(tokenize=tokenize, force=True), rows)))
    bleu, chrf, scored = BLEU(tokenize=tokenize, force=True), CHRF(), sum(map(len, wanted))
    return Evaluation(
        bleu=score(bleu, range(len(outputs))),
        chrf=score(chrf, range(len(outputs))),
        pairs=scored,
        sources=len(outputs),
        skipped=len(pairs) - scored,
        bleu_signature=str(bleu.get_signature()),
        chrf_signature=str(chrf.get_signature()),
        beam_size=beam_size,
        length_penalty=length_penalty,
        by_length=buckets,
    )


def casual_typing(translator: Translator, pairs: Sequence[Pair], beam_size: int = 5) -> tuple[float, float]:
    """BLEU for sources as written, and lower-cased without final punctuation. Both runs fold targets alike."""
    written = evaluate(translator, pairs, beam_size, fold_targets=casual)
    return written.bleu, evaluate(translator, pairs, beam_size, type_sources=casual, fold_targets=casual).bleu


@torch.inference_mode()
def calibration(translator: Translator, pairs: Sequence[Pair]) -> Calibration:
    model, pairs = translator.model, _scorable(pairs)
    totals, count = torch.zeros(3, dtype=torch.float64), 0
    for start in range(0, len(pairs), 200):
        sources, targets = zip(*pairs[start : start + 200], strict=True)
        target = Batch.of(translator.target_tokenizer.encode_all(targets), model.device)
        log_probs = model(Batch.of(translator.source_tokenizer.encode_all(sources), model.device), target)
        best, guess = log_probs.max(dim=-1)
        loss = -log_probs.gather(1, target.tokens[:, None]).sum()
        totals += torch.stack([loss, best.exp().sum(), (guess == target.tokens).float().sum()]).cpu()
        count += len(guess)
    return Calibration(*(totals / count).tolist())


def _scorable(pairs: Sequence[Pair]) -> list[Pair]:
    clean = [(normalise(source), normalise(target)) for source, target in pairs]
    clean = [pair for pair in clean if all(0 < len(side) <= MAX_CHARACTERS for side in pair)]
    if not clean:
        raise InputError(f"There are no pairs to score. Each side needs 1 to {MAX_CHARACTERS:,} characters.")
    return clean
