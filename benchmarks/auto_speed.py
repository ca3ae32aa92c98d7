"""Every term for every gene with `auto`, against a five-fold scikit-learn SVC loop.

python -m benchmarks.auto_speed DATASET
"""

import os
import sys
import tempfile
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from sklearn.model_selection import cross_val_predict
from sklearn.svm import SVC

from benchmarks.measuring import print_table, timed, watching_memory
from pucore import load, rank_genes
from pucore.api.result import rank
from pucore.auto.scoring import score_all, score_gene
from pucore.methods.table import settings_for
from pucore.sources.neighbours import neighbours_of
from pucore.sources.registry import available_sources, combined_kernel
from pucore.tasks.task import Task
from pucore.tasks.terms import usable_terms

SAMPLED_TERMS = 8


def main(name: str) -> None:
    dataset = load(name)
    labels, sources = dataset.term_labels(), available_sources(dataset)
    terms = usable_terms(labels)
    tasks = [
        Task(dataset, labels, key) for key in terms.sample(SAMPLED_TERMS, random_state=0).index
    ]
    rows = []

    def measure(step: str, *works: Callable[[], object]) -> None:
        with watching_memory() as memory:
            rows.append((step, np.median([timed(work)[0] for work in works]), max(memory)))

    def explained(task: Task) -> pd.DataFrame:
        return rank(task, settings_for("auto")).table(100)

    measure("neighbours", lambda: neighbours_of(dataset, sources))
    measure(f"{len(terms):,} terms", lambda: score_all(dataset, labels))
    measure("then a term, with evidence for 100 genes", *(partial(explained, t) for t in tasks))
    measure("then a gene", *(partial(score_gene, dataset, labels, row) for row in range(9)))
    lists = [partial(rank_genes, dataset, dataset.genes.index[t.positive][:15]) for t in tasks]
    measure("first gene list", lists[0])
    measure("next gene list", *lists[1:])

    kernel = combined_kernel(dataset, dict.fromkeys(sources, 1.0))
    seconds = np.mean([_svc_seconds(kernel, task) for task in tasks]) * len(terms)
    rows.append((f"SVC loop, from {SAMPLED_TERMS} terms", seconds, np.nan))
    print_table(dataset.name, pd.DataFrame(rows, columns=["step", "s", "GB"]), 2)


def _svc_seconds(kernel: np.ndarray, task: Task) -> float:
    rows = np.flatnonzero(task.positive | task.unlabeled)
    among, svc = kernel[np.ix_(rows, rows)], SVC(kernel="precomputed", C=10)
    return timed(
        lambda: cross_val_predict(svc, among, task.positive[rows], cv=5, method="decision_function")
    )[0]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as cache:
        os.environ["PUCORE_CACHE"] = cache
        main(sys.argv[1])
