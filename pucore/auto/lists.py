"""What a gene list has in place of a family: lists to practise on, and weights for its labels."""

import numpy as np
import pandas as pd
from scipy import sparse

from pucore.auto.known_sets import known_sets
from pucore.auto.modules import ModuleFinder, module_finder
from pucore.cache.decorator import cached
from pucore.datasets.dataset import Dataset
from pucore.datasets.labels import Labels
from pucore.features.family import Family
from pucore.tasks.method import ANNOTATIONS

#: So many lists, of a length within these bounds, are drawn from sets of a size within those.
_LISTS, _LENGTHS, _SET_SIZES = 400, (8, 40), (10, 300)
#: The more of a list its modules hold, the less its other genes count, down to the first of
#: these. The data alone miss many true members, so without annotations down to the second.
_LEAST_WEIGHTS = 0.05, 0.3


@cached(keep=4)
def practice_lists(dataset: Dataset) -> Labels:
    """Return lists that each name some of the genes of one of the dataset's terms or regulons."""
    sets, rng = known_sets(dataset).by_set, np.random.default_rng(0)
    sizes = np.diff(sets.indptr)
    chosen = rng.permutation(np.flatnonzero(sizes == sizes.clip(*_SET_SIZES)))[:_LISTS]
    listed = sparse.coo_array(sets[chosen].T)
    shares = rng.integers(*_LENGTHS, size=len(chosen)) / sizes[chosen]
    listed.data = rng.random(listed.nnz) < shares[listed.col]
    # As in a screen, up to half of a list has nothing to do with the rest.
    strays = rng.random(len(chosen)) * listed.sum(axis=0) / len(dataset)
    listed = listed + sparse.csr_array(rng.random(listed.shape, np.float32) < strays)
    classes = pd.DataFrame({"name": "", "aspect": ""}, chosen.astype(str), dtype="str")
    return Labels.of("list", classes, listed)


def label_weights(family: Family) -> sparse.csr_array:
    """Return how much each of a list's genes counts, as one row. One in no module counts less."""
    known, inside = family.known.copy(), _modules(family).numbers > 0
    least = _LEAST_WEIGHTS[ANNOTATIONS not in family.sources]
    known.data[~inside] = max((1 - inside.mean()) ** 2, least)
    return known


def trust_in_annotations(family: Family) -> float:
    """Return how far annotations count for a list, from 0 where no known set explains its genes."""
    return float(np.sum(_modules(family).cores) / family.known.nnz) ** 0.5


def _modules(family: Family) -> ModuleFinder:
    return module_finder(family.dataset, family.known.indices.astype(int), family.sources)
