"""Writing a site. Every file but index.html and offline.js is named by its content, so no two releases can mix."""

import hashlib
import re
import tempfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from string import Template

from markupsafe import Markup

import encdec
from encdec import Translator
from encdec.publishing import builds, card, contents

from ..page import frame
from ..page.assets import ICON, head, page_scripts
from ..page.guide.parse import Step
from ..page.markup import script_json, table, tag
from ..page.resources.additions import Additions
from ..page.resources.files import Files
from ..page.session import Session
from ..page.shared import Shared
from ..page.tabs import TABS
from . import opening, pieces, runtime
from .parts import Folder, parts

FILES = "encdec-files"
HERE = Path(__file__).resolve().parent / "static"


def build_site(
    translator: Translator,
    out: Path,
    overwrite: bool = False,
    licence: str | None = None,
    with_corpus: bool = False,
    beside: Mapping[str, bytes] | None = None,
    report: Callable[[str], object] = lambda news: None,
    guide: Sequence[Step] = (),
) -> int:
    """Write the site, and any files `beside` it, into `out`. Returns its size in bytes."""
    builds.check_out(out, ["index.html", "offline.js", FILES, *(beside or ())], translator, overwrite)
    model, site = contents.model_files(translator, licence, with_corpus), Folder()
    with tempfile.TemporaryDirectory() as scratch:
        # All is drawn from the files that are published, so nothing that they leave out can show.
        builds.write_tree(Path(scratch), model)
        files = Files(lambda path: _add(site, path.name, path.read_bytes()))
        _fill(
            site,
            Shared(encdec.load(Path(scratch, "model")), files=files, additions=Additions(guide=guide)),
            model,
            report,
        )
    builds.write_build(out, site | dict(beside or {}), translator, overwrite)
    return sum(map(len, site.values()))


def _digest(*files: bytes) -> str:
    return hashlib.sha256(b"".join(files)).hexdigest()[:16]


def _add(site: Folder, name: str, content: bytes) -> str:
    """Returns the file's address."""
    site[address := f"{FILES}/{_digest(content)}-{name}"] = content
    return address


def _part(site: Folder, name: str, content: bytes) -> list[dict[str, object]]:
    """Returns its pieces, in order. Named .gz, some hosts would unpack them on the way."""
    return [
        {"address": _add(site, f"{name}.bin", packed), "bytes": len(packed), "unpacked": unpacked_size}
        for packed, unpacked_size in pieces.cut(content)
    ]


def _modules(site: Folder) -> str:
    """They import each other by name, so it is their folder that is named by content. Returns its address."""
    paths = sorted(set(HERE.glob("*.js")) - {HERE / "offline.js"})
    folder = f"{FILES}/{_digest(*map(Path.read_bytes, paths))}"
    site |= {f"{folder}/{path.relative_to(HERE.parents[1]).as_posix()}": path.read_bytes() for path in paths}
    return folder


def _preloads(modules: str) -> str:
    """Links that fetch main.js and its imports together, where a browser would wait for each to name the next."""
    imported = re.findall(r'from "\./(.+)";', (HERE / "main.js").read_text("utf-8"))
    addresses = (f"{modules}/site/static/{name}" for name in ("main.js", *imported))
    return "".join(f'<link rel="modulepreload" href="{address}">' for address in addresses)


def _credits(model_card: str) -> bytes:
    used = [[tag("a", p.name, href=p.url), p.version, p.licence] for p in runtime.PACKAGES]
    body = [
        tag("h1", "Credits"),
        tag("p", "This site is made with encdec, under the MIT licence, and runs on these packages."),
        table(["Package", "Version", "Licence"], used),
        tag("h2", "The model's card"),
        tag("pre", card.without_marks(model_card)),
    ]
    return Template((HERE / "credits.html").read_text("utf-8")).substitute(body=Markup().join(body)).encode()


def _fill(site: Folder, shared: Shared, model: Folder, report: Callable[[str], object]) -> None:
    needed = parts(shared, model, report)
    plotly = _add(site, "plotly.min.js", needed.pop("plotly"))  # the other parts are the worker's
    downloads = {name: _part(site, name, content) for name, content in needed.items()}
    defaults, modules = Session(shared).defaults, _modules(site)
    stored = [
        {
            "link": answer["link"],
            "address": _add(site, "answer.json", script_json(answer).encode()),
            "state": {key: value for key, value in answer["settings"].items() if value != defaults[key]},
            "parts": opening.parts_behind(answer["settings"]),
        }
        for answer in opening.answers(shared)
    ]
    icon = _add(site, ICON.name, ICON.read_bytes())
    scripts = [path for path in site if path.startswith(modules)]
    site["index.html"] = (
        Template((HERE / "index.html").read_text("utf-8"))
        .substitute(
            head=head(plotly) + page_scripts() + _preloads(modules),
            style=(HERE / "site.css").read_text("utf-8"),
            icon=icon,
            shell=frame.shell(shared, TABS, defaults),
            credits=_add(site, "credits.html", _credits(model[f"model/{card.FILE}"].decode())),
            site=script_json(
                {
                    "parts": downloads,
                    "stored": stored,
                    "defaults": defaults,
                    "plotly": plotly,
                    "scripts": scripts,
                }
            ),
            faults=(HERE / "faults.js").read_text("utf-8"),
            main=f"{modules}/site/static/main.js",
        )
        .encode()
    )
    first = [icon, stored[0]["address"], *scripts]
    listing = script_json({"first": first, "all": sorted(site), "page": _digest(site["index.html"])})
    site["offline.js"] = f"self.listing = {listing};\n".encode() + (HERE / "offline.js").read_bytes()
