"""The scores that a bundled model carries. Each set is run once for a set of weights, and kept beside them."""

import csv
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from encdec import Translator
from encdec.base.text import match_key
from encdec.challenge_set import cases, with_typo
from encdec.comparison import TEST_SET
from encdec.corpus import Pair, read_pairs
from encdec.evaluation import casual_typing, evaluate
from encdec.publishing import card
from encdec.store.disk import write_files
from encdec.store.records import CHALLENGE_SET, add_scores, read_scores, training_rounds
from encdec.training.package import score_challenge_set, score_set

from ..distil.held_out import key
from ..tables import ROOT
from ..teach.written import learnt_by_heart

EVERYDAY = "everyday words and fragments"
DEV_SET, NEWS = "Wide dev", "News test"
SETS = {
    DEV_SET: "wide.dev.tsv",
    "Tatoeba test": "tatoeba.test.tsv",
    TEST_SET: "wide.test.tsv",
    NEWS: "news.test.tsv",
}
LICENCE = "cc-by-sa-4.0"  # as some of the training text has


def unseen_pairs(data: Path, name: str) -> list[Pair]:
    """A set's pairs, less those whose source is in the teaching data. Every bundled model is scored on these."""
    learnt = learnt_by_heart()
    return [pair for pair in read_pairs(data / SETS[name]).pairs if key(pair[0]) not in learnt]


def _everyday_list() -> dict[str, set[str]]:
    with (ROOT / "assets" / "everyday.tsv").open(encoding="utf-8", newline="") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        return {row["phrase"]: set(map(match_key, row["acceptable"].split(" | "))) for row in rows}


def everyday(translator: Translator) -> dict[str, Any]:
    """How many of the everyday words and fragments get an acceptable translation."""
    accepted = _everyday_list()
    results = zip(accepted, translator.translate_batch(accepted, n_best=1), strict=True)
    failures = [[phrase, r.text] for phrase, r in results if match_key(r.text) not in accepted[phrase]]
    return {"phrases": len(accepted), "acceptable": len(accepted) - len(failures), "failures": failures}


def seen_lists() -> str:
    """The card's section on which scoring lists the teaching data overlaps."""
    lists: dict[str, list[str]] = {EVERYDAY: list(_everyday_list())}
    for case in (case for row in cases() for case in row):
        lists.setdefault(case.category, []).append(case.source)
    learnt, lines = learnt_by_heart(), []
    for name, sources in lists.items():
        if seen := sum(key(source) in learnt for source in sources):
            lines.append(f"- {name.capitalize()}: {seen} of {len(sources)}")
    return (
        "## Lists that are no longer unseen\n\n"
        "A set phrase or a word can only be learnt by heart, so the last rounds train on them even where a list has "
        "them. BLEU and chrF above leave out every sentence that was taught. These lists keep theirs:\n\n"
        + "\n".join(lines)
        + "\n\nThe list of rare words also has nouns, and the list of typos misspellings, that were taught in other "
        "sentences.\n"
    )


def credited_card(translator: Translator) -> str:
    """It ends with the teacher's sources, since it travels with the weights and the docs do not."""
    sections = [card.model_card(translator, LICENCE)]
    if not card.challenge_set_held_out(training_rounds(translator.folder)):
        sections.append(seen_lists())
    sections.append("#" + (ROOT / "docs" / "sources.md").read_text("utf-8"))
    return "\n".join(sections)


def scores_of(translator: Translator, data: Path, sets: Iterable[str] = SETS) -> dict[str, Any]:
    """Those on the named sets, on the challenge set and on the everyday list."""
    folder, weights = translator.folder, translator.fingerprint
    assert folder is not None
    known = read_scores(folder, weights)
    for name in sets:
        pairs = unseen_pairs(data, name)
        if name in known and known[name]["pairs"] + known[name]["skipped"] == len(pairs):
            continue
        scores = score_set(translator, name, pairs)
        if "dev" in name:
            typed = {
                "casual": casual_typing(translator, pairs),
                "typos": evaluate(translator, pairs, type_sources=with_typo).bleu,
            }
            add_scores(folder, weights, name, scores | typed)
    if CHALLENGE_SET not in known:
        score_challenge_set(translator)
    if EVERYDAY not in known:
        add_scores(folder, weights, EVERYDAY, everyday(translator))
    write_files(folder, {card.FILE: credited_card(translator)})
    return read_scores(folder, weights)
