"""The frames of a pan in Chromium, with 5,000 phrases added to the fixed map, beside those of a page at rest."""

import subprocess
from pathlib import Path

import numpy as np

from scripts.browser import Visitor, chromium, server

from .inputs import sources
from .report import Rows, target

FRAMES = 120
# Each frame moves the pressed pointer, so the browser sets the pace and no remote control does.
_FRAME_TIMES = """async (map, [count, moving]) => {
  const canvas = map.querySelector('canvas[tabindex]');
  const { left, top, width, height } = canvas.getBoundingClientRect();
  const times = [];
  for (let i = 0; i <= count; i++) {
    const place = { clientX: left + width / 2 + 40 * Math.sin(i / 8), clientY: top + height / 2, pointerId: 1 };
    if (moving) canvas.dispatchEvent(new PointerEvent('pointermove', place));
    await new Promise(requestAnimationFrame);
    times.push(performance.now());
  }
  return times;
}"""


def frame_times(visitor: Visitor, name: str, moving: bool = True) -> np.ndarray:
    """Milliseconds, slightly zoomed in, so that the map can move and most points are in sight."""
    chart, mouse = visitor.chart(name), visitor.page.mouse
    chart.hover()
    if visitor.on_map(name, "view.zoom") == 1:
        mouse.wheel(0, -100)
        visitor.page.wait_for_function("document.querySelector('.map').shown.view.zoom > 1")
    before = visitor.on_map(name, "view.x(0)")
    mouse.down()
    times = chart.evaluate(_FRAME_TIMES, [FRAMES, moving])
    assert (visitor.on_map(name, "view.x(0)") != before) == moving
    mouse.move(0, 0)
    mouse.up()
    return np.diff(times)


def measure(data: Path) -> Rows:
    with server(stdout=subprocess.DEVNULL) as (url, _), chromium() as browser:
        visitor = Visitor(browser, url).open(tab="map")
        cases = {
            "At rest": frame_times(visitor, "map", moving=False),
            "The fixed map": frame_times(visitor, "map"),
        }
        visitor.open(tab="map", layer="own")
        box = visitor.page.get_by_label("Your phrases, one per line")
        box.evaluate(
            "(box, text) => (box.value = text)", "\n".join(sources(data, 5000, "tatoeba.train.tsv.gz"))
        )
        visitor.press("Map these phrases")
        cases[f"With {visitor.on_map('map', 'cloud.x.length'):,} added"] = frame_times(visitor, "map")
    rows = [["A frame of", "Median, ms", "95th percentile, ms", "Median over that at rest", "Target"]]
    for name, times in cases.items():
        ratio = float(np.median(times) / np.median(cases["At rest"]))
        verdict = "" if name == "At rest" else target(ratio, at_most=2)
        rows.append(
            [name, f"{np.median(times):.0f}", f"{np.quantile(times, 0.95):.0f}", f"{ratio:.1f}×", verdict]
        )
    return rows
