"""Hide half of a network's links, and see what each way of learning makes of the rest.

It needs a dataset whose links are complete, such as a simulated one.

python -m benchmarks.hidden_links DATASET
"""

import sys
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.measuring import print_table
from benchmarks.regulation_recall import UNSUPERVISED
from pucore import load
from pucore.api.network import rank_network
from pucore.api.result import rank
from pucore.datasets.dataset import Dataset
from pucore.evaluation.metrics import Metrics
from pucore.learners.contamination import contamination
from pucore.methods.table import settings_for
from pucore.regulation.links import keep_share, regulator_labels, unlabeled_pairs
from pucore.regulation.motifs import motif_negatives
from pucore.regulation.pairs import pair_decisions, sample_of
from pucore.regulation.triads import TRIADS
from pucore.tasks.task import Task

SEEDS = range(10)
Row = dict[str, Any]


class Trial:
    """One random half of the links. Every measure is over the pairs outside that half."""

    def __init__(self, dataset: Dataset, seed: int) -> None:
        self.dataset, self.seed = dataset, seed
        self.pairs = settings_for("motif", seed=seed)
        self.known = keep_share(regulator_labels(dataset), 0.5, seed)
        self.unlabeled = unlabeled_pairs(self.known)
        self.hidden = regulator_labels(dataset).positive.toarray() & self.unlabeled

    def measures(self, score: np.ndarray, predicted: np.ndarray) -> Row:
        quality = Metrics(*(table[self.unlabeled] for table in (self.hidden, score, predicted)))
        found = {"AUROC": quality.auroc, "AP": quality.ap, "F-measure": quality.f1}
        return found | {"recall": quality.recall, "predicted": quality.predicted.sum()}

    def model(self, method: str) -> Any:
        task = Task(self.dataset, self.known, self.known.sizes.idxmax())
        return rank(task, settings_for(method, seed=self.seed)).scores.model

    def posonly(self) -> Iterator[Row]:
        model = self.model("posonly-pairs")
        frequency = model.frequency_
        score = frequency.score(model.decisions)
        low, high = frequency.interval
        estimate = {"c": frequency.c, "c from": low, "c to": high, "unknown": frequency.unknown}
        yield {"method": "PosOnly", **self.measures(score, score > 0), **estimate}
        undivided = frequency.labelled_probability(score) > 0.5
        yield {"method": "plain PU: not divided by c", **self.measures(score, undivided)}
        plain = pair_decisions(self.dataset, self.known, self.unlabeled, self.pairs)
        yield {"method": "plain PU: one SVM, its own cut", **self.measures(plain, plain > 0)}

    def selectors(self) -> Iterator[Row]:
        rng, model = np.random.default_rng(self.seed), self.model("motif")
        choices = {"perfect": self.unlabeled & ~self.hidden, "all unlabeled": self.unlabeled}
        for name, motifs in (("over-represented triads", None), ("all triads", list(TRIADS))):
            choices[name] = motif_negatives(self.dataset, self.known, motifs, self.seed)
            choices[f"random, as many as {name}"] = sample_of(
                self.unlabeled, choices[name].sum(), rng
            )
        choices["over-represented triads, topped up at random"] = (
            model.from_motifs | model.at_random
        )
        for name, chosen in choices.items():
            score = pair_decisions(self.dataset, self.known, chosen, self.pairs)
            counts = {"chosen": chosen.sum(), "contamination": contamination(chosen, self.hidden)}
            yield {"negatives": name, **counts, **self.measures(score, score > 0)}


def unsupervised(dataset: Dataset) -> Iterator[Row]:
    labels = regulator_labels(dataset)
    truth = labels.positive.toarray().T.ravel()
    for method in UNSUPERVISED:
        results = rank_network(dataset, labels, settings_for(method)).results.values()
        score = np.concatenate([result.scores.score for result in results])
        quality = Metrics(truth, score, score > 0)
        yield {"method": method, "AUROC": quality.auroc, "AP": quality.ap, "chance": quality.chance}


def summary(rows: list[Row]) -> pd.DataFrame:
    table = pd.DataFrame(rows)
    grouped = table.groupby(table.columns[0], sort=False)
    means = grouped.mean()
    means.insert(means.columns.get_loc("AUROC") + 1, "its SD", grouped["AUROC"].std())
    return means.reset_index()


def main(name: str) -> None:
    dataset = load(name)
    trials = [Trial(dataset, seed) for seed in SEEDS]
    over = f"{trials[0].hidden.sum()} links hidden, mean of {len(trials)} draws"
    print_table(f"PosOnly, {over}", summary([row for t in trials for row in t.posonly()]))
    print_table(f"Negatives, {over}", summary([row for t in trials for row in t.selectors()]))
    print_table("Unsupervised methods against all links", pd.DataFrame(unsupervised(dataset)))


if __name__ == "__main__":
    main(*sys.argv[1:])
