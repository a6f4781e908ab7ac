"""The figures that notebooks get."""

import numpy as np
import pytest
from plotly.graph_objects import Figure

import encdec.plot
from encdec.experiments import occlude
from encdec.units import order_units

TEXT = "Tom sees <b>Mary</b>."


def test_gates_holds_both_sides_values(tiny):
    trace = tiny.trace(TEXT)
    drawn = [t.z for t in encdec.plot.gates(trace).data if t.type == "heatmap"]
    sides = (trace.encoder, trace.decoder)
    wanted = [values[:, order_units(side)].T for side in sides for values in (side.update, side.reset)]
    for found, values in zip(drawn, wanted, strict=True):
        np.testing.assert_array_equal(found, values)
    (alone, _) = (t.z for t in encdec.plot.gates(trace, "decoder", "index").data if t.type == "heatmap")
    np.testing.assert_array_equal(alone, trace.decoder.update.T)
    with pytest.raises(encdec.InputError, match="'encoder' or 'decoder'"):
        encdec.plot.gates(trace, "both")


def test_candidates_holds_each_probability(tiny):
    result = tiny.translate(TEXT)
    assert list(encdec.plot.candidates(result).data[0].x) == [h.probability for h in result.hypotheses]


def test_each_figure_stands_alone_and_its_text_stays_text(tiny):
    for figure in (
        encdec.plot.gates(tiny.trace(TEXT)),
        encdec.plot.candidates(tiny.translate(TEXT)),
        encdec.plot.search_tree(tiny.search_tree(TEXT)),
        encdec.plot.occlusion(occlude(tiny, TEXT), TEXT),
    ):
        assert isinstance(figure, Figure) and "var(--" not in figure.to_json()
        assert (
            figure.layout.title.text
            and figure.layout.title.subtitle.text == "Tom sees &lt;b&gt;Mary&lt;/b&gt;."
        )


def test_dollar_signs_are_not_drawn_as_tex(tiny):
    figure = encdec.plot.occlusion(occlude(tiny, "Tom $5 or $6"), "Tom $5 or $6")
    assert figure.layout.title.subtitle.text == "Tom &#36;5 or &#36;6"
