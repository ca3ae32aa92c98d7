"""Whether known genes outscore the others when the labels mean nothing.

python -m benchmarks.shuffled DATASET
"""

import sys
from dataclasses import replace

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from benchmarks.measuring import print_table
from pucore import load
from pucore.auto.scoring import score_all
from pucore.datasets.dataset import Dataset
from pucore.datasets.labels import Labels

SET_SIZE, SETS_IN_ALL = 30, 120


def main(dataset: Dataset) -> None:
    rng = np.random.default_rng(0)
    areas: dict[str, float] = {}
    for count in (3, 10, 40, 120, 500):
        runs = [_random_sets(dataset, count, rng) for _ in range(-(-SETS_IN_ALL // count))]
        areas[f"{count} random sets"] = float(np.mean([_auroc(dataset, one) for one in runs]))
    real, order = dataset.term_labels(), rng.permutation(len(dataset))
    moved = {name: getattr(real, name)[order] for name in ("positive", "negative", "electronic")}
    areas["Each gene with another's annotations"] = _auroc(dataset, replace(real, **moved))
    areas["The real annotations (baseline)"] = _auroc(dataset, real)
    print_table("Mean AUROC", pd.DataFrame(areas.items(), columns=["labels", "auroc"]))


def _random_sets(dataset: Dataset, count: int, rng: np.random.Generator) -> Labels:
    keys = [f"set{at}" for at in range(count)]
    positive = rng.random((len(dataset), count)) < SET_SIZE / len(dataset)
    return Labels.of("term", pd.DataFrame({"name": keys, "aspect": ""}, keys), positive)


def _auroc(dataset: Dataset, labels: Labels) -> float:
    found = score_all(dataset, labels)
    return float(np.mean(list(map(roc_auc_score, labels.members(found.keys), found.score))))


if __name__ == "__main__":
    main(load(sys.argv[1]))
