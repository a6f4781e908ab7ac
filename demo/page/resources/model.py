"""A model, what is stored beside it, and the models that it is compared with. Each loads when first asked for."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property

import encdec
from encdec import InputError, PhraseMap, Translator
from encdec.comparison import trio_for
from encdec.components import Components
from encdec.mapping.presets import Preset, load_presets
from encdec.mapping.projection import Pca
from encdec.publishing.card import language_name
from encdec.store.feature_file import FILE as FEATURE_FILE
from encdec.store.phrase_map import FILE as MAP_FILE
from encdec.survey import UnitSurvey
from encdec.translator import intake
from encdec.units import LastStates


class NotStored(InputError):
    """The model lacks a file that a command would store beside it."""


@contextmanager
def _for_visitors(what: str, remedy: str = "build one with “encdec map”") -> Iterator[None]:
    """A stored file's own message names the server's folders and a command's options."""
    try:
        yield
    except InputError as error:
        raise NotStored(f"This model has no usable {what}. Whoever runs the page can {remedy}.") from error


class Model:
    def __init__(self, translator: Translator, phrase_map: PhraseMap | None = None) -> None:
        """`phrase_map` takes the place of the one stored with the model."""
        self.translator, self._map = translator, phrase_map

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

    def load_bundled(self, name: str) -> Translator:
        """Another model, of those that come with encdec."""
        return encdec.load(name)

    @cached_property
    def languages(self) -> list[str]:
        """The names of the source language and the target language."""
        return [language_name(code) for code in self.translator.config.languages]

    @cached_property
    def trio(self) -> dict[str, Translator]:
        """The models to compare, by architecture."""
        names = trio_for(self.translator.config)
        return {architecture: self.load_bundled(name) for architecture, name in names.items()}

    @property
    def has_map(self) -> bool:
        """Whether there is a phrase map. This does not load it."""
        folder = self.translator.folder
        return self._map is not None or (folder is not None and (folder / MAP_FILE).is_file())

    @property
    def phrase_map(self) -> PhraseMap:
        """The fixed map. Without one, this raises `NotStored`."""
        with _for_visitors("phrase map"):
            return self.translator.phrase_map if self._map is None else self._map

    @property
    def has_features(self) -> bool:
        """Whether features of c are stored with the model. This does not load them."""
        return self.translator.folder is not None and (self.translator.folder / FEATURE_FILE).is_file()

    @property
    def features_at_hand(self) -> bool:
        """Whether they can be used with no wait for a download."""
        return self.has_features

    def load_features(self) -> None:
        """Make `translator.features` ready for `encdec.features`. Without any, this raises `NotStored`."""
        with _for_visitors("features of c", "fit them with “encdec features”"):
            _ = self.translator.features

    @cached_property
    def components(self) -> Components:
        """The principal components of c, over the map's phrases."""
        return Components.fit(self.phrase_map.vectors)

    @cached_property
    def pca(self) -> Pca:
        """The map's other projection to two dimensions."""
        return Pca.fit(self.phrase_map.vectors)

    @cached_property
    def presets(self) -> dict[str, Preset]:
        """The places on the map that match the paper's figures."""
        return load_presets(self.translator.folder, self.phrase_map)

    @cached_property
    def last_states(self) -> LastStates:
        """Recovers the encoder's last state from a vector c."""
        return LastStates(self.translator)

    @cached_property
    def survey(self) -> UnitSurvey:
        """What each hidden unit does over many phrases. Without one, this raises `NotStored`."""
        folder = self.translator.folder or "."
        with _for_visitors("survey of its units"):
            return UnitSurvey.load(folder, self.translator.fingerprint, folder)
