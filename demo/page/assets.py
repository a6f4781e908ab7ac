"""The page's scripts and styles, ready to be put in HTML.

The modules travel inside the HTML, in an import map. So a page costs no request for each module, never mixes two
releases, and can be saved as one file.
"""

import re
import string
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import quote

from markupsafe import Markup

from encdec.plot.palette import PALETTE

from . import browsers
from .markup import script_json, tag

STATIC = Path(__file__).resolve().parent / "static"
ICON = STATIC / "icon.png"  # of an SVG, Chromium makes two documents at every change of address

# A module is imported by "#" and its path in this package, such as "#modules/core/history.js".
_IMPORT = re.compile(r'^import [^;]*?"(#[^"]+)";', re.MULTILINE)
_COMMENT_LINES = re.compile(r"^ *(?://.*|/\*\*(?:(?!\*/)[\s\S])*\*/)$", re.MULTILINE)
_PLAIN_IN_ADDRESS = " " + string.punctuation.replace("%", "").replace("#", "")

_ONE_FILE = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
{title}
<style>{css}</style>
{import_map}
<script type="module">import {{ start }} from "{entry}";
start({data});</script>
{body}</html>
"""


def read_static(name: str) -> str:
    """The text of a file in static/."""
    return (STATIC / name).read_text(encoding="utf-8")


def entry_module(entry: str) -> str:
    """The name by which a module of modules/entries is imported."""
    return f"#modules/entries/{entry}.js"


def modules(entry: str) -> dict[str, str]:
    """The source of an entry and of all that it imports, by the names that they are imported by."""
    sources: dict[str, str] = {}
    wanted = [entry_module(entry)]
    while wanted:
        name = wanted.pop()
        if name not in sources:
            sources[name] = (STATIC.parent / name.removeprefix("#")).read_text(encoding="utf-8")
            wanted += _IMPORT.findall(sources[name])
    return sources


def without_comments(source: str) -> str:
    """Comments with lines to themselves are a quarter of the bytes. The lines stay, so an error names the right one."""
    return _COMMENT_LINES.sub(lambda comment: "\n" * comment[0].count("\n"), source)


def _inline_address(name: str, source: str) -> str:
    named = f"{without_comments(source)}//# sourceURL={name.removeprefix('#')}"  # for a browser's debugger
    return f"data:text/javascript,{quote(named, _PLAIN_IN_ADDRESS)}"


def import_map(entry: str) -> str:
    """The element that holds an entry's modules. It must come before every module script of its page."""
    imports = {name: _inline_address(name, source) for name, source in sorted(modules(entry).items())}
    return f'<script type="importmap">{script_json({"imports": imports})}</script>'


def page_scripts() -> str:
    """The page's import map, and an import that has the browser compile it while the host's own scripts load."""
    return f'{import_map("page")}<script type="module">import "{entry_module("page")}";</script>'


def styles(names: Iterable[str] | None = None) -> str:
    """The palette and panel.css, and then those named: by default all."""
    if names is None:
        names = sorted(path.name for path in STATIC.glob("*.css"))
    sheets = "\n".join(map(read_static, dict.fromkeys(["panel.css", *names])))
    light, dark = ("".join(f"--ed-{name}:{pair[i]};" for name, pair in PALETTE.items()) for i in (0, 1))
    return f":root{{{light}}}body.dark{{{dark}color-scheme:dark}}\n{sheets}"


def head(plotly: str) -> str:
    """What either host puts in the page's head besides `page_scripts`, given where it serves Plotly."""
    return f'{browsers.CHECK}<style>{styles()}</style><meta name="ed-plotly" content="{plotly}">'


def one_file(title: str, css: str, body: Markup, entry: str, data: object) -> str:
    """A page that needs no server and no network. Its entry is started with `data`."""
    return _ONE_FILE.format(
        title=tag("title", title),
        css=css,
        import_map=import_map(entry),
        entry=entry_module(entry),
        data=script_json(data),
        body=body,
    )
