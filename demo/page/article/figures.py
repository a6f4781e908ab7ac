"""The article's figures that have the numbers of the visitor's own sentence.

An equation stands without numbers if there is no sentence, or if the model on show does not compute it.
"""

import math
from collections.abc import Sequence

import numpy as np
from markupsafe import Markup

from encdec import Trace
from encdec.base.lazy import lazy
from encdec.plot.pieces import label, number, percent

from .. import glossing
from ..markup import Content, bar, div, join, span, tag
from ..scene import Scene
from . import equations, mathml, working
from .drawing import squares
from .equations import Equation
from .working import Vectors

MOST_TOKENS = 120
UNITS_SHOWN = 24
MOST_STATES = 14
MOST_SQUARES = 2000
MOST_LISTED = 5


def _figure(*children: Content, caption: Sequence[Content] = ()) -> Markup:
    return tag("figure", *children, tag("figcaption", *caption) if caption else "", data_numbers=True)


def _line(equation: Equation, terms: Sequence[mathml.Term] = (), picture: Content = "") -> Markup:
    heading = div("named", span("", equation.name), picture)
    return div("equation", heading, mathml.display(equation.notation, terms))


def _ranked(rows: Sequence[tuple[Content, float, str]]) -> Markup:
    """Rows of a name, a log-probability and a class."""
    return div(
        "ranked",
        *(div(css, name, bar(math.exp(p)), span("number", percent(p))) for name, p, css in rows),
    )


