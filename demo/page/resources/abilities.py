"""What a host can do, and how much it may keep."""

import math
from dataclasses import dataclass

from encdec import Translator


@dataclass(frozen=True)
class Abilities:
    host_name: str  # as a message to a visitor calls it
    fits_probes: bool
    most_practised_weights: float  # of a model on which it takes gradient steps
    most_searches: int  # that are kept for whoever asks again
    most_traces: int

    def practises(self, translator: Translator) -> bool:
        """Whether it takes gradient steps on this model. They need several float32 copies of the weights."""
        return translator.network.weight_count <= self.most_practised_weights


SERVER = Abilities(
    "the server", fits_probes=True, most_practised_weights=math.inf, most_searches=64, most_traces=24
)
# A site has one visitor, and memory that WebAssembly never gives back.
SITE = Abilities("the page", fits_probes=False, most_practised_weights=2e6, most_searches=16, most_traces=4)
