"""The built-in guide and a lecturer's own, with no browser."""

import json
import re
from html import unescape
from urllib.parse import parse_qsl

import pytest

from demo.page.guide.check import read_guide
from demo.page.resources.additions import Additions
from demo.page.session import Session
from demo.page.shared import Shared
from encdec import InputError

from .. import toy
from ..conftest import FORMAT_1, ROOT
from .test_views import said

STEPS = range(1, 13)
LINK = "?text=Tom+sees+Mary.&tab=tree"


@pytest.fixture(scope="module")
def shared(tiny):
    return Shared(tiny)


@pytest.fixture
def read(tiny, tmp_path):
    def steps(text, encoding="utf-8"):
        (tmp_path / "lesson.md").write_bytes(text.encode(encoding))
        return read_guide(tmp_path / "lesson.md", tiny)

    return steps


def test_the_built_in_guide_is_a_file_like_any_other(shipped):
    page, steps = Shared(shipped), read_guide(ROOT / "assets" / "guide.md", shipped)
    assert page.guide == [step for step in steps if step.target != "parts" or page.model.has_features]


def test_only_a_model_with_features_has_the_step_on_the_parts_of_c(shared, featured):
    assert len(shared.guide) == len(STEPS)
    *others, last = Shared(featured).guide
    assert others == shared.guide and last.target == "parts"
    assert 'class="tiles"' in Session(Shared(featured), {"guide": len(STEPS) + 1}).draw()["html"]


@pytest.mark.parametrize("number", STEPS)
def test_a_steps_number_sets_its_whole_state_for_a_model_of_any_corpus(shared, number):
    linked = Session(shared, {"guide": number})
    reached = Session(shared, {"beam": 2, "prefix": "5", "tab": "gates", "units": "3"}).change(
        {"guide": number}
    )
    drawn = reached.draw()
    assert reached.settings | {"left": {}} == linked.settings
    assert drawn["link"] == f"guide={number}" and not drawn["faults"]
    assert shared.guide[number - 1].title in drawn["html"] and "notice error" not in drawn["html"]
    assert not reached.shared.translator.source_tokenizer.unknown_characters(drawn["settings"]["text"])


@pytest.mark.parametrize("number", [3, 8, 11])
@pytest.mark.parametrize(
    "change", [{"text": "4 2"}, {"tab": "model"}, {"task": "digits"}, {"task": "words"}, {"guide": 0}]
)
def test_a_link_from_within_a_step_gives_back_the_same_state(shared, number, change):
    session = Session(shared, {"guide": number}).change({"gloss": "off"}).change(change)
    assert Session(shared, dict(parse_qsl(session.draw()["link"]))).settings == session.settings


def test_finishing_the_guide_on_digits_leads_back_to_the_visitors_phrase(shared):
    session = Session(shared, {"text": "Tom sees Mary."})
    for number in STEPS:
        session = Session(shared, session.settings).change({"guide": number})
    assert session.settings["task"] == "digits"
    finish = re.search(r'data-send="([^"]+)"[^>]*>Finish<', session.draw()["html"])[1]
    assert session.change(json.loads(unescape(finish))["set"]).draw()["link"] == "text=Tom+sees+Mary."


def test_a_step_that_is_not_there_is_named(shared):
    assert "no step 13" in Session(shared, {"guide": 13}).draw()["faults"][0]


def test_holding_z_at_one_gives_every_sentence_the_same_translation_as_the_guide_says(shared):
    pages = (Session(shared, {"guide": 4, "text": text}).draw()["html"] for text, _ in toy.pairs()[::150])
    written = [re.search(r'"large outcome"[^>]*>(.*?)</p>', page)[1] for page in pages]
    assert len(written) > 1 and len({re.sub(r"<[^>]*>", "", text) for text in written}) == 1


