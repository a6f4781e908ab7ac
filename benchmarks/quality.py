"""BLEU and chrF on the wide test set, beside t5-small on the same file."""

import json
from itertools import zip_longest
from pathlib import Path

from sacrebleu.metrics import BLEU, CHRF

import encdec
from encdec.base.text import normalise
from encdec.comparison import TEST_SET
from encdec.corpus import read_pairs
from encdec.evaluation import references
from encdec.store.disk import write_files
from scripts.scoring import SETS, scores_of
from scripts.tables import ROOT

from .peers import T5Small
from .report import Rows


def t5_scores(path: Path) -> tuple[float, float]:
    """Its translations take minutes and do not depend on our weights, so they are kept in `runs/`."""
    wanted, kept = references(read_pairs(path).pairs), ROOT / "runs" / f"t5-small.{path.stem}.json"
    said = json.loads(kept.read_bytes()) if kept.exists() else {}
    if list(said) != list(wanted):
        said = dict(zip(wanted, T5Small().translate(list(wanted)), strict=True))
        write_files(kept.parent, {kept.name: json.dumps(said)})
    outputs, columns = [normalise(text) for text in said.values()], list(zip_longest(*wanted.values()))
    return BLEU().corpus_score(outputs, columns).score, CHRF().corpus_score(outputs, columns).score


def measure(data: Path) -> Rows:
    translator, path = encdec.load(), data / SETS[TEST_SET]
    ours = scores_of(translator, data, [TEST_SET])[TEST_SET]
    weights = translator.network.weight_count
    return [
        [f"{ours['sources']:,} sentences of the Tatoeba Challenge test set, beam 5", "BLEU", "chrF"],
        [
            f"encdec: {weights / 1e6:.0f}M weights, no attention",
            f"**{ours['bleu']:.1f}**",
            f"{ours['chrf']:.1f}",
        ],
        [
            "t5-small, untuned: a Transformer, on CTranslate2 as int8",
            *(f"{score:.1f}" for score in t5_scores(path)),
        ],
    ]
