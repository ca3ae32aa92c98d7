from itertools import pairwise

import numpy as np
import pytest
from sklearn.metrics.pairwise import cosine_similarity

from benchmarks.plain_spe_rne import plain_spe_rne
from pucore import SpeRne, combined_kernel, load
from pucore.learners import spe_rne
from pucore.learners.problem import Problem, drawn_seed, reusing_steps
from tests.learners.points import two_blobs

SET = {"C": 10, "gamma": 0.5}


@pytest.mark.parametrize("seed", range(8))
def test_the_iteration_keeps_its_invariants(seed):
    rng = np.random.default_rng(seed)
    features, s, _ = two_blobs(seed, negatives=600, labelled=20, gap=2.5)
    m, ratio, times = rng.choice([0.5, 1, 3]), rng.choice([0, 1, 4]), int(rng.integers(3))
    model = SpeRne(m=m, stop_ratio=ratio, enlarge=times, random_state=seed, **SET).fit(features, s)
    trace = model.trace_
    start, *rounds = trace.rounds
    size = len(trace.positives) * (1 + times)

    assert len(start.negatives) == round(0.1 * len(trace.unlabeled))
    assert rounds[0].negatives.tolist() == start.negatives.tolist()
    left = set(trace.unlabeled) - set(start.negatives)
    for one in rounds:
        below_zero = sorted((row for row in left if one.decision[row] < 0), key=one.decision.item)
        assert set(one.taken) == set(below_zero[: int(m * size)])
        left -= set(one.taken)
        assert one.unlabeled_left == len(left)
    for one, following in pairwise(rounds):
        assert one.unlabeled_left >= ratio * size
        kept = set(one.support) & set(one.negatives)
        assert set(following.negatives) == kept | set(one.taken)
    assert len(left) < max(ratio * size, 1) or not len(rounds[-1].taken)

    chosen = trace.rounds[trace.chosen]
    best = max((one.validation_f1, one.validation_ap) for one in rounds)
    assert (chosen.validation_f1, chosen.validation_ap) == best
    assert model.negatives_.tolist() == chosen.negatives.tolist()


def test_validation_rows_are_held_back_before_enlarging():
    features, s, _ = two_blobs()
    trace = SpeRne(random_state=0, **SET).fit(features, s).trace_
    assert (len(trace.positives), len(trace.unlabeled)) == (27, 333)
    assert {*trace.synthetic.first, *trace.synthetic.second} <= set(trace.positives)
    assert all(set(one.negatives) <= set(trace.unlabeled) for one in trace.rounds)


def test_no_grid_fold_is_enlarged_from_its_own_test_rows(monkeypatch):
    enlarged = []
    real = spe_rne.enlarge

    def recording(gram, positives, *rest):
        enlarged.append(set(positives))
        return real(gram, positives, *rest)

    monkeypatch.setattr(spe_rne, "enlarge", recording)
    features, s, _ = two_blobs()
    model = SpeRne(random_state=0).fit(features, s)
    _for_rounds, *for_grid, _for_final = enlarged
    held_out = [set(range(30)) - part for part in for_grid]
    assert sorted(row for part in held_out for row in part) == list(range(30))
    assert (model.C_, model.gamma_) == model.grid_.best


def test_one_round_runs_when_there_are_few_unlabeled():
    features, s, _ = two_blobs(positives=30, negatives=40)
    trace = SpeRne(random_state=0, **SET).fit(features, s).trace_
    assert [one.title for one in trace.rounds] == ["One-class start", "Round 1"]
    assert "stopping ratio" in trace.stop_reason


def test_a_capped_k_is_reported():
    features, s, _ = two_blobs(labelled=6)
    assert "k was capped at 4" in SpeRne(random_state=0, **SET).fit(features, s).notes_[0]


