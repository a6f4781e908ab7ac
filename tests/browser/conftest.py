import pytest

from demo.app import launch
from demo.site.build import build_site
from scripts.browser import Visitor, chromium, find_chromium
from scripts.static_host import static_host

both_hosts = pytest.mark.parametrize("url", ["gradio", "site"], indirect=True)
on_site = pytest.mark.parametrize("url", ["site"], indirect=True)


@pytest.fixture(scope="package")
def browser():
    if not find_chromium():
        pytest.skip("Chromium is not on PATH. Install it, or set CHROMIUM to a Chrome-like browser.")
    with chromium() as running:
        yield running


@pytest.fixture(scope="package")
def server_url(browser, shipped):
    blocks = launch(shipped, host="127.0.0.1", block=False)
    yield blocks.local_url
    blocks.close()


@pytest.fixture(scope="package")
def site(browser, shipped, tmp_path_factory):
    build_site(shipped, folder := tmp_path_factory.mktemp("site") / "my course")
    return folder


@pytest.fixture
def static(site):
    with static_host(site) as host:
        yield host


@pytest.fixture
def url(request):
    """The Gradio page's, unless the test is marked `both_hosts` or `on_site`."""
    if getattr(request, "param", "gradio") == "site":
        return request.getfixturevalue("static").url
    return request.getfixturevalue("server_url")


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
