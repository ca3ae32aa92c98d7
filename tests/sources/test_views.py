import numpy as np
import pytest

from pucore.sources.positions import operon_places
from pucore.sources.registry import sources_of, views_of


def test_every_view_is_a_kernel(toy):
    rows = np.arange(len(toy))
    for view in views_of(toy, sources_of(toy)):
        kernel = view.against(rows).similarity(rows)
        assert np.linalg.eigvalsh(kernel).min() > -1e-3
        assert kernel.max() == pytest.approx(1, abs=1e-4)
        np.testing.assert_allclose(
            view.paired(rows, rows[::-1]), kernel[rows, rows[::-1]], atol=1e-5
        )


def test_genes_missing_from_a_source_are_like_no_other(toy):
    view = views_of(toy, ["expression"])[0]
    assert not view.against(np.arange(len(toy))).similarity(np.array([7, 57])).any()


def test_operon_places(toy):
    place = operon_places(toy).loc[3]
    assert place[["low", "high", "leader", "upstream", "step"]].tolist() == [2001, 3900, 2, 101, 1]
