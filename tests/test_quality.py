"""The bundled weights still translate, and the examples still teach what they claim."""

import json
import re

import pytest

from demo.page.state import SETTINGS
from encdec.challenge_set import evaluate_challenge_set
from encdec.evaluation import casual_typing, evaluate
from encdec.experiments import analogy
from scripts.release.scoring import everyday

from .conftest import ROOT

EXAMPLES = json.loads((ROOT / "assets" / "examples.json").read_text("utf-8"))
# Shares right, a little under the bundled model's.
FLOORS = {
    "word order": 0.85,
    "rare words": 0.85,
    "names": 0.95,
    "new names": 0.7,
    "numbers": 0.95,
    "times and prices": 0.9,
    "greetings and classroom": 0.85,
    "typos": 0.8,
    "long sentences": 0.75,
}
# Written for this test.
PAIRS = [
    ("My neighbour has a small black dog.", "Mon voisin a un petit chien noir."),
    ("We are going to the beach tomorrow morning.", "Nous allons à la plage demain matin."),
    ("She doesn't want to sell her old car.", "Elle ne veut pas vendre sa vieille voiture."),
    ("I think that your sister is at the library.", "Je pense que ta sœur est à la bibliothèque."),
    ("There are three apples on the table.", "Il y a trois pommes sur la table."),
    ("Why is the window still open?", "Pourquoi la fenêtre est-elle encore ouverte ?"),
    ("He wrote a long letter to his uncle.", "Il a écrit une longue lettre à son oncle."),
    ("The children are playing in the street.", "Les enfants jouent dans la rue."),
    ("I have never seen this film in French.", "Je n'ai jamais vu ce film en français."),
    ("My father works in a hospital in Paris.", "Mon père travaille dans un hôpital à Paris."),
    ("This soup is too hot for me.", "Cette soupe est trop chaude pour moi."),
    ("We need more time and more money.", "Nous avons besoin de plus de temps et de plus d'argent."),
]


def test_quality_has_not_collapsed(shipped):
    assert evaluate(shipped, PAIRS).bleu > 70
    assert min(casual_typing(shipped, PAIRS)) > 65


def test_no_kind_of_input_has_collapsed(shipped):
    shares = {score.category: score.right / score.total for score in evaluate_challenge_set(shipped)}
    assert {kind: shares[kind] for kind, floor in FLOORS.items() if shares[kind] < floor} == {}
    assert everyday(shipped)["acceptable"] >= 142


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("at the end of the", "à la fin d(e|u|es|e la)"),
        ("for the first time", "pour la première fois"),
        ("in the United States and", "aux États-Unis et"),
        ("as well as", "ainsi que|aussi bien que"),
        ("one of the most", "(l')?une? des( plus)?"),
    ],
)
def test_the_papers_examples(shipped, source, target):
    assert re.fullmatch(target, shipped.translate(source).text)


@pytest.mark.parametrize("example", EXAMPLES["examples"], ids=lambda example: example["settings"]["text"])
def test_each_chip_shows_what_its_lesson_says(shipped, example):
    """`shows` are patterns that the candidates, one a line, must match."""
    for key, value in example["settings"].items():
        SETTINGS[key].check(value)
    listed = "\n".join(h.text for h in shipped.translate(example["settings"]["text"]).hypotheses)
    assert example["shows"] and all(re.search(pattern, listed) for pattern in example["shows"]), listed


def test_greedy_loses_the_word_that_its_lesson_names(shipped):
    (example,) = (one for one in EXAMPLES["examples"] if one["label"] == "Greedy loses")
    assert shipped.translate(example["settings"]["text"], beam_size=1).text == "Il attend à l'arrêt."


def test_the_guides_rare_word_starts_out_wrong(shipped):
    (example,) = (one for one in EXAMPLES["practice"] if one["label"] == "A rare word")
    assert shipped.translate(example["settings"]["text"]).text.startswith("Le laurier")


@pytest.mark.parametrize("example", EXAMPLES["analogies"], ids=lambda example: example["label"])
def test_each_analogy_works_or_fails_as_labelled(shipped, example):
    text = analogy(shipped, *(example["settings"][key] for key in ("text", "minus", "plus"))).translation.text
    assert bool(re.fullmatch(example["wanted"], text)) == ("fails" not in example["label"]), text
