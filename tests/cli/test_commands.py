import json
import shlex

import pytest
import sacrebleu

from encdec.base.errors import pasteable

from .. import toy
from ..conftest import FORMAT_1, spawn

MODEL = ("--model", FORMAT_1)


@pytest.mark.parametrize(
    "name", ["demo", "translate", "score", "evaluate", "train", "phrases", "map", "export", "site", "space"]
)
def test_every_command_has_help(command, name):
    ran = command(name, "--help")
    assert ran.status == 0 and f"encdec {name}" in ran.out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["translate", " "], "empty"),
        (["translate", "a", "--beam-size", "51"], "1 to 50"),
        (["translate", "a", "--beam-size", "wide"], "--beam-size"),
        (["translate", "--input", "absent.txt"], "absent.txt"),
        (["translate", "a", "--model", "absent"], "no model"),
        (["evaluate", "absent.tsv"], "absent.tsv"),
        (["train", "--out", "absent", "--preset", "huge"], "tiny, small"),
        (["train", "--out", "absent", "--resume"], "no saved training state"),
        (["map", "--out", "absent"], "file of phrases"),
        (["demo", "--host", "no such host", "--model", FORMAT_1], "not an address of this machine"),
        (["space"], "--out"),
        (["dance"], "dance"),
    ],
)
def test_a_mistake_is_one_line(command, arguments, cause):
    ran = command(*arguments)
    assert ran.status != 0 and ran.out == ""
    assert cause in ran.err and ran.err.count("\n") == 1


def test_translate_and_score_print_what_the_api_gives(command, tiny):
    found = tiny.translate("Tom sees Mary.").hypotheses
    assert command("translate", "Tom sees Mary.", *MODEL).out == "Tom voit Mary.\n"
    both = command("translate", "Tom sees Mary.", "--n-best", 2, *MODEL).out
    assert both == f"{found[0].text}\t{found[1].text}\n"
    record = json.loads(command("translate", "Tom sees Mary.", "--json", *MODEL).out)
    assert [h["log_prob"] for h in record["hypotheses"]] == pytest.approx([h.log_prob for h in found])
    scored = command("score", "Tom sees Mary.", "Mary voit Tom.", *MODEL).out
    assert scored == f"{tiny.score('Tom sees Mary.', 'Mary voit Tom.'):.4f}\tMary voit Tom.\n"


def test_lines_stay_aligned_past_blank_and_refused_ones(command, tmp_path):
    lines = ["Tom sees Mary.", "", "a" * 1001, "  ", "Mary\u2028helps Tom."]
    (tmp_path / "in.txt").write_text("\r\n".join(lines), encoding="utf-8-sig")
    ran = command("translate", "--input", tmp_path / "in.txt", *MODEL)
    assert ran.out.split("\n") == ["Tom voit Mary.", "", "", "", "Mary aide Tom.", ""]
    assert ran.status == 1 and "line 3 refused" in ran.err


def test_stdin_is_answered_before_it_ends():
    with spawn("translate", *MODEL) as process:
        for source, target in [("Tom sees Mary.", "Tom voit Mary."), ("Mary helps Tom.", "Mary aide Tom.")]:
            print(source, file=process.stdin, flush=True)
            assert process.stdout.readline() == f"{target}\n"
        process.stdin.close()
        assert process.wait(60) == 0


def test_evaluate_treats_repeated_sources_as_alternative_references(command, tmp_path):
    rows = [
        ("The cat sees the dog.", "Un félin voit le chien."),
        ("My sister helps Tom today.", "Ma sœur aide Tom ce jour."),
        ("The cat sees the dog.", "Le chat voit le chien."),
    ]
    scores = json.loads(command("evaluate", toy.write(tmp_path / "p.tsv", rows), "--json", *MODEL).out)
    outputs = ["Le chat voit le chien.", "Ma sœur aide Tom aujourd'hui."]
    references = [[rows[0][1], rows[1][1]], [rows[2][1], None]]
    assert scores["bleu"] == pytest.approx(sacrebleu.corpus_bleu(outputs, references).score)
    assert scores["chrf"] == pytest.approx(sacrebleu.corpus_chrf(outputs, references).score)
    assert (scores["pairs"], scores["sources"]) == (3, 2) and "tok:13a" in scores["bleu_signature"]


