"""What the site of an own model shows when its map and examples are left out."""

import json
import shutil

import pytest

import encdec
from demo.page.guide.parse import Step
from demo.page.resources.additions import Additions
from demo.page.session import Session
from demo.page.shared import Shared
from demo.site import opening
from encdec import InputError

from ..conftest import FORMAT_1


def bare_model(folder):
    """Not of English, so that the page has no phrase to open with."""
    left_out = shutil.ignore_patterns("phrase_map.*", "units.*", "examples.json", "state")
    shutil.copytree(FORMAT_1, folder, ignore=left_out)
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(config | {"languages": ["de", "fr"]}))
    return encdec.load(folder)


@pytest.fixture
def bare(tmp_path):
    return bare_model(tmp_path / "model")


def test_the_built_in_guide_has_a_step_on_the_map_only_if_there_is_one(bare, tiny):
    shared = Shared(bare)
    assert len(shared.guide) == len(Shared(tiny).guide) - 1
    for number in range(1, len(shared.guide) + 1):
        assert "notice error" not in Session(shared, {"guide": number}).draw()["html"], number


def test_an_own_guide_that_leads_to_the_missing_map_is_refused(bare):
    steps = [Step("Gates", (), {"tab": "gates"}, "", 1), Step("Map", (), {"tab": "map"}, "", 5)]
    with pytest.raises(InputError, match="line 5 needs a phrase map"):
        opening.answers(Shared(bare, additions=Additions(guide=steps)))
