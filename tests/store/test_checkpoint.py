"""Stored models and maps. The format-1 fixture is permanent: it must open in every release."""

import json
import shutil
from dataclasses import replace

import numpy as np
import pytest

import encdec
from encdec import InputError
from encdec.engines.pytorch import checkpoint
from encdec.store import model_files
from encdec.survey import UnitSurvey
from encdec.training.state import State

from ..conftest import FORMAT_1, FORMAT_2, ROOT


def test_the_format_1_fixture_opens_whole(tiny):
    assert json.loads((FORMAT_1 / "config.json").read_text())["format_version"] == 1
    assert tiny.translate("My sister follows a bird today.").text == "Ma sœur suit un oiseau aujourd'hui."
    stored = tiny.phrase_map
    np.testing.assert_allclose(stored.vectors, tiny.embed(stored.phrases), atol=1e-3)
    assert UnitSurvey.load(FORMAT_1, tiny.fingerprint).time_scales("encoder").half_life.shape == (64,)
    assert State.load(FORMAT_1 / "state" / "latest.safetensors").position.step == 600


@pytest.mark.parametrize(("precision", "error"), [("float32", 0), ("float16", 1e-3), ("int8", 5e-3)])
def test_weights_survive_storage(tmp_path, precision, error):
    original = State.load(FORMAT_1 / "state" / "latest.safetensors").checkpoint
    checkpoint.save(original, tmp_path, precision)
    loaded = checkpoint.load(tmp_path).model
    assert loaded.decoder.G.weight is loaded.decoder.embedding.weight
    for name, weight in original.model.named_weights().items():
        assert (loaded.named_weights()[name] - weight).abs().max() <= error * weight.abs().max()


def edit_config(**changes):
    return lambda content: json.dumps(json.loads(content) | changes).encode()


@pytest.mark.parametrize(
    ("name", "damage", "cause"),
    [
        ("model.safetensors", lambda b: b[: len(b) // 2], "damaged"),
        ("model.safetensors", lambda b: b[:-9] + bytes([b[-9] ^ 1]) + b[-8:], "checksum"),
        ("model.safetensors", None, "missing"),
        ("target.model", lambda b: (FORMAT_1 / "source.model").read_bytes(), "other weights"),
        ("config.json", lambda b: b"{", "damaged"),
        ("config.json", edit_config(format_version=model_files.FORMAT_VERSION + 1), "newer release"),
        ("config.json", edit_config(architecture="lstm"), "no architecture 'lstm'"),
        ("config.json", edit_config(hidden_size=65), "do not match"),
        ("phrase_map.safetensors", lambda b: b[:100], "encdec map"),
        ("phrase_map.safetensors", None, "encdec map"),
    ],
)
def test_a_broken_model_gets_a_clear_error(tiny_folder, name, damage, cause):
    path = tiny_folder / name
    path.write_bytes(damage(path.read_bytes())) if damage else path.unlink()
    with pytest.raises(InputError, match=cause):
        len(encdec.load(tiny_folder).phrase_map)


def test_a_map_for_other_weights_is_refused_with_a_command_that_works(tiny, tiny_folder, command):
    few = {name: getattr(tiny.phrase_map, name)[:5] for name in ("phrases", "categories")}
    replace(tiny.phrase_map, fingerprint="other", **few).save(tiny_folder)
    with pytest.raises(InputError, match="other weights") as refusal:
        len(encdec.load(tiny_folder).phrase_map)
    assert command(*str(refusal.value).partition("with: encdec ")[2].split()).status == 0
    assert encdec.load(tiny_folder).phrase_map.phrases == few["phrases"]


def test_bundled_files_stay_small():
    sizes = [path.stat().st_size for path in (ROOT / "checkpoints").rglob("*") if path.is_file()]
    assert max(sizes) < 48e6 and sum(sizes) < 85e6


@pytest.mark.parametrize("setting", ["embedding_scale", "fold_capitals", "architecture"])
def test_a_config_that_has_lost_a_setting_is_refused(tmp_path, setting):
    folder = shutil.copytree(FORMAT_2 / "model", tmp_path / "model")
    config = json.loads((folder / "config.json").read_bytes())
    (folder / "config.json").write_text(json.dumps({k: v for k, v in config.items() if k != setting}))
    with pytest.raises(encdec.InputError, match=f"lost {setting}"):
        encdec.load(folder)


@pytest.mark.parametrize("name", ["model.safetensors", "source.model", "phrase_map.safetensors"])
def test_a_git_lfs_pointer_is_called_one(tiny_folder, name):
    (tiny_folder / name).write_text("version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n")
    with pytest.raises(encdec.InputError, match="git lfs pull"):
        _ = encdec.load(tiny_folder).phrase_map
