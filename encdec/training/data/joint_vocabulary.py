"""Two vocabularies that cut a word alike in both languages, so that a name can be copied piece by piece."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain, pairwise

from encdec.base.config import ModelConfig
from encdec.corpus import Pair
from encdec.model.tokenizer import Tokenizer, tokenizers

JOINT = 13 / 16  # pieces learnt from both languages together, as a share of the two sizes' sum


def learn_joint(pairs: Sequence[Pair], config: ModelConfig) -> tuple[Tokenizer, Tokenizer]:
    """Learn one vocabulary from both sides. Each side then keeps as much of it as the config has room for."""
    sources, targets = zip(*pairs, strict=True)
    source_size, target_size = config.source_vocabulary_size, config.target_vocabulary_size
    joint = Tokenizer.train(sources + targets, round(JOINT * (source_size + target_size)))
    return tokenizers(config, _pruned(joint, sources, source_size), _pruned(joint, targets, target_size))


def _pruned(joint: Tokenizer, texts: Sequence[str], size: int) -> bytes:
    """Every character, and the pieces that these texts use most, with the merges that lead to them."""
    from sentencepiece.sentencepiece_model_pb2 import ModelProto  # type: ignore[attr-defined]

    model = ModelProto.FromString(joint.model)
    scores = {piece.piece: piece.score for piece in model.pieces}
    kept = {piece for piece in scores if len(piece) == 1} | set(joint.vocabulary[:3])
    for number, _ in Counter(chain.from_iterable(joint.encode_all(texts))).most_common():
        needed = _merges(joint.vocabulary[number], scores)
        if len(kept) + len(needed - kept) <= size:
            kept |= needed
    others = [piece for piece in scores if piece not in kept]
    kept |= set(others[: max(size - len(kept), 0)])
    pieces = [piece for piece in model.pieces if piece.piece in kept]
    smaller = ModelProto(
        pieces=pieces, trainer_spec=model.trainer_spec, normalizer_spec=model.normalizer_spec
    )
    return bytes(smaller.SerializeToString())


def _merges(piece: str, scores: dict[str, float]) -> set[str]:
    """The pieces that byte-pair encoding makes on its way from this one's characters to it."""
    parts, made = list(piece), set()
    while merges := [(scores[a + b], -i) for i, (a, b) in enumerate(pairwise(parts)) if a + b in scores]:
        i = -max(merges)[1]
        parts[i : i + 2] = [parts[i] + parts[i + 1]]
        made.add(parts[i])
    return made
