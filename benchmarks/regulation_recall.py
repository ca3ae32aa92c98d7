"""The published regulation methods against each other, on operon folds.

python -m benchmarks.regulation_recall DATASET [METHOD ...]
"""

import sys

from benchmarks.measuring import print_table
from pucore import load
from pucore.evaluation.experiments.study import testable_regulators
from pucore.evaluation.protocols import cross_validation
from pucore.evaluation.run import evaluate
from pucore.regulation.links import regulator_labels

SUPERVISED = ("sirene", "posonly", "bagging", "spy", "pebl", "posonly-pairs", "motif")
UNSUPERVISED = ("clr", "relevance", "aracne", "bayesian-network", "genie3")


def main(name: str, *methods: str) -> None:
    dataset = load(name)
    labels = regulator_labels(dataset)
    protocol = cross_validation(dataset, labels, testable_regulators(dataset, labels))
    table = evaluate(protocol, methods or SUPERVISED + UNSUPERVISED).pooled_table()
    for (scope, count), part in table.groupby(["scope", "classes"], sort=False):
        measures = part[["method", "recall_at_60", "recall_at_80", "pooled_ap", "mean_ap"]]
        print_table(f"{dataset.name}, {count} regulators ({scope})", measures)


if __name__ == "__main__":
    main(*sys.argv[1:])
