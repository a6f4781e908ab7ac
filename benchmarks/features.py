"""The features of c, on sentences that their fit never saw: what they explain and name, and what edits do."""

import subprocess
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from statistics import fmean, median
from typing import NamedTuple

import encdec
from demo.site.build import build_site
from encdec import Translator
from encdec.base.negation import negations
from encdec.base.words import folded, split_words
from encdec.corpus import read_pairs
from encdec.features import parts, without
from encdec.features.english import bases
from encdec.features.labels import Labeller
from encdec.features.scoring import score
from encdec.gloss import gloss
from encdec.store.feature_file import FILE, Scores
from scripts.browser import DRAWN, Visitor, chromium, server
from scripts.distil.work import read_rows
from scripts.release.word_list import rows
from scripts.static_host import static_host

from .page import STOPWATCH, enter
from .report import Rows, target

SCORED, EDITED, TIMED = 1500, 300, 15  # sentences


class Removal(NamedTuple):
    source: str
    word: str
    translation: str
    lost: bool  # the French no longer answers to the word
    kept: bool  # it still answers to every other content word
    nothing_new: bool  # and it has no more content words than those


def sentences(data: Path, name: str, count: int) -> list[str]:
    sources = list(dict(read_pairs(data / name).pairs))
    return Random(0).sample(sources, min(count, len(sources)))


def typed_sentences(data: Path) -> list[str]:
    """The plain sentences that visitors type, with those about themselves."""
    return [row[0] for row in read_rows(data / "visitors.dev.tsv") if row[3] in ("plain", "self")]


def is_content(t: Translator, word: str) -> bool:
    """By the model's word list, which stars its function words."""
    assert t.word_list is not None
    entry = t.word_list.find("s", word)
    return word.isalpha() and word != "not" and not (entry and entry.minor)


def scores(t: Translator, sources: Sequence[str]) -> Scores:
    pairs = [(result.source, result.text) for result in t.translate_batch(sources, n_best=1)]
    return score(t.features, Labeller(t), pairs, t.embed(sources), lambda word: is_content(t, word))


def with_part(t: Translator, sources: Sequence[str]) -> float:
    """The share of content words that `parts` names, where it has joined the pieces of a rare one."""
    labeller, found = Labeller(t), []
    for source in sources:
        names = [part.name for part in parts(t, source)]
        content = [word for word in dict.fromkeys(labeller.words(source)) if is_content(t, word)]
        found += [any(labeller.is_about(name, word) for name in names) for word in content]
    return fmean(found)


def answered(t: Translator, source: str, translation: str) -> tuple[set[str], int]:
    """The source's content words that gloss a word of the translation, with "not" if it denies; and its own count."""
    known, labeller, found = negations(*t.config.languages), Labeller(t), gloss(t, source, translation)
    assert known is not None and t.word_list is not None
    french = [folded(word) for word in split_words(translation)]
    words = set(labeller.words(" ".join(found.glosses))) & set(labeller.words(source))
    entries = (t.word_list.find("t", word) for word in french)
    count = sum(not (entry and entry.minor) for entry in entries)
    return {word for word in words if is_content(t, word)} | (
        {"not"} if known.count(french) else set()
    ), count


def removals(t: Translator, sources: Sequence[str]) -> Iterator[Removal]:
    """Of each content word or negation that has a part, and that the usual translation answers to."""
    labeller = Labeller(t)
    for source in sources:
        (before, count), found = answered(t, source, t.translate(source).text), parts(t, source)
        for word in sorted(before):
            if part := next((part for part in found if labeller.is_about(part.name, word)), None):
                text = without(t, source, part).text
                after, left = answered(t, source, text)
                yield Removal(
                    source,
                    word,
                    text,
                    word not in after,
                    before - {word} <= after,
                    left < count + (word == "not"),
                )


def modifiers(data: Path) -> set[str]:
    """The words that the dictionary mostly lists as adjectives or adverbs, and the negation."""
    uses: dict[str, Counter[str]] = defaultdict(Counter)
    for word, _, kind, *_ in rows(data / "wiktionary.tsv.gz"):
        uses[word][kind] += 1
    found = {word for word, kinds in uses.items() if 2 * (kinds["adj"] + kinds["adv"]) > kinds.total()}
    # It lists "wanted" only as an adjective, since a verb is listed by its plain form.
    verbs = {word for word, kinds in uses.items() if kinds["verb"]}
    return {word for word in found if verbs.isdisjoint(bases(word))} | {"not"}


