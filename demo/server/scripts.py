"""Getting Plotly and the page's modules to a browser, through Gradio's server."""

from importlib.resources import files

from starlette.datastructures import MutableHeaders
from starlette.middleware.gzip import GZipMiddleware
from starlette.responses import FileResponse
from starlette.routing import BaseRoute, Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ..page.assets import page_scripts

_PLOTLY_FILE = str(files("plotly") / "package_data" / "plotly.min.js")

PLOTLY = "encdec/plotly.min.js"


def routes() -> list[BaseRoute]:
    """The route that answers `PLOTLY`.

    Gradio's own route names a file by its path. On a mapped drive of Windows that is //server/share, which it refuses.
    """
    return [Route(f"/{PLOTLY}", lambda request: FileResponse(_PLOTLY_FILE))]


class WithModules:
    """Puts the import map into Gradio's HTML, and compresses that, which Gradio does not.

    Gradio adds its `head` option from a script, once its own modules have run, and by then Firefox and all but recent
    releases of other browsers ignore an import map.
    """

    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        self.scripts = page_scripts().encode()
        self.page = GZipMiddleware(self._page_with_modules, compresslevel=4)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if _asks_for_page(scope):
            await self.page(scope, receive, send)
        else:
            await self.app(scope, receive, send)

    async def _page_with_modules(self, scope: Scope, receive: Receive, send: Send) -> None:
        start: Message = {}

        async def send_with_modules(message: Message) -> None:
            if message["type"] == "http.response.start":
                start.update(message)  # held until the new length is known
            elif message["type"] == "http.response.body":
                body = message["body"].replace(b"<script", self.scripts + b"<script", 1)
                MutableHeaders(scope=start)["content-length"] = str(len(body))
                await send(start)
                await send({**message, "body": body})
            else:
                await send(message)

        await self.app(scope, receive, send_with_modules)


def _asks_for_page(scope: Scope) -> bool:
    if scope["type"] != "http" or scope["method"] != "GET":
        return False
    return scope["path"] in ("/", f"{scope.get('root_path', '')}/")
