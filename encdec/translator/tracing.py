"""Everything a network computes while it reads a source and writes a target."""

from collections.abc import Iterator, Sequence
from dataclasses import fields
from typing import Any

import numpy as np

from encdec.base.results import Activations, Alternative, Array, Trace, UngatedActivations
from encdec.model import search
from encdec.model.seam import Network, Patch
from encdec.model.tokenizer import Tokenizer
from encdec.translator.intake import Source


def traces(
    network: Network,
    tokenizers: tuple[Tokenizer, Tokenizer],
    sources: Sequence[Source],
    targets: Sequence[list[int]],
    patches: Sequence[Patch],
) -> Iterator[Trace]:
    """Each has arrays of its own, so that keeping one does not keep the batch."""
    state, reads = network.begin([source.ids for source in sources], patches, record=True)
    owners, _, steps = zip(*search.follow(state, targets, search.ALTERNATIVES), strict=True)
    writes, owner = (
        {name: np.concatenate([step[name] for step in steps]) for name in steps[0]},
        np.concatenate(owners),
    )
    for i, (source, target) in enumerate(zip(sources, targets, strict=True)):
        read = {name: (x[i, : len(source.ids)] if x.ndim == 3 else x[i]).copy() for name, x in reads.items()}
        yield _trace(tokenizers, source, target, read, {name: x[owner == i] for name, x in writes.items()})


def _trace(
    tokenizers: tuple[Tokenizer, Tokenizer],
    source: Source,
    target: list[int],
    read: dict[str, Array],
    wrote: dict[str, Array],
) -> Trace:
    best = wrote["best_log_probs"].tolist(), wrote["best_tokens"].tolist()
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
        attention=wrote["attention"][:, : len(source.ids)] if "attention" in wrote else None,
    )


def _side(tokenizer: Tokenizer, ids: list[int], arrays: dict[str, Array], initial: Array) -> Activations:
    known = arrays | {"tokens": tokenizer.pieces(ids), "token_ids": tuple(ids), "initial": initial}
    kind: Any = Activations if "update" in arrays else UngatedActivations
    return kind(**{field.name: known[field.name] for field in fields(kind)})
