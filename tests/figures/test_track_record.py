from dataclasses import replace

import numpy as np
import pytest

import pucore
from pucore.figures.track_record import record_figure
from tests.simulated import curated, module_term


def test_each_rate_stands_above_the_baselines_of_its_own_terms():
    result = pucore.predict_function(curated(), module_term(0)).filtered(with_electronic=True)
    record = pucore.track_record(result)
    # The simulated terms all fare alike, so each gets baselines of its own.
    steps = np.arange(len(record.measured.keys))
    popular, gains = record.measured.popular.copy(), record.measured.gains + steps[:, None]
    popular[:, 1] = steps[:, None]
    measured = record.measured._replace(popular=popular, gains=gains)
    layout = record_figure(replace(record, measured=measured)).layout
    rates = {note.y: note.x for note in layout.annotations}
    expected = []
    for title, at in (
        ("This term", measured.keys == module_term(0)),
        ("Terms like it", measured.like(20)),
    ):
        expected += [
            (f"<b>{title}</b>", np.mean(measured.outcomes[at] > 0)),
            ("vs most annotations", steps[at].mean() / 20),
            ("vs any gene", measured.gained[at].sum() / measured.pools[at].sum()),
        ]
    labels, figures = zip(*expected, strict=True)
    assert layout.yaxis.ticktext == labels
    assert [rates[place] for place in layout.yaxis.tickvals] == pytest.approx(figures)
    assert figures[1] != figures[4]
