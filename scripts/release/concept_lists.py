"""The sentences behind the bundled concepts, and how each concept shows in French.

Every clause of assets/concept_clauses.tsv is written twice, without and with a concept, and serves one use:
to find the concept, to tune its dial, or to rate the dial. The clauses and patterns are model-written.

Run `python -m scripts.release.concept_lists` to print them all.
"""

import csv
from collections.abc import Callable
from dataclasses import dataclass, replace
from random import Random
from typing import NamedTuple

from encdec.features.labels import FRENCH_GRAMMAR
from encdec.store.disk import bundled

RATED = 50

_PAST = dict(
    pair.split(":")
    for pair in """begin:began bring:brought build:built buy:bought come:came cost:cost drink:drank drive:drove eat:ate
    feel:felt find:found forget:forgot give:gave go:went have:had hear:heard know:knew leave:left lose:lost make:made
    meet:met pay:paid prefer:preferred read:read run:ran see:saw sell:sold send:sent sing:sang sleep:slept speak:spoke
    stop:stopped swim:swam take:took teach:taught tell:told think:thought understand:understood wear:wore win:won
    write:wrote""".split()  # noqa: SIM905
)
_STATES = {"be", "believe", "cost", "feel", "hate", "know", "like", "love", "need", "prefer", "think", "want"}
_PRONOUNS = {"I": "we", "he": "they", "she": "they"}
_PEOPLE = {
    "the boy": "the boys",
    "the girl": "the girls",
    "my friend": "my friends",
    "the woman": "the women",
    "the student": "the students",
    "my brother": "my brothers",
}
_ANYONE = ["I"] * 5 + ["he", "she", "we", "they", "you"] * 2 + ["Tom", "my mother", *_PEOPLE, "the men"]


@dataclass(frozen=True)
class Sentence:
    subject: str
    verb: str
    rest: str
    plural: str  # the subject's, if it has one
    free: bool  # any person can be its subject
    mood: str = "present"  # or "past", or a modal verb
    negated: bool = False
    asked: bool = False
    contracted: bool = True

    def __str__(self) -> str:
        helper, verb = self._verbs()
        if self.negated:
            short = {"will": "won't", "can": "can't", "am": "am not"}.get(helper, f"{helper}n't")
            helper = short if self.contracted else f"{helper} not"
        words = [helper, self.subject] if self.asked else [self.subject, helper]
        text = " ".join(filter(None, [*words, verb, self.rest]))
        return text[0].upper() + text[1:] + ("?" if self.asked else ".")

    def _verbs(self) -> tuple[str, str]:
        """The auxiliary and the main verb. Either may be empty."""
        verb, past = self.verb, self.mood == "past"
        many = self.subject in ("we", "you", "they") or self.subject.endswith("men")
        many = many or (self.subject.endswith("s") and self.subject != "the bus")
        third = not many and self.subject != "I"
        if self.mood not in ("present", "past"):
            return self.mood, verb
        if verb == "be":
            return (("were" if many else "was") if past else "are" if many else "is" if third else "am"), ""
        if self.negated or self.asked:
            return "did" if past else "does" if third else "do", verb
        stem = verb[:-1] + "i" if verb[-1] == "y" and verb[-2] not in "aeiou" else verb
        if past:
            return "", _PAST.get(verb, stem.removesuffix("e") + "ed")
        if not third:
            return "", verb
        return "", "has" if verb == "have" else stem + (
            "es" if stem.endswith(("i", "o", "sh", "ch")) else "s"
        )


Pair = tuple[Sentence, Sentence]  # without, with
Change = Callable[[Sentence, Random], Pair | None]  # None where the concept does not apply


def _negation(s: Sentence, random: Random) -> Pair:
    return replace(s, negated=False, asked=False), replace(s, negated=True, asked=False)


def _question(s: Sentence, random: Random) -> Pair:
    return replace(s, negated=False, asked=False), replace(s, negated=False, asked=True)


