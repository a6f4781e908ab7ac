"""`encdec score --input`: each line comes back as it was, with its score."""

import gzip
import math

import pytest

from encdec.cli.score import score_file
from encdec.corpus import ReadOptions
from encdec.corpus.moses import Detokeniser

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
        ("p.tsv", ["{0}\t{1}<\t\t{a}>", "{2}\t{3}\t7<\t{b}>", "{0}\t{1}<\t\t{a}>"], ["--columns", "1,2"]),
        ("p.txt", ["{0} ||| {1}< ||| {a}>", "{2} ||| {3}< ||| {b}>"], []),
        ("p.txt", ["1 ||| {0} ||| {1}< ||| {a}>", "2 ||| {2} ||| {3}< ||| {b}>"], []),
        ("p.txt", ["en|fr<|log_prob>", "{0}|{1}<|{a}>", "{2}|{3}<|{b}>"], []),
        ("p.md", ["en | fr< | log_prob>", "--- | ---< | --->", "{0} | {1}< | {a}>", "{2} | {3}< | {b}>"], []),
        (
            "p.md",
            ["# Mine", "", "| en | fr |< log_prob |>", "|:--|--:|<---|>", "| {0} | {1} |< {a} |>"],
            [],
        ),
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
        ("p.csv", "{},{}", '"an open quote,Tom'),
        ("p.md", "| {} | {} |", "| Yes | Tom. | Oui, Tom. |"),
        ("table", "{} ||| {} ||| 1", "the cat ||| le|DET chat|NOM ||| 1"),
        ("table", "{} ||| {} ||| 1", "the [X][X] [X] ||| le [X][X] [X] ||| 1"),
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
    [
        ("fr,en\nOui.,Yes.\nNon.,No.\n", "--swap"),
        ("fra,Oui.,eng,Yes.\nfra,Non.,eng,No.\n", "--swap"),
        ("id,en,fr\n1,,Je vois.\n2,,Il pleut.\n", "no two of"),
    ],
)
def test_the_wrong_columns_are_not_scored(command, tmp_path, text, said):
    (tmp_path / "p.csv").write_text(text)
    status, out, err = command("score", "--input", tmp_path / "p.csv")
    assert (status, out) == (1, "") and said in err


@pytest.mark.parametrize(
    ("language", "tokenised", "text"),
    [
        ("fr", "l&apos; enfant", "l'enfant"),
        ("fr", "l &apos; enfant qu &apos;il voit", "l'enfant qu'il voit"),
        ("fr-CA", "C ’ est aujourd ’ hui ?", "C'est aujourd'hui ?"),
        ("fr", "Elle dit &quot; oui &quot; , « non » !", 'Elle dit "oui", « non » !'),
        ("en", "Who &apos;s there ?", "Who's there?"),
        ("en", "I don ’ t say “ no ” .", "I don't say “no”."),
        ("en", "the girls &apos; well @-@ known dog", "the girls' well-known dog"),
        ("en", "a &apos; tall &apos; man", "a 'tall' man"),
        ("en", "$ 5 &#91; sic &#93; &amp;lt;", "$5 [sic] &lt;"),
    ],
)
def test_a_phrase_is_scored_as_the_text_that_it_was_made_from(language, tokenised, text):
    assert Detokeniser(language)(tokenised) == text


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("the cat ||| le|DET chat|NOM ||| 0.5 ||| 0-0 1-1", "factors, as in 'le|DET'"),
        ("the [X][X] [X] ||| le [X][X] [X] ||| 0.5 ||| 0-0 1-1", "hierarchical"),
        ("[X] ||| the [X,1] ||| le [X,1] ||| Glue=1", "hierarchical"),
        ("0 ||| Tom voit. ||| LM0= -4.5 TM0= -1 -2 ||| -0.1", "n-best list"),
        ("0 ||| Tom voit. ||| d: 0 lm: -4.5 ||| -0.1", "n-best list"),
        ("0 ||| Tom voit. ||| -4.5 -1 ||| -0.1", "n-best list"),
        ("", "is empty"),
        ("%PDF-1.7 a,b", "not a text file"),
        ('{"en": "Tom", "fr": "Tom"}', "Save it as TSV"),
    ],
)
def test_what_cannot_be_scored_is_refused_with_its_cause(scored, content, cause):
    status, out, err = scored("table", f"{content}\n" * 3)
    assert (status, out, err.count("\n")) == (1, "", 1) and cause in err


def test_a_table_that_starts_with_numbers_is_no_n_best_list(scored, tiny):
    out = scored("table", "12 ||| douze ||| 0.5 1 ||| 0-0 ||| 3 3 2\n").out
    assert float(out.split()[6]) == pytest.approx(math.exp(tiny.score("12", "douze")), rel=1e-3)


@pytest.mark.parametrize("encoding", ["cp1252", "cp850", "utf-16", "utf-16-le", "utf-8-sig"])
def test_an_encoding_is_found_as_for_any_file_of_pairs(scored, encoding):
    text = "en;fr\nThe pupil sees Tom.;L'élève voit Tom.\nTom is already there.;Tom est déjà là.\n"
    assert scored("p.csv", text.encode(encoding))[:2] == (0, scored("p.csv", text).out)


@pytest.mark.parametrize("bad", [b"caf\xe9", b"x" * 300_000], ids=len)
@pytest.mark.parametrize(("row", "encoding"), [(b"%b\t%b\n", "utf-8"), (b"%b ||| %b ||| 1\n", None)])
def test_a_line_that_cannot_be_read_comes_back_byte_for_byte(tiny, tmp_path, bad, row, encoding):
    good, written = row % (b"summer", "été".encode()), []
    (tmp_path / "p").write_bytes(good + row % (b"coffee", bad) + good)
    assert score_file(tiny, tmp_path / "p", ReadOptions(encoding=encoding), written.append) == 1
    first, second, third = b"".join(written).splitlines(keepends=True)
    assert second == row % (b"coffee", bad) and first == third != good and first.startswith(good[:-1])


def test_padding_with_nul_is_no_part_of_a_phrase(scored, tiny):
    row = f"{A[0]}\0\0\t{A[1]}\0"
    assert scored("p.tsv", f"{row}\n" * 3)[:2] == (0, f"{row}\t{tiny.score(*A):.4f}\n" * 3)


def test_a_quoted_cell_may_hold_a_line_break(scored, tiny):
    row = '"Tom\nsees,\nMary.",Tom voit Mary.'
    score = tiny.score("Tom sees, Mary.", A[1])
    assert scored("p.csv", f"en,fr\n{row}\n")[:2] == (0, f"en,fr,log_prob\n{row},{score:.4f}\n")


def test_the_summary_has_the_warnings_of_any_file_of_pairs(scored):
    err = scored("p.tsv", "Tom sees Mary .\tL&apos; enfant voit Mary .\n猫 .\tTom .\n").err
    assert err.startswith("p.tsv: scored 2 pairs; ")
    assert all(warning in err for warning in ("HTML escapes", "looks tokenised", "never seen"))


def test_a_line_that_is_not_digits_stops_nothing_for_the_digits_model(command, tmp_path):
    (tmp_path / "p.tsv").write_text("source\ttarget\n1 2\t1 2\nhello\t3\n4 5\t4 5\n")
    status, out, err = command("score", "--input", tmp_path / "p.tsv", "--model", "digits")
    assert status == 1 and err.startswith("line 3 refused: This model reads only the digits")
    assert [line.count("\t") for line in out.splitlines()] == [2, 2, 1, 2]