def test_reusing_steps_never_changes_a_result():
    features, s, _ = two_blobs(gap=2.5)
    changes = [{}, {"m": 1}, {"stop_ratio": 0}, {"k": 3}, {"enlarge": 1}, {"one_class_share": 0.3}]
    for change in [*changes, {"random_state": 1}]:
        model = SpeRne(random_state=0).set_params(**change)
        fresh = model.fit(features, s).scores_
        with reusing_steps("blobs"):
            np.testing.assert_array_equal(model.fit(features, s).scores_, fresh)


def test_steps_are_reused_only_inside_a_block_with_the_same_key():
    features, s, _ = two_blobs()

    def machine():
        return SpeRne(random_state=0, **SET).fit(features, s).machine_

    with reusing_steps("outer"):
        first = machine()
        with reusing_steps("inner"):
            assert machine() is not first
        assert machine() is first
    assert machine() is not first


def test_synthetic_points_that_bind_no_margin_cost_no_new_round():
    features, s, _ = two_blobs(dimensions=600, labelled=20, gap=6)
    with reusing_steps("many dimensions"):
        ten, two = (SpeRne(k=k, random_state=0, **SET).fit(features, s) for k in (10, 2))
    pairs = list(zip(ten.trace_.rounds, two.trace_.rounds, strict=True))
    assert len(pairs) > 1
    assert all(one.machine is other.machine for one, other in pairs)
    assert not np.array_equal(ten.scores_, two.scores_)


def test_rounding_in_the_kernel_can_change_only_a_choice_between_tied_genes():
    """Each round's scores pick the next negatives, and a few terms in a hundred meet a tie."""
    yeast = load("yeast")
    labels = yeast.term_labels()
    rows = np.flatnonzero(labels.annotated("molecular_function"))[::3]
    gram = combined_kernel(yeast, {"sequence": 1, "expression": 1})[np.ix_(rows, rows)]
    noise = np.random.default_rng(0).standard_normal(gram.shape, np.float32) * 4e-8
    for term in labels.sizes[labels.sizes.between(60, 200)].index[::50]:
        if (known := labels.positives(term)[rows]).sum() > 5:
            one, other = (
                SpeRne(m=1, kernel="precomputed", random_state=0, **SET).fit(kernel, known)
                for kernel in (gram, gram * (1 + noise + noise.T))
            )
            rounds = one.trace_.rounds, other.trace_.rounds
            assert np.array_equal(rounds[0][0].negatives, rounds[1][0].negatives)
            for at, (exact, rounded) in enumerate(zip(*rounds, strict=False)):
                if len(moved := np.setxor1d(exact.negatives, rounded.negatives)):
                    # Each lay at the last round's cut, or on its margin.
                    last = rounds[0][at - 1]
                    edges = [last.decision[last.taken].max(), 0, -1]
                    assert np.abs(last.decision[moved, None] - edges).min(axis=1).max() < 5e-5
                    break
                # At libsvm's usual tolerance they differ by ten times this.
                assert np.abs(exact.decision - rounded.decision).max() < 5e-5
            else:
                assert len(rounds[0]) == len(rounds[1])


# In many dimensions the synthetic points bind no margin, and pucore leaves them out.
@pytest.mark.parametrize("dimensions", [40, 600])
@pytest.mark.parametrize(
    ("times", "k", "m", "ratio"), [(2, 5, 1, 1), (0, 10, 3, 4), (4, 2, 0.5, 0)]
)
def test_equals_a_plain_scikit_learn_transcription(times, k, m, ratio, dimensions):
    features, s, _ = two_blobs(times, dimensions=dimensions, labelled=20, gap=3)
    gram = cosine_similarity(features)
    model = SpeRne(enlarge=times, k=k, m=m, stop_ratio=ratio, kernel="precomputed", random_state=1)
    model.fit(gram, s)
    problem = Problem(gram, np.flatnonzero(s), np.flatnonzero(s == 0), None, drawn_seed(1))
    negatives, scores = plain_spe_rne(problem, times, k, m, ratio)
    assert model.negatives_.tolist() == negatives.tolist()
    np.testing.assert_allclose(model.scores_, scores, atol=5e-3)
