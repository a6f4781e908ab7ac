"""Screenshots of the page.

Run: python -m scripts.screenshots            the pictures in assets/pictures
     python -m scripts.screenshots FOLDER     every view, at three sizes and in both themes, for review
"""

import sys
from itertools import product
from pathlib import Path

from demo.page.tabs import VIEWS

from .browser import DESKTOP, PHONE, SMALL_PHONE, Visitor, chromium, server

PICTURES = Path(__file__).resolve().parents[1] / "assets" / "pictures"


def pictures() -> None:
    with server() as (url, _), chromium() as browser:
        for view, dark in (("gates", False), ("tree", False), ("map", True)):
            visitor = Visitor(browser, url, DESKTOP, dark).open(tab=view, beam=8 if view == "tree" else 5)
            visitor.page.screenshot(path=PICTURES / f"{view}.png")


def review(folder: Path) -> None:
    with server() as (url, _), chromium() as browser:
        for size, dark in product((DESKTOP, PHONE, SMALL_PHONE), (False, True)):
            visitor = Visitor(browser, url, size, dark).open()
            visitor.page.add_style_tag(content=".article { display: none !important }")
            for view in VIEWS:
                name = f"{view}-{size[0]}-{'dark' if dark else 'light'}.png"
                visitor.set(tab=view)
                visitor.page.screenshot(path=folder / name, full_page=True)


if __name__ == "__main__":
    review(Path(sys.argv[1])) if sys.argv[1:] else pictures()
