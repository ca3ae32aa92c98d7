"""Each lesson's claim, read from the very sentence that the class sees, on several seeds."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from pucore.playground.lessons import LESSONS

SEEDS = range(5)


def figures(lesson, part, **changes):
    """The numbers in a part's finding: a row for each number and a column for each seed."""
    one = LESSONS[str(lesson)].parts[part - 1]
    sentences = [one.finding(replace(one.setup, seed=seed, **changes)) for seed in SEEDS]
    return np.array([re.findall(r"(?<!F)-?\d+(?:\.\d+)?", text) for text in sentences], float).T


def test_taking_unlabeled_as_negative_loses_the_hidden_positives_unless_few_are_hidden():
    ordinary, hidden, spe_rne = figures(1, 3)
    assert (ordinary < 0.1 * hidden).all()
    assert (spe_rne > 0.75 * hidden).all()
    ordinary, hidden, _ = figures(1, 4)
    assert (ordinary > 0.75 * hidden).all()


def test_enlarging_helps_a_small_class():
    without, enlarged, _ = figures(2, 1)
    assert (enlarged > without).all()
    assert (enlarged - without).mean() > 0.1


def test_enlarging_across_clusters_does_harm():
    far_strays, _, near_strays, _, far_alarms, near_alarms = figures(2, 3)
    assert (far_strays > 3 * near_strays).all()
    assert (far_alarms > 2 * near_alarms).all()


def test_chosen_negatives_are_cleaner_than_random_ones_and_rounds_tighten_the_boundary():
    _, hidden, by_chance = figures(3, 1)
    assert (hidden < by_chance / 2).all()
    _, first_alarms, first_f1, _, chosen_alarms, chosen_f1 = figures(3, 2)
    assert (chosen_alarms < first_alarms / 2).all()
    assert (chosen_f1 > first_f1).all()


def test_stopping_late_eats_into_the_hidden_positives():
    _, late, _, early = figures(3, 3)
    assert (late > 2 * early).all()


def test_the_planted_motif_gives_clean_negatives_and_chains_do_not():
    chosen, hidden, _ = figures(3, 4)
    assert chosen.all()
    assert not hidden.any()
    assert figures(3, 4, motifs=("feed-forward", "chain"))[1].sum() >= 3


def test_c_is_right_for_random_labels_too_high_for_biased_ones_and_too_low_under_overlap():
    (right, implied, hidden), (biased, *_), (overlapping, *_) = (figures(4, n) for n in (1, 2, 3))
    true_c = LESSONS["4"].parts[0].setup.labelled / 100
    assert np.allclose(right, true_c, atol=0.05)
    assert np.allclose(implied, hidden, rtol=0.25)
    assert (biased > 2 * true_c).all()
    assert (overlapping < 0.7 * true_c).all()


@pytest.mark.parametrize("part", [1, 2])
def test_a_leak_raises_the_reported_f1_and_not_the_real_one(part):
    reported, fresh = figures(5, part)
    assert (reported > 0.3).all()
    assert (np.abs(fresh) < 0.08).all()


def test_a_smooth_model_gains_less_from_split_operons():
    assert figures(5, 2, gamma=0.25)[0].mean() < figures(5, 2)[0].mean() / 2


def test_the_two_precisions_start_close():
    held_out, _, candidates = figures(6, 1)
    assert np.abs(held_out - candidates).max() <= 20
    assert abs((held_out - candidates).mean()) < 10


def test_the_better_known_a_class_the_better_its_test_and_the_worse_its_candidates():
    held_out, _, candidates = figures(6, 2)
    assert (held_out > 3 * candidates).all()
    means = np.array([figures(6, 2, labelled=share).mean(axis=1) for share in (10, 40, 70, 90)])
    assert (np.diff(means[:, 0]) > 0).all()
    assert (np.diff(means[:, 2]) < 0).all()


def test_biased_labels_raise_held_out_precision_and_spoil_the_candidates():
    held_out, _, candidates, random_held_out, random_candidates = figures(6, 3)
    assert (held_out > random_held_out).all()
    assert (candidates < random_candidates / 4).all()
    switched = figures(6, 3, labelling="random")
    assert np.array_equal(switched[[3, 4]], [held_out, candidates])


def test_with_few_known_held_out_precision_is_an_underestimate():
    held_out, _, candidates = figures(6, 4)
    assert (candidates > 3 * held_out).all()
    assert (candidates >= 50).all()


def test_a_well_known_class_with_biased_labels_tests_well_and_delivers_little():
    held_out, _, candidates = figures(6, 5)
    assert (held_out > 60).all()
    assert (candidates < 10).all()


def test_the_teaching_notes_link_to_every_part():
    notes = (Path(__file__).parents[2] / "docs" / "teaching.md").read_text("utf-8")
    linked = set(re.findall(r"playground\?lesson=(\d)(?:&part=(\d))?\)", notes))
    assert {(lesson, int(part or 1)) for lesson, part in linked} == {
        (number, at + 1) for number, lesson in LESSONS.items() for at in range(len(lesson.parts))
    }
