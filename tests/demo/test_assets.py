"""Which modules a page carries, and that their code arrives as it was written."""

import json
import re
from contextlib import closing
from urllib.parse import unquote

import httpx

from demo.app import launch
from demo.page.assets import STATIC, import_map, modules, without_comments

PAGE = STATIC.parent
ENTRIES = [path.stem for path in (PAGE / "modules/entries").glob("*.js")]


def test_every_script_is_carried_by_some_page():
    carried = {name for entry in ENTRIES for name in modules(entry)}
    assert carried == {f"#{path.relative_to(PAGE).as_posix()}" for path in PAGE.rglob("*.js")}


def test_every_import_is_by_a_name_that_the_import_map_has():
    for sources in map(modules, ENTRIES):
        for name, source in sources.items():
            code = re.sub(r"/\*\*.*?\*/", "", source, flags=re.DOTALL)  # types are imported in comments
            assert set(re.findall(r'(?:from |import[ (])"([^"]+\.js)"', code)) <= set(sources), name


def test_no_script_of_either_host_goes_through_a_global():
    """The type checker cannot follow one, so a script would go on using it after it had gone."""
    through_global = re.compile(r"globalThis|Reflect\.\w+\(window\b|\bwindow(\[|\.\w+ = )")
    scripts = PAGE.parent.rglob("*.js")
    assert [path.name for path in scripts if through_global.search(path.read_text("utf-8"))] == []


def test_a_file_carries_nothing_that_needs_a_host():
    assert "#modules/core/transport.js" in modules("page")
    assert "#modules/core/transport.js" not in modules("lesson") | modules("map")
    assert "#modules/widgets/network/widget.js" not in modules("map")


def test_the_import_map_holds_each_module_as_it_was_written():
    content = import_map("page").removeprefix('<script type="importmap">').removesuffix("</script>")
    assert "<" not in content
    for name, address in json.loads(content)["imports"].items():
        assert not re.search(r"[#\n\t]", address)  # at which a browser would cut it, or which it would drop
        assert unquote(address.partition(",")[2]).startswith(
            without_comments((PAGE / name[1:]).read_text("utf-8"))
        )


def test_comments_are_left_out_and_every_line_of_code_keeps_its_place():
    lines = [
        "// why",
        "/**",
        " * @param {string} a",
        " */",
        "/** @type {T} */ (a).b();",
        'c("http://d"); /** e */',
        "  /** f */",
    ]
    assert without_comments("\n".join(lines)).split("\n") == ["", "", "", "", *lines[4:6], ""]


def test_gradios_page_has_the_import_map_before_its_own_modules(tiny):
    with closing(launch(tiny, host="127.0.0.1", block=False)) as blocks, httpx.Client(trust_env=False) as web:
        response = web.get(blocks.local_url, params={"tab": "gates"})
        page = response.text
        assert response.headers["content-encoding"] == "gzip"
        assert page.index(import_map("page")) < page.index('type="module"')
        assert page.rstrip().endswith("</html>")
        assert web.head(blocks.local_url).status_code == 200
