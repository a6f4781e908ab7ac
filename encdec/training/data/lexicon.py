"""A dictionary's usual senses, chosen by what a corpus does, and the pairs that show words a corpus lacks."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from random import Random

from encdec.corpus import Pair
from encdec.training.data.french import is_movable, join_english, join_french

_LETTERS = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_PARTS_OF_SPEECH = ("n", "v", "adj", "adv")
_SAMPLE = 400  # sentences are enough to tell a word's usual sense
USUAL = 0.25  # of the sentences that hold the English word, the share that must hold the French one
WANTED = 2  # sightings in everyday text that make a word worth teaching


@dataclass(frozen=True)
class Entry:
    english: tuple[str, ...]  # singular, and a noun's plural where the corpus has shown both plurals
    french: tuple[str, ...]
    part: str
    gender: str  # "m" or "f" for a noun that can be moved between sentences, else ""
    need: float  # high for a word that is common in everyday text and rare in the pairs


def letter_words(text: str) -> list[str]:
    return _LETTERS.findall(text.lower())


def count_words(texts: Iterable[str]) -> Counter[str]:
    return Counter(word for text in texts for word in letter_words(text))


def usual_senses(
    rows: Iterable[Sequence[str]], pairs: Sequence[Pair], everyday: Counter[str], known: Counter[str]
) -> list[Entry]:
    """One entry for each everyday word of a dictionary's rows: English, French, part of speech, gender.

    Its sense is the one that `pairs` use most. Where they never use the word, the dictionary must be unanimous.
    """
    senses: dict[str, dict[str, tuple[str, str]]] = defaultdict(dict)
    for english, french, part, gender, *_ in rows:
        if part in _PARTS_OF_SPEECH and everyday[english] >= WANTED and french.islower():
            earlier = senses[english].get(french)
            if earlier is None or (part == "n" and gender and not earlier[1]):
                senses[english][french] = part, gender
    forms = {form: english for english in senses for form in (english, _english_plural(english))}
    forms |= {english: english for english in senses}
    seen: Counter[str] = Counter()
    together: Counter[tuple[str, str]] = Counter()
    plurals = set()
    for source, target in pairs:
        present = set(letter_words(target))
        for form in set(letter_words(source)) & forms.keys():
            seen[english := forms[form]] += 1
            for french in senses[english] if seen[english] <= _SAMPLE else ():
                if french in present or _french_plural(french) in present:
                    together[english, french] += 1
                    if form != english and _french_plural(french) in present:
                        plurals.add((english, french))
    entries = []
    for english, options in senses.items():
        french = max(options, key=lambda french: together[english, french])
        (part, gender), tried = options[french], min(seen[english], _SAMPLE)
        # A verb is seldom met as its infinitive.
        usual = together[english, french] >= max((USUAL / 3 if part == "v" else USUAL) * tried, 1)
        if usual or (len(options) == 1 and tried < 3):
            movable = part == "n" and gender in ("m", "f") and is_movable(french)
            movable &= not re.search("[^s]s$", english)
            both = movable and (english, french) in plurals
            entries.append(
                Entry(
                    (english, _english_plural(english)) if both else (english,),
                    (french, _french_plural(french)) if both else (french,),
                    part,
                    gender if movable else "",
                    everyday[english] ** 0.6 / (known[english] + 8) ** 0.6,
                )
            )
    return entries


def dictionary_pairs(entries: Sequence[Entry], random: Random) -> Iterator[Pair]:
    """Words alone, and nouns with the articles that show their gender."""
    while True:
        for entry in random.choices(entries, [entry.need for entry in entries], k=1000):
            english, french = entry.english[0], entry.french[0]
            articles = [("", "")] + ([("to ", "")] if entry.part == "v" else [])
            if entry.gender:
                articles += [("the ", "le "), ("a ", "un ")] if entry.gender == "m" else []
                articles += [("the ", "la "), ("a ", "une ")] if entry.gender == "f" else []
            before = random.choice(articles)
            yield join_english(before[0] + english), join_french(before[1] + french)


def fill_gaps(
    pairs: Sequence[Pair], everyday: Counter[str], known: Counter[str], enough: int, random: Random
) -> list[Pair]:
    """The pairs, in everyday words alone, that bring each such word up to `enough` sightings."""
    met, chosen = known.copy(), []
    for pair in random.sample(pairs, len(pairs)):
        words = letter_words(pair[0])
        if all(word in everyday for word in words) and any(
            met[word] < enough and everyday[word] >= WANTED for word in words
        ):
            met.update(words)
            chosen.append(pair)
    return chosen


def _english_plural(word: str) -> str:
    if re.search("[^aeiou]y$", word):
        return word[:-1] + "ies"
    return word + ("es" if word.endswith(("s", "x", "ch", "sh")) else "s")


def _french_plural(word: str) -> str:
    if word.endswith("al"):
        return word[:-2] + "aux"
    return word if word.endswith(("s", "x", "z")) else word + ("x" if word.endswith(("au", "eu")) else "s")
