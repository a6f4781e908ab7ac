"""What visitors have brought and made. Each page holds the keys of its own, in its private settings."""

from encdec.concepts import Concept

from ..findings import Finding
from .lists import MOST_UPLOADED, Fitter, KeyedStore, Lists, Upload


class VisitorsData:
    def __init__(self, host_name: str, fit: Fitter) -> None:
        """`fit` is how the host starts a UMAP fit."""
        self.lists = Lists(host_name, fit)
        self.uploads = KeyedStore[Upload](host_name, lambda upload: len(upload.content), MOST_UPLOADED)
        self.concepts = KeyedStore[Concept](host_name)
        self.findings = KeyedStore[Finding](host_name)
