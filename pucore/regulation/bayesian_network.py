"""A Gaussian Bayesian network, found by hill climbing on the BIC."""

import numpy as np
from scipy.sparse.csgraph import shortest_path

from pucore import progress

#: A profile with less than this share of its variance left is explained in full.
_EXPLAINED = 1e-5


class ParentSearch:
    """Parents come from the rows of `regulators`. All profiles are centred and of length 1.

    Each search gives the mask of the links it chose and every link's gain: the BIC with the link
    minus the BIC without it, given the child's other parents.
    """

    def __init__(self, regulators: np.ndarray, most_parents: int) -> None:
        self._regulators = regulators.astype(np.float64)
        self._among = self._regulators @ self._regulators.T
        self._samples = regulators.shape[1]
        self._most_parents = min(most_parents, self._samples - 3)

    def among_regulators(self, allowed: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Add, drop or reverse one link at a time while that helps and closes no cycle."""
        links = np.zeros(self._among.shape, bool)
        gains = np.column_stack([self._gains(with_child, links[0]) for with_child in self._among])
        while True:
            progress.report("Linking the regulators", links.sum(), self._most_parents * len(links))
            reaches = np.isfinite(shortest_path(links, unweighted=True))
            room = allowed & (links.sum(axis=0) < self._most_parents)
            only_path = links.astype(np.float32) @ reaches.astype(np.float32) == 1
            moves = np.array(
                [
                    np.where(room & ~links & ~reaches.T, gains, 0),
                    np.where(links, -gains, 0),
                    np.where(links & room.T & only_path, gains.T - gains, 0),
                ]
            )
            # Rounded, so that noise cannot choose between two directions that fit equally well.
            move, parent, child = np.unravel_index(moves.round(6).argmax(), moves.shape)
            if moves[move, parent, child] < 1e-6:
                return links, gains
            links[parent, child], links[child, parent] = move == 0, move == 2
            for node in (parent, child):
                gains[:, node] = self._gains(self._among[node], links[:, node])

    def into(self, genes: np.ndarray, allowed: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Genes that regulate nothing can close no cycle, so each finds its parents alone."""
        links, gains = np.zeros(allowed.shape, bool), np.zeros(allowed.shape)
        for gene, with_child in enumerate(genes @ self._regulators.T):
            progress.report("Finding each gene's parents", gene, len(genes))
            parents = links[:, gene]
            while True:
                gains[:, gene] = gain = self._gains(with_child, parents)
                room = allowed[:, gene] & (parents.sum() < self._most_parents)
                moves = np.where(parents, -gain, gain * room)
                if moves.max() < 1e-6:
                    break
                parents[moves.argmax()] ^= True
        return links, gains

    def _gains(self, with_child: np.ndarray, parents: np.ndarray) -> np.ndarray:
        """From each regulator's correlation with the child, through its partial correlation."""
        to_parents = self._among[parents]
        inverse = np.linalg.inv(to_parents[:, parents])
        coefficients = inverse @ with_child[parents]
        left = max(1 - coefficients @ with_child[parents], _EXPLAINED)
        own = self._among.diagonal() - (to_parents * (inverse @ to_parents)).sum(axis=0)
        explains = (with_child - coefficients @ to_parents) ** 2 / own.clip(min=_EXPLAINED)
        ratio = left / (left - explains * (own > _EXPLAINED)).clip(min=_EXPLAINED)
        ratio[parents] = 1 + coefficients**2 / inverse.diagonal() / left
        return (self._samples * np.log(ratio) - np.log(self._samples)) / 2
