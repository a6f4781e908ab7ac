"""What every visitor shares: the model, what is stored beside it, and a few recent results."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any, NamedTuple

import encdec
from encdec import Hypothesis, InputError, PhraseMap, SearchTree, Trace, Translator, digits
from encdec.comparison import Reach, reach, trio_for
from encdec.components import Components
from encdec.concepts import Concept
from encdec.kinds import LANGUAGES
from encdec.mapping.presets import Preset, load_presets
from encdec.mapping.projection import Pca
from encdec.mapping.worker import Fit
from encdec.practice import Practice, practise
from encdec.publishing.card import language_name
from encdec.store.disk import bundled
from encdec.store.phrase_map import FILE as MAP_FILE
from encdec.store.records import EXAMPLES, read_record
from encdec.survey import UnitSurvey
from encdec.translator import intake
from encdec.units import LastStates

from .files import Files
from .findings import Finding, bundled_finding
from .guide_file import Step, built_in
from .lists import MOST_UPLOADED, Fitter, Held, Lists, Upload
from .recent import Recent
from .task import Task

LONGEST_OUTPUT = 256  # tokens
PRACTICE_STEPS = 8


class Search(NamedTuple):
    text: str
    beam_size: int = 5
    length_penalty: float | None = None
    prefix: tuple[int, ...] = ()


class Exercise(NamedTuple):
    source: str
    target: str  # if empty, the model's own best
    rate: float
    others: tuple[str, ...]
    beam_size: int
    length_penalty: float


class NotStored(InputError):
    """The model lacks a file that `encdec map` would store beside it."""


@contextmanager
def _for_visitors(what: str) -> Iterator[None]:
    """A stored file's own message names the server's folders and a command's options."""
    try:
        yield
    except InputError as error:
        raise NotStored(
            f"This model has no usable {what}. Whoever runs the page can build one with “encdec map”."
        ) from error


