import numpy as np
import pytest
from sklearn.metrics import f1_score
from sklearn.svm import SVC

from pucore.errors import InputError
from pucore.playground.runs import run
from pucore.playground.scene import GRID, on_grid
from pucore.playground.setup import LEARNERS, Setup
from pucore.playground.steps import dividing_by_c, four_steps, steps, two_learners


def all_steps(setup):
    fitted = run(setup)
    return steps(fitted, range(len(fitted.learner.trace_.rounds)))


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_each_step_states_the_true_f1_and_contamination_of_its_round(kernel):
    setup = Setup(shape="moons", kernel=kernel)
    points, trace = run(setup).points, run(setup).learner.trace_
    unlabeled = ~points.labelled
    for scene, one in zip(all_steps(setup)[2:-1], trace.rounds, strict=True):
        share = points.truth[one.negatives].sum() / points.truth[unlabeled].sum()
        assert f"contamination {share:.0%}" in scene.sentence
        if scene.step != "start":
            f1 = f1_score(points.truth[unlabeled], one.decision[unlabeled] > 0)
            assert f"true F1 {f1:.2f}" in scene.sentence
            assert f"true F1 {f1:.2f}" in scene.title


def test_the_boundary_drawn_is_that_of_an_ordinary_svm_on_the_same_points():
    scene, _ = two_learners(Setup(shape="moons", kernel="rbf", gamma=2, labelled=70))
    xy = scene.points.xy
    svm = SVC(C=10, gamma=2 / xy.var(axis=0).sum()).fit(xy, scene.points.labelled)
    assert np.allclose(on_grid(scene.decision).ravel(), svm.decision_function(GRID), atol=0.02)


def test_synthetic_points_lie_on_segments_between_labelled_points():
    scene = all_steps(Setup(enlarge=3))[1]
    ends = scene.segments
    assert len(ends) == 3 * len(run(Setup(enlarge=3)).learner.trace_.positives)
    assert np.isin(ends, scene.points.xy[scene.points.labelled]).all()
    detour = np.linalg.norm(ends - scene.synthetic[:, None], axis=2).sum(axis=1)
    assert np.allclose(detour, np.linalg.norm(ends[:, 0] - ends[:, 1], axis=1))


@pytest.mark.parametrize("seed", range(4))
def test_by_default_the_hyperplane_moves_towards_the_positives(seed):
    rounds = all_steps(Setup(seed=seed))[3:-1]
    called = [scene.called.sum() for scene in rounds]
    assert len(rounds) >= 4
    assert called == sorted(called, reverse=True)
    assert called[-1] < 0.8 * called[0]
    assert [len(scene.earlier) for scene in rounds] == list(range(len(rounds)))


@pytest.mark.parametrize("setting", [{}, {"stop_ratio": 8}, {"m": 2}, {"m": 0.5, "enlarge": 1}])
def test_the_still_has_four_different_steps_with_the_chosen_one(setting):
    scenes = four_steps(run(Setup(**setting)))
    assert len({scene.step for scene in scenes}) == 4
    assert sum("★" in scene.title for scene in scenes) == 1


@pytest.mark.parametrize("method", LEARNERS)
@pytest.mark.parametrize("labelled", [5, 100])
def test_every_learner_copes_with_two_labels_and_with_nothing_hidden(method, labelled):
    scene, _ = two_learners(Setup(size=100, labelled=labelled, left=method, kernel="rbf"))
    assert np.isfinite(scene.decision).all()
    assert "nan" not in scene.title + scene.sentence
    assert ("undefined" in scene.title) == (labelled == 100)


def test_dividing_by_c_scales_the_probability_and_caps_it_at_one():
    setup = Setup(kernel="rbf")
    before, after = ((scene.decision + 1) / 2 for scene in dividing_by_c(setup))
    assert np.allclose(after, np.minimum(before / run(setup, "posonly").learner.c_, 1))


def test_labels_without_a_pattern_give_no_c():
    _, after = dividing_by_c(Setup(labelled=5, label=frozenset(range(0, 300, 7))))
    assert "cannot be estimated" in after.sentence


def test_too_few_labels_are_refused_with_a_way_out():
    with pytest.raises(InputError, match="Click or circle"):
        run(Setup(unlabel=frozenset(range(300))))
