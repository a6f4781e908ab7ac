"""The encoder and decoder, run over many rows at once. They save work, and hold none of the equations."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from typing import Any, Self

import numpy as np

from encdec.base.errors import InputError
from encdec.model import attention, cho
from encdec.model.clamp import FREE, UNPATCHED, Clamp, Schedule
from encdec.model.operations import Operations, Values
from encdec.model.seam import START, Arrays, Integers, before_step

FEW_ROWS = 8  # up to here a product costs the reading of its weights, however many rows it has

Named = dict[str, Values]


def read_rows(
    encoder: cho.Encoder,
    sources: Sequence[Sequence[int]],
    patches: Schedule = UNPATCHED,
    record: bool = False,
) -> Named:
    """Each source's "last" state and "context", (B, H). Sources that begin alike share a row until they part.

    With `record`, also every step's arrays, (B, S, …), and where they are "padding", (B, S).
    """
    ops, cell = encoder.ops, encoder.cell()
    zeros: dict[str, Any] = {name: lambda h: 0.0 for name in vars(cell) if name.startswith("U")}
    from_zero = replace(cell, **zeros)  # h_0 = 0, so the first step need not read U
    last = ops.from_numpy(np.zeros((len(sources), encoder.size), np.float32), encoder.embedding)
    h, running, row = last[:1], list(range(len(sources))), [0] * len(sources)
    places = np.full((len(sources), max(map(len, sources))), -1)
    steps, made = [], 0
    for t in range(places.shape[1]):
        before_step.get()()
        distinct, apart = dict[tuple[int, int, int], int](), patches.parts_sources(t)
        for i in running:
            row[i] = distinct.setdefault((row[i], sources[i][t], i * apart), len(distinct))
            places[i, t] = made + row[i]
        keys = np.array(list(distinct)).T
        parents, tokens = ops.from_numpy(keys[:2], encoder.embedding)
        step = _clamped(cell if t else from_zero, patches.at(t, keys[2]))(
            encoder.project(tokens)[0], ops.take(h, parents)
        )
        h, made = step.hidden, made + len(distinct)
        if record:
            steps.append(step._asdict() | {"embedding": encoder.embed(tokens)})
        if ended := [i for i in running if len(sources[i]) == t + 1]:
            last[ended] = h[[row[i] for i in ended]]
            running = [i for i in running if len(sources[i]) > t + 1]
    context = patches.at(None, np.arange(len(sources)))(ops, "context", encoder.summarise(last))
    read = {"last": last, "context": context}
    if record:
        where = ops.from_numpy(places, encoder.embedding)
        read |= {name: x[where] for name, x in _joined(ops, steps).items()} | {"padding": where < 0}
    return read


def _clamped(cell: Any, clamp: Clamp) -> Any:
    return cell if clamp is FREE else replace(cell, clamp=clamp)


def _joined(ops: Operations, steps: Sequence[Named]) -> Named:
    return (
        {name: ops.concatenate([step[name] for step in steps]) for name in steps[0]}
        if steps[1:]
        else steps[0]
    )


class Rows:
    """The decoder's state for each live path. C c and O_c c are computed once per phrase, U' h once per parent."""

    def __init__(
        self, decoder: cho.Decoder, read: Named, patches: Schedule = UNPATCHED, record: bool = False
    ) -> None:
        self.decoder, self.ops, self.cell, self.record = decoder, decoder.ops, decoder.cell(), record
        self.c, self.patches, self.step = read["context"], patches, 0
        self.phrase = self.parent = np.arange(len(self.c))  # of each row: its source, and its place in `h`
        self.h = decoder.start(self.c, patches.at(START, self.phrase))
        self.prepare(read)

    def prepare(self, read: Named) -> None:
        self.from_context = self.decoder.C(self.c), self.decoder.O_c(self.c)

    def context(self, h: Values, phrases: Values, clamp: Clamp) -> tuple[Values, Values, Named]:
        """For each row: [C_z; C_r; C] c, O_c c, and what a trace can show of how c was made."""
        if "context" in clamp:
            c = clamp(self.ops, "context", self.ops.take(self.c, phrases))
            return self.decoder.C(c), self.decoder.O_c(c), {}
        into_cell, into_output = self.from_context
        return self.ops.take(into_cell, phrases), self.ops.take(into_output, phrases), {}

    def select(self, rows: Integers) -> None:
        self.phrase, self.parent = self.phrase[rows], self.parent[rows]

    def branch(self, rows: Integers) -> Self:
        branch = copy(self)
        branch.select(rows)
        return branch

    def extend(self, other: Self) -> None:
        self.phrase = np.concatenate([self.phrase, other.phrase])
        self.parent = np.concatenate([self.parent, other.parent + len(self.h)])
        self.h = self.ops.concatenate([self.h, other.h])

    def advance(self, previous: Integers, best: int = 0) -> Arrays:
        with self.ops.without_gradients():
            # The output layer has most of the weights, so it runs once for all the steps.
            made = _joined(self.ops, [self._step(tokens) for tokens in previous])
            before_step.get()()
            s = self.decoder.maxout(made["hidden"], made.pop("from_previous"), made.pop("from_context"))
            log_probs = self.ops.log_softmax(self.decoder.G(s))
            given = made | {"maxout": s} if self.record else {}
            if best:
                given["best_log_probs"], given["best_tokens"] = self.ops.best(
                    log_probs, min(best, log_probs.shape[1])
                )
            if self.record or not best:
                given["log_probs"] = log_probs
            return {name: self.ops.to_numpy(x) for name, x in given.items()}

    def _step(self, previous: Integers) -> Named:
        before_step.get()()
        rows = np.array([self.phrase, self.parent, previous])
        phrases, parents, tokens = self.ops.from_numpy(rows, self.decoder.embedding)
        h = self.ops.take(self.h, parents)
        from_input, from_previous = self.decoder.project(tokens)
        clamp = self.patches.at(self.step, self.phrase)
        into_cell, into_output, made = self.context(h, phrases, clamp)
        cell = _clamped(self.cell if len(h) <= FEW_ROWS else self._once_per_parent(), clamp)
        step = cell(from_input, into_cell, h)
        self.h, self.parent, self.step = step.hidden, np.arange(len(previous)), self.step + 1
        if self.record:
            made |= step._asdict() | {"embedding": self.decoder.embed(tokens)}
        return made | {"hidden": self.h, "from_previous": from_previous, "from_context": into_output}

    def _once_per_parent(self) -> Any:
        found = np.unique(self.parent, return_inverse=True)
        distinct, where = (self.ops.from_numpy(x, self.decoder.embedding) for x in found)
        from_state = self.ops.take(self.cell.U(self.ops.take(self.h, distinct)), where)
        return replace(self.cell, U=lambda h: from_state)


class AttendingRows(Rows):
    decoder: attention.Decoder

    def prepare(self, read: Named) -> None:
        if "hidden" not in read:
            raise InputError(
                "A model with attention makes a new c at every step, so it cannot decode one vector."
            )
        self.memory = self.decoder.remember(read["hidden"], read["padding"])

    def context(self, h: Values, phrases: Values, clamp: Clamp) -> tuple[Values, Values, Named]:
        a, c = self.decoder.attend(
            h, attention.Memory(*(x if len(x) == 1 else x[phrases] for x in self.memory))
        )
        c = clamp(self.ops, "context", c)
        return self.decoder.C(c), self.decoder.O_c(c), {"attention": a}
