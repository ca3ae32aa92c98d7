"""How often the likely sign of a held-out link is its known one. Sigma factors are left out.

python -m benchmarks.likely_signs [DATASET]
"""

import sys

import numpy as np
import pandas as pd

from benchmarks.measuring import print_table
from pucore import load
from pucore.evaluation.experiments.study import testable_regulators
from pucore.evaluation.protocols import cross_validation
from pucore.regulation.links import known_signs, regulator_labels
from pucore.regulation.predict import likely_signs
from pucore.regulation.profiles import gene_profiles, regulator_profiles
from pucore.regulation.regulators import sigma_factors


def main(name: str = "ecoli") -> None:
    dataset = load(name)
    labels = regulator_labels(dataset)
    keys = [k for k in testable_regulators(dataset, labels) if k not in sigma_factors(dataset)]
    protocol = cross_validation(dataset, labels, keys)
    signs = known_signs(dataset, labels).toarray()
    correlations = gene_profiles(dataset) @ regulator_profiles(dataset).T
    parts = []
    for split in protocol.splits:
        for key in split.keys:
            column = labels.classes.index.get_loc(key)
            guesses = {
                "likely sign": likely_signs(protocol.task(split, key)),
                "the regulator's commoner sign": np.sign(signs[~split.hidden, column].sum()),
                "correlation with the regulator": np.sign(correlations[:, column]),
            }
            right = pd.DataFrame(guesses).eq(signs[:, column], axis="index")
            parts.append(right[split.scored & (signs[:, column] != 0)])
    right = pd.concat(parts)
    shares = right.mean().rename_axis("guess").reset_index(name="right")
    print_table(f"{len(right):,} signed links of {dataset.name}, on operon folds", shares)


if __name__ == "__main__":
    main(*sys.argv[1:])
