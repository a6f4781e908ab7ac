"""The candidates of a search, as bars."""

from encdec.base.results import Translation
from encdec.plot.chart import ACCENT, INK, Chart, Json, axis, figure, shorten, text
from encdec.plot.pieces import number, percent


def candidate_bars(result: Translation) -> Chart:
    found, ranks = result.hypotheses, list(range(len(result.hypotheses)))
    table: Json = {
        name: [getattr(h, name) for h in found] for name in ("text", "probability", "log_prob", "score")
    }
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": table["probability"],
        "y": ranks,
        "text": [percent(h.log_prob) for h in found],
        "textposition": "outside",
        "textfont": {"color": INK},
        "cliponaxis": False,
        "marker": {"color": ACCENT, "cornerradius": 4},
        "hovertext": [f"{text(h.text)}<br>normalised score {number(h.score, 3)}" for h in found],
        "hoverinfo": "text",
    }
    names = [text(shorten(h.text, 70)) for h in found]
    drawn = figure(
        [bars],
        34 * len(found) + 70,
        margin={"l": 8, "r": 56, "t": 8, "b": 8},
        xaxis=axis("Probability, out of every possible translation", range=[0, 1], tickformat=".0%"),
        yaxis=axis(tickvals=ranks, ticktext=names, range=[len(found) - 0.5, -0.5], showgrid=False),
    )
    return Chart(
        "candidates", "Candidates, best score first", drawn, table | {"share": result.shares}, result.source
    )
