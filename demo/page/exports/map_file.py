"""A phrase map as one HTML file that needs no server and no network."""

from markupsafe import Markup

from encdec import PhraseMap
from encdec.plot import map_charts as maps
from encdec.plot.chart import Chart

from ..assets import one_file, styles
from ..markup import chart_frame, div, map_legend

_MARGINS = "body { margin: 16px auto; padding: 0 12px; max-width: 1300px; background: var(--ed-page); }"
_BODY = Markup("""<body><div class="panel">
<p class="lead">Each dot is a phrase's vector c, and more are written as you zoom in. \
Map distance is not distance in c.</p>
<div class="map-bar"><input type="text" placeholder="Search phrases and translations" aria-label="Search">
<span class="note" role="status"></span></div><div class="stack" id="map"></div></div></body>""")


def map_page(phrase_map: PhraseMap) -> str:
    """The file of a model's own map."""
    return cloud_page(maps.phrase_cloud(phrase_map), phrase_map.method)


def cloud_page(cloud: maps.Cloud, method: str) -> str:
    """The file of any phrases, which `method` has laid out."""
    title = f"{len(cloud.names):,} phrases, by {method}"
    chart = Chart("map", title, maps.map_figure(cloud, height=maps.FILLING), {}, kind="map")
    card = div("map-card", chart_frame(chart), map_legend(cloud.grouping()))
    css = f"{styles(['map.css'])} {_MARGINS}"
    return one_file("Phrase map", css, _BODY, "map", {"html": card, "figure": chart.payload()})
