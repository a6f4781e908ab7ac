"""The docs' examples run as written."""

import json
import re
import shlex
import sys
import zipfile

import pytest

from demo.app import launch
from scripts import tables
from scripts.browser import server

from . import toy
from .conftest import FORMAT_2, RELEASE, ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


def examples(language, pages):
    """Each page's examples as one script, and those of each release where they differ."""
    scripts = {
        ("\n" * (language == "python")).join(blocks(page, language)).strip(): page.name for page in pages
    }
    for release in (RELEASE, FORMAT_2):
        for name, lines in json.loads((release / "offered.json").read_bytes())[language].items():
            # Which translation comes first belongs to that release's weights.
            if (script := "\n".join(lines).strip()) not in scripts:
                scripts.setdefault(re.sub(r"  # Je .*", "", script), f"{release.name} {name}")
    return [pytest.param(script, id=name) for script, name in scripts.items() if script]


@pytest.mark.parametrize("code", examples("python", PAGES))
@pytest.mark.training
def test_python_examples_run_and_print_what_they_say(code, shipped, capfd, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "week3.csv").write_text("en,fr\nHello.,Bonjour.\n")
    served = launch(shipped, host="127.0.0.1", block=False)
    try:
        exec(code.replace("http://127.0.0.1:7860/", served.local_url), {})
    finally:
        served.close()
    printed = capfd.readouterr().out.splitlines()
    assert printed and set(re.findall(r"^print\(.*\)  # (Je .*|\(\d.*)", code, re.MULTILINE)) <= set(printed)


@pytest.mark.parametrize(
    "script", examples("sh", [ROOT / "docs" / "commands.md", ROOT / "docs" / "tutorial.md"])
)
def test_commands_run_as_written(script, command, hub, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with zipfile.ZipFile("cmn-eng.zip", "w") as archive:
        archive.writestr(
            "cmn.txt", "".join(f"{s}\t猫{n}。\tcredit\n" for n, (s, _) in enumerate(toy.pairs()[:20]))
        )
    for line in filter(None, script.splitlines()):
        _, *arguments = shlex.split(line)
        if arguments[0] == "demo":
            with server([sys.executable, "-m", "encdec", *arguments]) as (_, process):
                assert process.poll() is None
        elif "--push" in arguments:
            assert hub.run(*arguments, token="test-token")[0] == 0
        else:
            assert command(*arguments, *["--max-steps", 3] * (arguments[0] == "train")).status == 0


def headings(page):
    """As GitHub spells them in a link."""
    titles = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def leads_somewhere(page, link):
    path, _, heading = link.partition("#")
    target = page.parent / (path or page.name)
    return target.exists() and (not heading or heading in headings(target))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_no_table_is_empty(page):
    text = page.read_text("utf-8")
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", text, flags=re.DOTALL)
    links = re.findall(r"\]\((?!https://)([^)?]+)\)", prose)
    assert [link for link in links if not leads_somewhere(page, link)] == []
    assert "-->\n<!-- end" not in text


def test_writing_a_table_leaves_the_rest_of_its_page(tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "ROOT", tmp_path)
    page, rest = tmp_path / "README.md", "<!-- end -->\nprose\n<!-- b -->\n<!-- end -->\n"
    page.write_text(f"<!-- a -->\n{rest}")
    for content in ("first", "second"):
        tables.write_block("a", content)
        assert page.read_text() == f"<!-- a -->\n\n{content}\n\n{rest}"
