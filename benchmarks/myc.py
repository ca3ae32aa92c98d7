"""The MYC experiment of Cerulo 2010: how many held-out targets each method puts in its top N.

python -m benchmarks.myc
"""

import pandas as pd

from benchmarks.measuring import print_table
from pucore import load
from pucore.evaluation.contenders import REGULON_SIZE, Contender
from pucore.evaluation.protocols import cross_validation
from pucore.evaluation.run import evaluate
from pucore.methods.table import settings_for
from pucore.regulation.links import regulator_labels

DEPTHS = (50, 100, 200, 400)


def main() -> None:
    human = load("human")
    labels = regulator_labels(human)
    alone = Contender.of(settings_for("auto", sources=["expression"]), "auto, expression alone")
    methods: list[str | Contender] = ["auto", alone, "sirene", "aracne"]
    evaluation = evaluate(cross_validation(human, labels, ["MYC"]), methods)
    tests = {method: by_class["MYC"] for method, by_class in evaluation.metrics.items()}
    # With one regulator, its size is the same score for every gene.
    del tests[REGULON_SIZE]
    rows = [
        (method, *map(test.right_in_top, DEPTHS), test.ap, test.auroc)
        for method, test in tests.items()
    ]
    chance = tests["auto"].chance
    rows.append(("chance", *(round(chance * depth) for depth in DEPTHS), chance, 0.5))
    print_table(
        f"{labels.sizes['MYC']} MYC targets in {len(human):,} genes; "
        f"{len(labels.classes)} regulators",
        pd.DataFrame(rows, columns=["method", *(f"top {n}" for n in DEPTHS), "ap", "auroc"]),
    )


if __name__ == "__main__":
    main()
