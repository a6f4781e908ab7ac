"""Tuning a teacher and translating with it as on a GPU, but here with a toy T5."""

import pytest
import sentencepiece
import torch
from transformers import T5Config, T5ForConditionalGeneration

from scripts.distil import t5, teacher, tuning

from .. import toy


def test_a_tuned_teacher_translates_in_order_with_the_mean_log_p_of_what_it_wrote(tmp_path, monkeypatch):
    pytest.importorskip("triton")
    from scripts.distil import greedy

    pairs = toy.pairs()[::37][:6]
    with (tmp_path / t5.PIECES).open("wb") as file:
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=(text for s, t in toy.pairs() for text in (t5.PREFIX + s, t)),
            model_writer=file,
            **{"vocab_size": 100, "hard_vocab_limit": False, "character_coverage": 1, "minloglevel": 2},
            **{"pad_id": t5.PAD, "eos_id": t5.END, "unk_id": 2, "bos_id": -1},
        )
    pieces = sentencepiece.SentencePieceProcessor(str(tmp_path / t5.PIECES))
    sizes = {"d_model": 32, "d_kv": 8, "d_ff": 64, "num_layers": 1, "num_heads": 4, "dropout_rate": 0}
    torch.manual_seed(0)
    model = T5ForConditionalGeneration(T5Config(vocab_size=len(pieces), decoder_start_token_id=0, **sizes))
    monkeypatch.setattr(tuning, "EPOCHS", 200)
    monkeypatch.setattr(tuning, "RATE", 1e-2)
    for module in (greedy, tuning):
        monkeypatch.setattr(module, "has_bfloat16", lambda device: False)
    tuning.tune(model, pieces, pairs, "cpu")
    model.save_pretrained(tmp_path)

    monkeypatch.setattr(greedy, "TOKENS", 30)
    lines = [source for source, _ in pairs]
    batches = [lines[:4], ["Tom " * 50, *lines[4:]]]
    first, second = teacher.Teacher(tmp_path, teacher.Spelling([]), "cpu").translate(batches)
    assert len(first) == 4 and [row[:2] for row in first + second] == pairs
    for source, target, score in first + second:
        x, y = t5.read_ids(pieces, [source]), pieces.encode([target], add_eos=True)
        loss = model(input_ids=torch.tensor(x), labels=torch.tensor(y)).loss.item()
        assert float(score) == pytest.approx(-loss * len(y[0]) / (len(y[0]) - 1), abs=1e-3)
