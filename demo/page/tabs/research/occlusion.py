"""In Two phrases: the visitor's phrase without one of its words."""

from markupsafe import Markup

from encdec import Hypothesis, InputError
from encdec.base.text import word_spans
from encdec.experiments import MAX_OCCLUDED_WORDS, Occlusion, occlude, without_each_word
from encdec.plot import experiment_charts
from encdec.plot.pieces import number

from ... import glossing, settings
from ...markup import button, card, div, join, note, notice, sets, table
from ...scene import Scene

MOST_REWRITTEN = 150  # words × tokens; past it, a shortened phrase is translated when asked for
DROPPED = settings.whole("dropped", -1, -1, MAX_OCCLUDED_WORDS, outdated_by=("text",))


def _best(scene: Scene, shortened: str) -> Hypothesis:
    return scene.shared.results.search(shortened, *scene.search_settings).translation.hypotheses[0]


def row(scene: Scene) -> tuple[Markup, Markup]:
    """The words to choose from, and the translation without the chosen one."""
    text, dropped = scene.tree.translation.source, scene["dropped"]
    try:
        shortened = without_each_word(text)
    except InputError as error:
        return note(str(error)), Markup()
    chips = (
        button(
            text[start:end],
            sets(row="without", dropped=-1 if place == dropped else place),
            css="chip",
            aria_pressed=str(place == dropped).lower(),
            data_focus=f"drop {place}",
        )
        for place, (start, end) in enumerate(word_spans(text))
    )
    if dropped not in range(len(shortened)):
        return div("row", *chips), note("Choose a word to leave out, and see which tokens depended on it.")
    best = _best(scene, shortened[dropped])
    return div("row", *chips), glossing.changed(scene, text, best, scene.own_best.text)


def _rewrites(scene: Scene, result: Occlusion) -> Markup:
    def rewritten(place: int) -> Markup:
        if len(result.words) * len(result.target.tokens) <= MOST_REWRITTEN:
            return glossing.sentence(scene, None, result.translations[place], "")
        if place == scene["dropped"]:
            return glossing.sentence(scene, None, _best(scene, result.shortened[place]).text, "")
        return button("Show", sets(dropped=place))

    rows = (
        [word, rewritten(place), number(change.sum(), 1, sign=True)]
        for place, (word, change) in enumerate(zip(result.words, result.change, strict=True))
    )
    written = "The model would write, left to itself" if scene.run else "The model would write"
    return card("", table(["Without", written, "Total change"], rows, numeric=(2,)))


def picture(scene: Scene) -> Markup:
    """What each token of the translation loses or gains without each word."""
    try:
        result = occlude(scene.translator, scene["text"], scene.chosen, *scene.search_settings)
    except InputError as error:
        return notice(str(error))
    key = note(
        "This is occlusion, not attention. Purple means the token became less probable. "
        "A shortened phrase may be ungrammatical, which also moves the numbers."
    )
    chart = scene.show(experiment_charts.occlusion(result, scene.tree.translation.source))
    both = div("pair dropping", div("stack", chart, key), _rewrites(scene, result))
    return join([div("stack", scene.run_notice()), both])
