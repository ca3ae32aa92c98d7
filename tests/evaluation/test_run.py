import numpy as np
import pytest
from sklearn import metrics
from sklearn.svm import SVC

from pucore import InputError, combined_kernel, progress
from pucore.cache.owner import owned_by
from pucore.evaluation.contenders import Contender
from pucore.evaluation.protocols import cross_validation, leave_one_out
from pucore.evaluation.run import STEP, evaluate
from pucore.learners.twoclass import TwoClass
from pucore.parallel import one_by_one, spreading_with
from tests.simulated import UNKNOWN, module_term

TERMS = [module_term(module) for module in range(4)]
FITS = len(TERMS) * 3


@pytest.fixture
def protocol(toy, tmp_path, monkeypatch):
    monkeypatch.setenv("PUCORE_CACHE", str(tmp_path / "cache"))
    return cross_validation(toy, toy.term_labels(), TERMS, 3)


@pytest.fixture
def fits(monkeypatch):
    """The list that each fit of a two-class SVM adds to."""
    made, fit = [], TwoClass.fit
    monkeypatch.setattr(TwoClass, "fit", lambda *args, **more: made.append(1) or fit(*args, **more))
    return made


def test_pooled_measures_equal_a_plain_loop_over_scikit_learn(toy, protocol):
    kernel = combined_kernel(toy, dict.fromkeys(["sequence", "expression", "interactions"], 1))
    truth, score = toy.term_labels().positives(TERMS[1]), np.zeros(len(toy))
    for split in protocol.splits:
        train, test = ~split.scored & ~UNKNOWN, split.scored
        svm = SVC(C=10, kernel="precomputed").fit(kernel[train][:, train], truth[train])
        score[test] = svm.decision_function(kernel[test][:, train])
    truth, score = truth[~UNKNOWN], score[~UNKNOWN]
    row = evaluate(protocol, ["twoclass"]).table.iloc[1]
    assert row["ap"] == pytest.approx(metrics.average_precision_score(truth, score))
    assert row["auroc"] == pytest.approx(metrics.roc_auc_score(truth, score))
    assert row["f1"] == pytest.approx(metrics.f1_score(truth, score > 0))


def test_a_contender_that_reads_its_labels_gains_nothing(protocol):
    cheat = Contender("cheat", lambda task: task.labels.positive.sum(axis=1) + 9.0 * task.positive)
    assert (evaluate(protocol, [cheat], baselines=False).table["auroc"] == 0.5).all()


def test_a_class_that_a_method_refuses_is_left_out_for_all_but_refusing_all_is_an_error(protocol):
    def fussy(refused):
        def score(task):
            if task.key in refused:
                raise InputError("Too large.")
            return np.arange(len(task.dataset))

        return Contender("fussy", score)

    evaluation = evaluate(protocol, [fussy(TERMS[:1])])
    assert evaluation.table["term"].tolist() == TERMS[1:] * 2
    assert evaluation.protocol.left_out == {TERMS[0]: 'no answer from fussy ("Too large.")'}
    with pytest.raises(InputError, match=r"fussy cannot be tested\. Too large"):
        evaluate(protocol, [fussy(TERMS)])


def test_a_stopped_run_resumes(protocol, fits):
    def stop(step, done, _total):
        if step == STEP and done == 5:
            raise KeyboardInterrupt

    with spreading_with(one_by_one), progress.listening(stop), pytest.raises(KeyboardInterrupt):
        evaluate(protocol, ["twoclass"], baselines=False)
    assert len(fits) == 5
    resumed = evaluate(protocol, ["twoclass"])
    assert len(fits) == FITS
    assert resumed.table.equals(evaluate(protocol, ["twoclass"], resume=False).table)
    assert len(fits) == 2 * FITS


def test_a_users_function_is_never_served_the_scores_of_its_earlier_self(protocol):
    order = np.arange(len(protocol.dataset))
    for sign in (1, -1):
        mine = Contender("mine", lambda task: sign * order)  # noqa: B023
        score = evaluate(protocol, [mine]).metrics["mine"][TERMS[0]].score
        assert (score == sign * np.flatnonzero(~UNKNOWN)).all()


def test_leaving_one_out_refuses_scores_that_saw_their_own_labels(toy):
    protocol = leave_one_out(toy, toy.term_labels(), TERMS)
    for seen in ("twoclass", Contender("cheat", lambda task: task.positive.astype(float))):
        with pytest.raises(InputError, match="seen their own labels, so it needs folds"):
            evaluate(protocol, [seen])


def test_a_damaged_fit_is_made_again(protocol, tmp_path, fits):
    evaluate(protocol, ["twoclass"])
    damaged = next((tmp_path / "cache").rglob("Fit.scores-*.npy"))
    damaged.write_bytes(damaged.read_bytes()[:200])
    evaluate(protocol, ["twoclass"])
    assert len(fits) == FITS + 1


def test_a_visitors_scores_stay_in_their_own_folder(protocol, tmp_path):
    with owned_by(tmp_path / "visitor"):
        evaluate(protocol, ["twoclass"])
    assert {path.parts[-3] for path in tmp_path.rglob("Fit.scores-*.npy")} == {"visitor"}
