"""BLEU and chrF on everyday text and on news, beside t5-small on the same sentences."""

import json
from itertools import zip_longest
from pathlib import Path

from sacrebleu.metrics import BLEU, CHRF

import encdec
from encdec.base.text import normalise
from encdec.comparison import TEST_SET
from encdec.evaluation import references
from encdec.store.disk import write_files
from scripts.release.scoring import NEWS, SETS, scores_of, unseen_pairs
from scripts.tables import ROOT

from .peers import T5Small
from .report import Rows

TITLES = {
    TEST_SET: "Everyday text: {:,} sentences of the Tatoeba Challenge test set",
    NEWS: "News: {:,} sentences of newstest2014, the paper's own test set",
}


def t5_scores(data: Path, name: str) -> tuple[float, float]:
    """Its translations take minutes and do not depend on our weights, so they are kept in `runs/`."""
    wanted = references(unseen_pairs(data, name))
    kept = ROOT / "runs" / f"t5-small.{Path(SETS[name]).stem}.json"
    said = json.loads(kept.read_bytes()) if kept.exists() else {}
    if missing := [source for source in wanted if source not in said]:
        said |= dict(zip(missing, T5Small().translate(missing), strict=True))
        write_files(kept.parent, {kept.name: json.dumps(said)})
    outputs, columns = [normalise(said[source]) for source in wanted], list(zip_longest(*wanted.values()))
    return BLEU().corpus_score(outputs, columns).score, CHRF().corpus_score(outputs, columns).score


def measure(data: Path) -> Rows:
    translator = encdec.load()
    scores = scores_of(translator, data, TITLES)
    ours = f"encdec: {translator.network.weight_count / 1e6:.0f}M weights, no attention"
    rows = [["BLEU (chrF), beam 5", ours, "t5-small, untuned: a Transformer"]]
    for name, title in TITLES.items():
        both = [(scores[name]["bleu"], scores[name]["chrf"]), t5_scores(data, name)]
        rows.append(
            [title.format(scores[name]["sources"]), *(f"{bleu:.1f} ({chrf:.1f})" for bleu, chrf in both)]
        )
    return rows
