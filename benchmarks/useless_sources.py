"""What three tables of noise cost `auto`, for lists and for terms.

    python -m benchmarks.useless_sources DATASET EARLIER LATER

Lists are twelve genes of a GO process, judged by its other genes and ranked from the data alone.
Terms are processes of the earlier release, judged by leaving one out and by the later release.
"""

import sys
import warnings

import numpy as np
import pandas as pd

import pucore
from benchmarks.discovery import SIZES, term_aps
from benchmarks.measuring import print_table
from benchmarks.modules import LISTED, drawn, processes
from pucore.auto.fitting import model_of
from pucore.auto.scoring import families_of
from pucore.datasets.dataset import Dataset
from pucore.learners.validation import average_precision
from pucore.sources.registry import available_sources

LISTS, TABLES, COLUMNS = 300, 3, 30


def measured(dataset: Dataset, earlier: str, later: str) -> dict[str, float]:
    rng, aps = np.random.default_rng(0), []
    for _, members in zip(range(LISTS), processes(dataset, rng), strict=False):
        rows = drawn(rng, members, LISTED)
        result = pucore.rank_genes(
            dataset, dataset.genes.index[rows], sources=available_sources(dataset)
        )
        aps.append(
            average_precision(*(np.delete(of, rows) for of in (members, result.scores.score)))
        )
    family = families_of(dataset, dataset.term_labels(earlier), None)[0]
    found = list(
        model_of(family).class_scores(np.flatnonzero(family.sizes == family.sizes.clip(*SIZES)))
    )
    keys = family.keys[[one.place for one in found]]
    known, now = family.labels.members(keys), dataset.term_labels(later).members(keys)
    tested, scores = np.array([(one.tested, one.score) for one in found]).swapaxes(0, 1)
    return {
        "Lists": float(np.mean(aps)),
        "Terms, hidden genes": float(np.mean(term_aps(tested, known, known | family.learned_from))),
        "Terms, later release": float(np.mean(term_aps(scores, now & ~known, ~known))),
    }


def main(name: str, earlier: str, later: str) -> None:
    dataset, rng = pucore.load(name), np.random.default_rng(1)
    noise = {
        f"noise{at}": pd.DataFrame(rng.normal(size=(len(dataset), COLUMNS)), dataset.genes.index)
        for at in range(TABLES)
    }
    with warnings.catch_warnings(action="ignore"):
        noisy = pucore.make_dataset(base=dataset, embeddings=noise)
    both = {"As it is": dataset, "With noise": noisy}
    table = pd.DataFrame({title: measured(one, earlier, later) for title, one in both.items()})
    table["Cost of one table"] = (1 - table["With noise"] / table["As it is"]) / TABLES
    print_table(
        f"Mean AP with {len(available_sources(noisy))} sources",
        table.reset_index(names="Ranking"),
        4,
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
