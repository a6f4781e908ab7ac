"""A toy language pair that a tiny model learns in seconds."""

from itertools import product
from pathlib import Path

NOUNS = {
    "the cat": "le chat",
    "the dog": "le chien",
    "a bird": "un oiseau",
    "my sister": "ma sœur",
    "the child": "l'enfant",
    "Tom": "Tom",
    "Mary": "Mary",
}
VERBS = {"sees": "voit", "likes": "aime", "follows": "suit", "helps": "aide"}
ENDINGS = {".": ".", " today.": " aujourd'hui."}


def pairs():
    rows = [
        (f"{a} {verb} {b}{end}", f"{NOUNS[a]} {VERBS[verb]} {NOUNS[b]}{ENDINGS[end]}")
        for a, verb, b, end in product(NOUNS, VERBS, NOUNS, ENDINGS)
    ]
    return [(s[0].upper() + s[1:], t[0].upper() + t[1:]) for s, t in rows]


def write(path: Path, rows=None) -> Path:
    path.write_text("".join(f"{s}\t{t}\n" for s, t in rows or pairs()), encoding="utf-8")
    return path


def sums():
    """Sources that differ in their operators alone."""
    return [
        (f"{a}{sign}{b}", str(a + b * int(f"{sign}1"))) for a, sign, b in product(range(9), "+-", range(9))
    ]
