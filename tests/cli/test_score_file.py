"""`encdec score --input`: each line comes back as it was, with its score."""

import gzip
import math

import pytest

from ..conftest import FORMAT_1

A, B = ("Tom sees Mary.", "Tom voit Mary."), ("The child sees Tom, today.", "L'enfant voit Tom, aujourd'hui.")


@pytest.fixture
def scored(command, tmp_path):
    def run(name, content, *flags):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return command("score", "--input", tmp_path / name, "--model", FORMAT_1, *flags)

    return run


@pytest.mark.parametrize(
    ("name", "lines", "flags"),
    [
        ("p.tsv", ["{0}\t{1}<\t{a}>", "", "{2}\t{3}<\t{b}>"], []),
        ("p.tsv", ["{1}\t{0}<\t{a}>", "{3}\t{2}<\t{b}>"], ["--swap"]),
        ("p.csv", ["id,en,fr<,log_prob>", "1,{0},{1}<,{a}>", ",,", '2,"{2}","{3}"<,{b}>'], []),
        ("p.csv", ["My pairs", "", "target;source;note<;log_prob>", "{1};{0}<;;{a}>", "{3};{2};x<;{b}>"], []),
    ],
)
def test_a_table_gains_a_column(scored, tiny, name, lines, flags):
    text = "".join(f"{line}\n" for line in lines).format(
        *A, *B, a=f"{tiny.score(*A):.4f}", b=f"{tiny.score(*B):.4f}"
    )
    given = "\r\n".join(line.partition("<")[0] for line in text.splitlines())
    assert scored(name, given, *flags)[:2] == (0, text.replace("<", "").replace(">", ""))


def test_a_phrase_table_gains_one_feature_and_keeps_the_rest(scored, tiny, monkeypatch):
    monkeypatch.setattr("encdec.cli.score.LINES_AT_ONCE", 2)
    starts = [
        "Tom sees Mary . ||| Tom voit Mary . ||| 0.5 1e-05",
        "the child ||| l&apos; enfant ||| 1",
        "a ||| b ||| 2",
    ]
    rests = [" ||| 0-0 1-1 ||| 2 2 1 ||| |||", "", "  |||  0-0"]
    table = "".join(f"{start}{rest}\n" for start, rest in zip(starts, rests, strict=True))
    status, out, _ = scored("phrase-table.gz", gzip.compress(table.encode()))
    assert status == 0
    for line, start, rest, pair in zip(
        out.splitlines(), starts, rests, (A, ("the child", "l'enfant"), ("a", "b")), strict=True
    ):
        added = line.removeprefix(f"{start} ").removesuffix(rest)
        assert float(added) == pytest.approx(math.exp(tiny.score(*pair)), rel=1e-3)


@pytest.mark.parametrize(
    ("name", "good", "bad"),
    [
        ("p.tsv", "{}\t{}", "one side only"),
        ("p.tsv", "{}\t{}", "x" * 1001 + "\ty"),
        ("p.csv", "{},{}", 'an "open quote,Tom'),
        ("p.csv", "{},{}", "Yes, Tom.,Oui, Tom."),
        ("table", "{} ||| {} ||| 1", "no ||| features"),
        ("table", "{} ||| {} ||| 1", " ||| Tom ||| 1"),
    ],
)
def test_a_bad_line_is_named_and_kept_and_stops_nothing(scored, name, good, bad):
    lines = [
        good.format(f"Tom sees {who}.", f"Tom voit {who}.") for who in ("Mary", "Tom", "le chat", "le chien")
    ]
    status, out, err = scored(name, "\n".join([*lines[:2], bad, *lines[2:]]))
    assert status == 1 and err.startswith("line 3 refused") and out.splitlines()[2] == bad
    assert out.replace(f"{bad}\n", "") == scored(name, "\n".join(lines)).out


def test_it_takes_a_file_or_phrases(command, toy_file):
    assert "no SOURCE" in command("score", "Hi", "--input", toy_file).err
    assert "at least one TARGET" in command("score", "Hi").err


@pytest.mark.parametrize(
    ("text", "said"),
    [("fr,en\nOui.,Yes.\nNon.,No.\n", "--swap"), ("id,en,fr\n1,,Je vois.\n2,,Il pleut.\n", "no two of")],
)
def test_the_wrong_columns_are_not_scored(command, tmp_path, text, said):
    (tmp_path / "p.csv").write_text(text)
    status, out, err = command("score", "--input", tmp_path / "p.csv")
    assert (status, out) == (1, "") and said in err
