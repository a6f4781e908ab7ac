"""What `Shared` holds in a site. What is large comes when first used, and parts.py stored what NumPy cannot compute."""

import pickle
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from encdec import InputError, PhraseMap, Translator
from encdec.components import Components
from encdec.engines.browser.features import CompactFeatures
from encdec.engines.browser.loading import load
from encdec.engines.browser.nearness import CompactMap
from encdec.engines.browser.operations import Product
from encdec.mapping.projection import Pca
from encdec.model.seam import Network
from encdec.practice import Practice
from encdec.store.disk import bundled
from encdec.store.feature_file import FILE as FEATURE_FILE
from encdec.store.model_files import WEIGHTS
from encdec.store.phrase_map import FILE as MAP_FILE
from encdec.units import LastStates

from ..page.findings import Finding
from ..page.guide.parse import Step
from ..page.resources.abilities import SITE
from ..page.resources.examples import Examples
from ..page.resources.files import Files
from ..page.resources.lists import Fitter
from ..page.resources.model import Model
from ..page.resources.results import Exercise, Results
from ..page.shared import Shared
from .browser import Browser, Interruption


@dataclass(frozen=True)
class StoredParts:
    """One model's parts of the site, which are unpacked under `root` once they have been fetched."""

    browser: Browser
    root: Path
    product: Product
    all_here: bool = False  # a bundled task's come as one

    def need(self, *parts: str) -> None:
        """End the answer if any of these is still to be fetched. It is asked for again once they have come."""
        if self.all_here:
            return
        if lacking := [part for part in parts if self.browser.lacks(part)]:
            raise Interruption(*lacking)

    def read(self, part: str) -> Any:
        """A stored value. The pickle is the site's own, and comes the same way as the code that reads it."""
        self.need(part)
        return pickle.loads((self.root / f"{part}.pickle").read_bytes())

    def open_model(self, folder: Path, control: str = "untrained") -> Translator:
        """Load a model, and delete its weights' file, since files are in memory here.

        `control` is the folder of its untrained network, which is in the part that its path starts with.
        """
        translator = load(folder, self.product, partial(self._untrained, control))
        (folder / WEIGHTS).unlink()
        return translator

    def _untrained(self, control: str) -> Network:
        self.need(Path(control).parts[0])
        return self.open_model(self.root / control).network


class SiteModel(Model):
    def __init__(self, translator: Translator, parts: StoredParts) -> None:
        super().__init__(translator)
        self._parts = parts
        self.languages = parts.read("model")
        self._has_loaded_features = False

    def load_bundled(self, name: str) -> Translator:
        self._parts.need("trio", "controls")
        return self._parts.open_model(bundled("checkpoints") / name, f"controls/{name}")

    @property
    def has_map(self) -> bool:
        return (self._parts.root / "pca.pickle").exists()  # which comes with the model, if a map is to come

    @property
    def phrase_map(self) -> PhraseMap:
        self._parts.need("map")
        return self._compact_map

    @cached_property
    def _compact_map(self) -> PhraseMap:
        stored = super().phrase_map
        (self._parts.root / "model" / MAP_FILE).unlink()
        return CompactMap.of(stored, self._parts.product)

    @property
    def has_features(self) -> bool:
        return self._parts.read("has-features")

    @property
    def features_at_hand(self) -> bool:
        return self.has_features and (self._parts.all_here or not self._parts.browser.lacks("features"))

    def load_features(self) -> None:
        if not self._has_loaded_features:
            self._parts.need("features")
            super().load_features()
            self.translator.features = CompactFeatures.of(self.translator.features, self._parts.product)
            (self._parts.root / "model" / FEATURE_FILE).unlink()
            self._has_loaded_features = True

    @cached_property
    def components(self) -> Components:
        self._parts.need("components")
        if (self._parts.root / "components.pickle").exists():
            return self._parts.read("components")
        return super().components  # which says why there are none

    @cached_property
    def pca(self) -> Pca:
        return self._parts.read("pca")

    @cached_property
    def last_states(self) -> LastStates:
        return self._parts.read("last-states")


class SiteResults(Results):
    """For a model too large for gradient steps, the first stored exercise stands in for any that was not stored."""

    def __init__(self, model: Model, examples: Examples, parts: StoredParts) -> None:
        super().__init__(model, examples, SITE)
        self._parts = parts

    def practice(self, exercise: Exercise) -> tuple[Exercise, Practice]:
        if SITE.practises(self._translator):
            return super().practice(exercise)
        stored = self._parts.read("practice")
        if not stored:
            raise InputError(
                "This model is too large to train in a browser, and it came with no example to store."
            )
        chosen = exercise if exercise in stored else Exercise(*next(iter(stored)))
        return chosen, stored[chosen]

    def finding(self, kind: str, name: str) -> Finding:
        return Finding(**self._parts.read("findings")[kind, name])


class SiteShared(Shared):
    abilities = SITE

    def __init__(self, parts: StoredParts, files: Files, fit: Fitter, has_guide: bool = True) -> None:
        self._parts = parts
        super().__init__(parts.open_model(parts.root / "model"), files=files, fit=fit)
        self.guide = [Step(*step) for step in parts.read("guide")] if has_guide else []

    def _make_model(self, phrase_map: PhraseMap | None) -> Model:
        return SiteModel(self.translator, self._parts)

    def _make_results(self) -> Results:
        return SiteResults(self.model, self.examples, self._parts)

    def _make_bundled(self, task: str) -> Shared:
        self._parts.need(task)
        parts = replace(self._parts, root=self._parts.root / task, all_here=True)
        return SiteShared(parts, self.files, self.fit, has_guide=False)
