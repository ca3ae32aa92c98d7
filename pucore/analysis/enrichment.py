"""The terms and regulons that share more genes with a list than chance would give."""

import numpy as np
import pandas as pd
from scipy import stats

from pucore.datasets.dataset import Dataset
from pucore.datasets.labels import Labels

FALSE_DISCOVERY_RATE = 0.05


def resembling(dataset: Dataset, labels: Labels, listed: np.ndarray) -> pd.DataFrame:
    """The classes enriched in the masked genes, strongest first.

    A one-sided hypergeometric test of each class against all the dataset's genes, with `q` by
    Benjamini and Hochberg. `shared` counts the genes in both, and `members` names them.
    """
    overlap = labels.positive[listed]
    shared, sizes = overlap.sum(axis=0), labels.sizes.to_numpy()
    # Few classes differ in both numbers, and each tail is slow.
    distinct, which = np.unique([shared, sizes], axis=1, return_inverse=True)
    p = stats.hypergeom.sf(distinct[0] - 1, len(dataset), distinct[1], listed.sum())[which.ravel()]
    table = labels.classes.assign(shared=shared, genes=sizes, p=p.clip(0, 1), q=1.0)
    tested = sizes > 1
    if tested.any():
        table.loc[tested, "q"] = stats.false_discovery_control(table.loc[tested, "p"])
    table = table[(table["q"] <= FALSE_DISCOVERY_RATE) & (table["shared"] > 1)]
    names = dataset.genes["name"].to_numpy()[listed]
    inside = overlap[:, labels.classes.index.get_indexer(table.index)].toarray().T
    table["members"] = [", ".join(names[mask]) for mask in inside]
    return table.sort_values(["p", "genes"], kind="stable")
