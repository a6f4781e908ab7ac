"""The layout, its regions, searching it, its presets, and units read back from it."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from sklearn.neighbors import NearestNeighbors

from benchmarks.placement import kept
from encdec import InputError, PhraseMap
from encdec.engines.browser.nearness import CompactMap
from encdec.engines.browser.operations import plain_product
from encdec.mapping import shapes
from encdec.mapping.lookup import Lookup
from encdec.mapping.presets import densest, load_presets, purity
from encdec.mapping.projection import spread
from encdec.mapping.regions import find_regions
from encdec.store.phrase_map import FILE
from encdec.store.tensors import read_tensors
from encdec.units import LastStates


def test_the_bundled_map_keeps_true_neighbours_near_and_fits_in_17_mb(shipped):
    fixed = shipped.phrase_map
    true = np.array([[n.index for n in fixed.nearest(vector, 11)[1:]] for vector in fixed.vectors[::60]])
    assert kept(fixed.points, true, fixed.points[::60]) >= 0.35
    assert (shipped.folder / FILE).stat().st_size <= 17_000_000


def test_a_compact_map_opens_nearly_as_it_was_with_its_columns(tiny, tmp_path):
    whole = replace(tiny.phrase_map, columns={"id": [str(i) for i in range(len(tiny.phrase_map))]})
    whole.save(tmp_path, compact=True)
    opened = PhraseMap.load(tmp_path)
    assert opened.columns == whole.columns and opened.vectors.dtype == np.float16
    assert opened.vectors == pytest.approx(whole.vectors, abs=0.005)
    assert read_tensors(tmp_path / FILE)[1] == {"format_version": "2"}
    tiny.phrase_map.save(tmp_path)
    assert read_tensors(tmp_path / FILE)[1] == {"format_version": "1"}


def test_the_browsers_map_finds_the_same_neighbours_and_places(shipped):
    fixed, vectors = shipped.phrase_map, shipped.embed(["It rained.", "Where is my red hat?"])
    compact = CompactMap.of(fixed, plain_product)
    assert [n.index for n in compact.nearest(vectors[0], 3)] == [
        n.index for n in fixed.nearest(vectors[0], 3)
    ]
    assert compact.locate_all(vectors) == pytest.approx(fixed.locate_all(vectors), abs=0.02)


def test_a_placement_is_loose_when_its_neighbours_are_far_or_disagree(tiny):
    random, size = np.random.default_rng(0), tiny.config.hidden_size
    centres, group = np.eye(size)[:4], np.arange(40) % 4
    vectors = (centres[group] + 0.01 * random.normal(size=(40, size))).astype("f2")
    points = np.array([[0, 0], [9, 0], [0, 9], [9, 9]], "f4")[group]
    fixed = replace(tiny.phrase_map, phrases=[*map(str, range(40))], vectors=vectors, points=points)
    assert not fixed.placement(centres[0]).loose
    far = fixed.placement(centres[0] + np.eye(size)[9])
    assert (far.far, far.scattered) == (True, False)
    strewn = replace(fixed, points=random.uniform(0, 9, (40, 2)).astype("f4")).placement(centres[0])
    assert (strewn.far, strewn.scattered) == (False, True)


@pytest.mark.parametrize(
    ("phrase", "kind"),
    [
        ("I'm not sure.", shapes.ME),
        ("Is it far?", shapes.YES_NO),
        ("Where's the bus?", shapes.ASKING),
        ("Shut the gate.", shapes.COMMAND),
        ("Owls hunt at night.", shapes.NOUN),
        ("In the end it rained.", shapes.NOUN),
        ("three weeks ago", shapes.COUNTED),
        ("a tall ladder", shapes.FRAGMENT),
    ],
)
def test_shapes(phrase, kind):
    assert shapes.shape(phrase).kind == kind and not shapes.shapes(["Le chat dort.", "3 7 6"])


def test_spreading_brings_in_a_far_island_and_keeps_it_apart():
    random = np.random.default_rng(0)
    points = np.vstack([random.normal(size=(2000, 2)), random.normal(size=(30, 2)) * 0.2 + 40])
    after = spread(points)
    assert np.ptp(after[:2000, 0]) > 3 * np.ptp(points[:2000, 0])
    assert (NearestNeighbors(n_neighbors=10).fit(after).kneighbors()[1][2000:] >= 2000).all()


def test_regions_are_named_by_what_lies_there_and_a_mixed_one_is_not_named():
    random = np.random.default_rng(0)
    starts = ["The car is {}.", "Where is {}?", *["I saw {}.", "Is it {}?", "She has {}.", "Take the {}."]]
    names = [starts[i // 100 if i < 200 else 2 + i % 4].format(i) for i in range(300)]
    points = (np.repeat([[0, 0], [9, 0], [0, 9]], 100, axis=0) + random.normal(size=(300, 2)) * 0.3).astype(
        "f4"
    )
    regions = find_regions(names, points, ["cars"] * 100 + ["a", "b"] * 100)
    found = {(region.name, region.is_category, region.members[0] // 100) for region in regions}
    assert found == {("cars", True, 0), ("cars, “The …” sentences", True, 0), ("where-questions", False, 1)}
    assert len({region.zoom for region in regions}) == 3


def test_an_island_on_which_the_kinds_of_question_mix_is_named_questions():
    starts = ["Is it {}?", "Where is {}?", "Why did {}?", "Can you {}?"]
    names = [starts[i % 4].format(i) if i < 100 else f"I saw {i}." for i in range(300)]
    noise = np.random.default_rng(0).normal(size=(300, 2)) * 0.3
    points = (np.repeat([[0, 0], [9, 0], [0, 9]], 100, axis=0) + noise).astype("f4")
    found = {
        (region.name, region.members[0] // 100) for region in find_regions(names, points) if region.zoom == 1
    }
    assert found == {("questions", 0), ("“I …” sentences", 1), ("“I …” sentences", 2)}


def test_most_of_the_bundled_maps_questions_lie_in_a_region_that_says_so(shipped):
    fixed = shipped.phrase_map
    regions = [r for r in find_regions(fixed.phrases, fixed.points, fixed.categories) if r.zoom == 1]
    named = {i for region in regions if "questions" in region.name for i in region.members}
    questions = {i for i, phrase in enumerate(fixed.phrases) if phrase.endswith("?")}
    assert named <= questions and len(named) > len(questions) / 2


def test_a_spots_vector_is_a_dots_own_on_it_and_a_blend_of_the_nearest_between(tiny):
    size = tiny.config.hidden_size
    points = np.array([[0, 0], [2, 0], *([50 + i, 50] for i in range(8))], "f4")
    vectors = (3 * np.eye(size)[:10]).astype("f2")
    fixed = replace(tiny.phrase_map, phrases=[*map(str, range(10))], vectors=vectors, points=points)
    assert fixed.vector_at(2, 0) == pytest.approx(vectors[1], abs=1e-5)
    assert fixed.vector_at(1, 0) == pytest.approx((vectors[0] + vectors[1]) / 2**0.5, abs=0.01)
    nearer = fixed.blend_at(0.5, 0)
    assert nearer.rows[:2] == [0, 1] and nearer.shares[0] == pytest.approx(0.9, abs=0.01)
    assert replace(fixed, points=np.zeros((10, 2), "f4")).blend_at(0, 0).shares == pytest.approx([1 / 6] * 6)
    assert replace(fixed, points=points[:1], vectors=vectors[:1]).vector_at(7, 7) == pytest.approx(vectors[0])
    for bad in (float("nan"), "1", None):
        with pytest.raises(InputError, match="x must be a number"):
            fixed.vector_at(bad, 0)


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
    assert errors.mean() < 0.06 and np.quantile(errors, 0.999) < 0.4


def test_the_worker_never_reads_its_input_and_ends_when_nobody_listens(tmp_path):
    np.save(tmp_path / "vectors.npy", np.eye(40))
    command = [sys.executable, "-m", "encdec.mapping.worker", tmp_path, "{}"]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as worker:
        assert b"Loading UMAP\n" in iter(worker.stdout.readline, b"")
        worker.stdout.close()
        assert worker.wait(300) == 1
    assert not (tmp_path / "result.npz").exists()


def test_the_word_map_has_words_and_not_their_stems(shipped):
    words, pieces = set(shipped.phrase_map.words), set(shipped.source_tokenizer.vocabulary)
    stems = {"galler", "bureaucr", "dispos"}
    assert {f"▁{word}" for word in stems} <= pieces and not stems & words
    assert {"children", "house", "France", "reputation"} <= words
