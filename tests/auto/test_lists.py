"""Gene lists."""

import numpy as np
import pandas as pd
import pytest

from pucore.api.result import rank
from pucore.auto.scoring import source_weights
from pucore.cache.owner import owned_by
from pucore.evaluation.held_out import held_out
from pucore.methods.table import settings_for
from pucore.sources.registry import available_sources
from tests.simulated import GENES, MODULE

AUTO = settings_for("auto")


def test_one_expression_table_is_enough(simulate, listed):
    result = rank(listed(simulate("expression"), range(8, 18)), AUTO)
    assert (MODULE[result.candidates[:10]] == 0).mean() >= 0.8
    assert result.scores.match is None
    assert len(set(result.scores.score)) == len(GENES)


def test_the_source_that_holds_the_list_together_gets_the_weight(simulate, listed):
    members = np.arange(0, 300, 13)
    features = np.random.default_rng(0).normal(size=(len(GENES), 30))
    features[members, :6] += 2
    expression = pd.DataFrame(features, index=GENES).add_prefix("s")
    dataset = simulate("hits", "interactions", "embeddings", expression=expression)
    result = rank(listed(dataset, members[:15]), AUTO)
    assert source_weights(result)["expression"] > 0.5
    assert np.isin(result.candidates[:9], members).mean() > 0.6


def test_annotations_count_for_nothing_where_no_term_explains_a_list(plain, listed):
    task = listed(plain, np.arange(0, 300, 25))
    with_them, without = (
        rank(task, settings_for(sources=s)) for s in (None, available_sources(plain))
    )
    np.testing.assert_array_equal(with_them.candidates, without.candidates)


def test_known_negatives_push_their_like_down(plain, listed):
    rows = [0, 1, 2, 3, 4, 25, 26]
    without, against = (
        rank(listed(plain, rows, negatives), AUTO) for negatives in ([], [27, 28, 29])
    )
    assert against.scores.score[30:50].mean() < without.scores.score[30:50].mean() - 0.02


def test_the_odd_one_out_fits_least(plain, listed):
    rows = np.array([*range(8, 18), 200])
    assert rows[rank(listed(plain, rows), AUTO).scores.score[rows].argmin()] == 200


def test_operon_mates_come_first_but_do_not_count_in_the_test(toy, listed):
    result = rank(listed(toy, [0, 52, 104, 156, 208]), AUTO)
    assert set(result.candidates[:5]) == {1, 53, 105, 157, 209}
    assert not held_out(rank(listed(toy, [0, 1, 52, 53, 104, 105, 156, 157]), AUTO)).beats_chance


def test_a_table_of_one_feature_or_a_constant_one(simulate, listed):
    feature = pd.DataFrame({"length": MODULE + np.linspace(0, 0.1, len(GENES))}, index=GENES)
    for dataset in (simulate(embeddings=feature), simulate("hits", embeddings=feature * 0)):
        assert (MODULE[rank(listed(dataset, range(100, 112)), AUTO).candidates[:5]] == 4).all()


def test_random_lists_are_at_chance(plain, listed):
    rng = np.random.default_rng(0)
    tests = [held_out(rank(listed(plain, rng.choice(300, 12, False)), AUTO)) for _ in range(30)]
    assert np.mean([test.auroc for test in tests]) == pytest.approx(0.5, abs=0.07)
    assert sum(test.beats_chance for test in tests) <= 2


def test_nothing_about_a_list_is_written(plain, listed, tmp_path):
    rank(listed(plain, range(5)), AUTO)
    with owned_by(tmp_path):
        rank(listed(plain, range(30, 40)), AUTO)
    assert not list(tmp_path.iterdir())
