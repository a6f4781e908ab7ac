"""Translation speed at beam 5, beside t5-small on CTranslate2."""

from functools import partial
from pathlib import Path
from statistics import median

import encdec

from .inputs import sources
from .peers import T5Small
from .report import Rows, seconds, target


def measure(data: Path) -> Rows:
    ours, peer, phrases = encdec.load(), T5Small(), sources(data, 1000)
    ours.translate_batch(phrases[:20])
    best = min((8, 16, 32, 64), key=lambda batch: seconds(partial(peer.translate, phrases[:64], batch)))
    # They take turns in blocks: a busy moment falls on both, and neither is timed on a cache the other emptied.
    single: tuple[list[float], list[float]] = ([], [])
    for start in range(100, 300, 50):
        single[0].extend(seconds(partial(ours.translate, p)) for p in phrases[start : start + 50])
        single[1].extend(seconds(partial(peer.translate, [p])) for p in phrases[start : start + 50])
    one, theirs = (1000 * median(times) for times in single)
    file = phrases[300:]
    rate = len(file) / seconds(partial(ours.translate_batch, file, n_best=1))
    their_rate = len(file) / seconds(partial(peer.translate, file, best))
    return [
        ["Beam 5", "encdec", "t5-small, CTranslate2 int8", "Ratio", "Target"],
        [
            "One phrase, median of 200",
            f"{one:.1f} ms",
            f"{theirs:.1f} ms",
            f"{theirs / one:.1f}× faster",
            target(theirs / one, at_least=5),
        ],
        [
            f"A file of {len(file)} phrases",
            f"{rate:.0f} a second",
            f"{their_rate:.0f} a second, in batches of {best}",
            f"{rate / their_rate:.1f}× faster",
            target(rate / their_rate, at_least=8),
        ],
    ]
