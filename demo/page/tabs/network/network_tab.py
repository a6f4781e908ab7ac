"""The Network tab: one run from words to words, as the data that modules/widgets/network draws and plays."""

import math
from functools import lru_cache

import numpy as np
from markupsafe import Markup
from numpy.typing import ArrayLike

from encdec import InputError, Trace, Translator
from encdec.base.config import Side
from encdec.features import split
from encdec.plot import river
from encdec.plot.chart import Json, encoded
from encdec.plot.pieces import label, percent, piece

from ... import settings
from ...markup import div, join, tag
from ...resources.caches import BatchCache
from ...scene import Scene, Tab, View, traces
from . import worksheet

LEAD = "The encoder reads your words into one list of numbers, c. The decoder writes from c alone."
RIVALS = NAMED_PARTS = 3
MOST_GUESSES = 40  # each is a translation, so their cost grows with the square of the length
SIDES: tuple[Side, Side] = ("encoder", "decoder")


def packed(values: ArrayLike) -> Json:
    """Rows of numbers in 16 bits each, spread over their range."""
    array = np.atleast_2d(values)
    low, high = float(array.min()), float(array.max())
    levels = np.rint((array - low) * (65535 / ((high - low) or 1))).astype("<u2")
    return {
        "data": encoded(levels),
        "low": low,
        "high": high,
        "columns": array.shape[1],
    }


def _needs_guesses(scene: Scene) -> bool:
    """They are half of the work, and are not on show while a visitor types, unless every number is."""
    return not scene.typing or scene["details"] > 0


def _guesses(scenes: list[Scene]) -> list[list[str]]:
    """For each that needs it, what the decoder would say after each of its first tokens, taking its top tokens."""
    return _guessed(scenes[0].translator).many(scene["text"] for scene in scenes if _needs_guesses(scene))


@lru_cache(maxsize=2)
def _guessed(translator: Translator) -> BatchCache[str, list[str]]:
    def guess(sources: list[str]) -> list[list[str]]:
        counts = [min(max(len(translator.read(source).ids) - 2, 0), MOST_GUESSES) for source in sources]
        found = translator.translate_so_far_batch(sources, beam_size=1, most_steps=counts)
        return [[result.text for result in results] for results in found]

    return BatchCache(guess, 32)


def _side(trace: Trace, side: Side) -> Json:
    seen = getattr(trace, side)
    words = river.words(seen.tokens, side)
    gates = zip(seen.update.mean(axis=1).tolist(), seen.reset.mean(axis=1).tolist(), strict=True)
    return {
        "words": [word._asdict() for word in words],
        "steps": [
            {"label": piece(token), "update": z, "reset": r}
            for token, (z, r) in zip(seen.tokens, gates, strict=True)
        ],
        "memory": [row[: step + 2].tolist() for step, row in enumerate(seen.memory().astype(float).round(5))],
    }


def _choices(vocabulary: list[str], log_probs: np.ndarray, taken: int) -> Json:
    def choice(token: int) -> Json:
        probability = math.exp(log_probs[token])
        written = percent(log_probs[token]) if probability >= 0.00995 else f"{probability:.1%}"
        return {
            "id": token,
            "label": label(vocabulary[token]),
            "probability": probability,
            "percent": "<0.1%" if probability < 0.001 else written,
        }

    best = np.argpartition(-log_probs, min(RIVALS + 1, len(log_probs) - 1))[: RIVALS + 1].tolist()
    rivals = sorted((token for token in best if token != taken), key=lambda token: -log_probs[token])
    return {"chosen": choice(taken), "rivals": [choice(token) for token in rivals[:RIVALS]]}


def _vectors(trace: Trace) -> Json:
    found: Json = {"maxout": packed(trace.maxout)}
    for side in SIDES:
        seen = getattr(trace, side)
        found[side] = {
            name: packed(getattr(seen, name)) for name in ("embedding", "update", "reset", "candidate")
        }
        found[side]["hidden"] = packed(np.vstack([seen.initial, seen.hidden]))
    return found


def _part_names(scene: Scene) -> list[str] | None:
    """Those of c's strongest parts. A site has none to give until Inside c has fetched the features."""
    model = scene.shared.model
    if not model.features_at_hand:
        return [] if model.has_features else None
    try:
        model.load_features()
    except InputError:
        return None
    return [
        part.name for part in split(scene.translator, scene["text"], scene.trace.context).parts[:NAMED_PARTS]
    ]


def run_data(scene: Scene, live: bool) -> Json:
    """With a server behind it (`live`), rivals can be forced, and the vectors stay behind until they are needed."""
    trace, vocabulary = scene.trace, scene.translator.target_tokenizer.vocabulary
    encoder, decoder = (_side(trace, side) for side in SIDES)
    *unfinished, whole = encoder["steps"][:-1]
    whole["guess"] = scene.own_best.text
    guesses = _guesses([scene])[0] if _needs_guesses(scene) else []
    for step, guess in zip(unfinished, guesses, strict=False):
        step["guess"] = guess
    for index, (step, token) in enumerate(zip(decoder["steps"], trace.decoder.token_ids, strict=True)):
        step |= _choices(vocabulary, trace.log_probs[index], token) | {"forced": index < len(scene["prefix"])}
    return {
        "run": f"{trace.encoder.token_ids}{trace.decoder.token_ids}",
        "title": f"{trace.source} → {trace.target}{scene.run}",
        "languages": scene.shared.model.languages,
        "units": len(trace.context),
        "vocabulary": len(vocabulary),
        "guessed": MOST_GUESSES,
        "encoder": encoder,
        "decoder": decoder,
        "context": packed(trace.context),
        "parts": _part_names(scene) if live else None,
        "vectors": _vectors(trace) if not live or max(scene["cell"], scene["follow"]) >= 0 else None,
        "cell": scene["cell"],
        "follow": scene["follow"],
        "worksheet": worksheet.payload(scene) if live else None,
        "details": scene["details"],
        "typing": scene.typing,
        "live": live,
    }


def draw(scene: Scene, live: bool = True) -> Markup:
    if scene.translator.config.architecture != "cho":
        raise InputError("This picture is of a gated network with one vector c, which this model is not.")
    scene.lead = join([LEAD, " ", tag("a", "How it works", href="?section=problem", data_section="problem")])
    place = scene.widget("network", run_data(scene, live), images="The network")
    scene.offer_table("river", river.table(scene.trace), "The network")
    return join([div("stack", scene.run_notice() if scene.rank else ""), place])  # forced tokens are outlined


TAB = Tab(
    "Network",
    [
        View(
            "network",
            "Network",
            LEAD,
            draw,
            sections={"model": {"section": "model"}},  # of the article below
            prefetch=[traces, _guesses],
            searches_per_token=1 / 24,
            options=[settings.text("lesson", "More phrases for the lesson file, one per line", lines=2)],
            hidden=[
                settings.whole("cell", -1, -1, 10**4, outdated_by=("text",)),
                settings.whole("follow", -1, -1, 10**6),
                settings.whole("details", -1, -1, 1),  # 1 writes out every step's numbers
            ],
        )
    ],
)
