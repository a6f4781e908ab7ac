"""The decoder behind the seam. It saves work, and holds none of the equations."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import torch
from torch import Tensor

from encdec.model.clamp import Clamp
from encdec.model.seam import Arrays, Integers

if TYPE_CHECKING:
    from encdec.model.cho import Decoder


class Rows:
    """The decoder's state for each live path. C c and O_c c are computed once per phrase, U' h once per parent."""

    def __init__(self, decoder: "Decoder", c: Tensor, clamp: Clamp) -> None:
        self.decoder, self.cell = decoder, decoder.cell(clamp)
        self.from_context = decoder.C(c), decoder.O_c(c)
        self.h = decoder.start(c, clamp)
        self.phrase = self.parent = np.arange(len(c))  # of each row: its source, and its place in `h`

    def select(self, rows: Integers) -> None:
        self.phrase, self.parent = self.phrase[rows], self.parent[rows]

    def advance(self, previous: Integers) -> Arrays:
        indices = (self.phrase, self.parent, previous, *np.unique(self.parent, return_inverse=True))
        phrases, parents, tokens, distinct, where = (torch.from_numpy(x).to(self.h.device) for x in indices)
        from_input, from_previous = self.decoder.project(tokens)
        into_cell, into_output = (x if len(x) == 1 else x.index_select(0, phrases) for x in self.from_context)
        from_state = self.cell.U(self.h.index_select(0, distinct)).index_select(0, where)
        step = replace(self.cell, U=lambda h: from_state)(
            from_input, into_cell, self.h.index_select(0, parents)
        )
        self.h, self.parent = step.hidden, np.arange(len(previous))
        s = self.decoder.maxout(self.h, from_previous, into_output)
        logits = self.decoder.G(s)
        return step._asdict() | {"maxout": s, "log_probs": torch.log_softmax(logits, -1, out=logits)}
