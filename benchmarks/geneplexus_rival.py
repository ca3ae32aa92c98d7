"""PyGenePlexus's own choice of negatives and its own fitting, on a dataset's BioGRID.

The package would download its networks and gene sets, which are newer than our earlier labels. So
its two loaders are given the dataset's. It needs the extra `benchmarks`.
"""

import logging
from collections.abc import Callable
from typing import Any
from unittest import mock

import numpy as np
from geneplexus import _geneplexus as plexus
from scipy import sparse

from pucore.datasets.dataset import Dataset
from pucore.datasets.labels import Labels
from pucore.sources.registry import sources_of
from pucore.tasks.task import Task

#: Its gene sets have so many genes.
SET_SIZES = 10, 200
logging.getLogger("geneplexus").setLevel(logging.WARNING)


def geneplexus(dataset: Dataset, labels: Labels, aspect: str) -> Callable[[Task], np.ndarray]:
    """Return what scores a term by logistic regression on the network's adjacency rows."""
    links = sources_of(dataset)["interactions:BioGRID"].links  # type: ignore[attr-defined]
    adjacency = sparse.csr_array(links > 0, dtype=float)
    present, rows = adjacency.sum(axis=1) > 0, np.arange(len(dataset))
    chosen = (labels.classes["aspect"] == aspect) & labels.sizes.between(*SET_SIZES)
    sets = {key: rows[labels.positives(key) & present] for key in labels.classes.index[chosen]}
    collection = {key: {"Name": key, "Task": aspect, "Genes": own} for key, own in sets.items()}
    whole = {"Term_Order": list(sets), "Universe": np.unique(np.concatenate([*sets.values()]))}
    loaders: dict[str, Any] = {
        "load_gsc": lambda *_: collection | whole,
        "load_gene_features": lambda *_: adjacency,
    }

    def score(task: Task) -> np.ndarray:
        known = rows[task.positive & present]
        with mock.patch.multiple(plexus.util, **loaders):
            negatives, _ = plexus._get_negatives("", "", "", "", known, None)
            usual = {"logreg_kwargs": {}, "scale": False, "random_state": 0, "null_val": 0}
            untested = {"cross_validate": False, "min_num_pos_cv": 0, "num_folds": 0}
            fitted = plexus._run_sl("", "", "", "", known, negatives, rows, **usual, **untested)[2]
        return np.where(present, fitted.decision_function(adjacency), -1e9)

    return score
