"""The layout, its regions, searching it, its presets, and units read back from it."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from sklearn.manifold import trustworthiness
from sklearn.neighbors import NearestNeighbors

from encdec.mapping.lookup import Lookup
from encdec.mapping.presets import densest, load_presets, purity
from encdec.mapping.projection import filled, spread
from encdec.mapping.regions import find_regions
from encdec.units import LastStates


def test_the_bundled_map_fills_its_frame_and_is_trustworthy(shipped):
    fixed = shipped.phrase_map
    cells = ((fixed.points - fixed.points.min(axis=0)) / np.ptp(fixed.points, axis=0) * 39.999).astype(int)
    assert len(np.unique(cells, axis=0)) / 1600 == pytest.approx(filled(fixed.points), abs=0.005)
    assert filled(fixed.points) >= 0.4
    assert trustworthiness(fixed.vectors.astype("f4"), fixed.points, n_neighbors=10, metric="cosine") >= 0.88


def test_the_map_the_survey_and_the_concepts_fit_in_12_mb(shipped):
    names = ("phrase_map.safetensors", "units.safetensors", "concepts.safetensors", "presets.json")
    assert sum((shipped.folder / name).stat().st_size for name in names) <= 12_000_000


def test_spreading_brings_in_a_far_island_and_keeps_it_apart():
    random = np.random.default_rng(0)
    points = np.vstack([random.normal(size=(2000, 2)), random.normal(size=(30, 2)) * 0.2 + 40])
    after = spread(points)
    assert filled(after) > 3 * filled(points)
    assert (NearestNeighbors(n_neighbors=10).fit(after).kneighbors()[1][2000:] >= 2000).all()


def test_regions_are_named_by_what_lies_there_and_a_mixed_one_is_not_named():
    random = np.random.default_rng(0)
    names = [
        f"{start} w{i}x{start[:2]}" for start in ("the red car", "the long walk", "the") for i in range(100)
    ]
    points = (np.repeat([[0, 0], [9, 0], [0, 9]], 100, axis=0) + random.normal(size=(300, 2)) * 0.3).astype(
        "f4"
    )
    regions = find_regions(names, points, ["cars"] * 100 + ["a", "b"] * 100)
    found = {(region.name, region.is_category, region.members[0] // 100) for region in regions}
    assert found == {("cars", True, 0), ("the red car", False, 0), ("the long walk", False, 1)}
    assert len({region.zoom for region in regions}) == 3


@pytest.mark.parametrize(
    ("query", "rows"),
    [
        ("ete", [1, 0]),
        ("ÉTÉ ", [1, 0]),
        ("work", [2, 1, 0]),
        ("soeur", [2]),
        ("l’e", [1]),
        ("(", []),
        (" ", []),
    ],
)
def test_lookup_ignores_case_and_accents_and_puts_whole_words_first(query, rows):
    find = Lookup(["homework", "working", "at work"], ["Je déteste", "l'été", "ma sœur"])
    assert find(query) == rows


def test_purity_agrees_with_scikit_learn():
    vectors = np.random.default_rng(0).normal(size=(200, 8))
    vectors[:50, 0] += 2
    near = NearestNeighbors(n_neighbors=10, metric="cosine").fit(vectors).kneighbors()[1]
    assert purity(vectors, list(range(50))) == pytest.approx((near[:50] < 50).mean())


def test_a_presets_zoom_leaves_out_its_strays():
    points = np.vstack([np.random.default_rng(0).normal(size=(80, 2)), np.full((20, 2), 50)])
    assert densest(points).max() < 5


def test_presets_belong_to_the_map_they_were_measured_on(shipped):
    fixed = shipped.phrase_map
    durations = load_presets(shipped.folder, fixed)["durations"]
    rows = [i for i, category in enumerate(fixed.categories) if category == "durations"]
    assert durations.purity == pytest.approx(purity(fixed.vectors, rows), abs=0.01)
    assert "words that they share are enough" in durations.verdict
    assert load_presets(shipped.folder, replace(fixed, phrases=fixed.phrases[1:])) == {}
    assert load_presets(shipped.folder, replace(fixed, fingerprint="other")) == {}


def test_a_units_value_is_read_back_from_the_stored_vectors(shipped):
    fixed, read_back = shipped.phrase_map, LastStates(shipped)
    exact = shipped.encode(fixed.phrases[::50]).hidden
    errors = np.abs([read_back(fixed.vectors[::50], unit) - exact[:, unit] for unit in range(0, 1000, 10)])
    assert errors.mean() < 0.04 and errors.max() < 0.4


def test_the_worker_never_reads_its_input_and_ends_when_nobody_listens(tmp_path):
    np.save(tmp_path / "vectors.npy", np.eye(40))
    command = [sys.executable, "-m", "encdec.mapping.worker", tmp_path, "{}"]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as worker:
        assert b"Loading UMAP\n" in iter(worker.stdout.readline, b"")
        worker.stdout.close()
        assert worker.wait(300) == 1
    assert not (tmp_path / "result.npz").exists()
