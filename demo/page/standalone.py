"""A phrase map as one HTML file that needs no server and no network."""

import json

from encdec import PhraseMap
from encdec.plot import map_charts as maps
from encdec.plot.chart import Chart

from .assets import own_scripts, styles
from .markup import chart_frame, div, map_legend

MAP_SCRIPTS = ["map.js", "map_paint.js"]

_PAGE = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>Phrase map</title>
<style>{css} body {{ margin: 16px auto; padding: 0 12px; max-width: 1300px; background: var(--ed-page); }}</style>
<body><div class="panel"><p class="lead">{lead}</p>
<div class="map-bar"><input type="text" placeholder="Search phrases and translations" aria-label="Search">
<span class="note" role="status"></span></div><div class="stack" id="map"></div></div>
<script>{code}</script>
<script>encdec.standalone({value});</script>
</body></html>
"""


def map_page(phrase_map: PhraseMap) -> str:
    return cloud_page(maps.phrase_cloud(phrase_map), phrase_map.method)


def cloud_page(cloud: maps.Cloud, method: str) -> str:
    chart = Chart(
        "map", f"{len(cloud.names):,} phrases, by {method}", maps.map_figure(cloud, height=maps.FILLING), {}
    )
    body = div("map-card", chart_frame(chart, tools=True), map_legend(cloud.grouping()))
    return _PAGE.format(
        css=styles(["map.css"]),
        lead="Each dot is a phrase's vector c, and more are written as you zoom in. Map distance is not distance in c.",
        code=own_scripts([*MAP_SCRIPTS, "standalone.js"]),
        # Escaped so that no phrase can close the script.
        value=json.dumps({"html": str(body), "figure": chart.figure}).replace("<", "\\u003c"),
    )
