"""The README's animation: the Network view playing one sentence.

Run: python -m scripts.animation
"""

from io import BytesIO
from pathlib import Path

from PIL import Image

from .browser import Visitor, chromium, server

ANIMATION = Path(__file__).resolve().parents[1] / "assets" / "pictures" / "network.gif"
MOMENTS = (0.3, 0.5, 0.7, 1.0)  # of each step's transition
FRAME_MS, STEP_MS, PAUSE_MS = 60, 340, 1800
_LEFT_OUT = ".masthead, .chips, .tabs, .navigation, .options, .article"

# The page's transitions are stopped and set by hand, so that a slow machine makes the same film.
_STEP = """(at) => {
  const slider = document.querySelector('.network [type=range]');
  slider.value = at;
  slider.dispatchEvent(new Event('input'));
  window.moving = document.getAnimations();
  moving.forEach((transition) => transition.pause());
}"""
_SEEK = "(part) => moving.forEach((m) => (m.currentTime = part * m.effect.getTiming().duration))"


def record(visitor: Visitor, out: Path = ANIMATION) -> None:
    """Film the Network view that `visitor` has open. It begins with the whole picture, for whatever shows one frame."""
    page = visitor.page
    page.add_style_tag(content=f"{_LEFT_OUT} {{ display: none !important }}")
    area = page.locator("#ed-page").bounding_box()
    assert area
    area["x"], area["y"] = area["x"] - 8, max(area["y"] - 8, 0)
    area["width"], area["height"] = area["width"] + 16, area["height"] + 16

    def frame() -> Image.Image:
        return Image.open(BytesIO(page.screenshot(clip=area))).convert("RGB")

    frames, durations = [frame()], [PAUSE_MS]
    context = int(page.locator("[data-context]").get_attribute("data-at") or 0)
    for at in range(page.locator(".network [data-at]").count()):
        page.evaluate(_STEP, at)
        for moment in MOMENTS if at else MOMENTS[-1:]:
            page.evaluate(_SEEK, moment)
            frames.append(frame())
            durations.append(FRAME_MS)
        durations[-1] = PAUSE_MS if at == context else STEP_MS
    # One palette for all, so that what stands still is stored once.
    samples = Image.new("RGB", (frames[0].width, 2 * frames[0].height))
    samples.paste(frames[0])
    samples.paste(frames[len(frames) // 4], (0, frames[0].height))
    palette = samples.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=1)
    first, *rest = (image.quantize(palette=palette, dither=Image.Dither.NONE) for image in frames)
    first.save(out, save_all=True, append_images=rest, duration=durations, loop=0, optimize=True)


def main() -> None:
    with server() as (url, _), chromium() as browser:
        record(Visitor(browser, url).open(tab="network", text="I want to buy a small house."))


if __name__ == "__main__":
    main()
