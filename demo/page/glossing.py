"""A translation for someone who cannot read it: a gloss under each word, and marks on what is lost or added."""

from collections.abc import Iterator
from dataclasses import replace
from difflib import SequenceMatcher
from functools import partial
from itertools import groupby
from typing import Any

from markupsafe import Markup

from encdec import Hypothesis, digits
from encdec.base.text import normalise
from encdec.base.words import split_words
from encdec.gloss import Gloss, gloss
from encdec.model.seam import before_step
from encdec.playground.tasks import task_of

from .markup import div, join, shaded_tokens, span, tag
from .scene import Scene

MOST_LOST = 12  # that are named


def _has_rule(scene: Scene) -> bool:
    """Whether the model's task has one right answer, and no language."""
    return scene.translator.config.copies_digits or task_of(scene.translator.config) is not None


def _found(scene: Scene, source: str | None, text: str) -> Gloss | None:
    before_step.get()()  # fifty long samples take as long to gloss as many steps of the network
    if scene.translator.config.copies_digits:
        return None if source is None else digits.mark(source, text)
    if task := task_of(scene.translator.config):
        right = None if source is None else task.rule(normalise(source))
        return None if right is None else digits.mark_symbols(right.split(), text.split())
    shown = scene["gloss"] == "on" and scene.translator.word_list
    return gloss(scene.translator, source, text) if shown else None


def _stretches(found: Gloss, texts: list[str], drawn: list[Markup]) -> Iterator[tuple[range, list[Markup]]]:
    """What stands between spaces, with the places of its words. The words of an expression stay together."""
    inside = {place for expression in found.expressions for place in expression[1:]}
    start = end = 0
    held: list[Markup] = []
    for text, markup in zip(texts, drawn, strict=True):
        held.append(markup)
        end = min(end + len(split_words(text)), len(found.words))
        if end not in inside:
            yield range(start, end), held
            start, held = end, []
    if held:
        yield range(start, end), held


def _dress(found: Gloss, texts: list[str], drawn: list[Markup]) -> Iterator[Markup]:
    """Each stretch gets the glosses of its words. The styles write them, so a copy has none."""
    for places, held in _stretches(found, texts, drawn):
        under = " ".join(word for word, _ in groupby(found.glosses[j] for j in places) if word)
        css = ["glossed"]
        if marks := [mark for mark in map(found.mark, places) if mark]:
            css += dict.fromkeys(["added", *marks])
        if "untranslated" in marks:
            under = ""
        yield span(" ".join(css), Markup(" ").join(held), data_gloss=under)


def _with_lost(scene: Scene, found: Gloss | None, written: Markup) -> Markup:
    copies, lost = _has_rule(scene), found.lost if found else ()
    named = (" " if copies else ", ").join(lost[:MOST_LOST])
    if len(lost) > MOST_LOST:
        named += " …"
    flag = span("lost", "lost: ", tag("b", named), title=found.caveat) if found and lost else ""
    return div("said copied" if copies else "said", written, flag)


def sentence(
    scene: Scene,
    source: str | None,
    text: str,
    css: str = "large outcome",
    cut: bool = False,
    **attributes: Any,
) -> Markup:
    """With no source, as for a vector that no phrase gave, nothing is marked."""
    found, texts = _found(scene, source, text), text.split(" ")
    words = Markup(" ").join(_dress(found, texts, [join([word]) for word in texts])) if found else text
    content = [
        words if text else span("note", "(the network wrote nothing)"),
        span("flag", "cut off") if cut else "",
    ]
    language = scene.translator.config.languages[1]
    language = "" if _has_rule(scene) else language
    return _with_lost(scene, found, tag("p", *content, lang=language, dir="auto", css=css, **attributes))


def outcome(scene: Scene, source: str | None, hypothesis: Hypothesis, **attributes: Any) -> Markup:
    return sentence(scene, source, hypothesis.text, cut=not hypothesis.finished, **attributes)


def _differing(before: list[str], after: list[str]) -> tuple[set[int], set[int]]:
    """The places of the words that only one of two sentences has. A capital or a full stop is no difference."""
    old, new = ([word.strip(".,;:!").casefold() or word for word in words] for words in (before, after))
    gone, come = set(range(len(old))), set(range(len(new)))
    for i, j, size in SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks():
        gone -= set(range(i, i + size))
        come -= set(range(j, j + size))
    return gone, come


def _unjudged(scene: Scene, source: str, text: str, drawn: list[Markup]) -> list[Markup]:
    """Glossed, with nothing marked as wrong."""
    found = None if _has_rule(scene) else _found(scene, source, text)
    if not found:
        return drawn
    return list(_dress(replace(found, added_at=(), repeated_at=(), untranslated_at=()), text.split(), drawn))


def changed(
    scene: Scene,
    source: str,
    hypothesis: Hypothesis,
    usual: str,
    css: str = "large outcome",
    with_gone: bool = True,
) -> Markup:
    """A translation that the visitor has altered on purpose, with what differs from the `usual` one marked."""
    before, after = usual.split(), hypothesis.text.split()
    gone, come = _differing(before, after)
    new = [tag("mark", word) if i in come else join([word]) for i, word in enumerate(after)]
    content = [
        Markup(" ").join(_unjudged(scene, source, hypothesis.text, new)),
        "" if after else span("note", "(the network wrote nothing)"),
        "" if hypothesis.finished else span("flag", "cut off"),
    ]
    language = "" if _has_rule(scene) else scene.translator.config.languages[1]
    written = tag("p", *content, lang=language, dir="auto", css=css)
    if not (gone and with_gone):
        return div("said", written)
    old = [
        tag("del", word.strip(".,;:!") or word) if i in gone else join([word])
        for i, word in enumerate(before)
    ]
    struck = [words for words in _unjudged(scene, source, usual, old) if "<del>" in words]
    listed = Markup(" ").join([*struck[:MOST_LOST], "…" if struck[MOST_LOST:] else ""])
    return div("said", written, span("gone", span("note", "gone:"), span("", listed, lang=language)))


def shaded(scene: Scene, source: str, hypothesis: Hypothesis, **options: Any) -> Markup:
    """As `shaded_tokens`, which takes the options."""
    found = _found(scene, source, hypothesis.text)
    dress = partial(_dress, found) if found else None
    return _with_lost(scene, found, div("", shaded_tokens(hypothesis, dress=dress, **options)))


def is_possible(scene: Scene) -> bool:
    """Whether the model has a gloss that the visitor can hide."""
    return bool(scene.translator.word_list) and not _has_rule(scene)


def key(scene: Scene) -> Markup:
    """What the words under a translation are."""
    if _has_rule(scene):
        return span("note gloss-key", span("", "Under a mistake: what is right"))
    if not is_possible(scene) or scene["gloss"] == "off":
        return Markup()
    language = scene.shared.model.languages[0]
    return span("note gloss-key", span("", f"below: rough {language}", span("named", ", word by word")))
