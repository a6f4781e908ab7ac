"""A run as it stands, for the widget to draw. modules/widgets/playground/trainer.js has the same form as a type."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import TYPE_CHECKING, Any

import numpy as np
from markupsafe import Markup

from encdec import InputError, Trace, Translation, Translator
from encdec.base.results import Array
from encdec.mapping.projection import Pca
from encdec.model.tokenizer import END_PIECE, UNKNOWN_PIECE
from encdec.playground.data import Pair
from encdec.playground.vocabulary import symbols
from encdec.plot.pieces import continues, piece

from ....markup import div, join, span, tag

if TYPE_CHECKING:
    from encdec.playground import Playground

ANSWERS = 3  # besides the visitor's own
MOST_SYMBOLS = 24  # of the visitor's own input
MOST_NEW_POINTS = 5  # of the training loss, in one frame


class Watched:
    """A run, and what its last picture of c was, so that the next one does not turn or flip."""

    def __init__(self, playground: "Playground") -> None:
        self.playground, data = playground, playground.data
        self.mapped = data.seen + data.unseen
        by_length = sorted(data.unseen or data.seen, key=lambda pair: pair.length)
        places = np.linspace(0, len(by_length) - 1, ANSWERS + 1).round().astype(int)
        *self.examples, self.suggested = (by_length[i].source for i in places)
        self.size = playground.translator().network.weight_count
        self._points: Array | None = None

    def frame(self, own: str = "", since: int = 0) -> dict[str, Any]:
        """`own` is the visitor's input. The training loss is given from step `since` on."""
        run, translator = self.playground, self.playground.translator()
        seen, unseen = (run.score(pairs) if pairs else None for pairs in (run.data.seen, run.data.unseen))
        own = own.strip() or self.suggested
        fault = _why_unreadable(translator, own)
        sources = [*self.examples, self.suggested if fault else own]
        *said, yours = translator.translate_batch(sources, 1, max_length=self._room(sources))
        trace = translator.trace(sources[-1], yours.hypotheses[0])
        frame = {
            "steps": run.steps,
            "training": _binned(run.losses, since),
            "loss": unseen.loss if unseen else None,
            "exact": float(unseen.right.mean()) if unseen else None,
            "byLength": _by_length(run.data.unseen, unseen.right) if unseen else [],
            "seenByLength": _by_length(run.data.seen, seen.right) if seen else [],
            "seenExact": float(seen.right.mean()) if seen else None,
            "answers": join(
                div("trial", span("asked", result.source), self._answer(result))
                for result in {result.source: result for result in said}.values()
            ),
            "own": span("note", fault) if fault else self._answer(yours),
            "read": [piece(token) for token in trace.encoder.tokens],
            "written": [piece(token) for token in trace.decoder.tokens],
            "grids": _grids(trace, run.config.gated),
        }
        if trace.attention is not None:
            return frame | {"attention": _percents(trace.attention)}
        c = np.concatenate([scores.c for scores in (seen, unseen) if scores])
        return frame | {"map": self._map(c, translator.embed(sources[-1:]))}

    def readable(self, own: str) -> str:
        """The visitor's input, or the suggested one if the network cannot read theirs."""
        return self.suggested if _why_unreadable(self.playground.translator(), own) else own

    def _room(self, sources: Sequence[str]) -> int:
        """An untrained network may never stop, so it is cut off soon after the longest right answer."""
        answers = [self.playground.data.answer(source) or "" for source in sources]
        return (
            max(len(symbols(text)) for text in (*answers, sources[-1], *(p.target for p in self.mapped))) + 2
        )

    def _answer(self, result: Translation) -> Markup:
        """What it wrote, with each wrong symbol marked, and the right answer if that is another."""
        written = [token for token in result.hypotheses[0].tokens if token != END_PIECE]
        right = self.playground.data.answer(result.source)
        wanted = written if right is None else symbols(right)
        shown = [_symbol(token, expected) for token, expected in zip_longest(written, wanted)]
        parts = [span("written", *shown) if shown else span("note", "nothing")]
        if right is not None and written == wanted:
            parts.append(span("right", "✓", role="img", aria_label="right"))
        elif right is not None:
            parts.append(span("note", "should be ", tag("b", right)))
        return span("reply", *parts)

    def _map(self, c: Array, own: Array) -> dict[str, Any]:
        """By PCA, turned to lie as the last one did, and scaled to fit from −1 to 1."""
        pca = Pca.fit(c)
        points = pca(np.vstack([c, own]))
        if self._points is not None:
            u, _, v = np.linalg.svd(points[:-1].T @ self._points)
            points = points @ (u @ v)
        self._points = points[:-1]
        points = points - (points.max(axis=0) + points.min(axis=0)) / 2
        return {
            "points": _percents(points / np.maximum(np.abs(points).max(axis=0), 1e-6)),
            "groups": [pair.target[0] for pair in self.mapped],
        }


def _why_unreadable(translator: Translator, own: str) -> str:
    if len(symbols(own)) > MOST_SYMBOLS:
        return f"Type at most {MOST_SYMBOLS} symbols."
    if unknown := translator.source_tokenizer.unknown_characters(own):
        return f"This task has no “{unknown[0]}”."
    try:
        translator.read(own)
    except InputError as error:
        return str(error)
    return ""


def _symbol(token: str | None, expected: str | None) -> Markup:
    """What was written at one place, where None is nothing. A space too many or too few is not marked."""
    if token is None:
        return tag("mark", "_", css="" if expected and continues(expected) else "spaced")
    is_right = expected is not None and piece(token) == piece(expected)
    shown = "?" if token == UNKNOWN_PIECE else piece(token)
    return tag("span" if is_right else "mark", shown, css="" if continues(token) else "spaced")


def _percents(values: Array) -> list[Any]:
    return np.rint(100 * values).astype(int).tolist()


def _binned(losses: Array, since: int) -> list[tuple[int, float]]:
    """The mean loss of a few stretches of steps, each with its last step."""
    if since >= len(losses):
        return []
    stretches = np.array_split(np.arange(since, len(losses)), min(len(losses) - since, MOST_NEW_POINTS))
    return [(int(steps[-1]) + 1, float(losses[steps].mean())) for steps in stretches]


def _by_length(pairs: Sequence[Pair], right: np.ndarray) -> list[tuple[int, float]]:
    lengths = np.array([pair.length for pair in pairs])
    return [(length, float(right[lengths == length].mean())) for length in sorted(set(lengths.tolist()))]


def _grids(trace: Trace, gated: bool) -> dict[str, list[Any]]:
    """Each is (units, steps), with the encoder's steps before the decoder's."""
    names = {"z": "update", "r": "reset"} if gated else {"h": "hidden"}
    return {
        letter: _percents(np.vstack([getattr(side, name) for side in (trace.encoder, trace.decoder)]).T)
        for letter, name in names.items()
    }
