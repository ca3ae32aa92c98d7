"""The derived arrays that come with pucore."""

import numpy as np
import pytest
from scipy import sparse

from benchmarks.derived import DATASETS, opening_tasks
from pucore import load
from pucore.auto import all_classes, annotations, discovery
from pucore.auto.scoring import AUTO, family_of
from pucore.cache import shipped
from pucore.cache.decorator import cached
from pucore.parallel import each
from pucore.sources import expression, neighbours
from pucore.sources.registry import sources_of
from pucore.tasks.method import Settings


def test_they_were_derived_with_this_code():
    """If not, run `python -m benchmarks.derived` and commit the result."""
    assert shipped.is_current()


def test_they_are_those_that_the_bundled_datasets_ask_for(monkeypatch):
    for module, slow in ((all_classes, "_features"), (all_classes, "learn_weights")):
        monkeypatch.setattr(module, slow, None)
    for module, slow in ((annotations, "local_influence"), (neighbours, "strongest")):
        monkeypatch.setattr(module, slow, None)
    monkeypatch.setattr(discovery, "walk", None)
    for task in opening_tasks():
        family = family_of(task, Settings(AUTO))
        assert all_classes._weights(family.of_data).sum() == pytest.approx(1)
        assert all_classes._learned(family.of_data)["informative"].all()
        if family.reads_annotations:
            assert len(discovery._match_calibration(family._replace(complete=False))["knots"]) == 2
            assert annotations._influence(task.dataset, family.labels, family.compared_by)
        for name in family.compared_by:
            assert neighbours.nearest_genes(task.dataset, sources_of(task.dataset)[name]).nnz


@pytest.mark.parametrize("name", DATASETS)
def test_gaps_in_bundled_expression_come_filled(name, tmp_path, monkeypatch):
    monkeypatch.setenv("PUCORE_CACHE", str(tmp_path))
    monkeypatch.setattr(expression, "knn_impute", None)
    assert np.isfinite(expression._unit_profiles.__wrapped__(load(name))).all()


def test_answers_are_collected_from_every_thread():
    with shipped.collecting() as found:
        each(lambda name: shipped.read_or_compute(name, name.upper), ["a", "b"], "")
    assert found == {"a": "A", "b": "B"}


def test_one_of_them_equals_what_is_derived_now():
    yeast = load("yeast")
    source = sources_of(yeast)["embeddings"]
    fresh = neighbours._nearest.__wrapped__(source, np.arange(len(yeast)))["cosines"]
    # Another processor's rounding swaps a few neighbours.
    assert (fresh != neighbours.nearest_genes(yeast, source)).nnz < 0.01 * fresh.nnz


def test_they_are_read_back_whole_and_only_under_their_own_code(tmp_path, monkeypatch):
    matrix = sparse.random_array((300, 700), density=0.05, rng=0, dtype=np.float32).tocsr()
    matrix.data -= 0.5
    stored = {"sparse": shipped.rounded(matrix, 2**-8), "dense": np.arange(3.0)}
    assert abs(stored["sparse"] - matrix).max() <= 2**-9

    def answer():
        return cached(keep=1, on_disk=True, shipped=True)(derive)(7)

    def derive(_):
        return stored if deriving else {"dense": np.zeros(3)}

    monkeypatch.setattr(shipped, "FOLDER", tmp_path)
    monkeypatch.setenv("PUCORE_CACHE", str(tmp_path / "first"))
    deriving = True
    with shipped.collecting() as found:
        answer()
    shipped.write(tmp_path, *found.popitem())
    deriving = False
    monkeypatch.setenv("PUCORE_CACHE", str(tmp_path / "second"))
    (tmp_path / shipped.CODE_FILE).write_text(shipped.DERIVING_DIGEST)
    assert (answer()["sparse"] != stored["sparse"]).nnz == 0
    assert answer()["dense"].tolist() == [0, 1, 2]
    (tmp_path / shipped.CODE_FILE).write_text("other code")
    assert answer()["dense"].tolist() == [0, 0, 0]
