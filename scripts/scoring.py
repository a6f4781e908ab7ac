"""The scores that a bundled model carries. Each set is run once for a set of weights, and kept beside them."""

import csv
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from encdec import Translator
from encdec.base.text import match_key
from encdec.comparison import TEST_SET
from encdec.corpus import read_pairs
from encdec.evaluation import casual_typing, evaluate
from encdec.kinds import with_typo
from encdec.publishing import card
from encdec.store.disk import write_files
from encdec.store.records import KINDS, add_scores, read_scores
from encdec.training.package import score_kinds, score_set

from .tables import ROOT

EVERYDAY = "everyday words and fragments"
SETS = {"Wide dev": "wide.dev.tsv", "Tatoeba test": "tatoeba.test.tsv", TEST_SET: "wide.test.tsv"}


def everyday(translator: Translator) -> dict[str, Any]:
    with (ROOT / "assets" / "everyday.tsv").open(encoding="utf-8", newline="") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        accepted = {row["phrase"]: set(map(match_key, row["acceptable"].split(" | "))) for row in rows}
    results = zip(accepted, translator.translate_batch(accepted, n_best=1), strict=True)
    failures = [[phrase, r.text] for phrase, r in results if match_key(r.text) not in accepted[phrase]]
    return {"phrases": len(accepted), "acceptable": len(accepted) - len(failures), "failures": failures}


def credited_card(translator: Translator) -> str:
    """It ends with the teacher's sources, since it travels with the weights and the docs do not."""
    sources = (ROOT / "docs" / "sources.md").read_text("utf-8")
    return f"{card.model_card(translator, card.licence_of(translator.folder))}\n#{sources}"


def scores_of(translator: Translator, data: Path, sets: Iterable[str] = SETS) -> dict[str, Any]:
    """Those on the named sets, on the kinds of input and on the everyday list."""
    folder, weights = translator.folder, translator.fingerprint
    assert folder is not None
    known = read_scores(folder, weights)
    for name in (name for name in sets if name not in known):
        pairs = read_pairs(data / SETS[name]).pairs
        scores = score_set(translator, name, pairs)
        if "dev" in name:
            typed = {
                "casual": casual_typing(translator, pairs),
                "typos": evaluate(translator, pairs, type_sources=with_typo).bleu,
            }
            add_scores(folder, weights, name, scores | typed)
    if KINDS not in known:
        score_kinds(translator)
    if EVERYDAY not in known:
        add_scores(folder, weights, EVERYDAY, everyday(translator))
    write_files(folder, {card.FILE: credited_card(translator)})
    return read_scores(folder, weights)
