"""The comparison models on the wide test set: overall, by length and by kind of input."""

from pathlib import Path
from typing import Any

import encdec
from encdec.comparison import LABELS, TEST_SET, TRIO
from encdec.store.records import CHALLENGE_SET, training_rounds
from scripts.release.scoring import scores_of

from .report import Rows

MODELS = {LABELS[key]: name for key, name in TRIO.items()} | {"Full size, trained longer": "en-fr"}


def _column(name: str, data: Path) -> dict[str, str]:
    translator = encdec.load(name)
    scores: dict[str, Any] = scores_of(translator, data, [TEST_SET])
    test, tokens = scores[TEST_SET], sum(record["tokens"] for record in training_rounds(translator.folder))
    return {
        "Name": f"`{name}`",
        "Weights": f"{translator.network.weight_count / 1e6:.1f}M",
        "Target tokens of training": f"{tokens / 1e6:,.0f}M",
        f"BLEU, all {test['sources']:,} sentences": f"**{test['bleu']:.1f}**",
        **{
            f"{b['words']} words ({b['sources']:,})": "{:.1f} ({:.0f}–{:.0f})".format(
                b["bleu"], *b["interval"]
            )
            for b in test["by_length"]
        },
        **{
            f"{k['kind'].capitalize()}, of {k['total']}": str(k["right"])
            for k in scores[CHALLENGE_SET]["kinds"]
        },
    }


def measure(data: Path) -> Rows:
    columns = [_column(name, data) for name in MODELS.values()]
    return [["Beam 5", *MODELS], *([row, *(column[row] for column in columns)] for row in columns[0])]
