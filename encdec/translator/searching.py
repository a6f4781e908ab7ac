"""Searching for the translations of many sources, a batch at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from encdec.base.config import MAX_BEAM_SIZE, MAX_OUTPUT_TOKENS, ModelConfig, check_integer
from encdec.base.intervention import Interventions
from encdec.base.results import Array, Hypothesis, SearchTree, Translation
from encdec.model import search
from encdec.model.best_path import best_paths
from encdec.model.seam import Network, State
from encdec.model.tokenizer import Tokenizer
from encdec.translator import intake
from encdec.translator.hypotheses import hypothesis, spell_out
from encdec.translator.intake import ROWS, TOKENS, Source
from encdec.translator.interventions import Patcher

CUT = "The network did not stop by itself: this was cut off at the length limit."
# Looking for the best alone pays once the decoder has more rows than it can run for the price of one.
FEWEST_FOR_BEST_ALONE = 4


def output_limit(config: ModelConfig, source: Source, forced: Sequence[int]) -> int:
    """The most tokens that may be written for a source, with some room after a forced start."""
    return max(config.output_limit(len(source.ids)), len(forced) + 10)


@dataclass
class Search:
    """One call's search. Its settings are checked when it is made."""

    network: Network
    source_tokenizer: Tokenizer
    target_tokenizer: Tokenizer
    patcher: Patcher
    beam_size: int
    length_penalty: float
    max_length: int | None
    forced: Sequence[int]
    intervention: Interventions  # as the caller gave it, for a tree to keep

    def __post_init__(self) -> None:
        self.beam_size = check_integer("The beam size", self.beam_size, 1, MAX_BEAM_SIZE)
        if self.max_length is not None:
            shortest = max(1, len(self.forced))
            self.max_length = check_integer("max_length", self.max_length, shortest, MAX_OUTPUT_TOKENS)

    def translations(
        self, sources: Sequence[Source], n_best: int | None = None, vectors: Array | None = None
    ) -> list[Translation]:
        """Each source's `n_best` candidates, or all of them. With `vectors`, those stand in for the sources' c."""
        if n_best is not None:
            n_best = check_integer("n_best", n_best, 1, MAX_BEAM_SIZE)
        if n_best == 1 and self.beam_size > 1 and len(sources) >= FEWEST_FOR_BEST_ALONE and not self.forced:
            return self._best_alone(sources, vectors)
        results = [tree.translation for tree in self.trees(sources, record=False, vectors=vectors)]
        return [replace(result, hypotheses=result.hypotheses[:n_best]) for result in results]

    def trees(
        self, sources: Sequence[Source], record: bool = True, vectors: Array | None = None
    ) -> list[SearchTree]:
        """Each source's candidates, and with `record` every path that was weighed."""
        tokens = TOKENS if self.network.config.looks_back else None
        trees = {}
        for places, state, limits in self._batches(sources, vectors, ROWS // self.beam_size, tokens):
            beams = search.beam_search(
                state, limits, self.beam_size, self.length_penalty, self.forced, record
            )
            for i, beam in zip(places, beams, strict=True):
                found, nodes = spell_out(self.target_tokenizer, beam, self.length_penalty)
                result = self._translation(sources[i], found)
                trees[i] = SearchTree(result, nodes, self.length_penalty, self.intervention)
        return [trees[i] for i in range(len(sources))]

    def _best_alone(self, sources: Sequence[Source], vectors: Array | None) -> list[Translation]:
        results = {}
        # Every row's state is kept until the batch ends, so a wide beam takes fewer sources at once.
        rows, tokens = (size * 5 // max(self.beam_size, 5) for size in (ROWS, TOKENS))
        for places, state, limits in self._batches(sources, vectors, rows, tokens):
            for i, path in zip(
                places, best_paths(state, limits, self.beam_size, self.length_penalty), strict=True
            ):
                best = hypothesis(self.target_tokenizer, path, self.length_penalty)
                results[i] = self._translation(sources[i], [best])
        return [results[i] for i in range(len(sources))]

    def _batches(
        self, sources: Sequence[Source], vectors: Array | None, rows: int, tokens: int | None
    ) -> Iterator[tuple[list[int], State, list[int]]]:
        """The places of each batch's sources, the decoder's first state for them, and their output limits."""
        if vectors is not None:
            self.patcher.check_unread()
        for places in intake.by_length(sources, rows, tokens):
            chosen = [sources[i] for i in places]
            if vectors is None:
                state, _ = self.network.begin([source.ids for source in chosen], self.patcher(chosen))
            else:
                state = self.network.begin_from(vectors[places], self.patcher(chosen))
            config = self.network.config
            yield places, state, [self.max_length or output_limit(config, one, self.forced) for one in chosen]

    def _translation(self, source: Source, found: list[Hypothesis]) -> Translation:
        self.patcher.check_output(len(found[0].tokens))
        warnings = source.warnings if found[0].finished else (*source.warnings, CUT)
        return Translation(source.text, self.source_tokenizer.pieces(source.ids), found, warnings)
