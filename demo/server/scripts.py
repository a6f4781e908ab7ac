"""Serving Plotly and the page's modules, at addresses that do not depend on where encdec is installed.

Gradio's own route names a file by its path. On a mapped drive of Windows that is //server/share, which it refuses.
"""

from importlib.resources import files

from starlette.responses import FileResponse
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from ..page.assets import MODULES

_PLOTLY_FILE = str(files("plotly") / "package_data" / "plotly.min.js")

PLOTLY = "encdec/plotly.min.js"
# Its date keeps a browser from running the copy that it kept of an earlier release.
LOADER = f"encdec/modules/load.js?{max(path.stat().st_mtime_ns for path in MODULES.iterdir())}"


def routes() -> list[BaseRoute]:
    """The routes that answer `PLOTLY`, `LOADER` and the modules that it imports."""
    return [
        Route(f"/{PLOTLY}", lambda request: FileResponse(_PLOTLY_FILE)),
        Mount("/encdec/modules", StaticFiles(directory=MODULES)),
    ]
