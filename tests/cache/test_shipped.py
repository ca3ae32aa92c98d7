"""What comes ready-made with pucore is what today's code computes.

If one of these fails after a change that you meant, run `python -m benchmarks.derived`.
"""

import json

import numpy as np
import pytest
from scipy import sparse

import pucore
from benchmarks.derived import DATASETS, derive, ecoli_scores, stored_weights
from pucore.auto import fitting
from pucore.auto.discovery_head import STORED_FILE
from pucore.cache import keys, shipped
from pucore.cache.decorator import forget
from pucore.features import annotations
from pucore.features.operons import OF_TARGETS
from pucore.parallel import each
from pucore.records.track_record import UNFILTERED, TrackRecord
from pucore.sources import expression, neighbours
from pucore.tasks.ranking import Filters
from tests.simulated import GENES, module_term

TERM = "GO:0005730"
#: Another processor's rounding changes a few neighbours, and with them a few other figures.
ROUNDING = 0.02


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("PUCORE_CACHE", str(tmp_path))
    forget(None)
    yield
    forget(None)


def changed(fresh, stored):
    """Return the names of the arrays of one answer that differ by more than rounding."""
    fresh, stored = (one if isinstance(one, dict) else {"": one} for one in (fresh, stored))
    fresh, stored = map(with_lists, (fresh, stored))
    if fresh.keys() != stored.keys():
        return list(fresh.keys() ^ stored.keys())

    def share(name):
        new, old = (as_matrix(one, name) for one in (fresh, stored))
        if new.shape != old.shape:
            return 1
        if sparse.issparse(new):
            return (new != old).nnz / max(old.nnz, 1)
        if new.dtype.kind == "f":
            return np.mean(~np.isclose(new, old, rtol=0.01, atol=0.01, equal_nan=True))
        return np.mean(new != old)

    return [name for name in fresh if share(name) > ROUNDING]


def with_lists(arrays):
    """One entry more would shift all the others of a record, so its lists are compared instead."""
    if "entries" not in arrays:
        return arrays
    record = TrackRecord.stored(arrays)
    chosen = UNFILTERED, Filters(), Filters(little_studied=True)
    lists = np.array([record.lists(record.known > 0, filters) for filters in chosen])
    return arrays | {"entries": lists[:, :2], "rows": lists[:, 2], "lengths": record.lengths > 0}


def as_matrix(arrays, name):
    """A view's influences are stored without their places, which are its similarities'."""
    if not name.startswith("influence "):
        return arrays[name]
    places = arrays[name.replace("influence", "similarity")]
    return sparse.csr_array((arrays[name], places.indices, places.indptr), places.shape)


def test_every_file_is_what_its_stage_computes_now(empty_cache):
    stale = {path.stem: "not needed" for path in shipped.FOLDER.iterdir()}
    del stale[fitting.ECOLI_RECORD]
    for dataset in DATASETS:
        for name, fresh in derive(dataset).items():
            stale[name] = changed(fresh, shipped.read(name)) if name in stale else "missing"
    assert not {name: why for name, why in stale.items() if why}


def test_the_stored_weights_are_those_that_are_learned_now():
    stored = json.loads(STORED_FILE.read_bytes())
    # This one takes RegulonDB 6.2, and is held by E. coli's record.
    del stored["discovery head"][OF_TARGETS]
    for head, weights in stored_weights().items():
        assert weights.keys() == stored[head].keys()
        for name, weight in weights.items():
            assert weight == pytest.approx(stored[head][name], rel=0.03, abs=0.03), name


def test_the_record_of_ecoli_was_measured_with_this_model():
    assert not changed(ecoli_scores(), shipped.read(fitting.ECOLI_RECORD)["scores of today"])


def test_a_changed_constant_shows(empty_cache, monkeypatch):
    monkeypatch.setattr(neighbours, "_RIDGE", 0.9)
    with shipped.collecting() as found:
        neighbours.neighbours_of(pucore.load("yeast"), ["embeddings"])
    ((name, fresh),) = found.items()
    assert changed(fresh, shipped.read(name)) == ["influence 0"]


def test_other_source_text_voids_nothing(empty_cache, monkeypatch):
    monkeypatch.setattr(keys, "CODE_DIGEST", "after a new comment")
    for module, slow in ((neighbours, "local_ridge"), (annotations, "local_ridge")):
        monkeypatch.setattr(module, slow, None)
    for module, slow in ((expression, "knn_impute"), (fitting, "_calibration")):
        monkeypatch.setattr(module, slow, None)
    monkeypatch.setattr(fitting, "fit_data_head", None)
    assert pucore.predict_function("yeast", TERM).table(1)["probability"].notna().all()


def test_a_fit_from_nothing_agrees_with_the_shipped_one(empty_cache, monkeypatch, tmp_path):
    ready = pucore.predict_function("yeast", TERM)
    forget(None)
    monkeypatch.setattr(shipped, "FOLDER", tmp_path)
    monkeypatch.setenv("PUCORE_CACHE", str(tmp_path / "again"))
    fresh = pucore.predict_function("yeast", TERM)
    assert np.quantile(abs(fresh.scores.score - ready.scores.score), 0.99) < 0.05
    assert len(set(fresh.candidates[:20]) & set(ready.candidates[:20])) >= 19


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_new_annotation_file_refits_only_what_reads_its_labels(toy, monkeypatch):
    # A build sorts the regulators, and the simulated ones are written without one.
    built = pucore.make_dataset(base=toy)
    before = pucore.predict_function(built, module_term(0)), pucore.predict_targets(built, "Reg1")
    more = pucore.make_dataset(base=built, annotations={"mine": GENES[:9]})
    monkeypatch.setattr(neighbours, "local_ridge", None)
    assert pucore.predict_function(more, "mine").candidates[0] < 25
    monkeypatch.setattr(annotations, "local_ridge", None)
    monkeypatch.setattr(fitting, "fit_data_head", None)
    after = pucore.predict_function(more, module_term(0)), pucore.predict_targets(more, "Reg1")
    for first, second in zip(before, after, strict=True):
        np.testing.assert_array_equal(first.scores.score, second.scores.score)


def test_answers_are_collected_from_every_thread():
    with shipped.collecting() as found:
        each(lambda name: shipped.read_or_compute(name, name.upper), ["a", "b"], "")
    assert found == {"a": "A", "b": "B"}


def test_they_are_read_back_whole(tmp_path, monkeypatch):
    matrix = sparse.random_array((300, 60_000), density=0.001, rng=0).tocsr()
    matrix.data = (matrix.data * 2000 - 1000).astype(np.int16)
    monkeypatch.setattr(shipped, "FOLDER", tmp_path)
    shipped.write("some", {"sparse": matrix, "dense": np.arange(3.0), "text": np.array(["α", "b"])})
    found = shipped.read("some")
    assert (found["sparse"] != matrix).nnz == 0
    assert (found["dense"].tolist(), found["text"].tolist()) == ([0, 1, 2], ["α", "b"])
