import numpy as np
import pytest
from sklearn.impute import KNNImputer

from pucore.sources.expression import knn_impute


@pytest.mark.parametrize("seed", range(4))
def test_equals_scikit_learn_with_scattered_gaps_and_missing_series(seed):
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(150, 12))
    values[rng.random(values.shape) < 0.1] = np.nan
    values[rng.random(150) < 0.8, 8:] = np.nan
    values[:6, :8], values[:6, 8:] = np.nan, rng.normal(size=(6, 4))
    expected = KNNImputer(n_neighbors=10).fit_transform(values)
    np.testing.assert_allclose(knn_impute(values), expected, atol=1e-9)
