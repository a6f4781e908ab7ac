"""Questions about the search: why a translation was not chosen, and what sampling would give."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from encdec.base.config import MAX_CHARACTERS
from encdec.base.display import Shown, Summary, clipped
from encdec.base.results import Hypothesis, SearchTree
from encdec.base.text import check_phrase, normalise
from encdec.translator import Translator, unknown_warning

_SPACED_MARK = re.compile(r"(?<=[^ ?!]) ?([?!:;]+)(?= |$)")


@dataclass(frozen=True, repr=False)
class Verdict(Shown):
    """What the search made of a given translation."""

    hypothesis: Hypothesis
    rank: int  # its place among the candidates by score, from 1
    outcome: Literal["candidate", "pruned", "too long"]
    left_at: int | None  # the step, from 1, whose token did not get into the beam
    needed: float | None  # if pruned, the log-probability of the weakest path that did get in
    warnings: tuple[str, ...]

    def _summary(self) -> Summary:
        fate = (
            f"is candidate {self.rank}" if self.left_at is None else f"left the beam at step {self.left_at}"
        )
        title = f"{clipped(self.hypothesis.text)!r} {fate}"
        return self.hypothesis._summary()._replace(title=title, notes=self.warnings)


class SampleCount(NamedTuple):
    hypothesis: Hypothesis  # the most probable tokens that were drawn for this text
    drawn: int


def why_not(translator: Translator, tree: SearchTree, target: str) -> Verdict:
    """Follow `target` through a search. Text equal to a candidate is that candidate, however it was cut up.

    Whether a space goes before ? ! : and ; is a printer's choice, so it is read the way that the model writes it.
    """
    candidates = tree.translation.hypotheses
    text = normalise(check_phrase(target, "The translation"))
    spellings = dict.fromkeys([text, *(_SPACED_MARK.sub(space + r"\1", text) for space in ("", " "))])
    for rank, candidate in enumerate(candidates, 1):
        if candidate.text in spellings and candidate.finished:
            return Verdict(candidate, rank, "candidate", None, None, ())
    source, fitting = tree.translation.source, (s for s in spellings if len(s) <= MAX_CHARACTERS)
    replays = [translator.replay(source, s, tree.length_penalty, tree.intervention) for s in fitting]
    mine = max(replays, key=lambda replay: replay.log_prob)
    rank = 1 + sum(candidate.score >= mine.score for candidate in candidates)
    unknown = translator.target_tokenizer.unknown_characters(target)
    warnings = (unknown_warning(unknown),) if unknown else ()
    kept = {node.token_ids: node for node in tree.nodes if node.fate != "pruned"}
    steps = range(1, len(mine.token_ids) + 1)
    step = next((step for step in steps if mine.token_ids[:step] not in kept), None)
    if step is None:  # unknown characters made its text differ from that of the candidate with these tokens
        return Verdict(mine, (kept[mine.token_ids].rank or 0) + 1, "candidate", None, None, warnings)
    rivals = [node.log_prob for node in kept.values() if node.step == step]
    return Verdict(mine, rank, "pruned" if rivals else "too long", step, min(rivals, default=None), warnings)


def rank_translations(translator: Translator, tree: SearchTree, targets: Sequence[str]) -> list[Verdict]:
    """Several translations against each other, most probable first, as in the paper's Table 2."""
    verdicts = {v.hypothesis.token_ids: v for v in (why_not(translator, tree, target) for target in targets)}
    return sorted(verdicts.values(), key=lambda verdict: -verdict.hypothesis.log_prob)


def count_samples(
    translator: Translator,
    source: str,
    n: int = 50,
    seed: int = 0,
    prefix: str | Sequence[int] = "",
    temperature: float = 1.0,
    top_k: int | None = None,
) -> list[SampleCount]:
    """Seeded samples grouped by text, most often drawn first, as in the paper's Table 3."""
    samples = translator.sample(source, n, seed, prefix=prefix, temperature=temperature, top_k=top_k)
    samples.sort(key=lambda sample: -sample.log_prob)
    best = {sample.text: sample for sample in reversed(samples)}
    return [SampleCount(best[text], drawn) for text, drawn in Counter(s.text for s in samples).most_common()]
