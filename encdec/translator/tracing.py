"""Everything a network computes while it reads one source and writes one target."""

import numpy as np
import torch

from encdec.config import Intervention
from encdec.model import search
from encdec.model.seam import Network
from encdec.model.tokenizer import Tokenizer
from encdec.results import Activations, Alternative, Array, Trace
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
    steps = [arrays for _, arrays in search.follow(state, [target])]
    writing = {name: torch.cat([step[name] for step in steps]) for name in steps[0]}
    best = (x.tolist() for x in writing["log_probs"].topk(min(search.ALTERNATIVES, len(tokenizers[1]))))
    read, wrote = ({name: x.cpu().numpy() for name, x in side.items()} for side in (reading, writing))
    return Trace(
        source=source.text,
        target=tokenizers[1].decode(target),
        encoder=_side(tokenizers[0], source.ids, read, np.zeros_like(read["context"][0])),
        decoder=_side(tokenizers[1], target, wrote, read["start"][0]),
        context=read["context"][0],
        token_log_probs=wrote["log_probs"][range(len(target)), target],
        alternatives=[
            [Alternative(tokenizers[1].vocabulary[token], value) for value, token in zip(*step, strict=True)]
            for step in zip(*best, strict=True)
        ],
    )


def _side(tokenizer: Tokenizer, ids: list[int], arrays: dict[str, Array], initial: Array) -> Activations:
    update, reset, candidate, hidden = (arrays[name] for name in ("update", "reset", "candidate", "hidden"))
    return Activations(tokenizer.pieces(ids), tuple(ids), update, reset, candidate, hidden, initial)
