"""How well lists are split into modules, and what random genes in a list cost its ranking.

    python -m benchmarks.modules DATASET [LISTS]

Lists are drawn from GO processes of 30 to 150 genes. Annotations are thus told the truth, so each
figure is also given from the data alone.
"""

import sys
from collections.abc import Iterator
from unittest.mock import patch

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score

import pucore
from benchmarks.measuring import print_table
from pucore.datasets.dataset import Dataset
from pucore.learners.validation import average_precision
from pucore.sources.registry import available_sources

PART, LISTED = 10, 12


def processes(dataset: Dataset, rng: np.random.Generator) -> Iterator[np.ndarray]:
    labels = dataset.term_labels()
    chosen = (labels.classes["aspect"] == "biological_process") & labels.sizes.between(30, 150)
    while True:
        yield labels.positives(rng.choice(labels.classes.index[chosen]))


def measured(dataset: Dataset, lists: int, sources: tuple[str, ...] | None) -> dict[str, float]:
    rng = np.random.default_rng(0)
    terms, ids, found = processes(dataset, rng), dataset.genes.index, []

    def drawn(mask: np.ndarray, size: int) -> np.ndarray:
        return rng.choice(np.flatnonzero(mask), size, replace=False)

    def modules(rows: np.ndarray) -> np.ndarray:
        split = pucore.find_modules(dataset, ids[rows], sources=sources)
        return pd.Series(split.numbers, split.rows)[rows].to_numpy()

    def ap(rows: np.ndarray, truth: np.ndarray, tested: np.ndarray) -> float:
        score = pucore.rank_genes(dataset, ids[rows], sources=sources).scores.score
        return average_precision(truth[tested], score[tested])

    for _ in range(lists):
        first = next(terms)
        second = next(other for other in terms if not (other & first).any())
        mixed = np.concatenate([drawn(mask, PART) for mask in (first, second, ~first & ~second)])
        clean = drawn(first, LISTED)
        noisy = np.append(clean, drawn(~first, LISTED))
        tested = ~np.isin(np.arange(len(ids)), noisy)
        whole = modules(drawn(first, 2 * PART))
        found.append(
            {
                "Adjusted Rand index": adjusted_rand_score(
                    np.repeat([1, 2, 0], PART), modules(mixed)
                ),
                "One process is split": whole.max() > 1,
                "Its genes in module 1": np.mean(whole == 1),
                "A random list has a module": modules(drawn(first | ~first, 3 * PART)).any(),
                "AP, clean": ap(clean, first, tested),
                "AP, half random": ap(noisy, first, tested),
            }
        )
    means = pd.DataFrame(found).mean()
    return {**means, "Kept": means["AP, half random"] / means["AP, clean"]}


def main(name: str, lists: str = "200") -> None:
    dataset = pucore.load(name)
    data = available_sources(dataset)
    columns = {
        "auto": measured(dataset, int(lists), None),
        "Data alone": measured(dataset, int(lists), data),
    }
    with patch("pucore.auto.single_class._LEAST_WEIGHTS", (1, 1)):
        alike = measured(dataset, int(lists), data)
    columns["Every gene counts alike"] = {
        k: v for k, v in alike.items() if k.startswith(("AP", "Kept"))
    }
    print_table(f"{lists} lists of each kind", pd.DataFrame(columns).reset_index(names=name))


if __name__ == "__main__":
    main(*sys.argv[1:])
