"""Scores that mean something, whatever the script and the length of the phrases."""

import json
from types import SimpleNamespace

import numpy as np
import pytest

from encdec.evaluation import calibration, evaluate, headline
from encdec.model.rows import Rows

from . import toy


def scored(references, outputs=None):
    """The scores of a translator that writes `outputs`, by default the references themselves."""
    results = [
        SimpleNamespace(text=text, hypotheses=[SimpleNamespace(finished=True)])
        for text in outputs or references
    ]
    config = SimpleNamespace(languages=("source", "target"), penalty=lambda given: 0.0)
    translator = SimpleNamespace(config=config, translate_batch=lambda *_, **__: results)
    return evaluate(translator, [(f"phrase {i}", text) for i, text in enumerate(references)])


@pytest.mark.parametrize(
    ("tokeniser", "references"),
    [
        ("char", ["วันนี้อากาศดีมาก", "ฉันชอบดื่มชา"]),
        ("char", ["きょうはいいてんきです", "東京駅前", "コーヒーがすきです"]),
        ("char", ["ខ្ញុំចូលចិត្តតែ", "អរគុណច្រើន"]),
        ("zh", ["今天天气很好。", "我喜欢喝茶。"]),
        ("13a", ["Le mot 茶 veut dire thé.", "Il fait beau ce matin.", "Oui."]),
    ],
)
def test_perfect_output_scores_100_in_any_script(tokeniser, references):
    scores = scored(references)
    assert (round(scores.bleu), round(scores.chrf), scores.bleu_note) == (100, 100, "")
    assert f"tok:{tokeniser}" in scores.bleu_signature
    assert 0 < scored(references, [text[:-2] for text in references]).bleu < 100


def test_a_lengths_interval_holds_its_score_and_narrows_with_more_sentences():
    right = ["le chat dort sur le lit", "il fait beau ce matin", "nous partons demain à midi"]
    outputs = [right[0], "il fait froid ce matin", "nous partons demain au soir"]
    few, many = (scored(right * n, outputs * n).by_length[0] for n in (5, 80))
    assert few.interval[0] < many.interval[0] < many.bleu < many.interval[1] < few.interval[1]
    assert np.ptp(few.interval) / np.ptp(many.interval) == pytest.approx(4, rel=0.25)


def test_short_phrases_are_led_by_chrf_and_bleu_is_not_a_false_zero():
    scores = scored(["thé vert", "chat", "un beau jour"])
    assert [round(x) for x in (scores.bleu, scores.by_length[0].bleu, scores.by_length[0].chrf)] == [100] * 3
    assert headline(vars(scores)).startswith("chrF 100.0. Exact match 100.0%. BLEU has no meaning")


@pytest.mark.training
def test_training_the_command_and_the_card_print_no_bleu_for_a_word_list(command, tmp_path):
    words = toy.write(
        tmp_path / "words.tsv", [(f"{a}{b} one", f"{b}{a}") for a in "abcdefgh" for b in "ijklmnop"]
    )
    out = tmp_path / "model"
    trained = command("train", words, "--out", out, "--preset", "tiny", "--max-steps", 2, "--no-map")
    assert (
        "dev chrF" in trained.err and "dev BLEU" not in trained.err and "Dev at beam 5: chrF" in trained.err
    )
    assert "dev_bleu" not in json.loads((out / "training.json").read_text())["history"][-1]
    assert "| no meaning |" in (out / "README.md").read_text("utf-8")
    first, second, *_ = command("evaluate", words, "--model", out).out.splitlines()
    assert first.startswith("chrF") and second.startswith("BLEU has no meaning")


def test_calibration_holds_as_few_tokens_at_once_for_a_large_file_and_loses_none(tiny, monkeypatch):
    pairs, held, advance = (
        [("Tom sees Mary.", "Tom voit Mary."), ("Tom", "Mary voit Tom. " * 9)],
        [],
        Rows.advance,
    )
    monkeypatch.setattr(
        Rows, "advance", lambda rows, fed, best: held.append(fed.size) or advance(rows, fed, best)
    )
    loss = calibration(tiny, pairs * 600).loss
    tokens = sum(len(tiny.target_tokenizer.encode(target)) for _, target in pairs)
    assert max(held) <= 1000 and sum(held) == 600 * tokens
    assert loss == pytest.approx(-sum(tiny.score(*pair) for pair in pairs) / tokens, rel=1e-3)
