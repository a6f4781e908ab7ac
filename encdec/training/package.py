"""What a trained model needs for every tab of the page: scores, examples, a word list, a map and a card."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from random import Random
from typing import Any

from encdec.base.errors import InputError, pasteable
from encdec.base.text import word_spans
from encdec.challenge_set import evaluate_challenge_set
from encdec.corpus import Pair
from encdec.doubt import judge, set_rule
from encdec.evaluation import Output, calibration, evaluate, headline, references
from encdec.loading import load
from encdec.mapping import Labelled, build_map
from encdec.publishing.card import mark_card, update_card
from encdec.publishing.privacy import RECITATION, recital_risk
from encdec.store import origins, phrase_map, word_list
from encdec.store.disk import write_files
from encdec.store.records import CHALLENGE_SET, EXAMPLES, TRAINING, add_scores, read_record, write_record
from encdec.training.data.mix import Mix, Report
from encdec.training.glossary import learn_word_list
from encdec.training.ranking import choose_penalty, set_penalty
from encdec.training.recitation import measure_recitation
from encdec.translator import Translator

MAP_PHRASES = 2000
SEEN, HELD_OUT, NOT_IN_ROUND = "seen in training", "held out", "not in this round"  # the map's categories


def prepare_card(folder: Path) -> None:
    """Before a finished run goes on, mark what its card says of the weights, to tell that from its owner's words."""
    with suppress(InputError):  # there is no model yet
        mark_card(load(folder))


def package(
    folder: Path,
    mix: Mix,
    with_map: bool = True,
    device: str = "cpu",
    report: Report = print,
    licence: str | None = None,
    begun: Path | None = None,
) -> None:
    """Everything is computed from the weights as stored, which is what a visitor will meet.

    What the owner has added to the folder stays.
    """
    _keep_word_list(folder, mix, begun)
    set_penalty(folder, choose_penalty(load(folder, device), mix.dev))
    translator = load(folder, device)
    update_card(translator, licence)
    scores = score_set(translator, "dev", mix.dev)
    report(f"Dev at beam 5: {headline(scores)}")
    set_rule(translator, judge(translator, mix.dev))
    _keep_recitation(translator, folder, mix, report)
    unseen = list(references(mix.dev))
    seen = list(dict.fromkeys(source for part in mix.parts for source, _ in part.pairs))
    seen = Random(0).sample(seen, min(len(seen), MAP_PHRASES))
    if not (folder / EXAMPLES).exists():
        write_record(
            folder, EXAMPLES, _examples(seen, unseen, "Never seen" if mix.dev_unseen else "Not in this round")
        )
    stored = phrase_map.PhraseMap.load(folder) if (folder / phrase_map.FILE).exists() else None
    if stored and stored.fingerprint == translator.fingerprint:
        return
    if stored and with_map:
        again = Labelled.of(stored.phrases, stored.categories, stored.columns)
        build_map(translator, again, folder, report=report, origin=stored.origin)
    elif stored:
        places = f"--model {pasteable(folder)} --out {pasteable(folder)}"
        report(f"The map is of the earlier weights. Remake it with: encdec map {places} --overwrite")
    elif with_map:
        unseen = unseen[: MAP_PHRASES // 4]
        labels = [HELD_OUT if mix.dev_unseen else NOT_IN_ROUND] * len(unseen) + [SEEN] * len(seen)
        build_map(
            translator,
            Labelled.of((unseen + seen)[:MAP_PHRASES], labels[:MAP_PHRASES]),
            folder,
            report=report,
            origin=origins.CORPUS,
        )


def _keep_recitation(translator: Translator, folder: Path, mix: Mix, report: Report) -> None:
    """It goes in the training record, which a model that is started from this one inherits."""
    measured = measure_recitation(translator, [pair for part in mix.parts for pair in part.pairs])
    write_record(folder, TRAINING, read_record(folder, TRAINING) | {RECITATION: measured._asdict()})
    if risk := recital_risk(folder):
        report(f"The model {risk}. Publishing it will need --with-corpus.")


def _keep_word_list(folder: Path, mix: Mix, begun: Path | None) -> None:
    """A few new pairs teach fewer words than the starting model's list has, and then that list stays."""
    lists = [learn_word_list([pair for part in mix.parts for pair in part.pairs])]
    lists += [path.read_bytes() for at in (folder, begun) if at and (path := at / word_list.FILE).is_file()]
    if longest := max(lists, key=len):
        write_files(folder, {word_list.FILE: longest})


def _keep(translator: Translator, name: str, scores: dict[str, Any]) -> None:
    assert translator.folder is not None
    mark_card(translator)
    add_scores(translator.folder, translator.fingerprint, name, scores)
    update_card(translator)


def score_set(
    translator: Translator,
    name: str,
    pairs: Sequence[Pair],
    beam_size: int = 5,
    length_penalty: float | None = None,
    made: Sequence[Output] | None = None,
) -> dict[str, Any]:
    """Evaluate, keep the scores in the model's folder under `name`, and add them to its card."""
    scores = asdict(evaluate(translator, pairs, beam_size, length_penalty, made=made))
    scores["calibration"] = asdict(calibration(translator, pairs))
    _keep(translator, name, scores)
    return scores


def score_challenge_set(
    translator: Translator,
    beam_size: int = 5,
    length_penalty: float | None = None,
    name: str | None = CHALLENGE_SET,
) -> dict[str, Any]:
    """As `score_set`, for the challenge set. Without a name, nothing is kept."""
    categories = [
        {"kind": score.category, "right": score.right, "total": score.total, "misses": score.misses}
        for score in evaluate_challenge_set(translator, beam_size, length_penalty)
    ]
    scores = {"beam_size": beam_size, "kinds": categories}
    if name:
        _keep(translator, name, scores)
    return scores


def _examples(seen: list[str], unseen: list[str], unseen_group: str) -> dict[str, Any]:
    def spread(phrases: list[str]) -> list[str]:
        """Up to three, from short to middling."""
        ordered = sorted(phrases, key=lambda phrase: (len(word_spans(phrase)) < 3, len(phrase)))
        return list(dict.fromkeys(ordered[int(len(ordered) * share)] for share in (0.3, 0.1, 0.5)))

    a, b, d = (spread(seen) * 3)[:3]
    groups = {"Seen in training": spread(seen), unseen_group: spread(unseen), "Long": [max(unseen, key=len)]}
    return {
        "origin": origins.CORPUS,
        "defaults": {"text": a, "other": b, "towards": b, "minus": b, "plus": d},
        "examples": [
            {"group": group, "settings": {"text": text}} for group, texts in groups.items() for text in texts
        ],
    }