@pytest.mark.parametrize(
    "text",
    [
        "## [One]({link})\n\nFirst words.\n\n## [Two](?tab=gates)\nSecond\nwords.",
        "# Week 3\r\n\r\n## One\r\nhttp://127.0.0.1:7860/{link}&embed=1\r\n\r\nFirst words.\r\n## Two\r\n"
        "Second words.\r\n\r\n<https://me.hf.space/index.html?tab=gates&__sign=x&guide=0>\r\n",
        "1. [One]({link}): First *words*.\n2. [Two](?tab=gates) – Second words.\n",
        "\ufeff[One][a]\nFirst words.\n\n# Part two\n## Two\n\n[open it](/?tab=gates)\n\nSecond words.\n\n[a]: {link}",
    ],
)
def test_a_guide_is_read_however_it_is_laid_out(read, text):
    assert [step[:3] for step in read(text.format(link=LINK))] == [
        ("One", ("First words.",), {"text": "Tom sees Mary.", "tab": "tree"}),
        ("Two", ("Second words.",), {"tab": "gates"}),
    ]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("[a](?tab=nowhere)", "tab must be one of"),
        ("[a](?baem=3)", "Did you mean beam"),
        ("[a](?beam=99)", "from 1 to 12"),
        ("[a](?own_list=x)", "no parameter"),
        ("[a](?task=digits&text=hello)", "only the digits"),
        ("[a](?text=)", "empty"),
        ("[a](?text=Tom sees)", "link is broken"),
        ("[a](?text=%FF)", "cannot be read"),
        ("[a](?tab=tree#nothing)", "#nothing"),
        ("https://me.hf.space/?text=Tom&baem=3", "Did you mean beam"),
        ("[a](?guide=13)", "no step 13"),
        ("Words <!-- for me\n\nonly -->", "comment would be shown"),
        ("<!-- never closed\n\nmine", "comment would be shown"),
        ("[a](?beam=2) and [b](?beam=3)", "two links"),
        (f"[a](?tab=walk&text={'Tom+' * 130})", "up to 120 tokens"),
    ],
)
def test_a_bad_link_is_refused_with_its_line(read, line, cause):
    with pytest.raises(InputError, match=f"lesson.md, line 4: .*{cause}"):
        read(f"[One]({LINK})\nWords.\n\n{line}\n")


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("Open [the *tree*]({link}) and look.", ["Open the tree and look."]),
        ("Open\n[the\ntree]({link})\nand look.", ["Open the tree and look."]),
        ("[The tree]({link}) grows.", ["The tree grows."]),
        ("Open {link}, then look.", ["Open, then look."]),
        ("Open http://localhost:7860/{link}.", ["Open."]),
        ("Is it open (https://me.example/demo/{link})?", ["Is it open?"]),
        ("Open **?tab=tree&text=Tom+sees+Mary.**, please.", ["Open, please."]),
        ("Open ?tab=tree&text=Tom+sees+Mary., please.", ["Open, please."]),
        ("Open ?tab=tree&text=Tom+sees+Mary..", ["Open."]),
        ("?tab=tree&text=Tom+sees+Mary.", []),
        ("{link}\n\nWhy? <!-- Because\nof z. --> Say.", ["Why? Say."]),
        ("{link}\n<!--\n## Old\n\n?beam=2\n--> Why?\n\n    <!-- z -->", ["Why?"]),
        ("{link}\n\n<div>Why?<!-- z --></div>\n\n`<!-- -->`", ["<div>Why?</div>", "<!-- -->"]),
        (
            "{link}\n\n3. Expand\n3. Prune\n   - twice\n3. Stop",
            ["3. Expand", "4. Prune", "• twice", "5. Stop"],
        ),
        ("{link}\n```\none\n?beam=2\n```", ["one", "?beam=2"]),
        (
            "{link}\n\nSee [my notes](https://example.org/a/).\nAsk.",
            ["See my notes (https://example.org/a/). Ask."],
        ),
        ("{link}\n\n[x](javascript:alert(1))", ["x (javascript:alert(1))"]),
    ],
)
def test_a_step_shows_what_its_writer_wrote(read, written, shown):
    (step,) = read(f"---\nauthor: Me\n---\n\nFirst.\n## One\n{written.format(link=LINK)}")
    assert step[:3] == ("One", ("First.", *shown), {"text": "Tom sees Mary.", "tab": "tree"})