def test_chinese_is_scored_with_the_chinese_tokeniser(command, tmp_path):
    pairs = toy.write(tmp_path / "p.tsv", [("The cat sees the dog.", "猫看见狗。")])
    assert "tok:zh" in command("evaluate", pairs, *MODEL).out


def test_evaluate_refuses_a_file_whose_header_runs_the_other_way(command, tmp_path):
    pairs = toy.write(tmp_path / "p.tsv", [("French", "English"), ("Tom voit Mary.", "Tom sees Mary.")])
    assert "--swap" in command("evaluate", pairs, *MODEL).err
    assert "BLEU 100.0" in command("evaluate", pairs, "--swap", *MODEL).out


def test_a_models_folder_does_not_get_another_models_map(command, tiny_folder, tmp_path):
    (tmp_path / "phrases.txt").write_text("one\ntwo\nthree\n")
    before = (tiny_folder / "phrase_map.safetensors").read_bytes()
    ran = command("map", tmp_path / "phrases.txt", "--out", tiny_folder, "--overwrite")
    assert ran.status == 1 and "holds another model" in ran.err
    assert (tiny_folder / "phrase_map.safetensors").read_bytes() == before


def test_the_signature_says_that_references_are_normalised(command, tmp_path):
    pairs = toy.write(tmp_path / "p.tsv", [("The child sees Tom today.", "L’enfant voit Tom aujourd’hui.")])
    ran = command("evaluate", pairs, *MODEL)
    assert "BLEU 100.0" in ran.out and ran.out.count("|normalised:") == 2
    assert "the sacrebleu command gives other scores" in ran.err


@pytest.mark.parametrize("model", [(), ("--model", "en-fr-small"), ("--kinds",)])
def test_scores_are_not_saved_into_a_bundled_model(command, toy_file, model, monkeypatch):
    monkeypatch.setattr("encdec.store.records.write_files", lambda *_: pytest.fail("It wrote."))
    assert "pass the copy as --model" in command("evaluate", toy_file, "--save-as", "mine", *model).err


@pytest.mark.training
def test_a_map_that_fails_half_way_leaves_the_old_one(command, tiny_folder, tmp_path, monkeypatch):
    (tmp_path / "phrases.txt").write_text("one\ntwo\nthree\n")
    before = {path: path.is_file() and path.read_bytes() for path in tiny_folder.rglob("*")}
    monkeypatch.setattr("encdec.export.projector_files", lambda *_: {"no/such/folder": ""})
    ran = command(
        "map", tmp_path / "phrases.txt", "--out", tiny_folder, "--model", tiny_folder, "--overwrite"
    )
    assert ran.status == 1 and f"Cannot write to {tiny_folder}:" in ran.err and "untouched" in ran.err
    assert {path: path.is_file() and path.read_bytes() for path in tiny_folder.rglob("*")} == before


def test_a_read_only_folder_is_refused_before_the_fit(command, tmp_path, monkeypatch):
    def refuse(*_, **__):
        raise PermissionError(13, "Permission denied")

    (tmp_path / "phrases.txt").write_text("one\ntwo\nthree\n")
    monkeypatch.setattr("pathlib.Path.mkdir", refuse)  # as root, no permission is ever denied
    ran = command("map", tmp_path / "phrases.txt", "--out", tmp_path, *MODEL)
    assert "Permission denied" in ran.err and "Translating" not in ran.err


def test_a_suggested_command_can_be_pasted(command, tmp_path):
    (tmp_path / "phrases.txt").write_text("one\ntwo\nthree\n")
    said = command("map", tmp_path / "phrases.txt", "--out", tmp_path / "my map", *MODEL).err
    assert said.endswith(f'--map "{tmp_path / "my map"}"\n')
    assert shlex.split(pasteable("it's $5")) == ["it's $5"]


def test_a_line_that_the_digits_model_refuses_stops_no_other(command, tmp_path):
    (tmp_path / "in.txt").write_text("1 2 3\nhello\n4 5\n")
    status, out, err = command("translate", "--input", tmp_path / "in.txt", "--model", "digits")
    assert (status, out) == (1, "1 2 3\n\n4 5\n")
    assert err.startswith("line 2 refused: This model reads only the digits")
