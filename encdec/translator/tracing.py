"""Everything a network computes while it reads one source and writes one target."""

from dataclasses import fields
from typing import Any

import numpy as np
import torch

from encdec.config import Intervention
from encdec.model import search
from encdec.model.rows import joined
from encdec.model.seam import Network
from encdec.model.tokenizer import Tokenizer
from encdec.results import Activations, Alternative, Array, Trace, UngatedActivations
from encdec.translator.intake import Source


@torch.inference_mode()
def trace(
    network: Network,
    tokenizers: tuple[Tokenizer, Tokenizer],
    source: Source,
    target: list[int],
    intervention: Intervention | None,
) -> Trace:
    state, reading = network.begin([source.ids], intervention, record=True)
    writing = joined([arrays for *_, arrays in search.follow(state, [target])])
    best = (x.tolist() for x in writing["log_probs"].topk(min(search.ALTERNATIVES, len(tokenizers[1]))))
    read = {name: x[0].cpu().numpy() for name, x in reading.items()}
    wrote = {name: x.cpu().numpy() for name, x in writing.items()}
    return Trace(
        source=source.text,
        target=tokenizers[1].decode(target),
        encoder=_side(tokenizers[0], source.ids, read, np.zeros_like(read["context"])),
        decoder=_side(tokenizers[1], target, wrote, read["start"]),
        context=read["context"],
        token_log_probs=wrote["log_probs"][range(len(target)), target],
        alternatives=[
            [Alternative(tokenizers[1].vocabulary[token], value) for value, token in zip(*step, strict=True)]
            for step in zip(*best, strict=True)
        ],
        maxout=wrote["maxout"],
        log_probs=wrote["log_probs"],
        attention=wrote.get("attention"),
    )


def _side(tokenizer: Tokenizer, ids: list[int], arrays: dict[str, Array], initial: Array) -> Activations:
    known = arrays | {"tokens": tokenizer.pieces(ids), "token_ids": tuple(ids), "initial": initial}
    kind: Any = Activations if "update" in arrays else UngatedActivations
    return kind(**{field.name: known[field.name] for field in fields(kind)})
