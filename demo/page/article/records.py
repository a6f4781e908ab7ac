"""The article's figures that come from the model's own records: its sizes, scores, failures and training."""

import json
from collections.abc import Sequence
from typing import Any

from markupsafe import Markup

from encdec import digits
from encdec.base.config import ARCHITECTURES
from encdec.comparison import TEST_SET
from encdec.export import Table, to_npz
from encdec.publishing.card import CHALLENGE_SET_MAYBE_SEEN, challenge_set_held_out, upbringing
from encdec.store.records import CHALLENGE_SET, read_scores, training_data, training_rounds

from ..markup import Content, bar, button, div, figures, fold, join, sets, span, table, tag
from ..scene import Scene
from .drawing import columns

MOST_FAILURES = 200


def weight_count(scene: Scene) -> str:
    """In words, for running text."""
    weights = scene.translator.network.weight_count
    return f"{weights / 1e6:.1f} million" if weights >= 10**6 else f"{weights:,}"


def _figure(title: str, *children: Content, caption: Sequence[Content] = ()) -> Markup:
    heading = tag("h4", title) if title else ""
    return tag("figure", heading, *children, tag("figcaption", *caption) if caption else "")


def _tries(label: Content, **settings: Any) -> Markup:
    """Something that sets the tool above."""
    return tag("button", label, css="link", type="button", data_try=sets(**settings))


