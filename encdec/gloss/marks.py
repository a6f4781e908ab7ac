"""The words that a translation loses, adds, repeats or leaves as they were. A doubtful case gets no mark."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from encdec.base.negation import Negations
from encdec.gloss.links import Linked, Word

# A word with no answer is marked if the list has it so at most this often in 100. Set on dev sentences.
LOST, ADDED = 4, 1  # dropped: unanswered, with nothing in its place
ALWAYS_ANSWERED, FIXED, LOST_MINOR = 4, 12, 1  # unanswered
IDIOM = 50  # a negation needs no answer just before a word that goes unanswered so often in its expression
STRAY = 70  # a target word that goes unanswered so often is listed only for its uses in titles and quotations


class Marks(NamedTuple):
    lost: set[int]  # places in the source
    added: set[int]  # these three are places in the translation
    repeated: set[int]
    untranslated: set[int]
    replaced: bool  # content words are left over on both sides, as they are in a free translation too


def find_marks(linked: Linked, source: str, translation: str, known: Negations | None) -> Marks:
    """`known` are the negations of the model's languages."""
    fits = linked.fits()
    sources, targets = (_left_over(linked, fits, k) for k in (0, 1))
    answering = {j for _, j in linked.links}
    ours = {i: word for i, word in sources.items() if not word.entry.minor}
    content = {j: word for j, word in targets.items() if not word.entry.minor}
    repeated = {j for j, word in content.items() if j in answering and not word.free}
    theirs = {j: word for j, word in content.items() if j not in repeated}
    lost, added = set[int](), set[int]()
    if _signs(translation) <= _signs(source):  # or a word may have become a sign, as "euros" does €
        parts = sum(len(word.key.split("-")) for word in theirs.values())
        lost = {i for i, word in ours.items() if _is_lost(word, len(ours), parts)}
    if _signs(source) <= _signs(translation):
        added = {j for j, word in theirs.items() if _is_added(word, ours.values())}
    if not targets:
        lost |= {i for i, word in sources.items() if word.unanswered <= LOST_MINOR}
    if known:
        lost |= _lost_negations(linked, known)
    replaced = all(any(not word.free for word in side.values()) for side in (ours, content))
    return Marks(lost, added, repeated, _untranslated(linked.read, linked.wrote), replaced)


def _left_over(linked: Linked, fits: dict[tuple[int, int], float], k: int) -> dict[int, Word]:
    """The words with no answer, of the source if `k` is 0 and of the translation if it is 1."""
    words, coupled = (
        (linked.read, linked.wrote)[k],
        {place for couple in linked.couples for place in couple[k]},
    )
    return {place: words[place] for place in _unanswered(words, fits, k) if place not in coupled}


def _unanswered(words: Sequence[Word], fits: dict[tuple[int, int], float], k: int) -> Iterator[int]:
    """A content word that stands twice needs two answers. Short of them, it is the ill-fitting use that has none."""
    places, answers, best = defaultdict(list), defaultdict(set), dict[int, float]()
    for link, fit in fits.items():
        answers[words[link[k]].key].add(link[1 - k])
        best[link[k]] = max(best.get(link[k], fit), fit)
    for place, word in enumerate(words):
        places[word.key].append(place)
    for key, own in places.items():
        if not (answers[key] and words[own[0]].entry.minor):
            yield from sorted(own, key=lambda place: -best.get(place, 0))[len(answers[key]) :]


def _is_lost(word: Word, sources_over: int, targets_over: int) -> bool:
    """Any target word that is left over may stand for it, unless there are too few to go round."""
    return word.unanswered <= ALWAYS_ANSWERED or (sources_over > targets_over and word.dropped <= LOST)


def _is_added(word: Word, sources_over: Iterable[Word]) -> bool:
    """Any source word that is left over may be its source, unless that one too has a fixed answer."""
    others = list(sources_over)
    if not others and word.dropped > ADDED:
        return False
    return word.unanswered <= ALWAYS_ANSWERED and all(other.unanswered <= FIXED for other in others)


def _signs(text: str) -> set[str]:
    """Those that are read as words, currencies among them."""
    return {
        character for character in text if character in "%&+=°" or unicodedata.category(character) == "Sc"
    }


def _untranslated(read: Sequence[Word], wrote: Sequence[Word]) -> set[int]:
    """Copied words that the list has only as source words. One with a capital may be a name, if it stands apart."""
    known = {word.key for word in read if word.listed and not word.partners and word.key.isalpha()}
    copied = {j for j, word in enumerate(wrote) if word.key in known and not _is_target_word(word)}
    if len(wrote) == 1:
        return copied
    small = {j for j in copied if wrote[j].text.islower()}
    return small | {j for j in copied if j + 1 in small}


def _is_target_word(word: Word) -> bool:
    """Listed as one, or a form of one that translates it, as "primitive" is of "primitif"."""
    return word.entry.unanswered < STRAY and (word.listed or word.key in word.partners)


def _lost_negations(linked: Linked, known: Negations) -> set[int]:
    """The source's negations, if the translation has fewer. "I can't wait" and its like need none."""
    read, keys = linked.read, [word.key for word in linked.wrote]
    found = known.count(keys)
    places = {
        i
        for i, word in enumerate(read)
        if any(known.needs_answer(key, found) for key in [word.key, *word.partners])
    }
    for couple in linked.couples:
        if not known.count([keys[j] for j in couple.target]):
            places -= set(couple.source)
    places = {i for i in places if all(word.free < IDIOM for word in read[i + 1 : i + 3])}
    return places if len(places) > found else set()
