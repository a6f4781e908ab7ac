import pytest

from demo.app import launch
from scripts.browser import Visitor, chromium, find_chromium


@pytest.fixture(scope="package")
def browser():
    if not find_chromium():
        pytest.skip("Chromium is not on PATH. Install it, or set CHROMIUM to a Chrome-like browser.")
    with chromium() as running:
        yield running


@pytest.fixture(scope="package")
def url(browser, shipped):
    blocks = launch(shipped, host="127.0.0.1", block=False)
    yield blocks.local_url
    blocks.close()


@pytest.fixture
def visit(browser, url, capfd):
    """Opens the page. Afterwards: no request left the server, and nothing was raised on either side."""
    visitors = []

    def opened(url=url, size=(1280, 800), dark=False, touch=False, **settings):
        visitors.append(Visitor(browser, url, size, dark, touch))
        return visitors[-1].open(**settings)

    yield opened
    for visitor in visitors:
        visitor.page.close()
        assert [r for r in visitor.requests if not r.startswith((visitor.url, "blob:", "data:"))] == []
        assert visitor.errors == []
    assert "Traceback" not in capfd.readouterr().err
