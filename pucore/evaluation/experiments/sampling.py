"""Which terms and regulators to test when the user names none."""

import numpy as np
import pandas as pd

from pucore.cache.keys import digest
from pucore.datasets.dataset import Dataset
from pucore.datasets.labels import Labels
from pucore.evaluation.tables import GROUPS, size_groups
from pucore.regulation.regulators import regulator_table
from pucore.tasks.terms import usable_terms

#: How many of the 99 terms of Chen 2010 fell in each size group.
CHEN_GROUP_SIZES = dict(zip(GROUPS, (53, 17, 18, 11), strict=True))
#: With fewer, some of three folds has no known target to find.
FEWEST_OPERONS = 3
_FEWEST_SAMPLED_GENES = 20


def testable_regulators(dataset: Dataset, labels: Labels, most: int | None = None) -> list[str]:
    """Those with targets in three or more operons, or the `most` with the most operons.

    Where operons are unknown, each gene counts as one.
    """
    operons = regulator_table(dataset, labels)["operons"]
    chosen = operons[operons >= FEWEST_OPERONS].nlargest(most or len(operons))
    return operons.index[operons.index.isin(chosen.index)].tolist()


def sampled_terms(labels: Labels, count: int) -> list[str]:
    """Terms like Chen's: molecular functions of 20 genes or more, in the paper's mix of sizes.

    Others make up the number where there are too few. The choice is arbitrary but fixed, and a
    larger sample holds every smaller one.
    """
    terms = usable_terms(labels)
    terms = terms.loc[sorted(terms.index, key=digest)]
    unlike = pd.DataFrame(
        {
            "small": terms["genes"] < _FEWEST_SAMPLED_GENES,
            "other_aspect": terms["aspect"] != "molecular_function",
            "group": size_groups(terms["genes"]).astype(str),
        }
    )
    place = unlike.groupby(list(unlike)).cumcount() + 0.5
    turn = place / unlike["group"].map(CHEN_GROUP_SIZES)
    order = np.lexsort((turn, unlike["other_aspect"], unlike["small"]))
    return sorted(terms.index[order[:count]])
