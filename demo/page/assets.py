"""The scripts and styles in static/, ready to be put in a page."""

from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path

from encdec.plot.palette import PALETTE

STATIC = Path(__file__).resolve().parent / "static"
PLOTLY = Path(str(files("plotly") / "package_data" / "plotly.min.js")).resolve()


def read_static(name: str) -> str:
    return (STATIC / name).read_text(encoding="utf-8")


def _joined(suffix: str, names: Iterable[str] | None) -> str:
    chosen = sorted(path.name for path in STATIC.glob(f"*.{suffix}")) if names is None else names
    return "\n".join(map(read_static, dict.fromkeys([f"panel.{suffix}", *chosen])))


def scripts(names: Iterable[str] | None = None) -> str:
    """panel.js, which the others build on, and then those named: by default all."""
    return _joined("js", names)


def styles(names: Iterable[str] | None = None) -> str:
    """The palette and panel.css, and then those named: by default all."""
    light, dark = ("".join(f"--ed-{name}:{pair[i]};" for name, pair in PALETTE.items()) for i in (0, 1))
    return f":root{{{light}}}body.dark{{{dark}color-scheme:dark}}\n{_joined('css', names)}"
