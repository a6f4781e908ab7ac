"""The scripts and styles in static/, ready to be put in a page."""

import base64
from collections.abc import Iterable
from pathlib import Path

from encdec.plot.palette import PALETTE

from . import browsers

STATIC = Path(__file__).resolve().parent / "static"
MODULES = STATIC.with_name("modules")
ICON = STATIC / "icon.png"  # of an SVG, Chromium makes two documents at every change of address


def head(plotly: str, loader: str) -> str:
    """What either host puts in the page's head, given where it serves Plotly and modules/load.js."""
    return (
        f'{browsers.CHECK}<style>{styles()}</style><script data-plotly="{plotly}">{scripts()}</script>'
        f'<link rel="modulepreload" href="{loader}">'
    )


def read_static(name: str) -> str:
    return (STATIC / name).read_text(encoding="utf-8")


def _joined(suffix: str, names: Iterable[str] | None) -> str:
    chosen = sorted(path.name for path in STATIC.glob(f"*.{suffix}")) if names is None else names
    return "\n".join(map(read_static, dict.fromkeys([f"panel.{suffix}", *chosen])))


def scripts(names: Iterable[str] | None = None) -> str:
    """panel.js, which the others build on, and then those named: by default all."""
    return _joined("js", names)


def own_scripts(names: Iterable[str]) -> str:
    """As `scripts`, for a page that is one file, with the module that load.js would bring."""
    source = base64.b64encode((MODULES / "labelling.js").read_bytes()).decode()
    return f'{scripts(names)}\nencdec.labelling = import("data:text/javascript;base64,{source}");'


def styles(names: Iterable[str] | None = None) -> str:
    """The palette and panel.css, and then those named: by default all."""
    light, dark = ("".join(f"--ed-{name}:{pair[i]};" for name, pair in PALETTE.items()) for i in (0, 1))
    return f":root{{{light}}}body.dark{{{dark}color-scheme:dark}}\n{_joined('css', names)}"