class Records:
    """Each public method is a figure that assets/article.md names. It is empty if the model has no such record."""

    def __init__(self, scene: Scene) -> None:
        translator = scene.translator
        self._scene, self._config = scene, translator.config
        self._recorded = read_scores(translator.folder, translator.fingerprint)
        self._view = "network" if self._config.architecture == "cho" else "candidates"
        self.rounds = training_rounds(translator.folder)
        self.tests = {name: result for name, result in self._recorded.items() if "bleu" in result}

    def sizes(self) -> Markup:
        config = self._config
        entries = [
            (weight_count(self._scene), "weights"),
            (f"{config.hidden_size:,}", "hidden units a side"),
            (f"{config.embedding_size:,} / {config.maxout_size:,}", "embedding / maxout"),
            (f"{config.source_vocabulary_size:,} / {config.target_vocabulary_size:,}", "tokens in / out"),
        ]
        which = "This is" if config.architecture == "cho" else "This is not"
        design = f"{which} the 2014 network. It has {ARCHITECTURES[config.architecture]}."
        return _figure("", figures(*entries), caption=[design])

    def scores(self) -> Markup:
        if not self.tests:
            return Markup()
        rows = (
            [
                name,
                "–" if result.get("bleu_note") else f"{result['bleu']:.1f}",
                f"{result['chrf']:.1f}",
                f"{result['exact']:.1%}" if "exact" in result else "–",
                str(result["beam_size"]),
            ]
            for name, result in self.tests.items()
        )
        reasons = dict.fromkeys(
            f" {test['bleu_note']}" for test in self.tests.values() if test.get("bleu_note")
        )
        return _figure(
            "",
            table(["Test", "BLEU", "chrF", "Exact", "Beam"], rows, numeric=(1, 2, 3, 4)),
            caption=["Exact is the share of outputs that equal a reference.", *reasons],
        )

    def lengths(self) -> Markup:
        if copied := self._recorded.get(digits.BY_LENGTH):
            chart = columns(
                copied["right"],
                [f"{100 * share:.0f}" for share in copied["right"]],
                [[str(length)] for length in copied["lengths"]],
            )
            numbers = {"digits": copied["lengths"], "right": copied["right"]}
            axis = f"Under each bar is a length, at which {copied['strings']:,} random strings were tried. "
            return self._by_length("Percentage copied with no mistake, by length", chart, numbers, axis)
        if not self.tests:
            return Markup()
        name, result = self._main_test()
        key, unit = ("chrf", "chrF") if result.get("bleu_note") else ("bleu", "BLEU")
        buckets = result["by_length"]
        numbers = {column: [bucket[column] for bucket in buckets] for column in ("words", "sources", key)}
        chart = columns(
            numbers[key],
            [f"{score:.1f}" for score in numbers[key]],
            [[bucket["words"], f"({bucket['sources']:,})"] for bucket in buckets],
        )
        axis = (
            "Under each bar are the source’s words, and how many sentences have that length. Longer ones also have "
            "rarer words and fewer references, and a bar of few sentences is noisy. "
        )
        return self._by_length(f"{unit} by source length ({name})", chart, numbers, axis)

    def calibration(self) -> Markup:
        if not self.tests:
            return Markup()
        name, result = self._main_test()
        return _figure(
            "Do its probabilities mean anything?",
            figures(
                (f"{result['calibration']['confidence']:.1%}", "mean probability of its top token"),
                (f"{result['calibration']['accuracy']:.1%}", "how often that token is right"),
            ),
            caption=[
                f"On {name}, given the reference translation so far. The two agree when a model is calibrated."
            ],
        )

    def challenge_set(self) -> Markup:
        if not (found := self._recorded.get(CHALLENGE_SET)):
            return Markup()
        kinds = sorted(found["kinds"], key=lambda kind: -kind["right"] / kind["total"])
        rows = (
            div(
                "kind",
                span("", kind["kind"].capitalize()),
                bar(kind["right"] / kind["total"]),
                span("number", f"{kind['right']} of {kind['total']}"),
                self._miss(*kind["misses"][0]) if kind["misses"] else span("note", "No misses"),
            )
            for kind in kinds
        )
        numbers = {key: [kind[key] for kind in kinds] for key in ("kind", "right", "total")}
        return _figure(
            "What it gets right, by kind of input",
            div("kinds", *rows),
            caption=[
                f"At beam {found['beam_size']}, on model-labelled lists of what a right translation must contain. A "
                "word-order item is a pair, and is right only in both orders. Under each bar is one miss: choose it "
                "to watch it fail.",
                "" if challenge_set_held_out(self.rounds) else CHALLENGE_SET_MAYBE_SEEN,
                self._saves("kinds", numbers),
            ],
        )

    def failures(self) -> Markup:
        """In the file that whoever runs the page has had it tested on."""
        additions = self._scene.shared.additions
        if not additions.tested:
            return Markup()
        wrong = [output for output in additions.outputs if not output.exact]
        title = f"It gets {len(wrong):,} of {len(additions.outputs):,} wrong in {additions.tested}"
        if not wrong:
            return _figure(title)
        search = {"tab": self._view, "beam": 5, "penalty": self._config.length_penalty}
        rows = (
            [
                _tries(output.source, text=output.source, **search),
                join([output.text, "" if output.finished else span("flag", "cut off")]),
                output.references[0],
            ]
            for output in wrong[:MOST_FAILURES]
        )
        sources, references, texts, _ = zip(*wrong, strict=True)
        numbers = {"source": sources, "output": texts, "reference": [texts[0] for texts in references]}
        more = (
            f" The first {MOST_FAILURES} are listed, and the file has all." if wrong[MOST_FAILURES:] else ""
        )
        return _figure(
            title,
            div("scrolling", table(["Source", "It wrote", "Wanted"], rows)),
            caption=[
                f"Wrong means equal to no reference, at beam 5. Choose one to watch it fail.{more}",
                self._saves("failures", numbers),
            ],
        )

    def training(self) -> Markup:
        if not self.rounds:
            return Markup()
        rows = (
            [part["name"], f"{part['pairs']:,}", part["credit"] or "not stated"]
            for part in training_data(self.rounds)
        )
        data = table(["Data", "Pairs", "Credit"], rows, numeric=(1,))
        return div("", tag("p", upbringing(self.rounds)), fold("What it was trained on, with credits", data))

    def _main_test(self) -> tuple[str, dict[str, Any]]:
        return max(self.tests.items(), key=lambda test: (test[0] == TEST_SET, test[1]["sources"]))

    def _miss(self, source: str, said: str) -> Markup:
        return _tries(join([source, span("note", f" → {said}")]), text=source, tab=self._view)

    def _by_length(self, title: str, chart: Markup, numbers: Table, axis: str) -> Markup:
        reading = "" if self._config.looks_back else "A fall to the right is what the bottleneck predicts."
        self._scene.downloads["length.npz"] = lambda: to_npz(numbers)
        pictures = [tag("button", kind.upper(), type="button", data_save=kind) for kind in ("svg", "png")]
        others = [*pictures, button("NPZ", json.dumps({"download": "length.npz"}), css="")]
        return _figure(title, chart, caption=[axis, reading, self._saves("length", numbers, others)])

    def _saves(self, stem: str, numbers: Table, others: Sequence[Markup] = ()) -> Markup:
        self._scene.offer_table(stem, numbers, stem)
        return span("files", "Download", *self._scene.menu[stem], *others)
