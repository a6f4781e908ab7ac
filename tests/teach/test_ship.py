import shutil

import pytest

import encdec
from scripts import ship
from scripts.distil.work import write_rows
from scripts.release import visitors
from scripts.release.scoring import DEV_SET, SETS

from ..conftest import ROOT
from ..test_quality import PAIRS


@pytest.fixture
def data(tmp_path):
    write_rows(tmp_path / SETS[DEV_SET], PAIRS)
    write_rows(tmp_path / visitors.DEV, [["I am tired.", "Je suis fatigué.", "fatigué", "self"]])
    return tmp_path


def test_only_a_run_that_is_no_worse_replaces_the_bundled_weights(data, tmp_path):
    weak, strong = (ROOT / "checkpoints" / name for name in ("en-fr-ungated", "en-fr-attention"))
    bundled = shutil.copytree(weak, tmp_path / "bundled")
    ship.bundle_if_no_worse(strong, bundled, data)
    assert encdec.load(bundled).fingerprint == encdec.load(strong).fingerprint
    with pytest.raises(encdec.InputError, match=r"Nothing was replaced: BLEU .* would fall"):
        ship.bundle_if_no_worse(weak, bundled, data)
    assert encdec.load(bundled).fingerprint == encdec.load(strong).fingerprint
