"""What one round learns from: most often what the model still gets wrong, beside pairs that anchor the rest."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from random import Random

from encdec import Translator
from encdec.corpus import Pair
from encdec.training.data.augment import Augmenter
from encdec.training.data.mix import Mix, Part, Report
from encdec.training.recipe import Augmentation

from ..distil.held_out import DEV, DEV_FLOOR, HeldOut, dev_sets, key
from ..distil.names import Names
from ..distil.pairs import usable
from ..distil.work import all_rows, read_lines, read_rows
from . import written
from .frames import Frames, find_frames, has_word
from .spelling import Respelling, as_chat
from .written import Noun

TYPING = Augmentation(casual=0.25, apostrophes=0.3, unknown=0.003, typos=0.04)
IN_CHAT = 0.08  # the chance that any source is typed as in a chat
JOINED = 0.12  # the chance that a sentence is met with another after it
RARE = 50  # a listed noun that the corpus has less often may be one that the model gets wrong
LONG = 16  # words
LIKELY = 0.2  # the probability of a translation
TRIES = 2  # frames in which a noun is tried, to see whether it is known
# The real pairs that anchor, and how much likelier each of their pairs is to be drawn than a taught one.
ANCHORS = {
    "tatoeba-sentences": 1.3,
    "more-tatoeba-sentences": 1.3,
    "diabla": 2.0,
    "phrase-pairs": 0.15,
    "dictionary-words": 0.3,
    "gatitos": 2.0,
    "names-numbers-dates-and-durations": 2.0,
}
FRAMES_FROM = ("tatoeba-sentences", "more-tatoeba-sentences")
WRITTEN_FRAMES = ("sentences/verbs.tsv", "sentences/adjectives.tsv")
OURS = "Model-written for this project, in assets/teaching"


@dataclass(frozen=True)
class Amounts:
    """How much of each thing a round holds."""

    frames: int  # for each form of a noun that the model misses
    repeats: int  # of each written pair that it does not yet give
    respellings: int  # sentences for each variant of each rule of spelling
    anchors: int  # real and taught pairs
    long: int = 0  # long sentences, with the anchor's own translations. Those are what is forgotten first


def _words_and_twos(text: str) -> list[str]:
    words = re.findall(r"[a-z-]+", text.lower())
    return words + [f"{first} {second}" for first, second in pairwise(words)]


def _rare_nouns(nouns: Sequence[Noun], sources: Sequence[str]) -> set[str]:
    listed = {noun.english.lower() for noun in nouns}
    counts = Counter(word for source in sources for word in _words_and_twos(source) if word in listed)
    return {word for word in listed if counts[word] < RARE}


class Curriculum:
    """The written data, and the real and taught pairs that give its frames and its anchors."""

    def __init__(self, anchor: Translator, data: Path, inputs: Path, folder: Path = written.FOLDER) -> None:
        self.anchor, self.inputs = anchor, inputs
        dev = dev_sets(data, inputs)
        learnt = written.learnt_by_heart(folder)
        self.dev = [pair for pair in dev["Wide dev"] if key(pair[0]) not in learnt]
        self.held_out = HeldOut.read(data, inputs, dev["Taught dev"])
        self.nouns = written.nouns(folder)
        self.written = written.phrases_and_sentences(folder)
        self.chat = Respelling(written.spellings("chat", folder))
        self.misspellings = Respelling(written.spellings("misspellings", folder))

        real = {
            name: self._allowed(usable(read_rows(inputs / "real" / f"{name}.tsv"), 0)) for name in ANCHORS
        }
        taught = self._allowed(usable(all_rows(sorted(inputs.glob("taught/*.tsv"))), DEV_FLOOR))
        self.everyday = [pair for name in FRAMES_FROM for pair in real[name]]
        self.names = Names(inputs / "names", self.everyday + taught)
        ours = [pair for pattern in WRITTEN_FRAMES for pair in written.pairs(pattern, folder)]
        self._frames, unseen = find_frames(self.everyday + ours, self.nouns)
        self._ours, self.unseen_frames = set(ours), Frames(unseen)

        # What is to be learnt anew must not be anchored to what the model used to say.
        weighed = [(pair, ANCHORS[name]) for name, pairs in real.items() for pair in pairs]
        weighed += [(pair, 1.0) for pair in taught]
        self.rare = _rare_nouns(self.nouns, [source for (source, _), _ in weighed])
        self.anchors = {
            pair: weight
            for pair, weight in weighed
            if key(pair[0]) not in learnt and self.rare.isdisjoint(_words_and_twos(pair[0]))
        }

    @cached_property
    def frames(self) -> Frames:
        """Those that we wrote, and those whose French the anchor finds likely, so that only the noun is news."""
        sources, targets = zip(*(frame.pair for frame in self._frames), strict=True)
        scored = zip(self._frames, self.anchor.replay_batch(sources, targets), strict=True)
        return Frames(f for f, french in scored if french.probability > LIKELY or f.pair in self._ours)

    def _long(self, count: int, random: Random) -> list[Pair]:
        lines = (line for path in sorted(self.inputs.glob("text/*.txt")) for line in read_lines(path))
        long = [line for line in lines if line.count(" ") >= LONG - 1]
        drawn = random.sample(long, min(count, len(long)))
        sources = [s for s in drawn if s not in self.held_out and self.rare.isdisjoint(_words_and_twos(s))]
        results = self.anchor.translate_batch(sources, beam_size=1)
        return [(r.source, r.text) for r in results if r.hypotheses[0].finished]

    def _allowed(self, pairs: Sequence[Pair]) -> list[Pair]:
        return [pair for pair in pairs if pair[0] not in self.held_out]

    def missed(
        self, model: Translator, frames: Frames, random: Random, beam_size: int = 1
    ) -> dict[Noun, float]:
        """For each noun, the share of some frames in which the model does not write its French."""
        tried = [noun for noun in self.nouns if frames.takes(noun) for _ in range(TRIES)]
        sources = [frames.around(noun, random)[0] for noun in tried]
        missed = dict.fromkeys(tried, 0.0)
        for noun, result in zip(tried, model.translate_batch(sources, beam_size, n_best=1), strict=True):
            if not has_word(result.text, noun.french):
                missed[noun] += 1 / TRIES
        return missed

    def mix(
        self, model: Translator, amounts: Amounts, random: Random, report: Report
    ) -> tuple[Mix, dict[Pair, str]]:
        """A round's pairs, each to be met once, and the standard spelling of the anchored ones' sources."""
        framed, looked_up = self._words(model, amounts, random, report)
        by_heart = self._phrases(model, amounts, report) + looked_up
        anchored = self._anchored(amounts, random)
        parts = [
            Part(
                "Everyday nouns, in frames",
                self._allowed(self._typed(framed, random)),
                credit=f"{OURS}. The frames are by Tatoeba's contributors. CC BY 2.0 FR",
            ),
            # A set phrase can only be learnt by heart, so these are not held out, and the scores leave them out.
            Part("Set phrases, sentences and words, repeated", self._typed(by_heart, random), credit=OURS),
            Part(
                "Anchored pairs",
                list(anchored),
                credit="The pairs and English above, some respelt, on which it is held to its earlier predictions",
            ),
        ]
        return Mix(parts, self.dev, frozenset(), f"{DEV}, less what is taught"), anchored

    def _words(
        self, model: Translator, amounts: Amounts, random: Random, report: Report
    ) -> tuple[list[Pair], list[Pair]]:
        """The nouns in frames, and alone."""
        missed = self.missed(model, self.frames, random)
        report(f"The model misses {sum(missed.values()) / len(missed):.1%} of {len(missed):,} noun forms.")
        wanted, bare = list[Noun](), list[Pair]()
        for noun, share in missed.items():
            wanted += [noun] * max(round(share * amounts.frames), 2)
            bare += noun.alone() if share else [random.choice(noun.alone())]
        return self.frames.using_all(wanted, random), bare

    def _phrases(self, model: Translator, amounts: Amounts, report: Report) -> list[Pair]:
        sources, targets = zip(*self.written, strict=True)
        chances = [result.probability for result in model.replay_batch(sources, targets)]
        report(f"It gives {sum(p > 0.5 for p in chances):,} of {len(chances):,} written pairs over 50%.")
        repeated = []
        for pair, chance in zip(self.written, chances, strict=True):
            repeated += [pair] * max(math.ceil((1 - chance) * amounts.repeats), 1)
        return repeated

    def _anchored(self, amounts: Amounts, random: Random) -> dict[Pair, str]:
        drawn = random.choices(list(self.anchors), list(self.anchors.values()), k=amounts.anchors)
        drawn += self._long(amounts.long, random)
        anchored = {}
        for source, target in self._varied(drawn, random):
            anchored[self._type(source, random), target] = source
        short = [pair for pair in self.anchors if len(pair[0]) < 60]
        for typed, (source, target) in self.chat.of_each_rule(short, amounts.respellings, random):
            anchored[as_chat(typed, self.chat, random), target] = source
        for typed, (source, target) in self.misspellings.of_each_rule(
            short, amounts.respellings // 2, random
        ):
            anchored[self._type(typed, random), target] = source
        return {pair: source for pair, source in anchored.items() if pair[0] not in self.held_out}

    def _varied(self, pairs: Sequence[Pair], random: Random) -> list[Pair]:
        """With other names, and some with a second sentence."""
        varied = []
        for source, target in pairs:
            second = random.choice(pairs)
            if source[-1] in ".!?" and second[0][-1] in ".!?" and random.random() < JOINED:
                source, target = f"{source} {second[0]}", f"{target} {second[1]}"
            varied.append(self.names((source, target), random))
        return varied

    def _typed(self, pairs: Sequence[Pair], random: Random) -> list[Pair]:
        return [(self._type(source, random), target) for source, target in self._varied(pairs, random)]

    def _type(self, source: str, random: Random) -> str:
        if random.random() < IN_CHAT:
            return as_chat(source, self.chat, random)
        return Augmenter(TYPING, random)((source, ""))[0]
