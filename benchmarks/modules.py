"""How well lists are split into modules, and what random genes in a list cost its ranking.

    python -m benchmarks.modules DATASET [LISTS]

Lists are drawn from GO processes of 30 to 150 genes. Annotations are thus told the truth, so each
figure is also given from the data alone. Famous bystanders are drawn from the fiftieth of the genes
with the most annotations, and from that with the most partners.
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
from pucore.tasks.popularity import popularity

PART, LISTED, BYSTANDERS = 10, 12, 4
FAMOUS = 0.02


def processes(dataset: Dataset, rng: np.random.Generator) -> Iterator[np.ndarray]:
    labels = dataset.term_labels()
    chosen = (labels.classes["aspect"] == "biological_process") & labels.sizes.between(30, 150)
    while True:
        yield labels.positives(rng.choice(labels.classes.index[chosen]))


def two_processes(terms: Iterator[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    first = next(terms)
    return first, next(other for other in terms if not (other & first).any())


def drawn(rng: np.random.Generator, mask: np.ndarray, size: int) -> np.ndarray:
    return rng.choice(np.flatnonzero(mask), size, replace=False)


def modules(dataset: Dataset, rows: np.ndarray, sources: tuple[str, ...] | None) -> np.ndarray:
    split = pucore.find_modules(dataset, dataset.genes.index[rows], sources=sources)
    return pd.Series(split.numbers, split.rows)[rows].to_numpy()


def measured(dataset: Dataset, lists: int, sources: tuple[str, ...] | None) -> dict[str, float]:
    rng = np.random.default_rng(0)
    terms, ids, found = processes(dataset, rng), dataset.genes.index, []

    def ap(rows: np.ndarray, truth: np.ndarray, tested: np.ndarray) -> float:
        score = pucore.rank_genes(dataset, ids[rows], sources=sources).scores.score
        return average_precision(truth[tested], score[tested])

    for _ in range(lists):
        first, second = two_processes(terms)
        kinds = first, second, ~first & ~second
        mixed = np.concatenate([drawn(rng, mask, PART) for mask in kinds])
        clean = drawn(rng, first, LISTED)
        noisy = np.append(clean, drawn(rng, ~first, LISTED))
        tested = ~np.isin(np.arange(len(ids)), noisy)
        whole = modules(dataset, drawn(rng, first, 2 * PART), sources)
        random = modules(dataset, drawn(rng, first | ~first, 3 * PART), sources)
        found.append(
            {
                "Adjusted Rand index": adjusted_rand_score(
                    np.repeat([1, 2, 0], PART), modules(dataset, mixed, sources)
                ),
                "One process is split": whole.max() > 1,
                "Its genes in module 1": np.mean(whole == 1),
                "A random list has a module": random.any(),
                "AP, clean": ap(clean, first, tested),
                "AP, half random": ap(noisy, first, tested),
            }
        )
    means = pd.DataFrame(found).mean()
    return {**means, "Kept": means["AP, half random"] / means["AP, clean"]}


def with_bystanders(
    dataset: Dataset, lists: int, sources: tuple[str, ...] | None
) -> dict[str, float]:
    """How often bystanders of each kind join two processes, and have a module on their own."""
    rng = np.random.default_rng(1)
    terms, found = processes(dataset, rng), []
    kinds = {"any gene": np.ones(len(dataset), bool)}
    for measure, counts in popularity(dataset, None, "").items():
        kinds[f"most {measure}"] = counts >= np.quantile(counts, 1 - FAMOUS)
    for _ in range(lists):
        first, second = two_processes(terms)
        members = np.append(drawn(rng, first, PART), drawn(rng, second, PART))
        figures = {}
        for kind, mask in kinds.items():
            rows = np.append(members, drawn(rng, mask & ~first & ~second, BYSTANDERS))
            joined = modules(dataset, rows, sources)[-BYSTANDERS:] > 0
            alone = modules(dataset, drawn(rng, mask, LISTED), sources)
            figures[f"Bystanders in a module, {kind}"] = joined.mean()
            figures[f"{LISTED} bystanders have a module, {kind}"] = alone.any()
        found.append(figures)
    return pd.DataFrame(found).mean().sort_index().to_dict()


def main(name: str, lists: str = "200") -> None:
    dataset = pucore.load(name)
    data = available_sources(dataset)
    columns = {
        title: measured(dataset, int(lists), own) | with_bystanders(dataset, int(lists), own)
        for title, own in (("auto", None), ("Data alone", data))
    }
    with patch("pucore.auto.lists._LEAST_WEIGHTS", (1, 1)):
        alike = measured(dataset, int(lists), data)
    columns["Every gene counts alike"] = {
        k: v for k, v in alike.items() if k.startswith(("AP", "Kept"))
    }
    print_table(f"{lists} lists of each kind", pd.DataFrame(columns).reset_index(names=name))


if __name__ == "__main__":
    main(*sys.argv[1:])
