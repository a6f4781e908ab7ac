"""All that every visitor shares for one model. Its parts are in resources/."""

from collections.abc import Sequence
from functools import cached_property

from encdec import InputError, PhraseMap, Translator, digits
from encdec.mapping.worker import Fit

from .guide.parse import Step
from .resources.abilities import SERVER
from .resources.additions import Additions
from .resources.examples import Examples, built_in_guide, examples_for
from .resources.files import Files
from .resources.lists import Fitter
from .resources.model import Model
from .resources.results import Results
from .resources.visitors import VisitorsData

# The setting `task` names the model on show: the page's own, a bundled one, or one that a visitor has trained.
WORDS, DIGITS = "words", "digits"
BUNDLED_TASKS = {DIGITS: digits.TRIO["cho"], "bits": "bits"}  # with their models' names
TRAINED = "trained-"  # and then its key in `visitors.models`


class Shared:
    """As a server has it. A site has `SiteShared`, whose model and results come from stored parts."""

    abilities = SERVER

    def __init__(
        self,
        translator: Translator,
        phrase_map: PhraseMap | None = None,
        files: Files | None = None,
        fit: Fitter = Fit,
        additions: Additions | None = None,
    ) -> None:
        self.translator = translator
        self.additions = additions or Additions()
        self.fit = fit
        self.examples = self._make_examples()
        self.model = self._make_model(phrase_map)
        self.results = self._make_results()
        self.visitors = VisitorsData(self.abilities.host_name, fit)
        self.files = files or Files()
        self._bundled: dict[str, Shared] = {DIGITS: self} if translator.config.copies_digits else {}

    @cached_property
    def guide(self) -> Sequence[Step]:
        """That of whoever runs the page, or else the built-in one."""
        return self.additions.guide or built_in_guide(self.model)

    @property
    def digits(self) -> "Shared":
        """What the page's switch leads to."""
        return self.for_task(DIGITS)

    def for_task(self, task: str) -> "Shared":
        """That of a task's model. Ask it of the model that the page was started with."""
        if task == WORDS:
            return self
        if task in BUNDLED_TASKS:
            if task not in self._bundled:
                self._bundled.setdefault(task, self._make_bundled(task))
            return self._bundled[task]
        if trained := self.visitors.models.get(task.removeprefix(TRAINED)):
            return trained
        raise InputError(
            f"The network from the Playground is gone: {self.abilities.host_name} keeps one only for a while. "
            "Train it again there, under Learning."
        )

    def _make_examples(self) -> Examples:
        return examples_for(self.translator)

    def _make_model(self, phrase_map: PhraseMap | None) -> Model:
        return Model(self.translator, phrase_map)

    def _make_results(self) -> Results:
        return Results(self.model, self.examples, self.abilities)

    def _make_bundled(self, task: str) -> "Shared":
        return Shared(self.model.load_bundled(BUNDLED_TASKS[task]), files=self.files)
