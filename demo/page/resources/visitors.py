"""What visitors have brought and made. Each page holds the keys of its own, in its private settings."""

from typing import TYPE_CHECKING

from encdec.concepts import Concept

from ..findings import Finding
from .lists import MOST_UPLOADED, Fitter, KeyedStore, Lists, Upload

if TYPE_CHECKING:
    from ..shared import Shared
    from ..tabs.learning.playground.frames import Watched

MOST_MODELS = 60
MOST_WEIGHTS_IN_RUNS = 8_000_000  # over all visitors: about 100 MB, with Adam's two numbers for each


class VisitorsData:
    def __init__(self, host_name: str, fit: Fitter) -> None:
        """`fit` is how the host starts a UMAP fit."""
        self.lists = Lists(host_name, fit)
        self.uploads = KeyedStore[Upload](host_name, lambda upload: len(upload.content), MOST_UPLOADED)
        self.concepts = KeyedStore[Concept](host_name)
        self.findings = KeyedStore[Finding](host_name)
        self.models: KeyedStore[Shared] = KeyedStore(
            host_name, lambda model: 1, MOST_MODELS
        )  # trained in the Playground
        self.runs: KeyedStore[Watched] = KeyedStore(host_name, lambda run: run.size, MOST_WEIGHTS_IN_RUNS)
