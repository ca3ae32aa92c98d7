"""Seconds for one regulator and for the whole network, starting from an empty cache.

python -m benchmarks.regulation_speed [DATASET [METHOD ...]]
"""

import os
import sys
from collections.abc import Callable
from functools import partial
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from sklearn.svm import SVC

from benchmarks.measuring import print_table, timed
from pucore import load, predict_network, predict_targets
from pucore.datasets.dataset import Dataset
from pucore.methods.table import settings_for
from pucore.regulation.links import regulator_labels
from pucore.regulation.profiles import gene_kernel

ONE_AT_A_TIME = ("sirene", "posonly", "bagging", "spy", "pebl")
#: CLR is first, since the others would cache it when it stands in for small regulons.
WHOLE_NETWORK = (
    "clr",
    "sirene",
    "relevance",
    "aracne",
    "bayesian-network",
    "motif",
    "posonly-pairs",
    "genie3",
)


def plain_sirene(dataset: Dataset, regulator: str) -> None:
    """The baseline: scikit-learn's SVC on each two thirds of the same cached kernel."""
    kernel = gene_kernel(dataset, settings_for("sirene"))
    known = regulator_labels(dataset).positives(regulator)
    for third in range(3):
        rows = np.flatnonzero(known | (np.arange(len(known)) % 3 != third))
        svm = SVC(C=1000, kernel="precomputed").fit(kernel[np.ix_(rows, rows)], known[rows])
        svm.decision_function(kernel[~known & (np.arange(len(known)) % 3 == third)][:, rows])


def main(name: str = "ecoli", *whole_network: str) -> None:
    dataset = load(name)
    sizes = regulator_labels(dataset).sizes
    ranked = sizes[sizes >= 3].sort_values().index
    regulators = [ranked[int(share * (len(ranked) - 1))] for share in (0.5, 0.95, 1)]
    runs: dict[str, Callable[[str], object]] = {
        "sirene as plain SVC": partial(plain_sirene, dataset),
        **{method: partial(predict_targets, dataset, method=method) for method in ONE_AT_A_TIME},
    }
    first, _ = timed(lambda: [runs[method](regulators[0]) for method in ("sirene", "bagging")])
    print(f"Reading {dataset.name} and building its two expression kernels: {first:.1f} s")
    rows = [
        {"method": method}
        | {f"{r} ({sizes[r]:,} targets)": timed(partial(run, r))[0] for r in regulators}
        for method, run in runs.items()
    ]
    print_table("One regulator, kernels cached", pd.DataFrame(rows), 2)
    rows = [
        {"method": method, "seconds": timed(partial(predict_network, dataset, method))[0]}
        for method in whole_network or WHOLE_NETWORK
    ]
    print_table(f"All {len(sizes)} regulators", pd.DataFrame(rows), 1)


if __name__ == "__main__":
    with TemporaryDirectory(ignore_cleanup_errors=True) as os.environ["PUCORE_CACHE"]:
        main(*sys.argv[1:])
