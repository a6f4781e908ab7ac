"""The encoder and decoder behind the seam. They save work, and hold none of the equations."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
import torch
from torch import Tensor

from encdec.model.clamp import FREE, Clamp
from encdec.model.seam import Arrays, Integers

if TYPE_CHECKING:
    from encdec.model.cho import Decoder, DecoderCell, Encoder

FEW_ROWS = 8  # up to here a product costs the reading of its weights, however many rows it has


def read_rows(
    encoder: "Encoder", sources: Sequence[Sequence[int]], clamp: Clamp = FREE, record: bool = False
) -> Arrays:
    """Each source's "last" state and "context", (B, H). Sources that begin alike share a row until they part.

    With `record`, also every step's arrays, (B, S, …), and where they are "padding", (B, S).
    """
    cell, device = encoder.cell(clamp), encoder.embedding.weight.device
    zeros: dict[str, Any] = {name: lambda h: 0.0 for name in vars(cell) if name.startswith("U")}
    from_zero = replace(cell, **zeros)  # h_0 = 0, so the first step need not read U
    last = encoder.embedding.weight.new_zeros(len(sources), encoder.size)
    h, running, row = last[:1], list(range(len(sources))), [0] * len(sources)
    places = np.full((len(sources), max(map(len, sources))), -1)
    steps, made = [], 0
    for t in range(places.shape[1]):
        distinct: dict[tuple[int, int], int] = {}
        for i in running:
            row[i] = distinct.setdefault((row[i], sources[i][t]), len(distinct))
            places[i, t] = made + row[i]
        parents, tokens = torch.tensor(list(distinct), device=device).unbind(1)
        step = (cell if t else from_zero)(encoder.project(tokens)[0], h.index_select(0, parents))
        h, made = step.hidden, made + len(distinct)
        if record:
            steps.append(step._asdict() | {"embedding": encoder.embed(tokens)})
        if ended := [i for i in running if len(sources[i]) == t + 1]:
            last[ended] = h[[row[i] for i in ended]]
            running = [i for i in running if len(sources[i]) > t + 1]
    read = {"last": last, "context": encoder.summarise(last)}
    if record:
        where = torch.from_numpy(places).to(device)
        read |= {name: x[where] for name, x in joined(steps).items()} | {"padding": where < 0}
    return read


def joined(steps: Sequence[Arrays]) -> Arrays:
    if len(steps) == 1:
        return steps[0]
    return {name: torch.cat([step[name] for step in steps]) for name in steps[0]}


class Rows:
    """The decoder's state for each live path. C c and O_c c are computed once per phrase, U' h once per parent."""

    def __init__(self, decoder: "Decoder", read: Arrays, clamp: Clamp = FREE, record: bool = False) -> None:
        self.decoder, self.cell, self.record = decoder, decoder.cell(clamp), record
        self.h = decoder.start(read["context"], clamp)
        self.phrase = self.parent = np.arange(len(self.h))  # of each row: its source, and its place in `h`
        self.prepare(read)

    def prepare(self, read: Arrays) -> None:
        self.from_context = self.decoder.C(read["context"]), self.decoder.O_c(read["context"])

    def context(self, h: Tensor, phrases: Tensor) -> tuple[Tensor, Tensor, Arrays]:
        """For each row: [C_z; C_r; C] c, O_c c, and what a trace can show of how c was made."""
        into_cell, into_output = (
            x.expand(len(h), -1) if len(x) == 1 else x.index_select(0, phrases) for x in self.from_context
        )
        return into_cell, into_output, {}

    def _once_per_parent(self, parents: Tensor) -> "DecoderCell":
        distinct, where = parents.unique(return_inverse=True)
        from_state = self.cell.U(self.h.index_select(0, distinct)).index_select(0, where)
        return replace(self.cell, U=lambda h: from_state)

    def select(self, rows: Integers) -> None:
        self.phrase, self.parent = self.phrase[rows], self.parent[rows]

    def advance(self, previous: Integers) -> Arrays:
        # The output layer has most of the weights, so it runs once for all the steps.
        arrays = joined([self._step(tokens) for tokens in previous])
        s = self.decoder.maxout(arrays["hidden"], arrays.pop("from_previous"), arrays.pop("from_context"))
        logits = self.decoder.G(s)
        return arrays | {"maxout": s, "log_probs": torch.log_softmax(logits, -1, out=logits)}

    def _step(self, previous: Integers) -> Arrays:
        rows = torch.from_numpy(np.array([self.phrase, self.parent, previous])).to(self.h.device)
        phrases, parents, tokens = rows.unbind()
        h = self.h.index_select(0, parents)
        from_input, from_previous = self.decoder.project(tokens)
        into_cell, into_output, arrays = self.context(h, phrases)
        cell = self.cell if len(h) <= FEW_ROWS else self._once_per_parent(parents)
        step = cell(from_input, into_cell, h)
        self.h, self.parent = step.hidden, np.arange(len(previous))
        if self.record:
            arrays |= step._asdict() | {"embedding": self.decoder.embed(tokens)}
        return arrays | {"hidden": self.h, "from_previous": from_previous, "from_context": into_output}
