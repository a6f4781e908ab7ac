"""A translation read back word by word, from the model's word list. It knows no grammar, and can be wrong."""

from dataclasses import dataclass

from encdec.base.display import Shown, Summary
from encdec.base.errors import InputError
from encdec.base.negation import negations
from encdec.base.text import check_phrase
from encdec.base.words import split_words
from encdec.gloss.links import link
from encdec.gloss.marks import find_marks
from encdec.gloss.meanings import meanings
from encdec.translator import Translator

CAVEAT = "Glosses and marks come from a word list, and can be wrong or miss an error."


@dataclass(frozen=True, repr=False)
class Gloss(Shown):
    source_words: tuple[str, ...]
    words: tuple[str, ...]  # the translation's
    glosses: tuple[str, ...]  # for each, its word or expression in the source's language, or ""
    lost_at: tuple[int, ...] = ()  # places in `source_words`
    added_at: tuple[int, ...] = ()  # places in `words`
    repeated_at: tuple[int, ...] = ()  # those added ones whose source has its answer already
    caveat: str = CAVEAT
    untranslated_at: tuple[int, ...] = ()  # those added ones that are left in the source's language
    expressions: tuple[range, ...] = ()  # the places of words that share one gloss
    suspect: bool = False  # it has a mark, or content words are left over on both sides

    @property
    def lost(self) -> tuple[str, ...]:
        """Source words that nothing in the translation answers to."""
        return tuple(self.source_words[i] for i in self.lost_at)

    @property
    def added(self) -> tuple[str, ...]:
        """Content words of the translation that have no source, or are left in its language."""
        return tuple(self.words[j] for j in self.added_at)

    def mark(self, place: int) -> str:
        """What is wrong with a word of the translation: "untranslated", "repeated", "added" or ""."""
        if place in self.untranslated_at:
            return "untranslated"
        if place in self.repeated_at:
            return "repeated"
        return "added" if place in self.added_at else ""

    def _summary(self) -> Summary:
        rows = [(word, self.glosses[j], self.mark(j)) for j, word in enumerate(self.words)]
        title = f"lost {', '.join(self.lost)}" if self.lost else "no word is marked as lost"
        return Summary(title, ("Word", "Gloss", ""), rows, [self.caveat])


def gloss(translator: Translator, source: str | None, translation: str) -> Gloss:
    """With no source, each word gets its usual meaning and none is marked. With no word list, none gets any."""
    if not isinstance(translation, str):
        raise InputError(f"The translation must be text, not {type(translation).__name__}.")
    ours, theirs = (
        tuple(split_words(x)) for x in ("" if source is None else check_phrase(source), translation)
    )
    if (listed := translator.word_list) is None:
        return Gloss(ours, theirs, ("",) * len(theirs), caveat="This model has no word list.")
    linked = link(listed, ours, theirs)
    glosses, expressions = meanings(linked)
    if source is None:
        return Gloss(ours, theirs, glosses, expressions=expressions)
    marks = find_marks(linked, source, translation, negations(*translator.config.languages))
    return Gloss(
        ours,
        theirs,
        glosses,
        lost_at=tuple(sorted(marks.lost)),
        added_at=tuple(sorted(marks.added | marks.repeated | marks.untranslated)),
        repeated_at=tuple(sorted(marks.repeated - marks.untranslated)),
        untranslated_at=tuple(sorted(marks.untranslated)),
        expressions=expressions,
        suspect=any(marks),
    )
