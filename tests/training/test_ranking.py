from types import SimpleNamespace

import pytest

import encdec
from encdec.training.ranking import choose_penalty, set_penalty


def model_that_offers(*candidates):
    hypotheses = [
        SimpleNamespace(text=text, tokens=text.split(), log_prob=log_p) for text, log_p in candidates
    ]
    return SimpleNamespace(
        translate_batch=lambda sources: [SimpleNamespace(hypotheses=hypotheses) for _ in sources]
    )


@pytest.mark.parametrize(("reference", "penalty"), [("oui", 0), ("oui je le veux", 1)])
def test_a_penalty_is_chosen_only_where_it_helps(reference, penalty):
    model = model_that_offers(("oui", -1.0), ("oui je le veux", -3.0))
    assert choose_penalty(model, [("I do", reference)]) == penalty


def test_a_folder_that_names_no_penalty_has_1_and_one_that_does_is_ranked_by_it(tiny_folder):
    assert encdec.load(tiny_folder).config.length_penalty == 1
    set_penalty(tiny_folder, 0)
    t = encdec.load(tiny_folder)
    assert all(h.score == h.log_prob for h in t.translate("The cat sees the dog.").hypotheses)
    given = t.translate("The cat sees the dog.", length_penalty=1).hypotheses[0]
    assert given.score == given.log_prob / len(given.tokens)
