"""Replacing a name on both sides of a pair, so that names are copied and not remembered."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from random import Random

from encdec.corpus import Pair

from .work import read_rows

CAPITALISED = re.compile(r"(?<![\w-])[A-Z][a-zé]+(?![\w-])")
_ARTICLE = r"(?i:\b(?:l[ea]|les|en|aux?|du|des|une?) |\bl')"


class Names:
    """A name gives way to one of its kind: a man's, a woman's, a surname or a city."""

    def __init__(self, folder: Path, pairs: Sequence[Pair]) -> None:
        """The pairs show which listed names are also words, or are translated. Those are left alone."""
        words = Counter(re.findall(r"\b[a-z]+\b", " ".join(source for source, _ in pairs)))
        met = [(name, name in target) for source, target in pairs for name in CAPITALISED.findall(source)]
        seen, copied = Counter(name for name, _ in met), Counter(name for name, kept in met if kept)

        def usable(file: str) -> list[list[str]]:
            rows = (row for row in read_rows(folder / file) if CAPITALISED.fullmatch(row[0]))
            return [
                [name, *rest]
                for name, *rest in rows
                if 2 < len(name) < 11 and words[name.lower()] < 3 and 2 * copied[name] >= seen[name]
            ]

        self.kind = {row[0]: kind for kind in ("last", "cities") for row in usable(f"{kind}.txt")}
        self.kind |= {row[0]: row[1] for row in usable("first.txt") if row[1:] in (["m"], ["f"])}
        self.kind |= {"Tom": "m", "Mary": "f", "John": "m"}
        self.lists: dict[str, list[str]] = {}
        for name, kind in self.kind.items():
            self.lists.setdefault(kind, []).append(name)
        self.usual = {kind: sorted(names, key=seen.__getitem__)[-400:] for kind, names in self.lists.items()}
        self.crowded = {name for name in self.kind if seen[name] > len(pairs) / 1500}

    def __call__(self, pair: Pair, random: Random) -> Pair:
        source, target = pair
        for old in dict.fromkeys(CAPITALISED.findall(source)):
            here = old in self.kind and old in CAPITALISED.findall(target)
            if not here or random.random() > (0.9 if old in self.crowded else 0.5):
                continue
            new = self._draw(self.kind[old], random)
            if new not in source and not re.search(_ARTICLE + old, target):
                source, target = (_replace(text, old, new) for text in (source, target))
                elided = r"\1'" if new[0] in "AEIOU" else r"\1e "
                target = re.sub(rf"\b([Dd]|\w*[Qq]u)(?:e |')(?={new}\b)", elided, target)
        return source, target

    def _draw(self, kind: str, random: Random) -> str:
        chance, name = random.random(), random.choice(self.lists[kind])
        if chance < 0.25:  # one that no list holds
            start = random.choice(self.lists[kind])[: random.randint(2, 4)]
            return start + name[random.randint(2, max(len(name) - 2, 2)) :]
        return random.choice(self.usual[kind]) if chance > 0.7 else name


def _replace(text: str, old: str, new: str) -> str:
    return CAPITALISED.sub(lambda m: new if m[0] == old else m[0], text)
