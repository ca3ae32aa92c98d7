"""A regulator's binding site: learned from its known targets, and tested on those held out."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse, special

from pucore.cache.decorator import cached
from pucore.datasets.dataset import Dataset
from pucore.parallel import serial_blas
from pucore.sources.promoters.weight_matrix import BASES, WeightMatrix
from pucore.sources.promoters.words import Promoters

FEWEST_PROMOTERS, _MOST_PROMOTERS = 3, 120
_FOLDS = 5
#: A site is claimed only below this chance of held-out promoters fitting it so well.
_LARGEST_P = 1e-5
#: A matrix with less evidence than this is not worth testing.
_HOPELESS = -10
#: A promoter has the site if no more than this share of all promoters fit it as well.
RARE = 0.05


@dataclass(frozen=True, eq=False)
class Sites:
    """Arrays run over the operons. A known one's promoter never counts for itself."""

    promoters: Promoters
    #: None if the known targets have too few promoters, or plainly share no site.
    matrix: WeightMatrix | None
    known: np.ndarray
    log_odds: np.ndarray
    #: That of the matrix which scored each operon.
    evidence: np.ndarray
    p: float
    #: The known promoters that then have the site.
    recovered: int

    @property
    def is_real(self) -> bool:
        """Evidence against the matrix raises the bar."""
        return bool(self.matrix and self.p <= _LARGEST_P * np.exp(min(self.matrix.evidence, 0)))

    @cached_property
    def having(self) -> np.ndarray:
        """Mask of the genes whose operon has the site, if it is a real one."""
        operons = self.best.index[self.best["share"] <= RARE] if self.is_real else []
        return np.isin(self.promoters.operons, operons)

    @cached_property
    def best(self) -> pd.DataFrame:
        """By operon with a promoter: its best `site`, with `position`, `strand`, `bits`, `share`.

        The share is that of all promoters whose best site is at least as good.
        """
        assert self.matrix
        sequences, width = self.promoters.sequences, len(self.matrix.frequencies)
        bits, starts, strands = sequences.best_sites(self.matrix.frequencies)
        windows = np.take_along_axis(sequences.bases, starts[:, None] + np.arange(width), 1)
        read = np.where(strands[:, None], 3 - windows[:, ::-1], windows).clip(0, 3)
        columns = {
            "site": np.array(list(BASES))[read].view(f"U{width}")[:, 0],
            "position": starts - sequences.bases.shape[1],
            "strand": np.array(["forward", "reverse"])[strands],
            "bits": bits.astype(float).round(2),
        }
        table = pd.DataFrame(columns)[np.isfinite(bits)]
        return table.assign(share=table["bits"].rank(method="max", ascending=False, pct=True))


def sites_of(dataset: Dataset, targets: np.ndarray) -> Sites:
    """`targets` are gene rows."""
    promoters = Promoters.of(dataset)
    operons = np.unique(promoters.operons[targets])
    return _sites(dataset, operons[promoters.present[operons]])


@cached(keep=2048)
def _sites(dataset: Dataset, known: np.ndarray) -> Sites:
    found = _learned_sites(dataset, known)
    palindromic, evidence, p, recovered = found["figures"].tolist()
    matrix = WeightMatrix(found["frequencies"], bool(palindromic), evidence)
    arrays = known, found["log_odds"], found["evidence"]
    return Sites(
        Promoters.of(dataset),
        matrix if matrix.frequencies.size else None,
        *arrays,
        p,
        int(recovered),
    )


@cached(keep=1, on_disk=True)
@serial_blas()
def _learned_sites(dataset: Dataset, known: np.ndarray) -> dict[str, np.ndarray]:
    promoters = Promoters.of(dataset)
    sequences = promoters.sequences
    # Operons that face away from each other share a promoter, which is one observation.
    units = sparse.csgraph.connected_components(promoters.overlaps[known][:, known])[1]
    sizes = np.bincount(units)
    places = np.random.default_rng(0).permutation(len(sizes))[units]

    def learned(shown: np.ndarray) -> WeightMatrix | None:
        shown = np.flatnonzero(shown)[np.argsort(places[shown], kind="stable")][:_MOST_PROMOTERS]
        if len(set(units[shown])) < 2 or not (seeds := promoters.seeds(known[shown])):
            return None
        return sequences.learn(known[shown], 1 / sizes[units[shown]], seeds)

    log_odds, evidence = np.zeros((2, len(sequences.bases)), np.float32)
    found = {"log_odds": log_odds, "evidence": evidence}
    if not (matrix := learned(places >= 0)) or matrix.evidence < _HOPELESS:
        return found | {"frequencies": np.zeros((0, 4)), "figures": np.array([0, 0, 1.0, 0])}
    log_odds[:], evidence[:] = sequences.log_odds(matrix.frequencies, slice(None)), matrix.evidence
    others = np.sort(np.delete(log_odds, known)[np.delete(promoters.present, known)])
    log_odds[known] = evidence[known] = 0
    for fold in range(min(_FOLDS, len(sizes))):
        if blind := learned(~(hidden := places % _FOLDS == fold)):
            log_odds[known[hidden]] = sequences.log_odds(blind.frequencies, known[hidden])
            evidence[known[hidden]] = blind.evidence
    # Fisher's method, on the share of the other promoters that fits as well as each known one.
    shares = 1 - np.searchsorted(others, log_odds[known]) / (len(others) + 1)
    p = special.gammaincc(len(sizes), -np.log(shares) @ (1 / sizes[units]))
    p = p if len(sizes) >= FEWEST_PROMOTERS else 1.0
    figures = np.array([matrix.palindromic, matrix.evidence, p, sum(shares <= RARE)], float)
    return found | {"frequencies": matrix.frequencies, "figures": figures}
