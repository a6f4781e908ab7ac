import json
import subprocess
import sys

import numpy as np
import pytest

from encdec import InputError, PhraseMap
from encdec.mapping import Labelled, collection, nearest_words
from encdec.mapping.projection import Pca, UmapSettings, project
from encdec.mapping.worker import Fit

from ..conftest import FORMAT_1

NEW = ["A purple giraffe is reading.", "eleven weeks later", "Why not?"]


def test_the_bundled_map_is_the_collection_with_the_models_translations(shipped):
    stored, listed = shipped.phrase_map, collection()
    assert (stored.phrases, stored.categories, stored.method) == (listed.phrases, listed.labels, "UMAP")
    assert stored.translations[::200] == [r.text for r in shipped.translate_batch(stored.phrases[::200])]


def test_neighbours_come_from_the_full_vector(shipped):
    stored, c = shipped.phrase_map, shipped.embed(NEW)[0]
    vectors = stored.vectors.astype(np.float64)
    cosines = vectors @ c / np.linalg.norm(vectors, axis=1) / np.linalg.norm(c)
    near = stored.nearest(c)
    assert [n.index for n in near] == np.argsort(-cosines)[:10].tolist()
    assert [n.similarity for n in near] == pytest.approx(np.sort(cosines)[::-1][:10], abs=1e-5)


def test_a_phrase_of_the_collection_lands_on_its_own_point(shipped):
    stored = shipped.phrase_map
    np.testing.assert_array_equal(stored.locate_all(shipped.embed(stored.phrases[::7])), stored.points[::7])


def test_a_phrase_lands_on_the_same_spot_alone_in_a_batch_and_after_a_restart(shipped):
    alone = [shipped.phrase_map.locate(shipped.embed([phrase])[0]) for phrase in NEW]
    np.testing.assert_allclose(shipped.phrase_map.locate_all(shipped.embed(NEW)), alone, atol=1e-3)
    code = f"import encdec; t = encdec.load(); print(t.phrase_map.locate_all(t.embed({NEW})).tolist())"
    np.testing.assert_allclose(
        json.loads(subprocess.check_output([sys.executable, "-c", code])), alone, atol=1e-3
    )


def test_nearest_words_leave_out_the_word_itself(shipped):
    near = [n.phrase for n in nearest_words(shipped, "three")]
    assert "three" not in near and {"two", "four", "five", "Three"} & set(near)


@pytest.mark.parametrize("rows", [[0], [0, 1], [0] * 30, [0, 1, 2, 1]])
def test_few_or_identical_vectors_get_finite_points(rows):
    points, method = project(np.eye(5)[rows])
    assert method == "PCA" and np.isfinite(points).all()
    assert len({tuple(point) for point in points}) == len(set(rows))


@pytest.mark.parametrize("model", ["tiny", "shipped"])
def test_pca_agrees_with_scikit_learn(request, model):
    from sklearn.decomposition import PCA
    from sklearn.preprocessing import normalize

    vectors = request.getfixturevalue(model).phrase_map.vectors.astype(np.float32)
    reference = PCA(2, svd_solver="full").fit_transform(normalize(vectors))
    np.testing.assert_allclose(np.abs(Pca.fit(vectors)(vectors)), np.abs(reference), atol=1e-3)


def test_what_is_left_out_of_a_list_is_counted():
    listed = Labelled.of(["a", " a", "a", "", "b" * 1001, "c"], ["x", "x", "y", "", "", ""])
    assert (listed.phrases, listed.labels) == (["a", "a", "c"], ["x", "y", "unlabelled"])
    assert sum(listed.skipped.values()) == 3
    with pytest.raises(InputError, match="no phrases"):
        Labelled.of([" "])


def test_a_fit_can_be_cancelled_and_the_next_one_runs():
    cancelled, following = Fit(np.eye(40), UmapSettings()), Fit(np.eye(3), UmapSettings())
    cancelled.cancel()
    following.wait(120)
    assert (cancelled.status, following.status, following.points.shape) == ("cancelled", "done", (3, 2))


@pytest.mark.training
def test_map_command_writes_a_map_a_page_and_the_projectors_files(command, tiny, tmp_path):
    phrases = [*tiny.phrase_map.phrases[:29], "=1+1 </script><b>"]
    (tmp_path / "list.csv").write_text(
        "phrase,label\n" + "".join(f"{p},g{i % 3}\n" for i, p in enumerate(phrases))
    )
    run, out = (
        ("map", tmp_path / "list.csv", "--model", FORMAT_1, "--out", tmp_path / "map"),
        tmp_path / "map",
    )
    assert command(*run).status == 0
    built = PhraseMap.load(out, tiny.fingerprint)
    assert (built.phrases, built.method, built.categories[:3]) == (phrases, "UMAP", ["g0", "g1", "g2"])
    np.testing.assert_allclose(np.loadtxt(out / "vectors.tsv"), tiny.embed(phrases), atol=1e-3)
    metadata = (out / "metadata.tsv").read_text("utf-8").splitlines()
    assert len(metadata) == 31 and metadata[-1].startswith("=1+1")
    assert "</script><b>" not in (out / "map.html").read_text("utf-8")
    assert "--overwrite" in command(*run).err
