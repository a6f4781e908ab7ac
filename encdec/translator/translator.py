"""The calls that a loaded model answers. A translator holds no per-request state, so threads can share one."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from encdec.base.config import (
    END,
    MAX_BEAM_SIZE,
    MAX_OUTPUT_TOKENS,
    MAX_SAMPLES,
    Side,
    check_integer,
    check_number,
)
from encdec.base.errors import InputError
from encdec.base.intervention import Interventions
from encdec.base.results import Array, Encoded, Hypothesis, SearchTree, Trace, Translation
from encdec.base.text import check_phrase
from encdec.model import search
from encdec.model.seam import Network, Patch, State
from encdec.model.tokenizer import Tokenizer
from encdec.store.concept_file import Concept, load_concepts
from encdec.store.phrase_map import PhraseMap
from encdec.store.word_list import WordList
from encdec.translator import intake, tracing
from encdec.translator.hypotheses import hypothesis, spell_out
from encdec.translator.intake import Source
from encdec.translator.interventions import Patcher
from encdec.translator.steering import Dials, turned

ROWS = 400  # paths decoded at once
CUT = "The network did not stop by itself: this was cut off at the length limit."
TOKENS = 3000  # source tokens held at once, for traces or for a network that looks back at them


class Translator:
    def __init__(
        self,
        network: Network,
        source: Tokenizer,
        target: Tokenizer,
        fingerprint: str = "",
        folder: Path | None = None,
    ) -> None:
        self.network, self.config, self.fingerprint, self.folder = (
            network,
            network.config,
            fingerprint,
            folder,
        )
        self.source_tokenizer, self.target_tokenizer = source, target

    def __repr__(self) -> str:
        config, weights = self.config, self.network.weight_count
        return f"<Translator: {' to '.join(config.languages)}, {config.architecture}, {weights:,} weights>"

    @cached_property
    def untrained(self) -> "Translator":
        """The control: a network of the same size and vocabularies, as training would start it."""
        return Translator(self.network.untrained(), self.source_tokenizer, self.target_tokenizer)

    @cached_property
    def phrase_map(self) -> PhraseMap:
        if self.folder is None:
            raise InputError("This model was not loaded from a folder, so it has no phrase map.")
        return PhraseMap.load(self.folder, self.fingerprint, self.folder)

    @cached_property
    def concepts(self) -> dict[str, Concept]:
        """Those that come with the model, by name. `encdec.concepts.find_concept` makes others."""
        return load_concepts(self.folder, self.fingerprint)

    @cached_property
    def word_list(self) -> WordList | None:
        """What `encdec.gloss` reads, if the model has one."""
        return WordList.load(self.folder)

    def weights(self) -> dict[str, Array]:
        """Copies of the weights under the paper's names. The embeddings are e(x), with any scale applied."""
        scale = self.config.embedding_scale
        return {
            name: weight * np.float32(scale if name.endswith("embedding") else 1)
            for name, weight in self.network.weights().items()
        }

    def with_weights(self, weights: Mapping[str, ArrayLike]) -> "Translator":
        """A translator that has these in place of some of its `weights()`. This one stays as it is."""
        edited = self.weights()
        edited |= intake.check_weights(weights, edited)
        return Translator(self.network.rebuilt(edited), self.source_tokenizer, self.target_tokenizer)

    def read(self, phrase: str) -> Source:
        """Check and tokenise a source, noting whatever the network will not see as it was typed."""
        return intake.read(self.source_tokenizer, phrase, self.config.trained_length)

    def translate(
        self,
        source: str,
        beam_size: int = 5,
        length_penalty: float = 1.0,
        *,
        max_length: int | None = None,
        prefix: str | Sequence[int] = "",
        intervention: Interventions = None,
    ) -> Translation:
        """Beam search. `prefix` forces the start of the output, as text or as token ids."""
        read = [self.read(source)]
        return self._search(read, beam_size, length_penalty, max_length, prefix, intervention)[0].translation

    def search_tree(
        self,
        source: str,
        beam_size: int = 5,
        length_penalty: float = 1.0,
        *,
        max_length: int | None = None,
        prefix: str | Sequence[int] = "",
        intervention: Interventions = None,
    ) -> SearchTree:
        """As `translate`, with every path that the search weighed."""
        read = [self.read(source)]
        return self._search(read, beam_size, length_penalty, max_length, prefix, intervention, True)[0]

    def translate_batch(
        self,
        phrases: Iterable[str],
        beam_size: int = 5,
        length_penalty: float = 1.0,
        *,
        max_length: int | None = None,
        intervention: Interventions = None,
    ) -> list[Translation]:
        trees = self._search(self._read_all(phrases), beam_size, length_penalty, max_length, "", intervention)
        return [tree.translation for tree in trees]

    def search_trees(
        self, phrases: Iterable[str], beam_size: int = 5, length_penalty: float = 1.0
    ) -> list[SearchTree]:
        """`search_tree` of each phrase, in one batch."""
        return self._search(self._read_all(phrases), beam_size, length_penalty, None, record=True)

    def translate_so_far(
        self,
        source: str,
        beam_size: int = 5,
        length_penalty: float = 1.0,
        *,
        steps: Iterable[int] | None = None,
        intervention: Interventions = None,
    ) -> list[Translation]:
        """What the decoder would say if the source ended after each encoder step, or after those in `steps`."""
        ids = self.read(source).ids
        steps = range(len(ids)) if steps is None else intake.as_list(steps, "step")
        chosen = [check_integer("A step", step, 0, len(ids) - 1) for step in steps]
        return self._so_far([(ids, chosen)], beam_size, length_penalty, intervention)[0]

    def translate_so_far_batch(
        self,
        sources: Iterable[str],
        beam_size: int = 5,
        length_penalty: float = 1.0,
        *,
        most_steps: Iterable[int] | None = None,
    ) -> list[list[Translation]]:
        """`translate_so_far` of each source, in one batch. `most_steps` gives how many first steps each wants."""
        read = self._read_all(sources)
        counts = [len(source.ids) for source in read] if most_steps is None else most_steps
        counts = [check_integer("most_steps", n, 0, 10**9) for n in intake.one_each(read, counts, "count")]
        asked = [(source.ids, range(min(n, len(source.ids)))) for source, n in zip(read, counts, strict=True)]
        return self._so_far(asked, beam_size, length_penalty)

    def decode(
        self,
        c: ArrayLike,
        beam_size: int = 5,
        length_penalty: float = 1.0,
        *,
        max_length: int | None = None,
        intervention: Interventions = None,
    ) -> Translation:
        """As `translate`, from any (H,) vector. The output limit is that of the longest trained source."""
        return self.decode_batch(
            [c], beam_size, length_penalty, max_length=max_length, intervention=intervention
        )[0]

    def decode_batch(
        self,
        vectors: Iterable[ArrayLike],
        beam_size: int = 5,
        length_penalty: float = 1.0,
        *,
        max_length: int | None = None,
        sources: Iterable[str] | None = None,
        intervention: Interventions = None,
    ) -> list[Translation]:
        """`decode` of each vector. With `sources`, each stands in for that phrase's c, and has its output limit."""
        vectors = intake.as_list(vectors, "vector")
        if sources is None and max_length is None:
            max_length = self.config.output_limit(self.config.trained_length)
        read = [Source("", [], ())] * len(vectors) if sources is None else self._read_all(sources)
        c = [
            intake.check_vector(x, self.config.hidden_size) for x in intake.one_each(read, vectors, "vector")
        ]
        trees = self._search(
            read, beam_size, length_penalty, max_length, "", intervention, vectors=np.array(c)
        )
        return [tree.translation for tree in trees]

    def steer(
        self, source: str, dials: Dials, beam_size: int = 5, length_penalty: float = 1.0
    ) -> Translation:
        """Translate from c plus concepts: {"negation": 1.0}. 1 is a concept's tuned strength; −1 takes it away."""
        c = turned(
            self.embed([check_phrase(source)]),
            dials,
            self.concepts,
            self.fingerprint,
            self.config.hidden_size,
        )
        return self.decode_batch(c, beam_size, length_penalty, sources=[source])[0]

    def sample(
        self,
        source: str,
        n: int = 50,
        seed: int = 0,
        *,
        prefix: str | Sequence[int] = "",
        temperature: float = 1.0,
        top_k: int | None = None,
    ) -> list[Hypothesis]:
        """`n` independent draws, in the order drawn. `prefix` forces their start.

        Each token is drawn from the `top_k` most probable, in proportion to p ** (1 / temperature).
        """
        read, forced = self.read(source), intake.prefix_ids(self.target_tokenizer, prefix)
        n, seed = check_integer("n", n, 1, MAX_SAMPLES), check_integer("The seed", seed, 0, 2**63)
        temperature = check_number("The temperature", temperature, 0.001, 100)
        top_k = None if top_k is None else check_integer("top_k", top_k, 1, 10**9)
        paths = search.sample(
            self._begin([read]), n, self._limit(read, forced), seed, forced, temperature, top_k
        )
        return [hypothesis(self.target_tokenizer, path, 1.0) for path in paths]

    def embed(self, phrases: Iterable[str], intervention: Interventions = None) -> Array:
        """The context vector c of each phrase, (N, H)."""
        return self._encode(phrases, intervention, "context")[0]

    def encode(self, phrases: Iterable[str], intervention: Interventions = None) -> Encoded:
        """The encoder's last state and c for each phrase."""
        return Encoded(*self._encode(phrases, intervention, "last", "context"))

    def score(self, source: str, target: str | Hypothesis, intervention: Interventions = None) -> float:
        """log p(target | source)."""
        return self.replay(source, target, intervention=intervention).log_prob

    def replay(
        self,
        source: str,
        target: str | Hypothesis,
        length_penalty: float = 1.0,
        intervention: Interventions = None,
    ) -> Hypothesis:
        """A given translation as a hypothesis, with the probability of each of its tokens."""
        return self.replay_batch([check_phrase(source)], [target], length_penalty, intervention)[0]

    def replay_batch(
        self,
        sources: Iterable[str],
        targets: Iterable[str | Hypothesis],
        length_penalty: float = 1.0,
        intervention: Interventions = None,
    ) -> list[Hypothesis]:
        """`replay` of each source with its target, in one batch."""
        length_penalty = check_number("The length penalty", length_penalty, 0, 10)
        read, paths = self._read_all(sources), dict[int, search.Path]()
        ids, patcher = self._target_ids(read, targets), self._patcher(intervention)
        for places in self._batches(read, ROWS):
            chosen, wanted = [read[i] for i in places], [ids[i] for i in places]
            state = self._begin(chosen, patcher(chosen, wanted))
            paths.update(zip(places, search.score(state, wanted), strict=True))
        return [hypothesis(self.target_tokenizer, paths[i], length_penalty) for i in range(len(read))]

    def trace(
        self, source: str, target: str | Hypothesis | None = None, intervention: Interventions = None
    ) -> Trace:
        """Every gate and state while the network reads `source` and writes `target` (default: its best)."""
        if target is None:
            target = self.translate(source, intervention=intervention).hypotheses[0]
        return self.trace_batch([check_phrase(source)], [target], intervention)[0]

    def trace_batch(
        self,
        sources: Iterable[str],
        targets: Iterable[str | Hypothesis],
        intervention: Interventions = None,
    ) -> list[Trace]:
        """`trace` of each source with its target, in one batch."""
        read, tokenizers = self._read_all(sources), (self.source_tokenizer, self.target_tokenizer)
        ids, found = self._target_ids(read, targets), dict[int, Trace]()
        patcher = self._patcher(intervention)
        for places in intake.by_length(read, ROWS, TOKENS):
            batch = [read[i] for i in places], [ids[i] for i in places]
            found.update(
                zip(places, tracing.traces(self.network, tokenizers, *batch, patcher(*batch)), strict=True)
            )
        return [found[i] for i in range(len(read))]

    def _read_all(self, phrases: Iterable[str]) -> list[Source]:
        return [self.read(phrase) for phrase in intake.check_phrases(phrases)]

    def _target_ids(self, sources: Sequence[Source], targets: Iterable[str | Hypothesis]) -> list[list[int]]:
        return [
            intake.target_ids(self.target_tokenizer, x)
            for x in intake.one_each(sources, targets, "translation")
        ]

    def _so_far(
        self,
        asked: Sequence[tuple[list[int], Sequence[int]]],
        beam_size: int,
        length_penalty: float,
        intervention: Interventions = None,
    ) -> list[list[Translation]]:
        """For each source's ids and steps. A beginning that several have is translated once."""
        cuts = [[tuple(ids[:-1][: step + 1]) for step in steps] for ids, steps in asked]
        starts = {cut: Source(self.source_tokenizer.decode(cut), [*cut, END], ()) for cut in chain(*cuts)}
        trees = self._search(list(starts.values()), beam_size, length_penalty, None, "", intervention)
        found = dict(zip(starts, trees, strict=True))
        return [[found[cut].translation for cut in own] for own in cuts]

    def _batches(self, sources: Sequence[Source], rows: int) -> Iterator[list[int]]:
        return intake.by_length(sources, rows, TOKENS if self.config.looks_back else None)

    def _patcher(self, intervention: Interventions) -> Patcher:
        return Patcher(intervention, self.config, self.source_tokenizer, self._trace_donors)

    def _trace_donors(self, donors: Sequence[str], side: Side) -> list[Trace]:
        if side == "encoder":  # then any translation will do
            return self.trace_batch(donors, ["."] * len(donors))
        return self.trace_batch(donors, [result.hypotheses[0] for result in self.translate_batch(donors)])

    def _encode(self, phrases: Iterable[str], intervention: Interventions, *names: str) -> Array:
        sources, patcher = self._read_all(phrases), self._patcher(intervention)
        if any(one.side == "decoder" for one in patcher.interventions):
            raise InputError("The decoder does not run here, so an intervention on it changes nothing.")
        arrays = np.empty((len(names), len(sources), self.config.hidden_size), dtype=np.float32)
        for places in intake.by_length(sources, ROWS):
            chosen = [sources[i] for i in places]
            read = self.network.read([source.ids for source in chosen], patcher(chosen))
            arrays[:, places] = [read[name] for name in names]
        return arrays

    def _begin(
        self,
        sources: Sequence[Source],
        patches: Sequence[Patch] = (),
        vectors: Array | None = None,
    ) -> State:
        if vectors is not None:
            return self.network.begin_from(vectors, patches)
        return self.network.begin([source.ids for source in sources], patches)[0]

    def _search(
        self,
        sources: Sequence[Source],
        beam_size: int,
        length_penalty: float,
        max_length: int | None,
        prefix: str | Sequence[int] = "",
        intervention: Interventions = None,
        record: bool = False,
        vectors: Array | None = None,
    ) -> list[SearchTree]:
        """With `vectors`, each is decoded in place of its source's own c."""
        beam_size = check_integer("The beam size", beam_size, 1, MAX_BEAM_SIZE)
        length_penalty = check_number("The length penalty", length_penalty, 0, 10)
        forced, trees = intake.prefix_ids(self.target_tokenizer, prefix), {}
        if max_length is not None:
            max_length = check_integer("max_length", max_length, max(1, len(forced)), MAX_OUTPUT_TOKENS)
        patcher = self._patcher(intervention)
        if vectors is not None:
            patcher.check_unread()
        for places in self._batches(sources, ROWS // beam_size):
            chosen = [sources[i] for i in places]
            state = self._begin(chosen, patcher(chosen), None if vectors is None else vectors[places])
            limits = [max_length or self._limit(source, forced) for source in chosen]
            beams = search.beam_search(state, limits, beam_size, length_penalty, forced, record)
            for i, (text, ids, warnings), beam in zip(places, chosen, beams, strict=True):
                found, nodes = spell_out(self.target_tokenizer, beam, length_penalty)
                patcher.check_output(len(found[0].tokens))
                translation = Translation(
                    text,
                    self.source_tokenizer.pieces(ids),
                    found,
                    warnings + (CUT,) * (not found[0].finished),
                )
                trees[i] = SearchTree(translation, nodes, length_penalty, intervention)
        return [trees[i] for i in range(len(sources))]

    def _limit(self, source: Source, forced: Sequence[int]) -> int:
        return max(self.config.output_limit(len(source.ids)), len(forced) + 10)
