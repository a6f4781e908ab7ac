"""Text in, results out. A translator holds no per-request state, so threads can share one."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor

from encdec.config import (
    END,
    MAX_BEAM_SIZE,
    MAX_CHARACTERS,
    MAX_OUTPUT_TOKENS,
    MAX_SAMPLES,
    Intervention,
    Side,
    check_integer,
    check_number,
)
from encdec.errors import InputError
from encdec.model import search
from encdec.model.cho import FREE, Batch, Clamp, EncoderDecoder, Step
from encdec.model.layers import for_decoding
from encdec.results import (
    Activations,
    Alternative,
    Array,
    Fate,
    Hypothesis,
    Node,
    SearchTree,
    Trace,
    Translation,
)
from encdec.store.checkpoint import Checkpoint
from encdec.store.phrase_map import PhraseMap
from encdec.text import normalise

ROWS = 400  # paths decoded at once
TOKENS = 3000  # source tokens encoded at once


class Source(NamedTuple):
    """A phrase as the network reads it."""

    text: str
    ids: list[int]
    warnings: tuple[str, ...]


def check_phrase(text: object, name: str = "The phrase") -> str:
    if not isinstance(text, str):
        raise InputError(f"{name} must be text, not {type(text).__name__}.")
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"{name} is too long: the limit is {MAX_CHARACTERS:,} characters. Shorten it.")
    if not normalise(text):
        raise InputError(f"{name} is empty. Type a word or a short sentence.")
    return text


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
        tokenizer = self.source_tokenizer
        text = tokenizer.prepare(check_phrase(phrase))
        ids, warnings = tokenizer.encode(phrase), []
        if text != normalise(phrase):
            warnings.append(f"Capitals were lowered. The network read: {text}")
        if unknown := tokenizer.unknown_characters(phrase):
            warnings.append(unknown_warning(unknown))
        if len(ids) > self.config.trained_length:
            warnings.append(
                f"This is {len(ids)} tokens long and the model was trained on up to about "
                f"{self.config.trained_length}, so expect parts to be lost."
            )
        return Source(text, ids, tuple(warnings))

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
        read = self.read(source)
        c = self._encode([read], intervention)
        return self._search([read], c, beam_size, length_penalty, max_length, prefix, intervention)[
            0
        ].translation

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
        read = self.read(source)
        c = self._encode([read], intervention)
        return self._search([read], c, beam_size, length_penalty, max_length, prefix, intervention, True)[0]

    def translate_batch(
        self,
        phrases: Iterable[str],
        beam_size: int = 5,
        length_penalty: float = 1.0,
        *,
        max_length: int | None = None,
    ) -> list[Translation]:
        rows = ROWS // check_integer("The beam size", beam_size, 1, MAX_BEAM_SIZE)
        results: dict[int, Translation] = {}
        for places, sources in self._by_length(phrases, rows):
            trees = self._search(sources, self._encode(sources), beam_size, length_penalty, max_length)
            results.update(zip(places, (tree.translation for tree in trees), strict=True))
        return [results[i] for i in range(len(results))]

    def decode(
        self, c: ArrayLike, beam_size: int = 5, length_penalty: float = 1.0, *, max_length: int | None = None
    ) -> Translation:
        """As `translate`, from any (H,) vector. The output limit is that of the longest trained source."""
        size = self.config.hidden_size
        try:
            vector = np.array(c, dtype=np.float32)
        except (TypeError, ValueError):
            raise InputError(f"A context vector must be {size} numbers.") from None
        if vector.shape != (size,) or not (np.abs(vector) < 1e6).all():
            raise InputError(
                f"A context vector must be {size} finite numbers; this has shape {vector.shape}."
            )
        limit = 2 * self.config.trained_length + 10 if max_length is None else max_length
        context = torch.from_numpy(vector)[None].to(self.model.device)
        return self._search([Source("", [], ())], context, beam_size, length_penalty, limit)[0].translation

    def sample(self, source: str, n: int = 50, seed: int = 0) -> list[Hypothesis]:
        """`n` independent draws from the model's distribution, in the order drawn."""
        read = self.read(source)
        n, seed = check_integer("n", n, 1, MAX_SAMPLES), check_integer("The seed", seed, 0, 2**63)
        paths = search.sample(self._network.decoder, self._encode([read]), n, 2 * len(read.ids) + 10, seed)
        return [self._hypothesis(path, 1.0) for path in paths]

    def embed(self, phrases: Iterable[str]) -> Array:
        """The context vector c of each phrase, (N, H)."""
        phrases = _as_list(phrases)
        vectors = np.empty((len(phrases), self.config.hidden_size), dtype=np.float32)
        for places, sources in self._by_length(phrases, ROWS):
            vectors[places] = self._encode(sources).cpu().numpy()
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
        ids = self._target_ids(target)
        log_probs, _ = self._force(self._encode([self.read(source)], intervention), ids, intervention)
        chosen = log_probs[range(len(ids)), ids].tolist()
        return self._hypothesis(search.Path(tuple(ids), tuple(chosen)), length_penalty)

    @torch.inference_mode()
    def trace(
        self, source: str, target: str | Hypothesis | None = None, intervention: Intervention | None = None
    ) -> Trace:
        """Every gate and state while the network reads `source` and writes `target` (default: its best)."""
        read, network, pieces = self.read(source), self._network, self.target_tokenizer.vocabulary
        if target is None:
            target = self.translate(source, intervention=intervention).hypotheses[0]
        ids = self._target_ids(target)
        batch = Batch.of([read.ids], network.device)
        reading = list(network.encoder.steps(batch, self._clamp(intervention, "encoder")))
        c = network.encoder.summarise(reading[-1].hidden)
        log_probs, writing = self._force(c, ids, intervention)
        start = network.decoder.start(c, self._clamp(intervention, "decoder"))
        best = (x.tolist() for x in log_probs.topk(min(search.ALTERNATIVES, log_probs.shape[1])))
        return Trace(
            source=read.text,
            target=self.target_tokenizer.decode(ids),
            encoder=_activations(
                self.source_tokenizer.pieces(read.ids), read.ids, reading, torch.zeros_like(c)
            ),
            decoder=_activations(self.target_tokenizer.pieces(ids), ids, writing, start),
            context=c[0].cpu().numpy(),
            token_log_probs=log_probs[range(len(ids)), ids].cpu().numpy(),
            alternatives=[
                [Alternative(pieces[token], value) for value, token in zip(*step, strict=True)]
                for step in zip(*best, strict=True)
            ],
        )

    def _by_length(self, phrases: Iterable[str], rows: int) -> Iterator[tuple[list[int], list[Source]]]:
        sources = []
        for number, phrase in enumerate(_as_list(phrases), 1):
            sources.append(self.read(check_phrase(phrase, f"Phrase {number}")))
        order = sorted(range(len(sources)), key=lambda i: -len(sources[i].ids))
        start = 0
        while start < len(order):
            places = order[start : start + max(1, min(rows, TOKENS // len(sources[order[start]].ids)))]
            yield places, [sources[i] for i in places]
            start += len(places)

    @torch.inference_mode()
    def _encode(self, sources: Sequence[Source], intervention: Intervention | None = None) -> Tensor:
        batch = Batch.of([source.ids for source in sources], self.model.device)
        return self._network.encoder(batch, self._clamp(intervention, "encoder"))

    @torch.inference_mode()
    def _force(
        self, c: Tensor, ids: list[int], intervention: Intervention | None
    ) -> tuple[Tensor, list[Step]]:
        decoder = self._network.decoder
        s, steps = decoder(c, Batch.of([ids], c.device), self._clamp(intervention, "decoder"))
        return decoder.G(s).log_softmax(dim=-1), steps

    def _search(
        self,
        sources: Sequence[Source],
        c: Tensor,
        beam_size: int,
        length_penalty: float,
        max_length: int | None,
        prefix: str | Sequence[int] = "",
        intervention: Intervention | None = None,
        record: bool = False,
    ) -> list[SearchTree]:
        beam_size = check_integer("The beam size", beam_size, 1, MAX_BEAM_SIZE)
        length_penalty = check_number("The length penalty", length_penalty, 0, 10)
        forced = self._prefix_ids(prefix)
        if max_length is None:
            limits = [max(2 * len(source.ids), len(forced)) + 10 for source in sources]
        else:
            limits = [check_integer("max_length", max_length, max(1, len(forced)), MAX_OUTPUT_TOKENS)] * len(
                c
            )
        clamp = self._clamp(intervention, "decoder")
        beams = search.beam_search(
            self._network.decoder, c, limits, beam_size, length_penalty, forced, clamp, record
        )
        return [
            SearchTree(*self._results(source, beam, length_penalty), length_penalty, intervention)
            for source, beam in zip(sources, beams, strict=True)
        ]

    def _results(
        self, source: Source, beam: search.Beam, length_penalty: float
    ) -> tuple[Translation, list[Node]]:
        distinct: dict[str, Hypothesis] = {}
        ends: dict[tuple[int, ...], tuple[Fate, int | None]] = {}
        for path in beam.paths:
            hypothesis = self._hypothesis(path, length_penalty)
            first = distinct.setdefault(hypothesis.text, hypothesis) is hypothesis
            ends[path.ids] = ("candidate" if first else "duplicate", list(distinct).index(hypothesis.text))
        target, nodes = self.target_tokenizer, []
        texts = target.decode_all(path.ids for path, _ in beam.weighed)
        for ((ids, log_probs), kept), text in zip(beam.weighed, texts, strict=True):
            fate, rank = ends.get(ids, ("open" if kept else "pruned", None))
            token = target.vocabulary[ids[-1]]
            nodes.append(Node(ids, token, text, log_probs[-1], sum(log_probs), fate, rank))
        tokens = self.source_tokenizer.pieces(source.ids)
        return Translation(source.text, tokens, list(distinct.values()), source.warnings), nodes

    def _hypothesis(self, path: search.Path, length_penalty: float) -> Hypothesis:
        return Hypothesis(
            text=self.target_tokenizer.decode(path.ids),
            tokens=self.target_tokenizer.pieces(path.ids),
            token_ids=path.ids,
            token_log_probs=path.log_probs,
            log_prob=sum(path.log_probs),
            score=path.score(length_penalty),
            finished=path.ids[-1] == END,
        )

    def _target_ids(self, target: str | Hypothesis) -> list[int]:
        if not isinstance(target, Hypothesis):
            return self.target_tokenizer.encode(check_phrase(target, "The translation"))
        ids = self._checked_ids(target.token_ids)
        if self.target_tokenizer.pieces(ids) != tuple(target.tokens):
            raise InputError("That hypothesis comes from another model. Pass its text instead.")
        return ids

    def _prefix_ids(self, prefix: str | Sequence[int] | None) -> list[int]:
        if isinstance(prefix, str) and normalise(prefix):
            return self.target_tokenizer.encode(check_phrase(prefix, "The prefix"))[:-1]
        return [] if prefix is None or isinstance(prefix, str) else self._checked_ids(prefix)

    def _checked_ids(self, ids: Sequence[int]) -> list[int]:
        check_integer("The number of tokens", len(ids), 0, MAX_OUTPUT_TOKENS)
        return [check_integer("A token id", i, 0, len(self.target_tokenizer) - 1) for i in ids]

    def _clamp(self, intervention: Intervention | None, side: Side) -> Clamp:
        if intervention is None or intervention.side != side:
            return FREE
        size = self.config.hidden_size

        def mask(units: Iterable[int]) -> Tensor:
            chosen = torch.zeros(size, dtype=torch.bool, device=self.model.device)
            chosen[[check_integer("A unit", unit, 0, size - 1) for unit in units]] = True
            return chosen

        units = ~mask(()) if intervention.units is None else mask(intervention.units)
        silence = intervention.silence
        silenced = (units if silence else None) if isinstance(silence, bool) else mask(silence)
        return Clamp(intervention.update, intervention.reset, units, silenced)


def unknown_warning(characters: Sequence[str]) -> str:
    shown = [c if unicodedata.category(c)[0] not in "CMZ" else f"U+{ord(c):04X}" for c in characters[:8]]
    listed = " ".join(shown) + (" …" if len(characters) > 8 else "")
    return f"The model has never seen {listed} and reads {'them' if characters[1:] else 'it'} as unknown."


def _as_list(phrases: Iterable[str]) -> list[str]:
    if isinstance(phrases, str) or not isinstance(phrases, Iterable):
        raise InputError("Expected a list of phrases. Put a single phrase in brackets.")
    return list(phrases)


def _activations(tokens: tuple[str, ...], ids: list[int], steps: list[Step], initial: Tensor) -> Activations:
    hidden, update, reset, candidate = (torch.cat(x).cpu().numpy() for x in zip(*steps, strict=True))
    return Activations(tokens, tuple(ids), update, reset, candidate, hidden, initial[0].cpu().numpy())
