import numpy as np
import pytest

import pucore
from pucore.figures.iteration import iteration_figure
from pucore.methods.estimators import kernel_of
from tests.simulated import module_term


@pytest.mark.parametrize("exact", [False, True])
def test_each_frame_shows_its_rounds_true_decisions_on_fixed_axes(toy, exact):
    result = pucore.predict_function(toy, module_term(1), "spe-rne", enlarge=1, m=1, stop_ratio=1)
    trace, names = result.scores.model.trace_, toy.genes["name"].to_numpy()
    figure = iteration_figure(trace, kernel_of(result.task, result.settings), names, exact)

    assert len(figure.frames) == len(trace.rounds) > 2
    assert list(figure.data[0].text) == list(names[trace.unlabeled])
    assert figure.layout.xaxis.range
    for frame, one in zip(figure.frames, trace.rounds, strict=True):
        unlabeled, _, negatives, *_ = frame.data
        decision = one.decision[trace.unlabeled]
        np.testing.assert_array_equal(unlabeled.marker.color, decision > 0)
        assert len(negatives.x) == len(one.negatives)
        assert frame.layout.xaxis.range is None
        if exact:
            np.testing.assert_allclose(unlabeled.x, decision, atol=1e-5)
    if not exact:
        assert not np.allclose(figure.frames[1].data[-1].x, figure.frames[-1].data[-1].x)