def share(what: str, value: float, at_least: float | None = None) -> list[str]:
    return [what, f"{value:.1%}", target(100 * value, at_least=at_least, unit="%") if at_least else ""]


def quality(t: Translator, data: Path, split: str = "test", edited: int = EDITED) -> list[list[str]]:
    """Tune on the split "dev"."""
    own, control = t.features.scores, t.features.untrained_scores
    assert own and control
    plain, wide = (scores(t, sentences(data, f"{name}.{split}.tsv", SCORED)) for name in ("tatoeba", "wide"))
    typed = scores(t, typed_sentences(data))
    joined = with_part(t, sentences(data, f"tatoeba.{split}.tsv", SCORED))
    tried = list(removals(t, sentences(data, f"tatoeba.{split}.tsv", edited)))
    chosen = modifiers(data)
    modifying = [one for one in tried if one.word in chosen]
    by = f"Variance of c explained by at most {t.features.most} features"
    return [
        share(f"{by}: held-out phrases of the fit's corpus", own.explained, 82),
        share("The same, for the fit on an untrained network", control.explained),
        share(f"{by}: Tatoeba", plain.explained, 82),
        share(f"{by}: the wide set, of any length", wide.explained),
        share(
            "Content words with a named part: visitors' plain sentences",
            with_part(t, typed_sentences(data)),
            96,
        ),
        share("Content words with a named part: Tatoeba", joined, 96),
        share("Content words with a feature of their name: visitors' plain sentences", typed.words_with_part),
        share("Content words with a feature of their name: Tatoeba", plain.words_with_part),
        share("Content words with a feature of their name: the wide set", wide.words_with_part),
        share("Content words with a feature of their name: held-out phrases", own.words_with_part),
        share("The same, for the fit on an untrained network", control.words_with_part),
        share(
            f"Without its part the French loses the word, of {len(tried):,}", fmean(x.lost for x in tried), 85
        ),
        share(
            f"It loses the word and keeps the rest, of {len(modifying):,} adjectives, adverbs and negations",
            fmean(x.lost and x.kept for x in modifying),
            90,
        ),
        share(
            "The same, with no word in its place",
            fmean(x.lost and x.kept and x.nothing_new for x in modifying),
        ),
        share("Shown names that hold: visitors' plain sentences", typed.names_holding, 90),
        share("Shown names that hold: Tatoeba", plain.names_holding, 90),
        share("Shown names that hold: the wide set", wide.names_holding, 90),
    ]


def click_against_entering(visitor: Visitor, phrases: Sequence[str], host: str) -> list[str]:
    """Each phrase is entered in the view, and then its strongest part is clicked."""
    visitor.open(tab="inside")
    entering, clicking = [], []
    for phrase in phrases:
        entering.append(enter(visitor.box, phrase, DRAWN, visitor.serial))
        visitor.page.wait_for_timeout(250)
        tile = visitor.panel.locator(".tile .face").first
        tile.evaluate(STOPWATCH.replace("CONDITION", DRAWN).replace("keydown", "click"), visitor.serial)
        tile.click()
        clicking.append(visitor.page.evaluate("stopwatch"))
        visitor.press("Reset")
    click, entered = median(clicking[1:]), median(entering[1:])  # the first waits for the features
    measured = f"{click:.0f} ms against {entered:.0f}: {click / entered:.2f}×"
    return [
        f"A click to the new French, against entering a phrase: {host}",
        measured,
        target(click / entered, at_most=1.2),
    ]


def speed(t: Translator, data: Path) -> list[list[str]]:
    phrases = sentences(data, "tatoeba.test.tsv", TIMED + 1)
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        with server(stdout=subprocess.DEVNULL) as (url, _):
            served = click_against_entering(Visitor(browser, url), phrases, "Gradio")
        build_site(t, site := Path(folder, "site"))
        with static_host(site) as host:
            return [served, click_against_entering(Visitor(browser, host.url), phrases, "a site")]


def measure(data: Path) -> Rows:
    t = encdec.load()
    assert t.folder is not None
    size = (t.folder / FILE).stat().st_size / 1e6
    return [
        ["The features", "Measured", "Target"],
        *quality(t, data),
        ["Stored size, with the control", f"{size:.1f} MB", target(size, at_most=17, unit=" MB")],
        *speed(t, data),
    ]
