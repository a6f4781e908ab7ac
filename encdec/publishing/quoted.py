"""Which of a model's files quote the corpus that it was trained on."""

from pathlib import Path

from encdec import survey
from encdec.store import phrase_map
from encdec.store.records import EXAMPLES, LEARNING, read_record

# What training calls the sentences that it takes from the corpus for the map and the examples.
SEEN, HELD_OUT, NOT_IN_ROUND = "seen in training", "held out", "not in this round"
_LABELS = {SEEN, HELD_OUT, NOT_IN_ROUND}


def is_of_corpus(stored: phrase_map.PhraseMap) -> bool:
    return set(stored.categories) <= _LABELS


def quoted_sentences(folder: Path) -> dict[str, set[str]]:
    """By the name of the file that holds them. What its owner has put there from elsewhere is not listed."""
    found: dict[str, set[str]] = {}
    if (folder / phrase_map.FILE).exists() and is_of_corpus(stored := phrase_map.PhraseMap.load(folder)):
        found[phrase_map.FILE] = set(stored.phrases)
    elif (folder / survey.FILE).exists() and not (folder / phrase_map.FILE).exists():
        found[survey.FILE] = set(survey.UnitSurvey.load(folder).phrases)  # of a map that is gone
    if phrase_map.FILE in found:
        found[survey.FILE] = found[phrase_map.FILE]
    examples = read_record(folder, EXAMPLES).get("examples", [])
    if any(example.get("group", "").lower() in {*_LABELS, "never seen", "long"} for example in examples):
        found[EXAMPLES] = {example["settings"].get("text", "") for example in examples}
    learning = read_record(folder, LEARNING)
    if any(
        label.endswith("+ words") for label in learning.get("categories", [])
    ):  # a corpus is grouped by length
        found[LEARNING] = {*learning["phrases"], *learning["map_phrases"]}
    return found
