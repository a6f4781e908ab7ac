"""A published T5, tuned on the real pairs, whose everyday French is closer to what visitors want."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from random import Random

import torch
from sentencepiece import SentencePieceProcessor

from encdec.engines.pytorch.devices import has_bfloat16
from encdec.store.disk import all_or_none
from encdec.training.data.mix import bucket
from encdec.training.data.shards import Example

from .t5 import LONGEST, PAD, PIECES, read_ids
from .work import read_rows

EPOCHS, BATCH_TOKENS, RATE, WARM_UP = 2, 10_000, 4e-4, 20
UNSCORED = -100


def tuned(name: str, pairs: Path, folder: Path, device: str) -> Path:
    """`folder` gets the published model of this name, trained on the file of `pairs`."""
    from huggingface_hub import hf_hub_download
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    if (folder / PIECES).exists():
        return folder
    model, vocabulary = AutoModelForSeq2SeqLM.from_pretrained(name), hf_hub_download(name, PIECES)
    tune(model.to(device), SentencePieceProcessor(vocabulary), read_rows(pairs), device)
    with all_or_none(folder) as fresh:
        model.save_pretrained(fresh)
        AutoTokenizer.from_pretrained(name).save_pretrained(fresh)
        shutil.copyfile(vocabulary, fresh / PIECES)
    return folder


def tune(
    model: torch.nn.Module, pieces: SentencePieceProcessor, pairs: Sequence[Sequence[str]], device: str
) -> None:
    sources, targets = (
        read_ids(pieces, (p[0] for p in pairs)),
        pieces.encode([p[1] for p in pairs], add_eos=True),
    )
    examples: list[Example] = [e for e in zip(sources, targets, strict=True) if max(map(len, e)) <= LONGEST]
    batches = [batch for epoch in range(EPOCHS) for batch in bucket(examples, Random(epoch), BATCH_TOKENS)]
    torch.backends.cuda.enable_cudnn_sdp(False)  # it would plan afresh for every shape
    optimiser = torch.optim.AdamW(model.train().parameters(), RATE, (0.9, 0.98), weight_decay=0, fused=True)
    for step, batch in enumerate(batches):
        optimiser.param_groups[0]["lr"] = RATE * min((step + 1) / WARM_UP, 1 - step / len(batches))
        x, y = padded([e[0] for e in batch], PAD, device), padded([e[1] for e in batch], UNSCORED, device)
        with torch.autocast(x.device.type, torch.bfloat16, enabled=has_bfloat16(device)):
            loss = model(input_ids=x, attention_mask=x != PAD, labels=y, use_cache=False).loss
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimiser.step()
        optimiser.zero_grad()


def padded(rows: Sequence[Sequence[int]], value: int, device: str) -> torch.Tensor:
    longest = max(map(len, rows))
    return torch.tensor([[*row, *[value] * (longest - len(row))] for row in rows], device=device)
