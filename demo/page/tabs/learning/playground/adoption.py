"""A trained network as the page's model, with the map and the examples that its views need."""

from functools import cached_property
from random import Random
from typing import TYPE_CHECKING

import numpy as np

from encdec import PhraseMap, Translation, Translator
from encdec.base.config import DIGITS
from encdec.mapping.projection import Pca
from encdec.survey import UnitSurvey, survey_units

from ....resources.examples import Examples
from ....resources.model import Model
from ....shared import Shared

if TYPE_CHECKING:
    from encdec.playground import Playground

DRAWN = 240  # inputs for the map, besides the unseen ones
MOST_SURVEYED = 100


class TrainedModel(Model):
    """What a model's folder would store is made when a view first asks for it."""

    def __init__(self, translator: Translator, answers: dict[str, str]) -> None:
        super().__init__(translator)
        self._answers = answers
        reads, writes = translator.config.languages
        self.languages = ["digits" if reads == DIGITS else reads, writes]

    @property
    def has_map(self) -> bool:
        return True

    @property
    def phrase_map(self) -> PhraseMap:
        return self._made_map

    @cached_property
    def survey(self) -> UnitSurvey:
        return survey_units(self.translator, self._translations[:MOST_SURVEYED])

    @cached_property
    def _translations(self) -> list[Translation]:
        return self.translator.translate_batch(self._answers, n_best=1)

    @cached_property
    def _made_map(self) -> PhraseMap:
        vectors = self.translator.embed(self._answers)
        best = [result.hypotheses[0] for result in self._translations]
        return PhraseMap(
            phrases=list(self._answers),
            categories=[f"answer starts with {answer[0]}" for answer in self._answers.values()],
            translations=[one.text for one in best],
            confidence=np.array([np.exp(np.mean(one.token_log_probs)) for one in best], np.float32),
            vectors=vectors.astype(np.float16),
            points=Pca.fit(vectors)(vectors),
            words=[],
            word_points=np.zeros((0, 2), np.float32),
            method="PCA",
            fingerprint=self.translator.fingerprint,
        )


class TrainedShared(Shared):
    def __init__(self, home: Shared, playground: "Playground", text: str) -> None:
        """`text` is the input that its page opens with."""
        data = playground.data
        pairs = [*data.batch(Random(0), DRAWN), *data.unseen]
        self._answers = {pair.source: pair.target for pair in pairs}
        self._text, self.abilities = text, home.abilities
        super().__init__(playground.translator(), files=home.files, fit=home.fit)

    def _make_examples(self) -> Examples:
        others = [source for source in self._answers if source != self._text] or [self._text]
        defaults = dict(zip(("other", "towards", "minus", "plus"), others * 4, strict=False))
        penalty = self.translator.config.length_penalty
        return Examples(defaults | {"text": self._text, "penalty": penalty}, [], [], [])

    def _make_model(self, phrase_map: PhraseMap | None) -> Model:
        return TrainedModel(self.translator, self._answers)
