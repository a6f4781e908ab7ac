"""The opened step of a small network with every number in it. On paper it is a worksheet, and then its answers."""

from collections.abc import Iterator, Sequence

import numpy as np
from markupsafe import Markup

from encdec import Trace
from encdec.plot.chart import Json
from encdec.plot.pieces import label, number

from ...article import mathml
from ...article.equations import MAXOUT
from ...markup import Content, div, join, note, span, tag
from ...scene import Scene
from .worked_step import DECIMALS, Operation, Quantity, WorkedStep

MOST_UNITS = 8
MOST_ROWS, MOST_COLUMNS = 64, 32  # that are printed of one array


def payload(scene: Scene) -> Json | None:
    """For modules/widgets/network: the position that is open, with its HTML. None for a larger network."""
    if scene.translator.config.hidden_size > MOST_UNITS:
        return None
    trace = scene.trace
    position = min(scene["cell"], len(trace.encoder.tokens) + len(trace.decoder.tokens))
    return {"cell": position, "html": draw(scene, position) if position >= 0 else ""}


def draw(scene: Scene, position: int) -> Markup:
    """Both pages. The screen shows only the second."""
    trace, network = scene.trace, scene.translator.network
    step = WorkedStep(trace, network, position)
    vocabulary = scene.translator.target_tokenizer.vocabulary
    tokens = [label(vocabulary[token]) for token in step.tokens]
    about = f"{trace.source} → {trace.target}{scene.run}. {_situation(trace, position, step.write)}"
    remarks = [_rounding(step, WorkedStep(trace, network, position, as_by_hand=True))]
    if 0 < len(tokens) < len(vocabulary):
        remarks.append(
            f" Only the likeliest of the {len(vocabulary):,} tokens are listed, so their total is given."
        )
    task = "Fill in the blanks in order. A matrix times a vector is, row by row, the sum of the products. "
    functions = [mathml.inline("σ(x) = 1/(1 + exp(−x))", ","), " and ⊙ multiplies row by row. "]
    size = "long" if step.write >= 0 else "short"
    button = tag("button", "Print as a worksheet", css="action", type="button", data_print=True)
    return join(
        [
            div(
                f"page-of blanks {size}",
                tag("header", tag("h3", "Worksheet: one step by hand")),
                note(about, " ", task, *functions, *remarks),
                *_equations(step, tokens, with_answers=False),
            ),
            div(
                f"page-of answers {size}",
                tag("header", tag("h3", span("on-paper", "Answers: "), "Every number of this step"), button),
                note(about, " ", *remarks),
                *_equations(step, tokens, with_answers=True),
            ),
        ]
    )


def _situation(trace: Trace, position: int, write: int) -> str:
    if write < -1:
        return f"At step {position + 1}, the encoder reads “{label(trace.encoder.tokens[position])}”."
    if write == -1:
        return "The encoder has read all of the input."
    after = f"is fed “{label(trace.decoder.tokens[write - 1])}”" if write else "has written nothing yet"
    return f"At step {write + 1}, the decoder {after}."


def _rounding(exact: WorkedStep, by_hand: WorkedStep) -> str:
    """How far a student who makes no mistake can end up from the printed answers."""
    pairs = zip(exact.results, by_hand.results, strict=True)
    drift = max(float(np.abs(printed.round(DECIMALS) - found).max()) for printed, found in pairs)
    limit = (round(drift * 10**DECIMALS) + 1) / 10**DECIMALS
    return f"Rounding each result to {DECIMALS} places, you will be within {limit:g} of every answer."


def _equations(step: WorkedStep, tokens: Sequence[str], with_answers: bool) -> Iterator[Markup]:
    """A function of the last result goes on in the same line, and so maxout joins the equation before it."""
    sections: list[tuple[list[Content], list[list[Content]]]] = []  # each has its heading, and its lines
    for equation, operations in step.operations.items():
        if equation != MAXOUT:
            sections.append(([], []))
        heading, lines = sections[-1]
        heading += [tag("h4", equation.name), mathml.display(equation.notation)]
        for operation in operations:
            if len(operation.operands) == 1:
                sign = span("sign arrow", span("", operation.kind))
            else:
                sign = span("sign", "=")
                lines.append(_operands(operation, with_answers))
            names = tokens if operation.result.notation == "p" else ()
            lines[-1].append(span("outcome-of", sign, _array(operation.result, with_answers, names)))
    for heading, lines in sections:
        yield tag(
            "section", div("stated", *heading), div("operations", *(div("operation", *x) for x in lines))
        )


def _operands(operation: Operation, with_answers: bool) -> list[Content]:
    parts: list[Content] = []
    for operand in operation.operands:
        if parts and operation.kind != "product":
            parts.append(span("sign", operation.kind))
        parts.append(_array(operand, with_answers))
    return parts


def _array(quantity: Quantity, with_answers: bool, names: Sequence[str] = ()) -> Markup:
    """Its name, over its numbers in brackets. A vector is a column, and `names` stand beside its rows."""
    whole = quantity.values.reshape(len(quantity.values), -1)
    shown = whole[:MOST_ROWS, :MOST_COLUMNS]
    is_short = quantity.is_given and np.allclose(shown, shown.round(1), rtol=0, atol=1e-6)
    is_blank = not (with_answers or quantity.is_given)
    cells = (tag("i", "" if is_blank else number(x, 1 if is_short else DECIMALS)) for x in shown.ravel())
    cut = f"part of {len(whole):,} × {whole.shape[1]:,}" if shown.shape != whole.shape else ""
    return span(
        "array" if quantity.is_given else "array found",
        span("caption-of", mathml.inline(quantity.notation), span("note", cut) if cut else ""),
        span("numbers", *cells, style=f"--columns:{shown.shape[1]}"),
        span("names", *(span("", name) for name in names)) if names else "",
    )
