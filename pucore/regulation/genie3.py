"""GENIE3: how much each regulator helps trees to predict each gene's profile."""

import numpy as np
from sklearn import config_context
from sklearn.tree import ExtraTreeRegressor

from pucore.parallel import parallel_map

#: Smaller nodes are not split. That halves the time, and they explain little of the variance.
SMALLEST_SPLIT = 10


def importances(
    regulators: np.ndarray, genes: np.ndarray, allowed: np.ndarray, trees: int, seed: int
) -> np.ndarray:
    """The share of each gene's variance that splits on each regulator remove, averaged over trees.

    Huynh-Thu et al. 2010, with their Extra-Trees variant and K = the square root of the number of
    regulators. A gene is predicted from the regulators that `allowed` marks for it.
    """

    def of_gene(gene: int) -> np.ndarray:
        inputs = np.asfortranarray(regulators[allowed[:, gene]].T, np.float32)
        shares = np.zeros(len(regulators))
        if inputs.size:
            profile = genes[gene].astype(np.float64)
            shares[allowed[:, gene]] = _forest(inputs, profile / profile.std(), trees, [seed, gene])
        return shares

    return np.column_stack(
        [*parallel_map(of_gene, range(len(genes)), "Growing trees for each gene")]
    )


def _forest(inputs: np.ndarray, profile: np.ndarray, trees: int, seed: list[int]) -> np.ndarray:
    """One tree, refitted: a forest's set-up for each tree would cost more than growing it."""
    tree = ExtraTreeRegressor(
        max_features="sqrt",
        min_samples_split=SMALLEST_SPLIT,
        random_state=np.random.RandomState(seed),
    )
    total = np.zeros(inputs.shape[1])
    with config_context(assume_finite=True, skip_parameter_validation=True):
        for _ in range(trees):
            total += _variance_removed(tree.fit(inputs, profile, check_input=False))
    return total / trees


def _variance_removed(tree: ExtraTreeRegressor) -> np.ndarray:
    """By input. Unlike `feature_importances_`, it is not scaled to add up to 1."""
    nodes = tree.tree_
    squares = nodes.weighted_n_node_samples * nodes.impurity
    removed = squares - squares[nodes.children_left] - squares[nodes.children_right]
    splits = nodes.children_left >= 0
    by_input = np.bincount(nodes.feature[splits], removed[splits], tree.n_features_in_)
    return by_input / nodes.weighted_n_node_samples[0]
