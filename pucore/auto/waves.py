"""A wave of curation does not come again, so a probability must not be learned from it."""

import numpy as np
import pandas as pd

from pucore.datasets.dataset import Dataset
from pucore.datasets.releases import WAVE, by_evidence, steady_codes
from pucore.records.release_pair import ReleasePair


def steadily_known(dataset: Dataset, pair: ReleasePair, keys: pd.Index) -> np.ndarray:
    """Return the later release's known genes as they would be without a wave, as classes by genes.

    The pairs that only a wave's evidence codes state are thinned, until as few of them are new as
    of the other pairs. A gene keeps all of them or none.
    """
    known, new = pair.later.members(keys), pair.candidates(keys)
    if pair.later.kind != "term" or not (codes := steady_codes(dataset, *pair.names)):
        return known
    steady = by_evidence(dataset, pair.later, codes).members(keys)
    if not steady.any() or not (new & (in_wave := known & ~steady)).any():
        return known
    share = WAVE * new[steady].mean() / new[in_wave].mean()
    return steady | (in_wave & (np.random.default_rng(0).random(len(dataset)) < share))
