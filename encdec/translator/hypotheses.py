"""From the search's paths of token ids to results in text."""

from encdec.base.config import END
from encdec.base.results import Fate, Hypothesis, Node
from encdec.model.search import Beam, Path
from encdec.model.tokenizer import Tokenizer


def hypothesis(tokenizer: Tokenizer, path: Path, length_penalty: float) -> Hypothesis:
    return Hypothesis(
        text=tokenizer.decode(path.ids),
        tokens=tokenizer.pieces(path.ids),
        token_ids=path.ids,
        token_log_probs=path.log_probs,
        log_prob=sum(path.log_probs),
        score=path.score(length_penalty),
        finished=path.ids[-1] == END,
    )


def spell_out(tokenizer: Tokenizer, beam: Beam, length_penalty: float) -> tuple[list[Hypothesis], list[Node]]:
    """The best path for each distinct text, and the fate of every path that was weighed."""
    distinct: dict[str, Hypothesis] = {}
    ends: dict[tuple[int, ...], tuple[Fate, int | None]] = {}
    for path in beam.paths:
        found = hypothesis(tokenizer, path, length_penalty)
        first = distinct.setdefault(found.text, found) is found
        ends[path.ids] = ("candidate" if first else "duplicate", list(distinct).index(found.text))
    texts, nodes = tokenizer.decode_all(path.ids for path, _ in beam.weighed), []
    for ((ids, log_probs), kept), text in zip(beam.weighed, texts, strict=True):
        fate, rank = ends.get(ids, ("open" if kept else "pruned", None))
        nodes.append(
            Node(ids, tokenizer.vocabulary[ids[-1]], text, log_probs[-1], sum(log_probs), fate, rank)
        )
    return list(distinct.values()), nodes
