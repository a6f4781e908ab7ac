"""The Map view: one map, whose layers are the model's phrases, its words and the visitor's own list."""

from dataclasses import replace

from markupsafe import Markup

from encdec.plot import map_charts as maps
from encdec.plot.chart import Chart, Json

from ... import settings
from ...markup import Content, button, chart_frame, div, notice, sets, tag
from ...resources.model import NotStored
from ...scene import Scene, View
from . import (
    colouring,
    features_on_map,
    filtering,
    map_parts,
    own_layer,
    phrase_layer,
    presets,
    selection,
    spot,
    word_layer,
)
from .downloads import Downloads
from .layer import Layer

NAME = "map"  # of the widget, which all layers share
LAYERS = {"phrases": "Phrases", "words": "Words", "own": "Your list"}
LEAD = "Each dot is a phrase's vector c, and the star is yours. Click a dot, or the space between dots."
MOST_ZOOM = 200  # as in modules/widgets/map/camera.js
UNSET = -1


def _camera_setting(key: str, most: float) -> settings.Setting:
    outdated_by = ("layer", "projection", "layout", "preset")
    return replace(
        settings.slider(key, key, UNSET, UNSET, most, 0.001, outdated_by=outdated_by), control=None
    )


# The widget keeps these in the address: the middle of what is in sight, from the left and the top, and the zoom.
CAMERA = [_camera_setting("zoom_x", 1), _camera_setting("zoom_y", 1), _camera_setting("zoom", MOST_ZOOM)]


def _camera(scene: Scene) -> Json | None:
    u, v, zoom = (scene[setting.key] for setting in CAMERA)
    if zoom < 1:
        return None
    return {"u": 0.5 if u < 0 else u, "v": 0.5 if v < 0 else v, "zoom": zoom}


def _card(scene: Scene, *parts: Content, news: str = "") -> Markup:
    """The picture, under the buttons that choose its layer."""
    pills = (
        button(label, sets(layer=key), css="", aria_pressed=str(key == scene["layer"]).lower())
        for key, label in LAYERS.items()
    )
    switch = div("pills", *pills, role="group", aria_label="Layers")
    return div("map-card layered", switch, *parts, data_picture=True, data_reveal=news)


def _picture(scene: Scene, title: str, figure: Json) -> Markup:
    chart = Chart(NAME, title, figure, {}, kind="map")
    scene.widget(chart.kind, chart.payload(), NAME, images=title)
    return chart_frame(chart)


def _explorer(scene: Scene, layer: Layer) -> Markup:
    """A layer to search, colour and lasso. The map takes the window's height, so all else lies beside or below."""
    cloud, readout, found = layer.cloud, layer.readout, filtering.filtered(scene, layer)
    shade, fault = colouring.shade(scene, cloud)
    selected = selection.selected(scene, layer)
    # A selection from before the search stays lit, but it is the search that the visitor wants to read.
    is_read = bool(selected) and (not found.rows or set(selected) <= set(found.rows))
    figure = maps.map_figure(
        cloud,
        readout.marks,
        labels=readout.labels,
        shade=shade,
        by=scene["colour"],
        lit=[*found.rows, *selected] or None,
        selected=selected if is_read else (),
        focus=found.focus,
        select=layer.selection_key,
        click=layer.point_key,
        filtered=bool(found.rows),
        camera=_camera(scene),
        **layer.figure,
    )
    picture = _picture(scene, layer.title, figure)
    downloads = Downloads(scene, layer, shade)
    downloads.offer_whole()
    downloads.offer_part("selection", selected, "The selection")
    downloads.offer_part("matches", found.rows, "The matches")

    panel = [found.panel, readout.panel]
    if is_read:
        panel = [
            selection.panel(scene, layer, selected, len(found.rows)),
            readout.panel if readout.picked else "",
        ]
    key = div("map-key", colouring.controls(scene, cloud), colouring.legend(scene, cloud, shade))
    bar = div("map-bar", scene.control(layer.search_key), layer.controls)
    drawn = _card(scene, picture, key, selection.badge(layer, selected), news=layer.news)
    beside = tag("aside", bar, notice(fault) if fault else "", *panel)
    return div("stack", div("card explorer", drawn, beside), *layer.below)


def _invitation(scene: Scene) -> Markup:
    """The form for a first list, over the dimmed map that it will be put on."""
    try:
        figure = map_parts.over_fixed(scene, [], "invitation", [], lit=[])
        behind = _picture(scene, "The fixed map", figure)
    except NotStored:
        behind = Markup()
    card = _card(scene, behind, div("invitation", own_layer.invitation(scene)))
    return div("stack", div("card explorer whole", card), own_layer.question(scene))


def draw(scene: Scene) -> Markup:
    """The chosen layer."""
    if scene["layer"] == "own":
        layer = own_layer.layer(scene)
        scene.lead = own_layer.LEAD if layer else own_layer.INVITING_LEAD
        return _explorer(scene, layer) if layer else _invitation(scene)
    if scene["layer"] == "words":
        scene.lead = word_layer.LEAD
    try:
        return _explorer(scene, (word_layer if scene["layer"] == "words" else phrase_layer).layer(scene))
    except NotStored as error:  # a visitor's own list needs no stored map, so the way to it stays
        return div("card explorer whole", _card(scene, div("invitation", notice(str(error)))))


VIEW = View(
    "map",
    "Map",
    LEAD,
    draw,
    options=phrase_layer.OPTIONS,
    hidden=[
        settings.choice("layer", "", LAYERS),
        settings.text("search", "Search", "In either language", outdated_by=("category",)),
        *CAMERA,
        spot.SETTING,
        features_on_map.SETTING,
        presets.SETTING,
        *colouring.SETTINGS,
        *phrase_layer.SETTINGS,
        *word_layer.SETTINGS,
        *own_layer.SETTINGS,
    ],
    sections={"words": {"layer": "words"}, "your-phrases": {"layer": "own"}},
    actions=own_layer.ACTIONS,
    instant_actions=("fit", "cancel", "clear"),
    prechecks=own_layer.PRECHECKS,
    has_long_job=own_layer.has_long_job,
)
