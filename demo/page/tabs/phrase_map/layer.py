"""What a layer gives the Map view: its points, and what it has to say about them just now."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from encdec.plot import map_charts as maps
from encdec.plot.chart import Json

from ...markup import Content


@dataclass(frozen=True)
class Readout:
    """The panel beside the map, and the marks on the map that go with it."""

    panel: Content
    marks: Sequence[Json] = ()
    labels: Sequence[Json] = ()
    picked: bool = False  # the visitor asked for it with a click, so a selection does not take its place


@dataclass(frozen=True)
class Layer:
    cloud: maps.Cloud
    title: str
    readout: Readout
    figure: Json  # for `map_figure`, with at least the cloud's `address` and the `revision`
    point_key: str  # the settings that a click, a lasso and the search box set
    selection_key: str
    search_key: str = "search"
    method: str = ""  # of the layout, for the map's own file
    controls: Content = ""  # at the top of the panel
    below: Sequence[Content] = field(default_factory=list)
    news: str = ""  # when this changes, the page scrolls to the map
    # Gives the cloud with these points' translations, if it does not have them all already.
    translated: Callable[[Sequence[int]], maps.Cloud] | None = None
