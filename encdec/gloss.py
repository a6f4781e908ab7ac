"""A translation read back word by word, from the model's word list. It knows no grammar, and can be wrong."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from encdec.base.display import Shown, Summary
from encdec.base.errors import InputError
from encdec.base.text import check_phrase, searchable
from encdec.base.words import folded, split_words
from encdec.store.word_list import Entry, Side, WordList, akin
from encdec.translator import Translator

SAME, PLAIN = 9, 5  # strengths: of a word with itself, and from which a link gives the gloss
# A word with no answer is marked if the list has it unanswered at most so often in 100. Set on dev sentences.
ADDED, LOST, LOST_OUTRIGHT, LOST_MINOR = 5, 10, 50, 2
UNLISTED, NUMBER = 50, 5  # how often those go unanswered
CAVEAT = "Glosses and marks come from a word list, and can be wrong or miss an error."

Links = dict[tuple[int, int], int]  # the strength of a source place with a target place


@dataclass(frozen=True, repr=False)
class Gloss(Shown):
    source_words: tuple[str, ...]
    words: tuple[str, ...]  # the translation's
    glosses: tuple[str, ...]  # for each, its word in the source's language, or ""
    lost_at: tuple[int, ...] = ()  # places in `source_words`
    added_at: tuple[int, ...] = ()  # places in `words`
    repeated_at: tuple[int, ...] = ()  # those added ones whose source has its answer already
    caveat: str = CAVEAT

    @property
    def lost(self) -> tuple[str, ...]:
        """Source words that nothing in the translation answers to."""
        return tuple(self.source_words[i] for i in self.lost_at)

    @property
    def added(self) -> tuple[str, ...]:
        """Content words of the translation that have no source."""
        return tuple(self.words[j] for j in self.added_at)

    def _summary(self) -> Summary:
        rows = [(word, self.glosses[j], "added" * (j in self.added_at)) for j, word in enumerate(self.words)]
        title = f"lost {', '.join(self.lost)}" if self.lost else "no word is marked as lost"
        return Summary(title, ("Word", "Gloss", ""), rows, [self.caveat])


class _Word(NamedTuple):
    key: str
    bare: str  # without accents
    entry: Entry
    partners: dict[str, int]  # by key


def gloss(translator: Translator, source: str | None, translation: str) -> Gloss:
    """With no source, each word gets its usual meaning and none is marked. With no word list, none gets any."""
    if not isinstance(translation, str):
        raise InputError(f"The translation must be text, not {type(translation).__name__}.")
    ours, theirs = (
        tuple(split_words(x)) for x in ("" if source is None else check_phrase(source), translation)
    )
    if (listed := translator.word_list) is None:
        return Gloss(ours, theirs, ("",) * len(theirs), caveat="This model has no word list.")
    read, wrote = [_word(listed, "s", word) for word in ours], [_word(listed, "t", word) for word in theirs]
    links = {(i, j): n for i, e in enumerate(read) for j, f in enumerate(wrote) if (n := _strength(e, f))}
    fits = _fits(links, len(ours), len(theirs))
    glosses = [next(iter(word.entry.partners), "") for word in wrote]
    for i, j in sorted(links, key=lambda link: (links[link], fits[link])):
        if links[i, j] >= PLAIN:
            glosses[j] = read[i].key if j and not i and read[i].key in wrote[j].entry.partners else ours[i]
    lost, added = ((), ()) if source is None else _marks(read, wrote, fits)
    return Gloss(
        ours, theirs, tuple(glosses), lost, added, tuple(sorted({j for _, j in links}.intersection(added)))
    )


@lru_cache(maxsize=4096)
def _word(listed: WordList, side: Side, word: str) -> _Word:
    key = folded(word)
    entry = listed.find(side, key) or Entry(key, NUMBER if key[0].isdigit() else UNLISTED, False, {})
    return _Word(key, searchable(key), entry, {folded(other): n for other, n in entry.partners.items()})


def _strength(e: _Word, f: _Word) -> int:
    if (
        listed := f.partners.get(e.key)
        or f.partners.get(e.entry.word)
        or f.partners.get(e.key.removesuffix("'s"))
    ):
        return listed
    if e.entry.minor or f.entry.minor:
        return 0
    if e.bare.replace(",", ".") == f.bare.replace(",", "."):
        return SAME
    if akin(e.bare, f.bare):  # they may be false friends, so the gloss stays the list's
        return 1 if f.partners else SAME
    forms = (e.key + "s", e.key.removesuffix("s"))  # of a word too short to have a stem
    near = (n for other, n in f.partners.items() if other in forms or akin(other, e.key))
    return min(max(near, default=0), PLAIN - 1)


def _fits(links: Links, ours: int, theirs: int) -> dict[tuple[int, int], float]:
    """How well each link suits its place: by its neighbours' links, and then by nearness to the diagonal."""
    around = [(a, b) for a in (-2, -1, 1, 2) for b in (-2, -1, 1, 2)]
    return {
        (i, j): sum(links.get((i + a, j + b), 0) >= PLAIN for a, b in around) - abs(i / ours - j / theirs)
        for i, j in links
    }


def _unanswered(words: Sequence[_Word], fits: dict[tuple[int, int], float], k: int) -> Iterator[int]:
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


def _marks(
    read: Sequence[_Word], wrote: Sequence[_Word], fits: dict[tuple[int, int], float]
) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """A free translation leaves words over on both sides, so one that could explain a loss makes it less sure."""
    ours, theirs = (
        {place: words[place].entry for place in sorted(_unanswered(words, fits, k))}
        for k, words in enumerate((read, wrote))
    )
    linked = {j for _, j in fits}
    content = {j: entry for j, entry in theirs.items() if not entry.minor}
    added = [j for j, entry in content.items() if entry.unanswered <= ADDED or j in linked]  # a repeat
    explained = len(content) - len(added) >= sum(not entry.minor for entry in ours.values())
    limits = {False: LOST if explained else LOST_OUTRIGHT, True: -1 if theirs else LOST_MINOR}
    return tuple(i for i, entry in ours.items() if entry.unanswered <= limits[entry.minor]), tuple(added)
