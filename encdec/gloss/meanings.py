"""What to write under each word of a translation. The source's own words come before usual meanings."""

from collections.abc import Iterator

from encdec.gloss.links import PLAIN, Couple, Linked, Links
from encdec.store.word_list import JOINER

USUAL = 8  # the strength from which an expression has its meaning with no source to bear it out
EMPTY = (
    55  # a word that goes unanswered so often in 100 in an expression does not have its usual meaning there
)


def meanings(linked: Linked) -> tuple[tuple[str, ...], tuple[range, ...]]:
    """Each word's gloss, and the places of those that share one."""
    plain = {link: strength for link, strength in linked.links.items() if strength >= PLAIN}
    glosses = _word_by_word(linked, plain)
    joined: list[range] = []
    for places, meaning in [*_from_source(linked, plain), *_usual(linked, plain)]:
        if not any({*places} & {*other} for other in joined):
            glosses[places.start : places.stop] = [meaning] * len(places)
            joined.append(places)
    several = [places for places in joined if len(places) > 1]
    return tuple(glosses), tuple(sorted(several, key=lambda places: places.start))


def _word_by_word(linked: Linked, plain: Links) -> list[str]:
    """Of equal links, that whose source word has no better one wins, and then the one that fits its place."""
    read, wrote, fits = linked.read, linked.wrote, linked.fits()
    glosses = ["" if word.free >= EMPTY else next(iter(word.entry.partners), "") for word in wrote]
    strongest = {i: plain[i, j] for i, j in sorted(plain, key=plain.__getitem__)}
    for i, j in sorted(plain, key=lambda link: (plain[link], -strongest[link[0]], fits[link])):
        loses_capital = j and not i and read[i].key in wrote[j].entry.partners
        glosses[j] = read[i].key if loses_capital else read[i].text
    return glosses


def _from_source(linked: Linked, plain: Links) -> Iterator[tuple[range, str]]:
    used = set[int]()
    for couple in linked.couples:
        if used.isdisjoint(couple.source) and not _takes_anothers_answer(couple, plain):
            source, target = _trimmed(couple, plain)
            used.update(source)
            yield target, " ".join(linked.read[i].text for i in source)


def _takes_anothers_answer(couple: Couple, plain: Links) -> bool:
    """Whether a word beside it has its only answer within, as "have" has beside "I" and "j'ai"."""
    for k in (0, 1):
        for beside in (couple[k].start - 1, couple[k].stop):
            answers = [link[1 - k] for link in plain if link[k] == beside]
            if answers and all(place in couple[1 - k] for place in answers):
                return True
    return False


def _trimmed(couple: Couple, plain: Links) -> Couple:
    """Without the words at its edges that can be read one by one."""
    source, target = couple
    while min(len(source), len(target)) > 1 and (source[0], target[0]) in plain:
        source, target = source[1:], target[1:]
    while min(len(source), len(target)) > 1 and (source[-1], target[-1]) in plain:
        source, target = source[:-1], target[:-1]
    return Couple(source, target)


def _usual(linked: Linked, plain: Links) -> Iterator[tuple[range, str]]:
    """The expressions whose words the source does not answer one by one, the longest first."""
    answered = {j for _, j in plain}
    for places, expression in sorted(linked.expressions, key=lambda found: -len(found[0])):
        meaning, strength = next(iter(expression.partners.items()), ("", 0))
        is_fixed = len(places) > 1 and (strength >= USUAL or max(expression.unanswered) >= EMPTY)
        weighty = [j for j in places if not linked.wrote[j].entry.minor] or places
        if meaning and is_fixed and answered.isdisjoint(weighty):
            yield places, meaning.replace(JOINER, " ")
