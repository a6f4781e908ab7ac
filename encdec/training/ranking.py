"""Choosing a model's length penalty on its dev set."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

from sacrebleu.metrics import CHRF

from encdec.base.results import Translation
from encdec.corpus import Pair
from encdec.evaluation import references
from encdec.store.disk import write_files
from encdec.store.model_files import CONFIG, config_to_json, read_model
from encdec.translator import Translator

PENALTIES = (0.0, 0.5, 1.0)
# A penalty puts a less probable candidate first, which a reader has to have explained. It must earn that.
WORTH = 0.5  # chrF


def choose_penalty(translator: Translator, dev: Sequence[Pair]) -> float:
    """The smallest penalty that scores nearly as well as the best. It only reorders, so one search serves all."""
    wanted = references(dev)
    results, columns = translator.translate_batch(wanted), list(zip_longest(*wanted.values()))
    scores = {
        penalty: CHRF().corpus_score([_first(result, penalty) for result in results], columns).score
        for penalty in PENALTIES
    }
    return min(penalty for penalty, score in scores.items() if score >= max(scores.values()) - WORTH)


def _first(result: Translation, penalty: float) -> str:
    return max(result.hypotheses, key=lambda one: one.log_prob / len(one.tokens) ** penalty).text


def set_penalty(folder: Path, penalty: float) -> None:
    """Make it the setting of the model in this folder."""
    config = replace(read_model(folder).config, length_penalty=penalty)
    write_files(folder, {CONFIG: config_to_json(config)})
