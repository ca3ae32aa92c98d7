"""Scoring terms from the narrowest up, so that no gene scores lower for a term's parent."""

from collections.abc import Callable, Iterable

import numpy as np
from scipy import sparse


class Hierarchy:
    """A hierarchy is made from a matrix of classes by their parents."""

    def __init__(self, links: sparse.csr_array) -> None:
        self._parents, self._children = links.tolil().rows, links.T.tolil().rows

    def under(self, classes: Iterable[int] | None = None) -> np.ndarray:
        """Return these classes, or all, with their descendants. Each comes after its own."""
        if classes is None:
            classes = [at for at, parents in enumerate(self._parents) if not parents]
        order, seen, waiting = [], set(), [(at, False) for at in classes][::-1]
        while waiting:
            at, opened = waiting.pop()
            if opened:
                order.append(at)
            elif at not in seen:
                seen.add(at)
                waiting += [(at, True), *((child, False) for child in self._children[at])]
        return np.array(order, int)

    def lifting(self, order: np.ndarray) -> Callable[[np.ndarray, np.ndarray], None]:
        """Return a function that raises each class's scores, in place, to its descendants'.

        It is given the classes of `order` with their scores, one batch after another.
        """
        wanted, highest = set(order.tolist()), dict[int, np.ndarray]()

        def lift(classes: np.ndarray, scores: np.ndarray) -> None:
            for own, row in zip(classes.tolist(), scores, strict=True):
                if own in highest:
                    np.maximum(row, highest.pop(own), out=row)
                for parent in wanted.intersection(self._parents[own]):
                    highest[parent] = np.maximum(highest.get(parent, row), row)

        return lift
