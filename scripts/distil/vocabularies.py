"""Vocabularies that cut a name alike in both languages, and a trained model's weights carried over to them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, pairwise

import torch
from sentencepiece.sentencepiece_model_pb2 import ModelProto  # type: ignore[attr-defined]

from encdec.base.config import UNKNOWN
from encdec.corpus import Pair
from encdec.engines.pytorch.checkpoint import Checkpoint
from encdec.engines.pytorch.modules import build
from encdec.model.tokenizer import Tokenizer

JOINT = 13 / 8  # pieces learnt from both languages, for each that a side keeps


def learn(pairs: Sequence[Pair], size: int) -> tuple[Tokenizer, Tokenizer]:
    english, french = zip(*pairs, strict=True)
    joint = Tokenizer.train(english + french, round(JOINT * size))
    return Tokenizer(_pruned(joint, english, size), True), Tokenizer(_pruned(joint, french, size))


def _pruned(joint: Tokenizer, texts: Sequence[str], size: int) -> bytes:
    """The pieces that these texts use most, with the merges that lead to them."""
    model = ModelProto.FromString(joint.model)
    scores = {piece.piece: piece.score for piece in model.pieces}
    kept = {piece for piece in scores if len(piece) == 1} | set(joint.vocabulary[:3])
    for number, _ in Counter(chain.from_iterable(joint.encode_all(texts))).most_common():
        parts, needed = list(joint.vocabulary[number]), set()
        while merges := [(scores[a + b], -i) for i, (a, b) in enumerate(pairwise(parts)) if a + b in scores]:
            i = -max(merges)[1]
            parts[i : i + 2] = [parts[i] + parts[i + 1]]
            needed.add(parts[i])
        if len(kept) + len(needed - kept) <= size:
            kept |= needed
    kept |= set([piece for piece in scores if piece not in kept][: size - len(kept)])
    pieces = [piece for piece in model.pieces if piece.piece in kept]
    smaller = ModelProto(
        pieces=pieces, trainer_spec=model.trainer_spec, normalizer_spec=model.normalizer_spec
    )
    return bytes(smaller.SerializeToString())


def carry_over(old: Checkpoint, source: Tokenizer, target: Tokenizer) -> Checkpoint:
    """A piece keeps its row. A new one starts as the mean of the old pieces that spell it, and as unlikely."""
    sizes = replace(old.model.config, source_vocabulary_size=len(source), target_vocabulary_size=len(target))
    model, before = build(sizes), old.model.named_weights()
    english, french = _spellings(source, old.source), _spellings(target, old.target)
    tables = {"source_embedding": english, "target_embedding": french, "G": french, "b_G": french}
    for name, weight in (weights := model.named_weights()).items():
        kept = before[name]
        weight.copy_(torch.stack([kept[rows].mean(0) for rows in tables[name]]) if name in tables else kept)
    weights["b_G"] -= torch.tensor([2.0 * (len(rows) > 1) for rows in french])
    return Checkpoint(model, source, target)


def _spellings(new: Tokenizer, old: Tokenizer) -> list[list[int]]:
    """For each new piece, the old pieces that spell it, taking the longest at each place."""
    ids, found = {piece: i for i, piece in enumerate(old.vocabulary)}, []
    for piece in new.vocabulary:
        rows = []
        while piece:
            n = next((n for n in range(len(piece), 0, -1) if piece[:n] in ids), 0)
            rows += [ids[piece[:n]]] if n else []
            piece = piece[max(n, 1) :]
        found.append(rows or [UNKNOWN])
    return found
