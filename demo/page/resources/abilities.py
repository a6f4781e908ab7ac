"""What a host can do, and how much it may keep."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Abilities:
    host_name: str  # as a message to a visitor calls it
    fits_probes: bool
    has_gradients: bool
    most_searches: int  # that are kept for whoever asks again
    most_traces: int


SERVER = Abilities("the server", fits_probes=True, has_gradients=True, most_searches=64, most_traces=24)
# A site has one visitor, and memory that WebAssembly never gives back.
SITE = Abilities("the page", fits_probes=False, has_gradients=False, most_searches=16, most_traces=4)