@pytest.mark.parametrize(
    "address",
    [
        "https://example.org/",
        "https://example.org/?p=12",
        "https://example.org/watch?v=abc",
        "https://example.org/ada?tab=repositories",
        "https://example.org/?sl=en&tl=fr&text=hello",
        "https://example.org/wiki/Gate_(network)#History",
        "http://localhost:8888/lab",
    ],
)
def test_an_address_of_another_site_stays_text(read, address):
    (step,) = read(f"## [One]({LINK})\nSee {address}.")
    assert step.words == (f"See {address}.",)


def test_a_hosted_page_is_known_by_its_other_links(read):
    steps = read(f"## One\nhttps://me.example/demo/\n## Two\nhttps://me.example/demo/{LINK}")
    assert [(step.words, step.settings.get("tab")) for step in steps] == [((), None), ((), "tree")]


def test_a_step_with_only_words_leaves_the_page_as_it_was(read):
    welcome, one, homework = read(f"## Welcome\nSit.\n## [One]({LINK}#c)\n## Homework\nRead.")
    assert (welcome[:4], homework[:4]) == (
        ("Welcome", ("Sit.",), {}, ""),
        ("Homework", ("Read.",), one.settings, ""),
    )


@pytest.mark.parametrize("number", [3, 8, 11])
@pytest.mark.parametrize("change", [{}, {"beam": 2}, {"text": "4 2"}, {"task": "digits"}, {"task": "words"}])
def test_a_link_copied_inside_the_built_in_guide_keeps_its_state(read, tiny, shared, number, change):
    copied = Session(shared, {"guide": number}).change(change)
    own = Shared(
        tiny, additions=Additions(guide=read(f"## Mine\nhttp://127.0.0.1:7860/?{copied.draw()['link']}"))
    )
    assert Session(own, {"guide": 1}).settings == copied.settings | {"guide": 1}


def test_a_guide_may_be_saved_as_notepad_saves_unicode(read):
    assert read(f"[Été]({LINK})\r\n", "utf-16")[0].title == "Été"


def test_a_file_that_is_no_guide_is_refused(read):
    for text, encoding, cause in [("Words.", "utf-8", "no link"), (f"[É]({LINK})", "cp1252", "not UTF-8")]:
        with pytest.raises(InputError, match=cause):
            read(text, encoding)
    with pytest.raises(InputError, match="101 steps"):
        read(f"[a]({LINK})\n" * 101)


def test_a_lecturers_words_stay_text(read, tiny):
    words = "<script>alert(1)</script> {units} <b>&"
    session = Session(
        Shared(tiny, additions=Additions(guide=read(f"## <i>One\n[x]({LINK})\n\n{words}"))), {"guide": 1}
    )
    assert words in said(session) and "1 of 1 <i>One" in said(session) and session.settings["tab"] == "tree"
    assert "<script" not in session.draw()["html"]


@pytest.mark.parametrize("name", ["demo", "site", "space"])
def test_each_command_refuses_a_bad_guide_before_it_does_anything(command, tmp_path, name):
    (tmp_path / "g.md").write_text("\n[a](?tab=nowhere)")
    out = ["--out", tmp_path / "out"] * (name != "demo")
    ran = command(name, *out, "--model", FORMAT_1, "--guide", tmp_path / "g.md")
    assert ran.status == 1 and "g.md, line 2" in ran.err and not (tmp_path / "out").exists()


def test_a_staged_space_serves_its_guide_until_it_is_staged_without_one(command, tmp_path, monkeypatch):
    from demo import app

    monkeypatch.setattr(app, "launch", lambda translator, additions: [step.title for step in additions.guide])
    (tmp_path / "g.md").write_text(f"[Mine]({LINK}) <!-- 42 -->\n<!--\n[42](?beam=2)\n\n-->")
    for flags, titles in ((["--guide", tmp_path / "g.md"], ["Mine"]), (["--overwrite"], [])):
        assert (
            command("space", "--out", tmp_path / "out", "--model", FORMAT_1, "--with-corpus", *flags).status
            == 0
        )
        assert app.launch_space(tmp_path / "out") == titles
        assert not any("42" in path.read_text() for path in (tmp_path / "out").glob("encdec_demo/*.md"))
