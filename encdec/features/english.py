"""The forms of English words: contractions, endings, and irregular verbs and plurals."""

import re
from functools import lru_cache

_SHORTENED = {"n't": "not", "'m": "am", "'re": "are", "'ve": "have", "'ll": "will", "'d": "'d", "'s": "'s"}
_IRREGULAR = {"can't": ["can", "not"], "cannot": ["can", "not"], "won't": ["will", "not"]}
# English words that only look like a form of another.
_NOT_FORMS = set(
    """news does goods evening morning during wedding building ceiling pudding meeting clothes glasses means ours yours
    hers theirs its has was being united wicked naked herring earring sometimes besides politics ones""".split()  # noqa: SIM905
)
# Each has a word, and its irregular forms. Those that are often another word, such as "left", are not here.
_FAMILIES = """
    awake awoke awoken, beat beaten, become became, begin began begun, bend bent, bite bitten, bleed bled,
    blow blew blown, break broke broken, bring brought, build built, burn burnt, buy bought, catch caught,
    choose chose chosen, come came, deal dealt, die dying, dig dug, draw drew drawn, dream dreamt, drink drank,
    drive drove driven, eat ate eaten, fall fell fallen, feed fed, feel felt, fight fought, find found, flee fled,
    fly flew flown, forbid forbade forbidden, forget forgot forgotten, forgive forgave forgiven, freeze froze frozen,
    get got gotten, give gave given, go went gone, grow grew grown, hang hung, hear heard, hide hid hidden, hold held,
    keep kept, know knew known, lead led, learn learnt, lend lent, lie lying, lose lost, make made, mean meant,
    meet met, pay paid, ride rode ridden, ring rang rung, rise risen, run ran, say said, see saw seen, seek sought,
    sell sold, send sent, shake shook shaken, shine shone, shoot shot, show shown, sing sang sung, sink sank sunk,
    sit sat, sleep slept, speak spoke spoken, spend spent, stand stood, steal stole stolen, stick stuck, strike struck,
    swear swore sworn, sweep swept, swim swam swum, take took taken, teach taught, tear tore torn, tell told,
    think thought, throw threw thrown, understand understood, wake woke woken, wear wore worn, weep wept, win won,
    write wrote written, child children, foot feet, goose geese, knife knives, man men, mouse mice, shelf shelves,
    thief thieves, tooth teeth, wife wives, wolf wolves, woman women
"""
_BASES = {form: base for base, *forms in map(str.split, _FAMILIES.split(",")) for form in forms}


def spelt_out(word: str) -> list[str]:
    """The two words of a contraction, or else the word."""
    if (small := word.lower()) in _IRREGULAR:
        return _IRREGULAR[small]
    for ending, whole in _SHORTENED.items():
        if small.endswith(ending) and small != ending:
            return [word[: -len(ending)], whole]
    return [word]


@lru_cache(maxsize=1 << 16)
def bases(word: str) -> tuple[str, ...]:
    """What a lower-cased word may be a form of. Some are no words, which does no harm."""
    if word in _BASES:
        return (_BASES[word],)
    if len(word) < 4 or word in _NOT_FORMS:
        return ()
    if word.endswith(("ies", "ied")):
        return word[:-3] + "y", word[:-1]
    if word.endswith("s") and not word.endswith(("ss", "us", "is")):
        return (word[:-1], word[:-2]) if re.search(r"(?:[sxzo]|[cs]h)es$", word) else (word[:-1],)
    found = re.fullmatch(r"(.*[aeiouy].*?)(?:(?<!e)ed|ing)", word)
    if not found:
        return ()
    stem = found[1]
    if re.fullmatch(r"[^aeiou]*[aeiou][^aeiouwxy]", stem):  # "hated" is of "hate": "hat" would double its t
        return (stem + "e",)
    if stem[-2:] == stem[-1] * 2:
        return stem, stem[:-1]
    return stem, stem + "e"
