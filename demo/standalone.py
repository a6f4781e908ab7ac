"""A phrase map as one HTML file that needs no server and no network."""

import json

from encdec import PhraseMap
from encdec.plot import map_charts as maps
from encdec.plot.chart import Chart

from .assets import PLOTLY, scripts, styles
from .markup import chart_frame

_PAGE = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>Phrase map</title>
<style>{css} body {{ margin: 16px auto; padding: 0 12px; max-width: 1300px; background: var(--ed-page); }}</style>
<body><div class="panel"><p class="lead">{lead}</p>
<input type="search" placeholder="Search phrases, labels and translations" aria-label="Search"></div>
<div class="panel" id="map"></div>
<script>{plotly}</script>
<script>{code}</script>
<script>encdec.standalone({value});</script>
</body></html>
"""


def map_page(phrase_map: PhraseMap) -> str:
    cloud = maps.cloud(phrase_map.phrases, phrase_map.points, phrase_map.categories, phrase_map.translations)
    return cloud_page(cloud, phrase_map.method)


def cloud_page(cloud: maps.Cloud, method: str) -> str:
    chart = Chart(
        "map",
        f"{len(cloud.names):,} phrases, by {method}",
        maps.map_figure(cloud, [cloud.trace()], "map"),
        {},
    )
    value = {"html": str(chart_frame(chart, tools=True)), "widgets": {"map": chart.figure}}
    return _PAGE.format(
        css=styles([]),
        lead="Each dot is a phrase's vector c. Neighbours are usually alike, but map distance is not distance in c.",
        plotly=PLOTLY.read_text(encoding="utf-8"),
        code=scripts(["labels.js", "chart.js", "standalone.js"]),
        value=json.dumps(value).replace("<", "\\u003c"),  # so that no phrase can close the script
    )
