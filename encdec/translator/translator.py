"""The calls that a loaded model answers. A translator holds no per-request state, so threads can share one."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
import torch
from numpy.typing import ArrayLike

from encdec.config import (
    MAX_BEAM_SIZE,
    MAX_OUTPUT_TOKENS,
    MAX_SAMPLES,
    Intervention,
    check_integer,
    check_number,
)
from encdec.errors import InputError
from encdec.model import search
from encdec.model.batch import Batch
from encdec.model.cho import EncoderDecoder
from encdec.model.layers import for_decoding
from encdec.model.seam import State
from encdec.results import Array, Hypothesis, SearchTree, Trace, Translation
from encdec.store.checkpoint import Checkpoint
from encdec.store.phrase_map import PhraseMap
from encdec.translator import intake, tracing
from encdec.translator.hypotheses import hypothesis, spell_out
from encdec.translator.intake import Source

ROWS = 400  # paths decoded at once


class Translator:
    def __init__(self, checkpoint: Checkpoint, folder: Path | None = None, device: str = "cpu") -> None:
        self.config = checkpoint.model.config
        self.folder = folder
        self.fingerprint = checkpoint.fingerprint
        self.source_tokenizer, self.target_tokenizer = checkpoint.source, checkpoint.target
        self.model = checkpoint.model.to(device).eval()

    @cached_property
    def _network(self) -> EncoderDecoder:
        return for_decoding(self.model)

    @cached_property
    def phrase_map(self) -> PhraseMap:
        if self.folder is None:
            raise InputError("This model was not loaded from a folder, so it has no phrase map.")
        return PhraseMap.load(self.folder, self.fingerprint, self.folder)

    def weights(self) -> dict[str, Array]:
        """Copies of the weights under the paper's names. The embeddings are e(x), with any scale applied."""
        scale = self.config.embedding_scale
        return {
            name: (weight * scale if name.endswith("embedding") else weight.clone()).cpu().numpy()
            for name, weight in self.model.named_weights().items()
        }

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
        intervention: Intervention | None = None,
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
        intervention: Intervention | None = None,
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
    ) -> list[Translation]:
        trees = self._search(self._read_all(phrases), beam_size, length_penalty, max_length)
        return [tree.translation for tree in trees]

    def decode(
        self, c: ArrayLike, beam_size: int = 5, length_penalty: float = 1.0, *, max_length: int | None = None
    ) -> Translation:
        """As `translate`, from any (H,) vector. The output limit is that of the longest trained source."""
        vectors = intake.check_vector(c, self.config.hidden_size)[None]
        limit = 2 * self.config.trained_length + 10 if max_length is None else max_length
        return self._search([Source("", [], ())], beam_size, length_penalty, limit, vectors=vectors)[
            0
        ].translation

    def sample(self, source: str, n: int = 50, seed: int = 0) -> list[Hypothesis]:
        """`n` independent draws from the model's distribution, in the order drawn."""
        read = self.read(source)
        n, seed = check_integer("n", n, 1, MAX_SAMPLES), check_integer("The seed", seed, 0, 2**63)
        paths = search.sample(self._begin([read]), n, 2 * len(read.ids) + 10, seed)
        return [hypothesis(self.target_tokenizer, path, 1.0) for path in paths]

    @torch.inference_mode()
    def embed(self, phrases: Iterable[str]) -> Array:
        """The context vector c of each phrase, (N, H)."""
        sources = self._read_all(phrases)
        vectors = np.empty((len(sources), self.config.hidden_size), dtype=np.float32)
        for places in intake.by_length(sources, ROWS):
            batch = Batch.of([sources[i].ids for i in places], self.model.device)
            vectors[places] = self._network.encoder(batch).cpu().numpy()
        return vectors

    def score(self, source: str, target: str | Hypothesis, intervention: Intervention | None = None) -> float:
        """log p(target | source)."""
        return self.replay(source, target, intervention=intervention).log_prob

    def replay(
        self,
        source: str,
        target: str | Hypothesis,
        length_penalty: float = 1.0,
        intervention: Intervention | None = None,
    ) -> Hypothesis:
        """A given translation as a hypothesis, with the probability of each of its tokens."""
        length_penalty = check_number("The length penalty", length_penalty, 0, 10)
        ids = intake.target_ids(self.target_tokenizer, target)
        (path,) = search.score(self._begin([self.read(source)], intervention), [ids])
        return hypothesis(self.target_tokenizer, path, length_penalty)

    def trace(
        self, source: str, target: str | Hypothesis | None = None, intervention: Intervention | None = None
    ) -> Trace:
        """Every gate and state while the network reads `source` and writes `target` (default: its best)."""
        read, tokenizers = self.read(source), (self.source_tokenizer, self.target_tokenizer)
        if target is None:
            target = self.translate(source, intervention=intervention).hypotheses[0]
        ids = intake.target_ids(self.target_tokenizer, target)
        return tracing.trace(self._network, tokenizers, read, ids, intervention)

    def _read_all(self, phrases: Iterable[str]) -> list[Source]:
        return [self.read(phrase) for phrase in intake.check_phrases(phrases)]

    @torch.inference_mode()
    def _begin(
        self,
        sources: Sequence[Source],
        intervention: Intervention | None = None,
        vectors: Array | None = None,
    ) -> State:
        if vectors is not None:
            return self._network.begin_from(torch.from_numpy(vectors).to(self.model.device))
        return self._network.begin([source.ids for source in sources], intervention)[0]

    def _search(
        self,
        sources: Sequence[Source],
        beam_size: int,
        length_penalty: float,
        max_length: int | None,
        prefix: str | Sequence[int] = "",
        intervention: Intervention | None = None,
        record: bool = False,
        vectors: Array | None = None,
    ) -> list[SearchTree]:
        """With `vectors`, each is decoded in place of its source's own c."""
        beam_size = check_integer("The beam size", beam_size, 1, MAX_BEAM_SIZE)
        length_penalty = check_number("The length penalty", length_penalty, 0, 10)
        forced, trees = intake.prefix_ids(self.target_tokenizer, prefix), {}
        if max_length is not None:
            max_length = check_integer("max_length", max_length, max(1, len(forced)), MAX_OUTPUT_TOKENS)
        for places in intake.by_length(sources, ROWS // beam_size):
            chosen = [sources[i] for i in places]
            state = self._begin(chosen, intervention, None if vectors is None else vectors[places])
            limits = [max_length or max(2 * len(source.ids), len(forced)) + 10 for source in chosen]
            beams = search.beam_search(state, limits, beam_size, length_penalty, forced, record)
            for i, (text, ids, warnings), beam in zip(places, chosen, beams, strict=True):
                found, nodes = spell_out(self.target_tokenizer, beam, length_penalty)
                translation = Translation(text, self.source_tokenizer.pieces(ids), found, warnings)
                trees[i] = SearchTree(translation, nodes, length_penalty, intervention)
        return [trees[i] for i in range(len(sources))]
