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
from pucore.regulation.links import known_signs, one_sided_links, regulator_labels
from pucore.regulation.predict import likely_signs
from pucore.regulation.profiles import gene_profiles, regulator_profiles
from pucore.regulation.regulators import sigma_factors


def main(name: str = "ecoli") -> None:
    dataset = load(name)
    labels = regulator_labels(dataset)
    keys = [k for k in testable_regulators(dataset, labels) if k not in sigma_factors(dataset)]
    protocol = cross_validation(dataset, labels, keys)
    signs = known_signs(dataset, labels).toarray()
    # Links of which only repression can be told would reward a guess that leans to it.
    signs[one_sided_links(dataset, labels).toarray()] = 0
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
            guesses["always activation"] = np.ones(len(dataset))
            agreement = pd.DataFrame(guesses).mul(signs[:, column], axis="index")
            parts.append(agreement[split.scored & (signs[:, column] != 0)])
    links = pd.concat(parts)
    shares = {"right": links > 0, "wrong": links < 0, "cannot tell": links == 0}
    table = pd.DataFrame({title: mask.mean() for title, mask in shares.items()})
    title = f"{len(links):,} signed links of {dataset.name}, on operon folds"
    print_table(title, table.reset_index(names="guess"))


if __name__ == "__main__":
    main(*sys.argv[1:])