class Figures:
    """Each public method is a figure that assets/article.md names. `read` and `write` are the steps on show."""

    def __init__(self, scene: Scene, read: int | None = None, write: int | None = None) -> None:
        self._scene, self._config, self._network = scene, scene.translator.config, scene.translator.network
        has_run = 0 < scene.shared.model.length(scene["text"]) <= MOST_TOKENS and not scene.fault
        self._run = scene.trace if has_run else None
        self.source_length = len(self._run.encoder.tokens) if self._run else 0
        target_length = len(self._run.decoder.tokens) if self._run else 0
        # The second step is the first that has both a state and a token behind it.
        self.read = max(min(1 if read is None else read, self.source_length - 1), 0)
        self.write = max(min(1 if write is None else write, target_length - 1), 0)

    def sentence(self) -> Markup:
        if not self._run:
            wanted = f"Type a phrase of up to {MOST_TOKENS} tokens at the top of the page"
            return _figure(caption=[wanted, ", and its numbers appear in every figure."])
        scene, (source, target) = self._scene, self._scene.shared.model.languages
        tokens = (span("piece", label(token)) for token in self._run.encoder.tokens)
        return _figure(
            div(
                "exchange",
                span("side", source),
                div("pieces", *tokens),
                span("side", target),
                glossing.outcome(scene, scene["text"], scene.chosen),
            ),
            caption=[
                f"Your input as {self.source_length} tokens, and what the network wrote{scene.run}. "
                "The figures below have the numbers of this run. Change the input above, and they follow."
            ],
        )

    def states(self) -> Markup:
        if not self._run:
            return _figure()
        seen, units = self._run.encoder, min(UNITS_SHOWN, self._config.hidden_size)
        steps = zip(map(label, seen.tokens[:MOST_STATES]), seen.hidden, strict=False)
        rows = (
            join([span("", name), squares(state[:units], UNITS_SHOWN)])
            for name, state in [("at first", seen.initial), *steps]
        )
        which = f"each of the first {MOST_STATES} tokens" if seen.tokens[MOST_STATES:] else "each token"
        part = f", of which these are the first {units}" if units < self._config.hidden_size else ""
        return _figure(
            div("states", *rows),
            caption=[
                f"The state after {which}. A column is one of its {self._config.hidden_size:,} units{part}. "
                "Purple is below zero, and green above."
            ],
        )

    def gates(self) -> Markup:
        return self._encoder(equations.ENCODER, self._config.gated)

    def ungated_encoder(self) -> Markup:
        return self._encoder([equations.UNGATED_ENCODER], not self._config.gated)

    def context(self) -> Markup:
        if not self._run:
            return _figure(_line(equations.CONTEXT))
        c = self._run.context[:MOST_SQUARES]
        part = "All" if len(c) == self._config.hidden_size else "The first"
        return _figure(
            self._worked(equations.CONTEXT, working.context_vectors(self._run)),
            squares(c, max(math.ceil(math.sqrt(len(c) * 4.9)), UNITS_SHOWN), marked=self._unit),
            caption=[f"{part} {len(c):,} numbers of your ", mathml.inline("c", "."), " ", self._unit_note],
        )

    def start(self) -> Markup:
        if not self._run:
            return _figure(_line(equations.START))
        return _figure(self._worked(equations.START, working.context_vectors(self._run)))

    def decoder(self) -> Markup:
        return self._decoder(equations.DECODER, self._config.gated)

    def ungated_decoder(self) -> Markup:
        return self._decoder([equations.UNGATED_DECODER], not self._config.gated)

    def output(self) -> Markup:
        gathered = self._own(equations.GATHERED)
        if not self._run:
            return _figure(*map(_line, (gathered, equations.MAXOUT, equations.SOFTMAX)))
        run, vectors = self._run, working.decoder_vectors(self._run, self.write, self._config.gated)
        pair = working.value(working.parse(gathered.right), self._network, vectors, slice(2))
        pooled = [("s_t[i]", vectors["s_t"][0]), ("s'_t[2i−1]", pair[0]), ("s'_t[2i]", pair[1])]
        token, log_probs = run.decoder.token_ids[self.write], run.log_probs[self.write]
        scored = self._terms("G s_t + b_G", vectors, token)
        vocabulary = self._scene.translator.target_tokenizer.vocabulary
        listed = dict.fromkeys([*np.argsort(-log_probs)[:MOST_LISTED].tolist(), token])
        return _figure(
            self._picker(run, "write"),
            _line(gathered, [(gathered.left, number(pair[0])), *self._terms(gathered.right, vectors, 0)]),
            _line(equations.MAXOUT, [(term, number(value)) for term, value in pooled]),
            _line(equations.SOFTMAX, [(equations.SOFTMAX.left, percent(log_probs[token])), *scored]),
            _ranked(
                [
                    (span("", label(vocabulary[j])), log_probs[j], "taken" if j == token else "")
                    for j in listed
                ]
            ),
            caption=[
                "The numbers are those of the first pair, ",
                mathml.inline("i = 1", ","),
                f" and of the token “{label(vocabulary[token])}”. The bars are the likeliest of all "
                f"{len(vocabulary):,} tokens at this step.",
            ],
        )

    def objective(self) -> Markup:
        if not self._run:
            return _figure(_line(equations.LIKELIHOOD), _line(equations.OBJECTIVE))
        log_probs = self._run.token_log_probs.tolist()
        tokens = (
            span("piece", label(token), span("worked", number(log_prob)))
            for token, log_prob in zip(self._run.decoder.tokens, log_probs, strict=True)
        )
        return _figure(
            _line(equations.LIKELIHOOD, [(equations.LIKELIHOOD.left, number(sum(log_probs)))]),
            div("pieces", *tokens),
            _line(equations.OBJECTIVE),
            caption=[
                "Under each token is the logarithm of its probability. If this output were the right answer, the "
                f"network would have given it {percent(sum(log_probs))}, and training would push that up."
            ],
        )

    def beam(self) -> Markup:
        if not self._run:
            return _figure()
        scene = self._scene
        found = scene.tree.translation.hypotheses[:MOST_LISTED]
        rows = [
            (glossing.outcome(scene, scene["text"], one, css=""), one.log_prob, "" if rank else "taken")
            for rank, one in enumerate(found)
        ]
        order = " A length penalty sets their order, in favour of longer ones." if scene["penalty"] else ""
        forced = " after the start that you forced" if scene["prefix"] else ""
        return _figure(
            _ranked(rows),
            caption=[
                f"The best that a beam of {scene['beam']} found{forced}, with their probabilities.{order}"
            ],
        )

    def attention(self) -> Markup:
        if not self._run or self._run.attention is None:
            return _figure(_line(equations.ATTENTION), _line(equations.ATTENDED))
        run, weights = self._run, self._run.attention[self.write]
        c_t = working.decoder_vectors(run, self.write)["c_t"]
        tokens = (
            span("piece", label(token), span("worked", number(weight)))
            for token, weight in zip(run.encoder.tokens, weights, strict=True)
        )
        return _figure(
            self._picker(run, "write"),
            _line(equations.ATTENTION),
            div("pieces", *tokens),
            _line(equations.ATTENDED, [("c_t", number(c_t[self._unit]))], self._strip("c_t", c_t)),
            caption=["Under each token of the input is its weight at this step. ", self._unit_note],
        )

    @lazy
    def _unit(self) -> int:
        """The one whose numbers are shown: of those in sight, the one that the second token changes most."""
        hidden = self._scene.trace.encoder.hidden[:2, :UNITS_SHOWN]
        return int(np.argmax(np.abs(hidden[-1] - hidden[0]) * np.abs(hidden[0])))

    @property
    def _unit_note(self) -> str:
        return f"The numbers under the equations are those of unit {self._unit}, which is ringed."

    def _own(self, equation: Equation) -> Equation:
        return equation.attending() if self._config.looks_back else equation

    def _encoder(self, lines: Sequence[Equation], is_computed: bool) -> Markup:
        if not (self._run and is_computed):
            return _figure(*map(_line, lines))
        vectors = working.encoder_vectors(self._run, self.read, self._config.gated)
        return self._cell(self._picker(self._run, "read"), lines, vectors)

    def _decoder(self, lines: Sequence[Equation], is_computed: bool) -> Markup:
        if is_computed:
            lines = [self._own(equation) for equation in lines]
        if not (self._run and is_computed):
            return _figure(*map(_line, lines))
        vectors = working.decoder_vectors(self._run, self.write, self._config.gated)
        return self._cell(self._picker(self._run, "write"), lines, vectors)

    def _cell(self, picker: Markup, lines: Sequence[Equation], vectors: Vectors) -> Markup:
        size = self._config.hidden_size
        part = f"the first {UNITS_SHOWN} of {size:,}" if size > UNITS_SHOWN else f"all {size}"
        return _figure(
            picker,
            *(self._worked(equation, vectors) for equation in lines),
            caption=[f"Choose a token to see its step. The squares are {part} units. ", self._unit_note],
        )

    def _worked(self, equation: Equation, vectors: Vectors) -> Markup:
        result = vectors[equation.left]
        terms = [
            (equation.left, number(result[self._unit])),
            *self._terms(equation.right, vectors, self._unit),
        ]
        return _line(equation, terms, "" if equation.left == "c" else self._strip(equation.left, result))

    def _terms(self, notation: str, vectors: Vectors, row: int) -> list[mathml.Term]:
        return [
            (term.notation, number(working.value(term, self._network, vectors, slice(row, row + 1))[0]))
            for term in working.parse(notation).terms()
        ]

    def _strip(self, name: str, values: np.ndarray) -> Markup:
        return squares(values[:UNITS_SHOWN], UNITS_SHOWN, name[0] if name[0] in "zr" else "", self._unit)

    def _picker(self, run: Trace, verb: str) -> Markup:
        seen, chosen = (run.encoder, self.read) if verb == "read" else (run.decoder, self.write)
        tokens = (
            tag(
                "button",
                label(token),
                css="piece",
                type="button",
                data_verb=verb,
                data_step=step,
                aria_pressed=str(step == chosen).lower(),
            )
            for step, token in enumerate(seen.tokens)
        )
        return div("pieces picker", span("side", "Reading" if verb == "read" else "Writing"), *tokens)
