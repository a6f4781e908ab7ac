"""All that every visitor shares for one model. Its parts are in resources/."""

from collections.abc import Sequence
from functools import cached_property

from encdec import PhraseMap, Translator, digits
from encdec.mapping.worker import Fit

from .guide.parse import Step
from .resources.abilities import SERVER
from .resources.additions import Additions
from .resources.examples import built_in_guide, examples_for
from .resources.files import Files
from .resources.lists import Fitter
from .resources.model import Model
from .resources.results import Results
from .resources.visitors import VisitorsData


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
        self.examples = examples_for(translator)
        self.model = self._make_model(phrase_map)
        self.results = self._make_results()
        self.visitors = VisitorsData(self.abilities.host_name, fit)
        self.files = files or Files()

    @cached_property
    def guide(self) -> Sequence[Step]:
        """That of whoever runs the page, or else the built-in one."""
        return self.additions.guide or built_in_guide(self.model)

    @cached_property
    def digits(self) -> "Shared":
        """What the page's switch leads to."""
        return self if self.translator.config.copies_digits else self._make_digits()

    def _make_model(self, phrase_map: PhraseMap | None) -> Model:
        return Model(self.translator, phrase_map)

    def _make_results(self) -> Results:
        return Results(self.model, self.examples, self.abilities)

    def _make_digits(self) -> "Shared":
        return Shared(self.model.load_bundled(digits.TRIO["cho"]), files=self.files)
