"""The notebooks run from top to bottom, and so do the answers to the exercises."""

import ast
import json
import re
import tempfile

import pytest
from plotly.graph_objects import Figure

from .conftest import ROOT

pytestmark = pytest.mark.training


def shown_by(code, names):
    """Run a cell as Jupyter does, and give the value that it would show."""
    tree = ast.parse(code)
    last = tree.body.pop() if isinstance(tree.body[-1], ast.Expr) else None
    exec(compile(tree, "cell", "exec"), names)
    return last and eval(compile(ast.Expression(last.value), "cell", "eval"), names)


def test_every_cell_runs_and_each_check_passes_only_with_its_answer(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    names, shown = {}, []  # a student who answers nothing can run every cell
    answered = {}  # the functions of one who does the homework, whose later exercises need the earlier ones
    answers = re.findall(
        r"```python\n(.*?)```", (ROOT / "notebooks" / "answers.md").read_text("utf-8"), re.DOTALL
    )
    assert len(answers) == 9
    for cell in json.loads((ROOT / "notebooks" / "lesson.ipynb").read_bytes())["cells"]:
        text = "".join(cell["source"])
        assert "```python" not in text
        if cell["cell_type"] == "code":
            assert not cell["outputs"]  # they would go stale with the next weights
            quick = re.sub(r"STEPS = \d+", "STEPS = 2", text).replace("range(6000)", "range(60)")
            capsys.readouterr()
            shown.append(shown_by(quick.replace("range(50)", "range(2)"), names))
        if text.startswith("# other = train"):  # the exercise with no check
            assert len(shown_by(answers.pop(0), dict(names)).data) == 3
        elif text.startswith("check_"):
            assert repr(shown[-1]).startswith("Not yet"), text
            answered = answered or dict(names)
            assert repr(shown_by(f"{answers.pop(0)}\n{text}", answered)).startswith("Right"), text
        elif text.startswith("paths = beam_search"):
            library = names["t"].translate("My sister is tired.", 3, length_penalty=0)
            assert shown_by(text, answered)[0] == library.text
        elif re.search(r"^check\(", text, re.MULTILINE):
            assert capsys.readouterr().out.startswith("Not yet"), text
            shown_by(f"{answers.pop(0)}\n{text}", dict(names))
            assert capsys.readouterr().out.endswith("Right.\n"), text
    figures = [value for value in shown if isinstance(value, Figure)]
    assert not answers and len(figures) >= 5 and all(figure.data for figure in figures)
    assert all(len(repr(value)) < 2000 for value in shown if not isinstance(value, Figure))
    assert names["own"].folder.is_relative_to(tmp_path)


def test_in_twenty_lines_two_units_carry_more_of_agreement_than_ten_at_random():
    cells = json.loads((ROOT / "notebooks" / "agreement.ipynb").read_bytes())["cells"]
    code, names = "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"), {}
    assert shown_by(code, names).data and len([*filter(None, code.splitlines())]) <= 20
    assert names["unseen"].share(names["best"]) > 3 * abs(names["unseen"].share(names["drawn"]))
