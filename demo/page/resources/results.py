"""What the model computes for the views, kept for whoever asks again."""

from typing import Any, NamedTuple

from encdec import Hypothesis, SearchTree, Trace
from encdec.comparison import Reach, reach
from encdec.practice import Practice, practise

from ..findings import Finding, bundled_finding
from .abilities import Abilities
from .caches import BatchCache
from .examples import Examples
from .model import Model

LONGEST_OUTPUT = 256  # tokens
PRACTICE_STEPS = 8
MOST_PRACTICES = 64
REACHING = ("ungated", "cho")  # of the trio. The third has the same kind of encoder as the second


class Search(NamedTuple):
    text: str
    beam_size: int = 5
    length_penalty: float | None = None
    prefix: tuple[int, ...] = ()


class Exercise(NamedTuple):
    source: str
    target: str  # if empty, the model's own best
    rate: float
    others: tuple[str, ...]
    beam_size: int
    length_penalty: float


class Results:
    def __init__(self, model: Model, examples: Examples, abilities: Abilities) -> None:
        self._model, self._translator, self._examples = model, model.translator, examples
        self.search_cache = BatchCache(self._search_all, abilities.most_searches, self._is_example)
        self.trace_cache = BatchCache(self._trace_all, abilities.most_traces)
        self.practice_cache = BatchCache(self._run_exercises, MOST_PRACTICES)
        self.finding_cache: dict[tuple[str, str], Finding] = {}  # by kind and sheet
        self.view_cache: dict[tuple[str, str], Any] = {}  # as drawn for the examples, by phrase and view

    def search(
        self, text: str, beam_size: int = 5, length_penalty: float | None = None, prefix: tuple[int, ...] = ()
    ) -> SearchTree:
        """A phrase's beam search, from a forced start if `prefix` has one."""
        penalty = self._translator.config.penalty(length_penalty)
        return self.search_cache(Search(text, beam_size, penalty, prefix))

    def trace(self, text: str, target: Hypothesis) -> Trace:
        """Every activation, as the network reads `text` and writes `target`."""
        return self.trace_cache((text, target))

    def practice(self, exercise: Exercise) -> tuple[Exercise, Practice]:
        """An exercise, which is this one wherever the host can take its steps, and what they do."""
        return exercise, self.practice_cache(exercise)

    def run_exercise(self, exercise: Exercise, steps: int = PRACTICE_STEPS) -> Practice:
        """Take so many gradient steps, with no cache. None at all needs no gradient."""
        source, target, rate, others, beam_size, penalty = exercise
        wanted = target or self.search(source, beam_size, penalty).translation.hypotheses[0]
        return practise(self._translator, source, wanted, steps, rate, others, beam_size, penalty)

    def finding(self, kind: str, name: str) -> Finding:
        """What a study or a probe finds in a bundled sheet."""
        if (kind, name) not in self.finding_cache:
            self.finding_cache[kind, name] = bundled_finding(self._translator, kind, name)
        return self.finding_cache[kind, name]

    def reach(self, source: str) -> dict[str, tuple[Reach, Reach]]:
        """The reach of a sentence's words, untrained and trained, without gates and with them."""
        models = {key: self._model.trio[key] for key in REACHING}
        return {key: (reach(t.untrained, source), reach(t, source)) for key, t in models.items()}

    def _search_all(self, searches: list[Search]) -> list[SearchTree]:
        """Those with the same settings are one batch."""
        found: dict[Search, SearchTree] = {}
        batches: dict[tuple[int, float | None], list[Search]] = {}
        for search in searches:
            text, beam_size, penalty, prefix = search
            limit = LONGEST_OUTPUT if self._may_run_too_long(text) else None
            if limit or prefix:
                found[search] = self._translator.search_tree(
                    text, beam_size, penalty, max_length=limit, prefix=prefix
                )
            else:
                batches.setdefault((beam_size, penalty), []).append(search)
        for settings, batch in batches.items():
            trees = self._translator.search_trees([search.text for search in batch], *settings)
            found.update(zip(batch, trees, strict=True))
        return [found[search] for search in searches]

    def _may_run_too_long(self, text: str) -> bool:
        return self._translator.config.output_limit(len(self._translator.read(text).ids)) > LONGEST_OUTPUT

    def _is_example(self, search: Search) -> bool:
        usual = Search(search.text, 5, self._translator.config.length_penalty)
        return search.text in self._examples.texts and search == usual

    def _trace_all(self, pairs: list[tuple[str, Hypothesis]]) -> list[Trace]:
        return self._translator.trace_batch([text for text, _ in pairs], [target for _, target in pairs])

    def _run_exercises(self, exercises: list[Exercise]) -> list[Practice]:
        return [self.run_exercise(exercise) for exercise in exercises]