class Shared:
    """As a server has it. The static site's differs in where some things come from."""

    keeper = "the server"
    fits_probes = has_gradients = True
    most_searches, most_traces = 64, 24  # that are kept for whoever asks again

    def __init__(
        self,
        translator: Translator,
        phrase_map: PhraseMap | None = None,
        files: Files | None = None,
        fit: Fitter = Fit,
        task: Task | None = None,
    ) -> None:
        self.translator, self._map, self.task = translator, phrase_map, task or Task()
        self.files, self.lists = files or Files(), Lists(self.keeper, fit)
        self.uploads = Held[Upload](self.keeper, lambda upload: len(upload.content), MOST_UPLOADED)
        self.own_concepts = Held[Concept](self.keeper)
        self.findings = Held[Finding](self.keeper)
        self.bundled_findings: dict[tuple[str, str], Finding] = {}
        self.searches = Recent(self._search_all, self.most_searches, self._is_example)
        self.traces = Recent[tuple[str, Hypothesis], Trace](
            lambda pairs: translator.trace_batch([s for s, _ in pairs], [t for _, t in pairs]),
            self.most_traces,
        )
        self.practices = Recent[Exercise, Practice](lambda asked: map(self.practise, asked), 64)
        self.drawn: dict[tuple[str, str], Any] = {}  # the examples' views, by phrase and view

    def length(self, phrase: str) -> int:
        """In tokens; 0 for what is not a phrase."""
        try:
            return len(self.translator.read(phrase).ids)
        except InputError:
            return 0

    def translation_length(self, translation: str) -> int:
        """As `length`, in the tokens of the language that the network writes."""
        try:
            return len(intake.target_ids(self.translator.target_tokenizer, translation))
        except InputError:
            return 0

    def search(
        self, text: str, beam_size: int = 5, length_penalty: float | None = None, prefix: tuple[int, ...] = ()
    ) -> SearchTree:
        return self.searches(Search(text, beam_size, self.translator.config.penalty(length_penalty), prefix))

    def trace(self, text: str, target: Hypothesis) -> Trace:
        return self.traces((text, target))

    def _search_all(self, searches: list[Search]) -> list[SearchTree]:
        """Those with the same settings are one batch."""
        found: dict[Search, SearchTree] = {}
        batches: dict[tuple[int, float], list[Search]] = {}
        for search in searches:
            long = (
                self.translator.config.output_limit(len(self.translator.read(search.text).ids))
                > LONGEST_OUTPUT
            )
            if long or search.prefix:
                limit = LONGEST_OUTPUT if long else None
                found[search] = self.translator.search_tree(
                    *search[:3], max_length=limit, prefix=search.prefix
                )
            else:
                batches.setdefault(search[1:3], []).append(search)
        for settings, batch in batches.items():
            trees = self.translator.search_trees([search.text for search in batch], *settings)
            found.update(zip(batch, trees, strict=True))
        return [found[search] for search in searches]

    def _is_example(self, search: Search) -> bool:
        usual = Search(search.text, 5, self.translator.config.length_penalty)
        return search.text in self.example_texts and search == usual

    @cached_property
    def languages(self) -> list[str]:
        return [language_name(code) for code in self.translator.config.languages]

    @property
    def phrase_map(self) -> PhraseMap:
        with _for_visitors("phrase map"):
            return self.translator.phrase_map if self._map is None else self._map

    @cached_property
    def trio(self) -> dict[str, Translator]:
        """The models to compare, by architecture. They load when someone first asks."""
        return {
            architecture: self.load(name) for architecture, name in trio_for(self.translator.config).items()
        }

    @cached_property
    def digits(self) -> "Shared":
        """What the page's switch leads to."""
        return self if self.translator.config.copies_digits else self._for_digits()

    def _for_digits(self) -> "Shared":
        return Shared(self.load(digits.TRIO["cho"]), files=self.files)

    @cached_property
    def guide(self) -> Sequence[Step]:
        if self.task.guide or self.translator.config.architecture != "cho":
            return self.task.guide
        # Its English suits the bundled model's languages, unless a model brings examples from its own corpus.
        steps = built_in(
            self.translator.config.languages == LANGUAGES
            and not read_record(self.translator.folder, EXAMPLES)
        )
        return [step for step in steps if step.target != "map" or self._has_map()]

    def _has_map(self) -> bool:
        folder = self.translator.folder
        return self._map is not None or (folder is not None and (folder / MAP_FILE).is_file())

    def practise(self, exercise: Exercise, steps: int = PRACTICE_STEPS) -> Practice:
        source, target, *options = exercise
        wanted = (
            target
            or self.search(source, exercise.beam_size, exercise.length_penalty).translation.hypotheses[0]
        )
        return practise(self.translator, source, wanted, steps, *options)  # type: ignore[arg-type]

    def practice(self, exercise: Exercise) -> tuple[Exercise, Practice]:
        """An exercise, which is this one wherever there are gradients, and what its steps do."""
        return exercise, self.practices(exercise)

    def finding(self, kind: str, name: str) -> Finding:
        """What a study or a probe finds in a bundled sheet."""
        if (kind, name) not in self.bundled_findings:
            self.bundled_findings[kind, name] = bundled_finding(self.translator, kind, name)
        return self.bundled_findings[kind, name]

    def load(self, name: str) -> Translator:
        """A bundled model."""
        return encdec.load(name)

    def reach(self, source: str) -> tuple[str, dict[str, tuple[Reach, Reach]]]:
        """A sentence, which is this one wherever there are gradients, and its words' reach untrained and trained."""
        models = {key: self.trio[key] for key in ("ungated", "cho")}
        return source, {key: (reach(t.untrained, source), reach(t, source)) for key, t in models.items()}

    @cached_property
    def components(self) -> Components:
        return Components.fit(self.phrase_map.vectors)

    @cached_property
    def pca(self) -> Pca:
        return Pca.fit(self.phrase_map.vectors)

    @cached_property
    def presets(self) -> dict[str, Preset]:
        return load_presets(self.translator.folder, self.phrase_map)

    @cached_property
    def last_states(self) -> LastStates:
        return LastStates(self.translator)

    @cached_property
    def survey(self) -> UnitSurvey:
        folder = self.translator.folder or "."
        with _for_visitors("survey of its units"):
            return UnitSurvey.load(folder, self.translator.fingerprint, folder)

    @cached_property
    def examples(self) -> dict[str, Any]:
        """The model's own, or for English the project's."""
        found = read_record(self.translator.folder, EXAMPLES)
        if not found and self.translator.config.copies_digits:
            found = json.loads((bundled("assets") / "digits.json").read_bytes())
        if not found and self.translator.config.languages[0] == "en":
            found = json.loads((bundled("assets") / EXAMPLES).read_bytes())
            if self.translator.config.languages[1] != "fr":  # the lessons are about French
                found = {"defaults": found["defaults"]}
        defaults = {"penalty": self.translator.config.length_penalty} | found.get("defaults", {})
        return {"examples": [], "practice": []} | found | {"defaults": defaults}

    @cached_property
    def example_texts(self) -> set[str]:
        given = [self.examples["defaults"], *(example["settings"] for example in self.examples["examples"])]
        return {settings["text"] for settings in given if "text" in settings}
