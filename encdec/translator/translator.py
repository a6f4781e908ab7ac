"""The calls that a loaded model answers. A translator holds no per-request state, so threads can share one."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from encdec.base.config import END, MAX_SAMPLES, Side, check_integer, check_number
from encdec.base.errors import InputError
from encdec.base.intervention import Interventions
from encdec.base.results import Array, Encoded, Hypothesis, SearchTree, Trace, Translation
from encdec.base.text import check_phrase
from encdec.model.seam import Network
from encdec.model.search import sample
from encdec.model.tokenizer import Tokenizer
from encdec.store.concept_file import Concept, load_concepts
from encdec.store.feature_file import FeatureSet
from encdec.store.phrase_map import PhraseMap
from encdec.store.word_list import WordList
from encdec.translator import intake, replaying
from encdec.translator.hypotheses import hypothesis
from encdec.translator.intake import Source
from encdec.translator.interventions import Patcher
from encdec.translator.searching import Search, output_limit
from encdec.translator.steering import Dials, turned


class Translator:
    """A network with its vocabularies. A `length_penalty` of None is the model's own, `config.length_penalty`."""

    def __init__(
        self,
        network: Network,
        source: Tokenizer,
        target: Tokenizer,
        fingerprint: str = "",
        folder: Path | None = None,
    ) -> None:
        self.network, self.config = network, network.config
        self.fingerprint, self.folder = fingerprint, folder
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
        """The map that is stored beside the weights."""
        if self.folder is None:
            raise InputError("This model was not loaded from a folder, so it has no phrase map.")
        return PhraseMap.load(self.folder, self.fingerprint, self.folder)

    @cached_property
    def concepts(self) -> dict[str, Concept]:
        """Those that come with the model, by name. `encdec.concepts.find_concept` makes others."""
        return load_concepts(self.folder, self.fingerprint)

    @cached_property
    def features(self) -> FeatureSet:
        """The features of c that are stored beside the weights, for `encdec.features`."""
        if self.folder is None:
            raise InputError("This model was not loaded from a folder, so it has no features.")
        return FeatureSet.load(self.folder, self.fingerprint)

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

    def to_torch(self) -> Any:
        """A `torch.nn.Module` with its own copy of the weights in plain float32 layers, to fine-tune or inspect."""
        return self.network.to_torch()

    def read(self, phrase: str) -> Source:
        """Check and tokenise a source, noting whatever the network will not see as it was typed."""
        return intake.read(self.source_tokenizer, phrase, self.config.trained_length)

    def translate(
        self,
        source: str,
        beam_size: int = 5,
        length_penalty: float | None = None,
        *,
        max_length: int | None = None,
        prefix: str | Sequence[int] = "",
        intervention: Interventions = None,
    ) -> Translation:
        """Beam search. `prefix` forces the start of the output, as text or as token ids."""
        read = [self.read(source)]
        return self._search(beam_size, length_penalty, max_length, prefix, intervention).translations(read)[0]

    def search_tree(
        self,
        source: str,
        beam_size: int = 5,
        length_penalty: float | None = None,
        *,
        max_length: int | None = None,
        prefix: str | Sequence[int] = "",
        intervention: Interventions = None,
    ) -> SearchTree:
        """As `translate`, with every path that the search weighed."""
        read = [self.read(source)]
        return self._search(beam_size, length_penalty, max_length, prefix, intervention).trees(read)[0]

    def translate_batch(
        self,
        phrases: Iterable[str],
        beam_size: int = 5,
        length_penalty: float | None = None,
        *,
        max_length: int | None = None,
        intervention: Interventions = None,
        n_best: int | None = None,
    ) -> list[Translation]:
        """`translate` of each phrase. `n_best` keeps so many candidates, and the best alone is found sooner."""
        search = self._search(beam_size, length_penalty, max_length, intervention=intervention)
        return search.translations(self._read_all(phrases), n_best)

    def search_trees(
        self, phrases: Iterable[str], beam_size: int = 5, length_penalty: float | None = None
    ) -> list[SearchTree]:
        """`search_tree` of each phrase, in one batch."""
        return self._search(beam_size, length_penalty).trees(self._read_all(phrases))

    def translate_so_far(
        self,
        source: str,
        beam_size: int = 5,
        length_penalty: float | None = None,
        *,
        steps: Iterable[int] | None = None,
        intervention: Interventions = None,
    ) -> list[Translation]:
        """What the decoder would say if the source ended after each encoder step, or after those in `steps`."""
        ids = self.read(source).ids
        steps = range(len(ids)) if steps is None else intake.as_list(steps, "step")
        chosen = [check_integer("A step", step, 0, len(ids) - 1) for step in steps]
        return self._so_far(
            [(ids, chosen)], self._search(beam_size, length_penalty, intervention=intervention)
        )[0]

    def translate_so_far_batch(
        self,
        sources: Iterable[str],
        beam_size: int = 5,
        length_penalty: float | None = None,
        *,
        most_steps: Iterable[int] | None = None,
    ) -> list[list[Translation]]:
        """`translate_so_far` of each source, in one batch. `most_steps` gives how many first steps each wants."""
        read = self._read_all(sources)
        counts = [len(source.ids) for source in read] if most_steps is None else most_steps
        counts = [check_integer("most_steps", n, 0, 10**9) for n in intake.one_each(read, counts, "count")]
        asked = [(source.ids, range(min(n, len(source.ids)))) for source, n in zip(read, counts, strict=True)]
        return self._so_far(asked, self._search(beam_size, length_penalty))

    def decode(
        self,
        c: ArrayLike,
        beam_size: int = 5,
        length_penalty: float | None = None,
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
        length_penalty: float | None = None,
        *,
        max_length: int | None = None,
        sources: Iterable[str] | None = None,
        intervention: Interventions = None,
        n_best: int | None = None,
    ) -> list[Translation]:
        """`decode` of each vector. With `sources`, each stands in for that phrase's c, and has its output limit."""
        vectors = intake.as_list(vectors, "vector")
        if sources is None and max_length is None:
            max_length = self.config.output_limit(self.config.trained_length)
        read = [Source("", [], ())] * len(vectors) if sources is None else self._read_all(sources)
        c = [
            intake.check_vector(x, self.config.hidden_size) for x in intake.one_each(read, vectors, "vector")
        ]
        search = self._search(beam_size, length_penalty, max_length, intervention=intervention)
        return search.translations(read, n_best, np.array(c))

    def steer(
        self, source: str, dials: Dials, beam_size: int = 5, length_penalty: float | None = None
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
        state, _ = self.network.begin([read.ids])
        limit = output_limit(self.config, read, forced)
        paths = sample(state, n, limit, seed, forced, temperature, top_k)
        return [hypothesis(self.target_tokenizer, path, self.config.length_penalty) for path in paths]

    def embed(self, phrases: Iterable[str], intervention: Interventions = None) -> Array:
        """The context vector c of each phrase, (N, H)."""
        return replaying.encode(
            self.network, self._read_all(phrases), self._patcher(intervention), "context"
        )[0]

    def encode(self, phrases: Iterable[str], intervention: Interventions = None) -> Encoded:
        """The encoder's last state and c for each phrase."""
        read, patcher = self._read_all(phrases), self._patcher(intervention)
        return Encoded(*replaying.encode(self.network, read, patcher, "last", "context"))

    def score(self, source: str, target: str | Hypothesis, intervention: Interventions = None) -> float:
        """log p(target | source)."""
        return self.replay(source, target, intervention=intervention).log_prob

    def replay(
        self,
        source: str,
        target: str | Hypothesis,
        length_penalty: float | None = None,
        intervention: Interventions = None,
    ) -> Hypothesis:
        """A given translation as a hypothesis, with the probability of each of its tokens."""
        return self.replay_batch([check_phrase(source)], [target], length_penalty, intervention)[0]

    def replay_batch(
        self,
        sources: Iterable[str],
        targets: Iterable[str | Hypothesis],
        length_penalty: float | None = None,
        intervention: Interventions = None,
    ) -> list[Hypothesis]:
        """`replay` of each source with its target, in one batch."""
        length_penalty = self.config.penalty(length_penalty)
        read = self._read_all(sources)
        paths = replaying.score(
            self.network, read, self._target_ids(read, targets), self._patcher(intervention)
        )
        return [hypothesis(self.target_tokenizer, path, length_penalty) for path in paths]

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
        ids = self._target_ids(read, targets)
        return replaying.trace(self.network, tokenizers, read, ids, self._patcher(intervention))

    def _read_all(self, phrases: Iterable[str]) -> list[Source]:
        return [self.read(phrase) for phrase in intake.check_phrases(phrases)]

    def _target_ids(self, sources: Sequence[Source], targets: Iterable[str | Hypothesis]) -> list[list[int]]:
        return [
            intake.target_ids(self.target_tokenizer, x)
            for x in intake.one_each(sources, targets, "translation")
        ]

    def _so_far(
        self, asked: Sequence[tuple[list[int], Sequence[int]]], search: Search
    ) -> list[list[Translation]]:
        """For each source's ids and steps. A beginning that several have is translated once."""
        cuts = [[tuple(ids[:-1][: step + 1]) for step in steps] for ids, steps in asked]
        starts = {cut: Source(self.source_tokenizer.decode(cut), [*cut, END], ()) for cut in chain(*cuts)}
        found = dict(zip(starts, search.translations(list(starts.values())), strict=True))
        return [[found[cut] for cut in own] for own in cuts]

    def _patcher(self, intervention: Interventions) -> Patcher:
        return Patcher(intervention, self.config, self.source_tokenizer, self._trace_donors)

    def _trace_donors(self, donors: Sequence[str], side: Side) -> list[Trace]:
        if side == "encoder":  # then any translation will do
            return self.trace_batch(donors, ["."] * len(donors))
        results = self.translate_batch(donors, n_best=1)
        return self.trace_batch(donors, [result.hypotheses[0] for result in results])

    def _search(
        self,
        beam_size: int,
        length_penalty: float | None,
        max_length: int | None = None,
        prefix: str | Sequence[int] = "",
        intervention: Interventions = None,
    ) -> Search:
        return Search(
            self.network,
            self.source_tokenizer,
            self.target_tokenizer,
            self._patcher(intervention),
            beam_size,
            self.config.penalty(length_penalty),
            max_length,
            intake.prefix_ids(self.target_tokenizer, prefix),
            intervention,
        )
