from itertools import permutations

import pandas as pd
import pytest

from pucore.datasets.releases import release_pair, releases_in_order
from tests.simulated import curated, curated_tables


def named(names, sizes):
    rows = curated_tables()["annotations"].query("release == '2015'")
    parts = [rows.head(sizes[name]).assign(release=name) for name in names]
    return curated(names, annotations=pd.concat(parts))


@pytest.mark.parametrize(
    "sizes",
    [
        {"2012": 90, "2015": 60, "2017": 30},
        {"sgd-2012-01": 90, "goa_20120615": 60, "May 2013": 30},
        {"old": 30, "newer": 60, "latest": 90},
        {"v9": 30, "2012": 60, "v10": 90},
    ],
)
def test_the_order_is_by_date_or_else_by_size_however_they_were_given(sizes):
    first, second, third = sizes
    for names in permutations(sizes):
        dataset = named(names, sizes)
        assert releases_in_order(dataset, names) == list(sizes)
        pairs = [release_pair(dataset, name, "") for name in sizes]
        # No later start is nearer to four years before the third than the first is.
        assert pairs == [(first, second), (first, second), (first, third)]


def test_one_release_has_no_pair():
    assert release_pair(curated(("2010",)), "2010", "") is None