def _mood(mood: str, actions_only: bool = False) -> Change:
    def change(s: Sentence, random: Random) -> Pair | None:
        if actions_only and (s.verb in _STATES or s.subject == "it"):
            return None
        s = replace(s, negated=s.negated and mood != "must")
        return replace(s, mood="present"), replace(s, mood=mood)

    return change


def _subject(*swaps: tuple[str, str]) -> Change:
    def change(s: Sentence, random: Random) -> Pair | None:
        without, with_ = random.choice(swaps)
        return (replace(s, subject=without), replace(s, subject=with_)) if s.free else None

    return change


def _plural(s: Sentence, random: Random) -> Pair | None:
    if s.free:
        return _subject(*_PRONOUNS.items(), *_PRONOUNS.items(), *_PEOPLE.items())(s, random)
    return (s, replace(s, subject=s.plural)) if s.plural else None


class Recipe(NamedTuple):
    change: Change
    shows: str  # a pattern that lower-cased French matches if it has the concept


RECIPES = {
    "negation": Recipe(_negation, r"\bn(?:e |').*\b(?:pas|jamais|plus|rien|aucune?)\b"),
    "question": Recipe(_question, r"\?$"),
    "past": Recipe(_mood("past"), FRENCH_GRAMMAR["past tense"]),
    "future": Recipe(_mood("will"), FRENCH_GRAMMAR["future tense"]),
    "first person": Recipe(
        _subject(("he", "I"), ("she", "I"), ("you", "I"), ("they", "we")), r"\bje\b|\bj'|\bnous\b"
    ),
    "plural": Recipe(_plural, r"^(?:est-ce qu[e'] ?)?(?:les|des|ces|mes)\b|\b(?:ils|elles|nous)\b"),
    "feminine": Recipe(_subject(*[("he", "she")] * 3, ("I", "she"), ("you", "she")), r"\belle\b"),
    "conditional": Recipe(_mood("would"), FRENCH_GRAMMAR["conditional mood"]),
    "ability": Recipe(
        _mood("can", actions_only=True),
        r"\b(?:peux|peut|puis|pouvons|pouvez|peuvent|sais|sait|savons|savez|savent)\b",
    ),
    "obligation": Recipe(_mood("must", actions_only=True), r"\b(?:dois|doit|devons|devez|doivent|faut)\b"),
}

# What is left when these are taken from a French sentence are its content words.
FUNCTION_WORDS = """je j tu il elle on nous vous ils elles me m te t se s lui leur leurs y en ce c cet cette ces ça cela
    le la l les un une des du de d au aux à mon ma mes ton ta tes son sa ses notre nos votre vos et que qu ne n pas ci
    là dans sur pour par avec suis es est sommes êtes sont ai as a avons avez ont train""".split()  # noqa: SIM905


def pairs(concept: str, use: str) -> list[tuple[str, str]]:
    """Sentences without and with a concept, for the use "find", "tune" or "rate"."""
    random, made = Random(f"{concept} {use}"), []
    with (bundled("assets") / "concept_clauses.tsv").open(encoding="utf-8", newline="") as file:
        clauses = [row for row in csv.DictReader(file, delimiter="\t") if row["use"] == use]
    random.shuffle(clauses)
    for clause in clauses:
        subject, _, plural = clause["subject"].partition("/")
        form = random.random()
        sentence = Sentence(
            subject or random.choice(_ANYONE),
            clause["verb"],
            clause["rest"],
            plural,
            free=not subject,
            mood=random.choice(["present"] * 5 + ["past", "past", "will"]),
            negated=form < 0.1,
            asked=form > 0.9,
            contracted=random.random() < 0.7,
        )
        pair = RECIPES[concept].change(sentence, random)
        if pair and str(pair[0]) != str(pair[1]):  # "I read" is its own past
            made.append((str(pair[0]), str(pair[1])))
    return made[:RATED] if use == "rate" else made


if __name__ == "__main__":
    for name in RECIPES:
        for use in ("find", "tune", "rate"):
            print(*("\t".join([name, use, *pair]) for pair in pairs(name, use)), sep="\n")
